// The socket to the server, which reconnects by itself.

import { byId } from "./dom.js";

/** @import { Messages } from "./messages.js" */

const TOKEN = "tengen-token";
const LONGEST_WAIT_MS = 3000;
const inbox = new EventTarget();
/** @type {WebSocket | undefined} */
let socket;

/**
 * @template {keyof Messages} Type
 * @param {Type} type
 * @param {(message: Messages[Type]) => void} handle
 */
export function on(type, handle) {
  inbox.addEventListener(type, (event) => handle(/** @type {CustomEvent} */ (event).detail));
}

/**
 * While the connection is down, the page says so, and nothing is sent.
 * @param {string} type
 * @param {object} fields
 */
export function ask(type, fields = {}) {
  upload(JSON.stringify({ type, ...fields }));
}

/** @param {string | Blob} message */
export function upload(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(message);
}

/** @param {number} wait How long to wait, should this attempt fail. */
export function connect(wait = 200) {
  socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.addEventListener("open", () => ask("hello", { token: localStorage.getItem(TOKEN) }));
  socket.addEventListener("message", ({ data }) => {
    const detail = JSON.parse(data);
    if (detail.type === "welcome") {
      wait = 200;
      byId("offline").hidden = true;
      if (detail.token) localStorage.setItem(TOKEN, detail.token);
    }
    inbox.dispatchEvent(new CustomEvent(detail.type, { detail }));
  });
  socket.addEventListener("close", () => {
    byId("offline").hidden = false;
    setTimeout(() => connect(Math.min(2 * wait, LONGEST_WAIT_MS)), wait);
  });
}
