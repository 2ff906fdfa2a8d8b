// The games on offer, and the dialog for choosing one.

import { COLORS } from "./board.js";
import { byId, html } from "./dom.js";

/** @import { Setup } from "./messages.js" */
/** @typedef {{ setup: Setup, color: string, level: number | null }} Choice */

/** @type {Record<string, string>} */
const RULES = {
  freestyle: "Black begins. Five or more of your stones in a row win: across, down or diagonally.",
  standard: "Black begins. Exactly five of your stones in a row win. Six or more count for nothing.",
  renju:
    "Five in a row win. Black begins, needs exactly five, and may not make six or more, two fours or two open threes with one stone: such points are marked ×. White has no limits.",
  caro: "Exactly five in a row win, unless enemy stones touch both ends. The edge is not a block.",
  caro8: "Five in a row win, unless enemy stones touch both ends. Six or more always win.",
  connect4: "Red begins. Discs drop to the bottom of their column, and four in a row win. On the large boards one cell is blocked, and discs skip it.",
};
const GOMOKU_SIZES = [15, 17, 19, 20, 22, 9, 11, 13].map((side) => `${side}x${side}`);
const CONNECT4_SIZES = ["7x6", ...[9, 10, 11, 12].flatMap((width) => [9, 10, 11, 12].map((height) => `${width}x${height}`))];

const dialog = /** @type {HTMLDialogElement} */ (byId("setup"));
const form = /** @type {HTMLFormElement} */ (byId("setup-form"));
const [game, size, level, color] = ["game", "size", "level", "color"].map((name) => /** @type {HTMLSelectElement} */ (form.elements.namedItem(name)));
/** @type {((choice: Choice) => void) | undefined} */
let chosen;

/**
 * @param {string} rule
 * @returns {string}
 */
export function explain(rule) {
  return RULES[rule];
}

/**
 * @param {Setup} setup
 * @returns {number[]} The width and the height.
 */
export function sides(setup) {
  return setup.size.split("x").map(Number);
}

/**
 * @param {Setup} setup
 * @returns {string}
 */
export function describe(setup) {
  const value = setup.game === "gomoku" ? setup.rule : setup.game;
  return `${[...game.options].find((option) => option.value === value)?.text} ${sides(setup).join("×")}`;
}

/**
 * @param {Setup} setup
 * @returns {string[]} The first and second players' colours.
 */
export function colorNames(setup) {
  return setup.game === "connect4" ? ["red", "yellow"] : COLORS;
}

/**
 * @param {string | null} guest Who is being invited, if anyone.
 * @param {(choice: Choice) => void} then
 */
export function chooseGame(guest, then) {
  chosen = then;
  byId("setup-title").textContent = guest === null ? "New game" : `Invite ${guest}`;
  byId("setup-go").textContent = guest === null ? "Start" : "Invite";
  byId("opponent").hidden = guest !== null;
  refresh();
  dialog.showModal();
}

function refresh() {
  const sizes = game.value === "connect4" ? CONNECT4_SIZES : GOMOKU_SIZES;
  if (size.options[0]?.value !== sizes[0]) size.replaceChildren(...sizes.map((value) => html("option", { value }, value.replace("x", " × "))));
  byId("setup-rules").textContent = explain(game.value);
  byId("side").hidden = !level.value && !byId("opponent").hidden;
  const names = colorNames(currentSetup());
  ["first", "second"].forEach((turn, side) => (color.options[side].text = `${names[side]}, and move ${turn}`));
}

/** @returns {Setup} */
function currentSetup() {
  return game.value === "connect4" ? { game: "connect4", size: size.value } : { game: "gomoku", rule: game.value, size: size.value };
}

form.addEventListener("change", refresh);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  dialog.close();
  const side = byId("side").hidden ? "black" : color.value || COLORS[Math.round(Math.random())];
  chosen?.({ setup: currentSetup(), color: side, level: level.value ? Number(level.value) : null });
});
byId("setup-cancel").addEventListener("click", () => dialog.close());
