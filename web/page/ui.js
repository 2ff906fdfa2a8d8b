// Controls. Each draws the page again after its action.

import { h } from "../vendor/preact.js";
import { changed } from "./state.js";

/** @import { Node } from "../vendor/preact.js" */
/** @typedef {Record<string, unknown>} Properties */

/**
 * @template {Event} E
 * @param {(event: E) => unknown} action
 * @returns {(event: E) => void}
 */
export function handler(action) {
  return (event) => {
    action(event);
    changed();
  };
}

/** @type {(event: Event) => HTMLInputElement} */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** @type {(id: string | undefined, label: Node, action: () => unknown, more?: Properties) => Node} */
export const button = (id, label, action, more = {}) => h("button", { type: "button", id, onClick: handler(() => action()), ...more }, label);

/** @type {(name: string, label: string, value: string, options: string[][], pick: (value: string) => unknown) => Node} */
export const select = (name, label, value, options, pick) =>
  h(
    "label",
    { class: "field", key: name },
    h("span", null, label),
    h("select", { name, value, onChange: handler((event) => pick(inputOf(event).value)) }, options.map(([value, text]) => h("option", { value, key: value }, text))),
  );

/** @type {(id: string, label: string, checked: boolean, toggle: (checked: boolean) => unknown) => Node} */
export const checkbox = (id, label, checked, toggle) =>
  h("label", { class: "check" }, h("input", { id, type: "checkbox", checked, onChange: handler((event) => toggle(inputOf(event).checked)) }), label);

/** @type {(kind: string, ...children: Node[]) => Node} */
export const box = (kind, ...children) => h("div", { class: kind }, ...children);

/** @type {(id: string, ...children: Node[]) => Node} */
export const card = (id, ...children) => h("section", { id, class: "card", key: id }, ...children);

/** @type {(id: string, title: string, ...children: Node[]) => Node} */
export const drawer = (id, title, ...children) => h("details", { id, class: "card", key: id }, h("summary", null, title), box("stack", ...children));

/** @type {(id: string, headings: string[], rows: Node[][]) => Node} */
export const grid = (id, headings, rows) =>
  h(
    "table",
    { id },
    h("thead", null, h("tr", null, headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", null, rows.map((row) => h("tr", null, row.map((cell) => h("td", null, cell))))),
  );

/** @type {(seconds: number) => string} */
export const dateOf = (seconds) => new Date(1000 * seconds).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
