// The game being played. The server is the referee: this only shows its table and passes requests on.

import { COLORS, pointName } from "./board.js";
import { button, byId, enable, html, onClick } from "./dom.js";
import { setScene, showView, sideToMove } from "./page.js";
import { ask, on } from "./server.js";
import { chooseGame, colorNames, describe } from "./setup.js";
import { beginStudy } from "./study.js";

/** @import { Point, Table } from "./messages.js" */

/** @type {Table | undefined} */
let table;
/** @type {number | null} */
let idToStudy = null;

/** @returns {Table | undefined} */
export function currentTable() {
  return table;
}

/**
 * @param {number} id
 * @param {boolean} toStudy
 */
export function openGame(id, toStudy) {
  idToStudy = toStudy ? id : null;
  if (!toStudy) showView("play");
  ask("open", { id });
}

export function newGame() {
  chooseGame(null, (choice) => ask("new", choice));
}

/**
 * @param {Table} table
 * @returns {string}
 */
function statusOf(table) {
  const { result, yours, players, rival, resigned } = table;
  const isOnePlayer = yours[0] !== yours[1];
  if (result === "draw") return "A draw";
  if (result === "abandoned") return "Abandoned";
  if (result) {
    const winner = COLORS.indexOf(result);
    return (isOnePlayer && yours[winner] ? "You win" : `${players[winner]} wins`) + (resigned ? " by resignation" : "");
  }
  const mover = sideToMove(table);
  if (rival && !rival.here) return `${players[yours.indexOf(false)]} has dropped out. The game will wait.`;
  if (!isOnePlayer) return `${players[mover]} to move`;
  return yours[mover] ? "Your move" : rival ? `Waiting for ${players[mover]}` : "Tengen is thinking…";
}

/** @param {Table} table */
function showRequest({ rival, players, yours }) {
  const request = rival?.request;
  byId("request").hidden = !request;
  if (!request) return;
  const [name, wish] = [players[yours.indexOf(false)], { undo: "take a move back", restart: "start again" }[request.proposal]];
  const answers = [button("Agree", () => ask("answer", { accept: true })), button("Refuse", () => ask("answer", { accept: false }))];
  byId("request").replaceChildren(
    html("p", {}, request.yours ? `You asked ${name} to ${wish}…` : `${name} asks to ${wish}.`),
    ...(request.yours ? [] : answers),
  );
}

/**
 * @param {Table} table
 * @param {Point[]} hints
 */
function show(table, hints = []) {
  const { setup, moves, players, yours, result, resigned, rival, line, fouls } = table;
  const mover = sideToMove(table);
  const [canMove, isSeated] = [!result && yours[mover], yours.includes(true)];
  const marks = hints.map((at) => ({ at, kind: "hint", text: "★" }));
  setScene("play", { sheet: table, line, fouls, marks, canMove, pick: (point) => ask("move", { ply: moves.length, point }) });

  const last = moves.at(-1);
  const facts = [describe(setup), ...(last ? [`move ${moves.length}: ${pointName(last)}`] : []), ...hints.map((hint) => `hint: ${pointName(hint)}`)];
  byId("status").replaceChildren(statusOf(table), html("span", { class: "unseen" }, ` ${facts.slice(1).join(", ")}`));
  byId("conditions").textContent = facts.join(" · ");
  const seats = colorNames(setup).map((color, side) => {
    const chip = html("span", { class: `chip ${color}`, role: "img", "aria-label": color });
    return html("div", { class: !result && side === mover ? "seat moving" : "seat" }, chip, players[side]);
  });
  byId("seats").replaceChildren(...seats);
  showRequest(table);

  const hasMoved = yours.some((isOurs, side) => isOurs && moves.length > side);
  const isFinal = resigned || result === "abandoned" || Boolean(result && rival);
  enable("undo", hasMoved && !isFinal && !rival?.request);
  enable("hint", canMove && !rival);
  enable("restart", isSeated && !rival?.request);
  enable("resign", isSeated && !result);
  enable("examine", moves.length > 0 && Boolean(result || !rival));
}

on("table", (next) => {
  const isNew = next.id !== table?.id;
  table = next;
  show(table);
  if (idToStudy === table.id) beginStudy(table, true);
  else if (isNew) showView("play");
  idToStudy = null;
});
on("hint", ({ id, moves, point }) => {
  if (table?.id === id && String(table.moves) === String(moves)) show(table, [point]);
});

onClick("new", newGame);
onClick("hint", () => ask("hint"));
onClick("undo", () => ask("propose", { proposal: "undo" }));
onClick("restart", () => ask("propose", { proposal: "restart" }));
onClick("resign", () => confirm("Resign this game?") && ask("resign"));
onClick("examine", () => table && beginStudy(table, true));
