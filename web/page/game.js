// The game being played. The hub is the referee: this only shows its table and passes requests on.

import { COLORS, stonesOf } from "../board.js";
import { h } from "../vendor/preact.js";
import { relay, say, sayOf } from "../words/say.js";
import { confirm, toast } from "./dialogs.js";
import { ask, on } from "./hub.js";
import { show, view } from "./route.js";
import { chooseGame, colorName, describe, hue, openingName, ruleOf } from "./setup.js";
import { isSame, nameOf, stage, viewControls } from "./stage.js";
import { changed, remembered } from "./state.js";
import { box, button, card, drawer } from "./ui.js";

/** @import { Mark, Point } from "../board.js" */
/** @import { Answer, StepView, TableView } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */

const TICK_MS = 250;

/** @type {TableView | null} */
export let table = null;
const shownId = remembered("table", 0, "sessionStorage");
/** When the table's clocks were read. */
let readAt = 0;
/** @type {Answer & { type: "hint" } | null} */
let hint = null;

/** @type {(table: TableView) => boolean} */
const isOurTurn = ({ result, yours, actor }) => !result && yours[COLORS.indexOf(actor)];
/** @type {(table: TableView) => string} */
const rivalName = ({ players, yours }) => players[yours.indexOf(false)];
/** @type {(ms: number) => number} */
const stillLeft = (ms) => Math.max(0, ms - (performance.now() - readAt));
/** @type {(ms: number) => string} */
const minutes = (ms) => `${Math.floor(Math.ceil(ms / 1000) / 60)}:${String(Math.ceil(ms / 1000) % 60).padStart(2, "0")}`;

/** The names that the hub gives are in English. @type {(name: string) => string} */
export const playerName = (name) => (/^(Tengen, level \d|Player( \d)?)$/.test(name) ? relay(name) : name);

/** @param {() => unknown} leave Called once the player has agreed to leave any rival waiting. */
export function leaveTable(leave) {
  if (table?.rival && !table.result && !table.aside) confirm(say("leaveRival", rivalName(table)), say("leave"), leave);
  else leave();
}

/** @param {number} id */
export function openGame(id) {
  const open = () => (ask({ type: "open", id }), show("play"));
  if (id === table?.id) open();
  else leaveTable(open);
}

function newGame() {
  leaveTable(() => chooseGame("new", say("newGame"), (choice) => ask({ type: "new", ...choice })));
}

on("welcome", ({ game, network }) => {
  const id = shownId.value || game;
  shownId.value = 0;
  if (id) ask({ type: "open", id });
  else if (!network && view() === "play") newGame();
});
on("table", (next) => {
  if (next.id !== table?.id && (table || next.rival) && next.ply === 0) show("play");
  [table, shownId.value, readAt] = [next, next.id, performance.now()];
});
on("hint", (next) => (hint = next));
on("rematch", ({ id, name }) => confirm(sayOf("asks", "Rematch", name), say("agree"), () => (openGame(id), ask({ type: "answer", accept: true }))));

setInterval(() => {
  const clock = table?.clock?.is_running && !table.result ? table.clock : null;
  if (table && clock && stillLeft(clock.left_ms[COLORS.indexOf(table.actor)]) === 0) ask({ type: "flag" });
  if (view() === "play" && (clock || typeof table?.rival?.claim_in_ms === "number")) changed();
}, TICK_MS);

/** @type {(table: TableView) => string} */
function statusOf(table) {
  const { result, yours, rival, ending, actor } = table;
  const [players, isOnePlayer] = [table.players.map(playerName), yours[0] !== yours[1]];
  if (result === "draw" || result === "abandoned") return say(result);
  if (result) {
    const winner = COLORS.indexOf(result);
    return (isOnePlayer && yours[winner] ? say("youWin") : say("wins", players[winner])) + (ending ? sayOf("ending", ending) : "");
  }
  if (table.aside) return say("isAside");
  if (rival && !rival.here) return say("isAway", rivalName(table));
  if (!isOnePlayer) return say("toMove", players[COLORS.indexOf(actor)]);
  return isOurTurn(table) ? say("yourMove") : rival ? say("waitingFor", rivalName(table)) : say("thinking");
}

/** @type {(table: TableView, step: StepView, action: string) => string} */
function choiceName({ setup, actor }, { task }, action) {
  if (task === "name") return action;
  if (action === "defer") return say(setup.game === "gomoku" && setup.opening === "swap2" ? "addTwo" : "offerTen");
  return action === "stay" ? say("stay", colorName(setup, actor)) : say("swap", colorName(setup, actor === "black" ? "white" : "black"));
}

/** @type {(table: TableView, step: StepView) => string} */
function explainStep({ setup, moves }, { task, square, count, offers }) {
  const stone = say("stoneNumber", moves.length + 1, colorName(setup, COLORS[moves.length % 2]));
  if (task === "stone") return stone + (square === null ? say("anywhere") : square === 1 ? say("onCentre") : say(square > 0 ? "insideSquare" : "outsideSquare", Math.abs(square)));
  if (task === "offer") return say("offerStep", offers.length + 1, count ?? 0);
  if (task === "swap") return say("swapStep") + (count ? say("namedFifths", count) : "");
  return task === "name" ? say("nameStep") : say("keepStep");
}

/** @type {(table: TableView, hints: string[]) => Node} */
function stepBanner(table, hints) {
  const { step, ply } = table;
  if (!step || table.result) return null;
  const choice = (/** @type {string} */ action) => button(`choose-${action}`, choiceName(table, step, action), () => ask({ type: "decide", ply, action }), { class: hints[0] === action ? "primary" : "" });
  const news = step.last === "swap" ? say("swapped") : "";
  return h("div", { id: "step", class: "banner", "aria-live": "polite" }, h("p", null, news + explainStep(table, step)), isOurTurn(table) && box("row", step.choices.map(choice)));
}

