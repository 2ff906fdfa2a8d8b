// Drawing the page again after a change, and what the browser remembers for it.

import { render } from "../vendor/preact.js";

/** @import { Node } from "../vendor/preact.js" */

/** @type {() => Node} */
let page = () => null;
let isDue = false;

/** @param {() => Node} view */
export function drawWith(view) {
  page = view;
  changed();
}

/** Messages and controls call this themselves. */
export function changed() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    render(page(), document.body);
  });
}

/**
 * @template T
 * @param {string} name
 * @param {T} usual
 * @param {"localStorage" | "sessionStorage"} where The latter is for one tab.
 * @returns {{ value: T }}
 */
export function remembered(name, usual, where = "localStorage") {
  const key = `tengen-${name}`;
  /** @type {(use: (storage: Storage) => void) => void} */
  const attempt = (use) => {
    try {
      use(window[where]);
    } catch {
      // A browser may forbid storage, and the value then lasts as long as the page.
    }
  };
  const isText = typeof usual === "string";
  let value = usual;
  attempt((storage) => (value = (isText ? storage.getItem(key) : JSON.parse(storage.getItem(key) ?? "null")) ?? usual));
  return {
    get value() {
      return value;
    },
    set value(next) {
      value = next;
      attempt((storage) => storage.setItem(key, isText ? String(next) : JSON.stringify(next)));
    },
  };
}
