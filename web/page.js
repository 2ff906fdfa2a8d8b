// What the views share: which one is showing, the board, and passing messages.

import { drawBoard } from "./board.js";
import { byId, inputById } from "./dom.js";
import { aim } from "./pointer.js";
import { explain, sides } from "./setup.js";

/** @import { Mark } from "./board.js" */
/** @import { Point, Sheet } from "./messages.js" */
/** @typedef {"play" | "study" | "games"} View */
/**
 * @typedef {object} Scene
 * @property {Sheet} sheet
 * @property {Point[]} line
 * @property {Point[]} fouls
 * @property {Mark[]} marks
 * @property {boolean} canMove
 * @property {(point: Point) => void} pick
 */

/** @type {View[]} */
export const VIEWS = ["play", "study", "games"];
/** @type {Partial<Record<View, Scene>>} */
const scenes = {};
/** @type {View} */
let view = "play";
let toastTimer = 0;

/** @returns {View} */
export function currentView() {
  return view;
}

/** @returns {Sheet | undefined} */
export function sheetInView() {
  return scenes[view]?.sheet;
}

/** @param {View} next */
export function showView(next) {
  view = document.body.dataset.view = next;
  for (const name of VIEWS) byId(`tab-${name}`).setAttribute("aria-current", String(name === view));
  redraw();
}

/**
 * @param {View} owner
 * @param {Scene} scene
 */
export function setScene(owner, scene) {
  scenes[owner] = scene;
  if (owner === view) redraw();
}

/**
 * @param {Sheet} sheet
 * @returns {number} 0 for black, or 1 for white.
 */
export function sideToMove({ moves, first }) {
  return (moves.length + Number(first === "white")) % 2;
}

export function redraw() {
  const scene = scenes[view];
  if (!scene) return;
  const { sheet, line, fouls, canMove, pick } = scene;
  const { setup } = sheet;
  const [width, height] = sides(setup);
  const holes = setup.game === "connect4";
  const blocked = holes && setup.blocked ? [setup.blocked] : [];
  const marks = [
    ...fouls.map((at) => ({ at, kind: "foul", text: "×" })),
    ...blocked.map((at) => ({ at, kind: "blocked", text: "✕" })),
    ...scene.marks,
  ];
  drawBoard(byId("board"), { ...sheet, width, height, holes, line, marks, numbers: inputById("numbers").checked });
  const taken = [...sheet.moves, ...(sheet.stones ?? []).flat(), ...blocked];
  aim({ width, height, drops: holes, taken, side: canMove ? sideToMove(sheet) : null, pick });
  byId("rules").textContent = explain(holes ? "connect4" : setup.rule);
}

/** @param {string} text */
export function toast(text) {
  const element = byId("toast");
  element.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  // Showing it afresh puts it above any dialog.
  element.togglePopover(false);
  element.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.togglePopover(false), 3000 + 40 * text.length);
}