/** @type {(table: TableView) => Node} */
function rivalBanners(table) {
  const { request, claim_in_ms: wait } = table.rival ?? {};
  const [name, wish] = [rivalName(table), request?.proposal === "undo" ? "Undo" : table.result ? "Rematch" : "Restart"];
  const answers = [true, false].map((accept) => button(accept ? "agree" : "refuse", say(accept ? "agree" : "refuse"), () => ask({ type: "answer", accept })));
  const claims = [true, false].map((win) => button(win ? "claim" : "aside", say(win ? "claim" : "putAside"), () => ask({ type: "claim", win })));
  return [
    request && h("div", { id: "request", class: "banner", role: "alert" }, h("p", null, request.yours ? say("asked", name) : sayOf("asks", wish, name)), !request.yours && box("row", answers)),
    typeof wait === "number" && h("div", { id: "absence", class: "banner" }, stillLeft(wait) > 0 ? h("p", null, say("claimIn", minutes(stillLeft(wait)))) : box("row", claims)),
  ];
}

/** @type {(table: TableView) => Node} */
function seats({ setup, players, actor, result, clock }) {
  return COLORS.map((color, side) => {
    const isActing = !result && color === actor;
    const time = clock && h("time", null, minutes(isActing && clock.is_running ? stillLeft(clock.left_ms[side]) : clock.left_ms[side]));
    const chip = h("span", { class: `chip ${hue(setup, color)}`, role: "img", "aria-label": colorName(setup, color) });
    return box(isActing ? "seat moving" : "seat", chip, h("bdi", null, playerName(players[side])), time);
  });
}

/** @type {(table: TableView, hinted: Point | null) => Node} */
function board(table, hinted) {
  const { setup, moves, step, ply, line, foul_reasons: fouls } = table;
  const allowed = step && isOurTurn(table) ? step.points : [];
  const isLimited = step?.task === "stone" && (step.square ?? 0) > 0;
  /** @type {Mark[]} */
  const marks = [
    ...(isLimited ? allowed : []).map((at) => ({ at, kind: "allowed", text: "·" })),
    ...(step?.offers ?? []).map((at) => ({ at, kind: "offer black", text: "5" })),
    ...(hinted ? [{ at: hinted, kind: "hint", text: "★" }] : []),
  ];
  /** @param {Point} point */
  const pick = (point) => {
    if (!isOurTurn(table)) return;
    if (!step || allowed.some((other) => isSame(other, point))) ask({ type: "move", ply, point });
    else toast(step.task === "offer" ? say("sameFifth") : explainStep(table, step));
  };
  const color = isOurTurn(table) && (!step || allowed.length) ? COLORS[moves.length % 2] : null;
  return stage({ setup, stones: stonesOf(moves), line, fouls, marks, color, pick });
}

/** @type {(table: TableView, review: () => void) => Node} */
function actions(table, review) {
  const { result, ending, rival, yours, ply, moves } = table;
  const [isSeated, isFinal] = [yours.includes(true), Boolean(ending || result === "abandoned" || (result && rival))];
  const restart = () => ask({ type: "propose", proposal: "restart" });
  return [
    button("undo", say("undo"), () => ask({ type: "propose", proposal: "undo" }), { disabled: !isSeated || ply === 0 || isFinal || Boolean(rival?.request) }),
    button("hint", say("hint"), () => ask({ type: "hint" }), { disabled: !isOurTurn(table) || Boolean(rival) }),
    button("restart", say(result ? "rematch" : "restart"), () => (result || ply === 0 ? restart() : confirm(say("restartQuestion"), say("restart"), restart)), { disabled: !isSeated || Boolean(rival?.request) }),
    button("resign", say("resign"), () => confirm(say("resignQuestion"), say("resign"), () => ask({ type: "resign" })), { disabled: !isSeated || Boolean(result) }),
    button("examine", say("review"), review, { disabled: moves.length === 0 || Boolean(rival && !result) }),
  ];
}

/**
 * @param {() => void} review
 * @param {Node} more Cards that go below the game's own.
 * @returns {Node}
 */
export function playView(review, more) {
  const hinted = hint?.id === table?.id && hint?.ply === table?.ply && String(hint?.moves) === String(table?.moves) ? hint : null;
  const start = button("new", say("newGame"), newGame, { class: "primary" });
  if (!table) {
    const empty = stage({ setup: { game: "gomoku", rule: "freestyle", size: "15" }, stones: [], line: [], fouls: [], marks: [], color: null, pick: newGame });
    return [card("headline", h("p", { id: "status", role: "status" }, say("noGame"))), empty, box("panel", card("actions", start), more)];
  }
  const { setup, moves, opening } = table;
  const last = moves.at(-1);
  const facts = [describe(setup), openingName(opening), last && say("moveNumber", moves.length, nameOf(setup, last)), hinted?.point && say("hintIs", nameOf(setup, hinted.point))];
  const rules = [ruleOf(setup), ...(setup.game === "gomoku" && setup.opening ? [setup.opening] : [])].map((name) => h("p", null, sayOf("explain", name)));
  return [
    card("headline", h("p", { id: "status", role: "status" }, statusOf(table)), box("seats", seats(table)), stepBanner(table, hinted?.actions ?? []), rivalBanners(table)),
    board(table, hinted?.point ?? null),
    box(
      "panel",
      card("actions", box("buttons", actions(table, review), start), h("p", { id: "conditions", class: "faint", "aria-live": "polite" }, facts.filter(Boolean).join(" · ")), viewControls(setup)),
      more,
      drawer("rules", say("rules"), rules),
    ),
  ];
}
