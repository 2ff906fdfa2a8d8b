// The study that is open: the node in view, and requests to move in it or change it.

import { ask, on } from "../page/hub.js";
import { show } from "../page/route.js";
import { remembered } from "../page/state.js";

/** @import { DeskView, Edit, Source } from "../messages.js" */

const TYPING_MS = 400;

/** @type {DeskView | null} */
export let desk = null;
const shownId = remembered("study", 0, "sessionStorage");
const arrivals = new EventTarget();
/** The node last asked for, so that quick steps add up. @type {number | null} */
let aim = null;
/** A comment that the hub has not yet shown back. @type {{ study: number, key: string, node: number, text: string } | null} */
let draft = null;
let [typing, isStale, wantsView] = [0, false, false];

/** @param {(desk: DeskView, isNew: boolean) => void} listener For each other position. Nodes' numbers last only until one `isNew`. */
export function onArrival(listener) {
  arrivals.addEventListener("arrival", (event) => desk && listener(desk, /** @type {CustomEvent} */ (event).detail));
}

/** @type {(from: Source, shows?: boolean) => void} */
export function beginStudy(from, shows = true) {
  saveComment();
  wantsView = shows;
  ask({ type: "begin", from });
}

/** @param {boolean} shows */
export function resumeStudy(shows = true) {
  beginStudy({ kind: "study", id: shownId.value || null }, shows);
}

/** @param {number} node */
export function go(node) {
  saveComment();
  aim = node;
  ask({ type: "go", node });
}

/** @param {Edit} change */
export function edit(change) {
  saveComment();
  if (desk) ask({ type: "edit", study: desk.study, node: desk.node, edit: change });
}

/** @type {(desk: DeskView) => number[]} */
export const lineOf = ({ path }) => path.map(({ branches, taken }) => branches[taken].node);

/** @type {(desk: DeskView) => number} */
export const depthOf = (desk) => lineOf(desk).indexOf(desk.node);

/** @param {number} nodes On along the line, or back if negative. */
export function step(nodes) {
  if (!desk) return;
  const line = lineOf(desk);
  const from = line.indexOf(aim !== null && line.includes(aim) ? aim : desk.node);
  const to = Math.max(0, Math.min(line.length - 1, from + nodes));
  if (to !== from) go(line[to]);
}

/** @type {(desk: DeskView) => string} */
export const commentOf = ({ study, node, comment }) => (draft?.study === study && draft.node === node ? draft.text : comment);

/** @param {string} text */
export function typeComment(text) {
  draft = desk && { study: desk.study, key: desk.key, node: desk.node, text };
  clearTimeout(typing);
  typing = setTimeout(saveComment, TYPING_MS);
}

export function saveComment() {
  if (draft && typing && !isStale) ask({ type: "edit", study: draft.study, node: draft.node, edit: { kind: "comment", text: draft.text } });
  clearTimeout(typing);
  typing = 0;
}

addEventListener("pagehide", saveComment);
on("welcome", () => (isStale = true));
on("refused", () => ([aim, wantsView] = [null, false]));
on("desk", (next) => {
  const [old, wasStale] = [desk, isStale];
  [desk, shownId.value, isStale] = [next, next.study, false];
  if (aim === next.node) aim = null;
  // What was typed as the connection broke is sent again.
  if (wasStale && draft?.study === next.study && draft.key === next.key) typeComment(draft.text);
  else if (wasStale || (!typing && (draft?.node !== next.node || draft.text === next.comment))) draft = null;
  if (wantsView) show("study");
  wantsView = false;
  const isNew = wasStale || old?.study !== next.study;
  if (isNew || old?.key !== next.key || old.node !== next.node) arrivals.dispatchEvent(new CustomEvent("arrival", { detail: isNew }));
});
