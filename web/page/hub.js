// Requests to the hub and its answers, over whichever transport the page was built with.

import { connect, send } from "../transport.js";
import { changed, remembered } from "./state.js";

/** @import { Answer, Request } from "../messages.js" */
/** @typedef {"loading" | "offline" | "elsewhere" | "unsupported" | "fault"} Trouble */
/**
 * What a transport tells the page.
 * @typedef {object} Link
 * @property {() => void} greet
 * @property {(json: string) => void} receive
 * @property {(trouble: Trouble, detail?: string) => void} report
 */
/** A request may leave out the fields that can be null.
 * @template T
 * @typedef {T extends unknown ? { [K in keyof T as null extends T[K] ? never : K]: T[K] } & Partial<T> : never} Loose
 */

const token = remembered("token", "");
const inbox = new EventTarget();
/** @type {{ kind: Trouble, detail: string } | null} */
export let trouble = null;
/** @type {{ you: number, network: boolean }} */
export let self = { you: 0, network: false };

/**
 * @template {Answer["type"]} Type
 * @param {Type} type
 * @param {(message: Answer & { type: Type }) => unknown} handle
 */
export function on(type, handle) {
  inbox.addEventListener(type, (event) => handle(/** @type {CustomEvent} */ (event).detail));
}

/** @param {Loose<Request>} request */
export function ask(request) {
  send(JSON.stringify(request));
}

export const upload = send;

on("welcome", (welcome) => {
  [self, trouble] = [welcome, null];
  if (welcome.token) token.value = welcome.token;
});

export function start() {
  connect({
    greet: () => ask({ type: "hello", token: token.value || null }),
    receive(json) {
      const detail = JSON.parse(json);
      inbox.dispatchEvent(new CustomEvent(detail.type, { detail }));
      if (detail.type !== "pong") changed();
    },
    report(kind, detail = "") {
      trouble = { kind, detail };
      changed();
    },
  });
}
