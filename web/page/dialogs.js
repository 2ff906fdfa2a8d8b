// The one dialog and the one passing notice that may lie over the page.

import { h } from "../vendor/preact.js";
import { say } from "../words/say.js";
import { changed } from "./state.js";
import { box, button, handler } from "./ui.js";

/** @import { Node } from "../vendor/preact.js" */
/**
 * @typedef {object} Form
 * @property {string} id
 * @property {string} title
 * @property {string} verb
 * @property {() => Node} [fields]
 * @property {() => unknown} submit
 * @property {boolean} [stays] Until it is closed by its owner.
 */

/** @type {Form | null} */
let form = null;
let [notice, timer] = ["", 0];

/** @param {Form} next */
export function openDialog(next) {
  form = next;
  changed();
}

/** @param {string} id */
export function closeDialog(id) {
  if (form?.id !== id) return;
  form = null;
  // Closing it, before it is removed, gives the focus back to whatever opened it.
  document.querySelector("dialog")?.close();
}

/** @type {(title: string, verb: string, submit: () => unknown) => void} */
export const confirm = (title, verb, submit) => openDialog({ id: "confirm", title, verb, submit });

/** @param {string} text */
export function toast(text) {
  // A point such as h8 keeps its case.
  notice = text.replace(/^[a-z](?!\d)/, (letter) => letter.toUpperCase());
  // Showing it afresh puts it above any dialog.
  const element = document.getElementById("toast");
  [false, true].forEach((isShown) => element?.togglePopover(isShown));
  clearTimeout(timer);
  timer = setTimeout(() => element?.togglePopover(false), 3500 + 50 * text.length);
  changed();
}

/** @returns {Node} */
export function overlays() {
  return [form && dialog(form), h("p", { id: "toast", key: "toast", role: "alert", popover: "manual" }, notice)];
}

/** @type {(element: HTMLDialogElement | null) => void} */
const showModal = (element) => void (element && !element.open && element.showModal());

/**
 * @param {Form} shown
 * @returns {Node}
 */
function dialog(shown) {
  const { id, title, verb, fields, submit, stays } = shown;
  const onSubmit = handler((event) => {
    event.preventDefault();
    if (!stays) closeDialog(id);
    submit();
  });
  const actions = box("row end", button("cancel", say("cancel"), () => closeDialog(id)), h("button", { id: "go", class: "primary" }, verb));
  return h(
    "dialog",
    { id, key: shown, ref: showModal, "aria-labelledby": "dialog-title", onCancel: handler(() => closeDialog(id)) },
    h("form", { onSubmit }, h("h2", { id: "dialog-title" }, title), fields?.(), actions),
  );
}
