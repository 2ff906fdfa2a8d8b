// Which view is showing.

import { changed, remembered } from "./state.js";

/** @typedef {"play" | "study" | "games"} View */

const shown = remembered("view", /** @type {View} */ ("play"), "sessionStorage");
const changes = new EventTarget();

/** @returns {View} */
export function view() {
  return shown.value;
}

/** @param {View} next */
export function show(next) {
  if (next === shown.value) return;
  shown.value = next;
  changes.dispatchEvent(new Event("view"));
  changed();
}

/** @param {() => void} listener */
export function onShow(listener) {
  changes.addEventListener("view", listener);
}
