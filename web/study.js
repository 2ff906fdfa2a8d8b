// Stepping through a game, trying variations, and the engine's opinion of each position.

import { COLORS, pointName } from "./board.js";
import { button, byId, enable, html, inputById, onClick } from "./dom.js";
import { drawReview } from "./graph.js";
import { currentView, setScene, showView, sideToMove } from "./page.js";
import { ask, on } from "./server.js";
import { colorNames, describe } from "./setup.js";

/** @import { Line, Messages, Point, ReviewedMove, Sheet } from "./messages.js" */

/** Holding a key down should not ask about every position that it passes. */
const SETTLE_MS = 120;

/** @type {Sheet} */
let game = { setup: { game: "gomoku", rule: "freestyle", size: "15x15" }, players: ["", ""], moves: [] };
/** @type {Point[]} The game's moves, or a variation on them. */
let path = [];
let ply = 0;
/** @type {ReviewedMove[]} */
let review = [];
/** @type {Partial<Messages["position"]> & { lines?: Line[] }} */
let facts = {};
/** Answers to anything but the latest question of each kind are ignored. */
const tags = { position: 0, review: 0 };
let settling = 0;

/**
 * @param {Sheet} sheet
 * @param {boolean} shouldReview
 */
export function beginStudy({ setup, players, moves, stones, first, result }, shouldReview) {
  game = { setup, players, moves, stones, first, result };
  [path, review] = [moves, []];
  tags.review += 1;
  byId("study-title").textContent = players.some(Boolean) ? players.map((name) => name || "?").join(" – ") : describe(setup);
  byId("study-games").hidden = byId("progress").hidden = true;
  byId("review-card").hidden = setup.game !== "gomoku";
  byId("conclusion").textContent = "";
  showView("study");
  goTo(moves.length);
  if (shouldReview && setup.game === "gomoku") askForReview();
}

/** @returns {Sheet} The line being studied, whole. */
export function studiedSheet() {
  return path === game.moves ? game : { ...game, moves: path, result: null };
}

export function resumeStudy() {
  goTo(ply);
}

/** @param {Point[]} moves */
function askAbout(moves) {
  clearTimeout(settling);
  ask("study", { sheet: { ...game, moves }, tag: ++tags.position, analyse: inputById("analyse").checked });
}

function askForReview() {
  game = studiedSheet();
  review = [];
  ask("review", { sheet: game, tag: ++tags.review });
  show();
}

/** @param {number} next */
function goTo(next) {
  ply = Math.max(0, Math.min(path.length, next));
  facts = {};
  tags.position += 1;
  clearTimeout(settling);
  settling = setTimeout(() => askAbout(path.slice(0, ply)), SETTLE_MS);
  show();
}

/** @returns {number} How many moves the path shares with the game. */
function sharedMoves() {
  const fork = path.findIndex((point, index) => String(point) !== String(game.moves[index]));
  return fork < 0 ? path.length : fork;
}

/** @param {number} next */
function rejoinGame(next) {
  path = game.moves;
  goTo(next);
}

/** @param {Point} point The server checks it, and its answer puts it on the board. */
function tryMove(point) {
  askAbout([...path.slice(0, ply), point]);
}

/**
 * @param {Line} line
 * @returns {string}
 */
function chances({ score, win_rate }) {
  return score.includes("M") ? (score.startsWith("+") ? "win" : "loss") : `${Math.min(99, Math.max(1, Math.round(100 * win_rate)))}%`;
}

function show() {
  const sheet = { ...game, moves: path.slice(0, ply) };
  const { line = [], fouls = [], lines = [], result } = facts;
  const marks = lines.map((choice, rank) => ({ at: choice.move, kind: rank ? "good" : "best", text: chances(choice) }));
  setScene("study", { sheet, line, fouls, marks, canMove: !result, pick: tryMove });

  const names = colorNames(game.setup);
  const state = result === "draw" ? "a draw" : result ? `${names[COLORS.indexOf(result)]} wins` : `${names[sideToMove(sheet)]} to move`;
  byId("study-status").textContent = `Move ${ply} of ${path.length}${ply > sharedMoves() ? ", in a variation" : ""}: ${state}`;
  const rows = lines.map((choice) => {
    const row = button(choice.line.map(pointName).join(" "), () => tryMove(choice.move));
    row.prepend(html("b", {}, chances(choice)));
    return html("li", {}, row);
  });
  byId("lines").replaceChildren(...rows);
  byId("main-line").hidden = path === game.moves;
  enable("review", path.length > 0);
  drawReview(review, Math.min(ply, sharedMoves()), rejoinGame);
}

on("position", (position) => {
  if (position.tag !== tags.position) return;
  const { moves } = position;
  /** @type {(line: Point[]) => boolean} */
  const leadsHere = (line) => String(line.slice(0, moves.length)) === String(moves);
  path = [path, game.moves].find(leadsHere) ?? moves;
  [ply, facts] = [moves.length, position];
  show();
});
on("analysis", ({ tag, lines }) => {
  if (tag !== tags.position) return;
  facts.lines = lines;
  show();
});
on("progress", ({ tag, done, total }) => {
  if (tag === tags.review) Object.assign(byId("progress"), { hidden: false, max: total, value: done });
});
on("review", ({ tag, moves, conclusion }) => {
  if (tag !== tags.review) return;
  review = moves;
  byId("progress").hidden = true;
  byId("conclusion").textContent = conclusion;
  show();
});

/** @type {[string, string, () => number][]} Each button, its key, and where it leads. */
const STEPS = [
  ["to-start", "Home", () => 0],
  ["back", "ArrowLeft", () => ply - 1],
  ["forward", "ArrowRight", () => ply + 1],
  ["to-end", "End", () => path.length],
];
for (const [id, key, destination] of STEPS) {
  onClick(id, () => goTo(destination()));
  document.addEventListener("keydown", (event) => {
    const isTaken = event.defaultPrevented || event.altKey || document.activeElement?.closest("dialog, select");
    if (event.key !== key || isTaken || currentView() !== "study") return;
    event.preventDefault();
    goTo(destination());
  });
}
onClick("main-line", () => rejoinGame(Math.min(ply, sharedMoves())));
onClick("review", askForReview);
onClick("analyse", resumeStudy);
