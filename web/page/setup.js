// The games on offer, and the dialog for choosing one.

import { h } from "../vendor/preact.js";
import { say, sayOf } from "../words/say.js";
import { openDialog } from "./dialogs.js";
import { remembered } from "./state.js";
import { select } from "./ui.js";

/** @import { Frame } from "../board.js" */
/** @import { Color, NameView, Setup, TimeLimit } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */
/** @typedef {{ setup: Setup, color: Color, level: number | null, clock: TimeLimit | null }} Choice */

export const RULES = ["freestyle", "standard", "renju", "caro", "caro8"];
const RENJU_OPENINGS = ["taraguchi-10", "soosyrv-8", "yamaguchi", "rif"];
const OTHER_OPENINGS = ["swap2", "swap-first", "pro", "long-pro"];
const SIZES = [15, 17, 19, 20, 22, 9, 11, 13].map((side) => `${side}x${side}`);
const CONNECT4_SIZES = ["7x6", ...[9, 10, 11, 12].flatMap((width) => [9, 10, 11, 12].map((height) => `${width}x${height}`))];
/** Minutes, and seconds a move. */
const CLOCKS = ["1+0", "3+2", "5+3", "10+5", "30+30", "120+30"];

const last = remembered("choice", { game: "freestyle", size: "15x15", opening: "", level: "2", color: "black", clock: "" });

/** @type {(setup: Setup) => string} */
export const ruleOf = (setup) => (setup.game === "gomoku" ? setup.rule : setup.game);

/** @type {(setup: Setup) => Frame} */
export function frameOf(setup) {
  const [width, height = width] = setup.size.split("x").map(Number);
  return { width, height, holes: setup.game === "connect4" };
}

/** @type {(setup: Setup) => string} */
export function describe(setup) {
  const { width, height } = frameOf(setup);
  return `${sayOf("rule", ruleOf(setup))} ${width}×${height}${setup.game === "gomoku" && setup.opening ? ` · ${sayOf("opening", setup.opening)}` : ""}`;
}

/** @type {(name: NameView | null) => string} */
export const openingName = (name) => (name ? say("openingName", name.number, name.name, name.characters) : "");

/** @type {(setup: Setup, color: string) => string} */
export const hue = (setup, color) => (setup.game === "gomoku" ? color : color === "black" ? "red" : "yellow");

/** @type {(setup: Setup, color: string) => string} */
export const colorName = (setup, color) => sayOf("color", hue(setup, color));

/** @type {(rule: string, pick: (rule: string) => unknown, rules?: string[]) => Node} */
export const ruleField = (rule, pick, rules = RULES) => select("game", say("game"), rule, rules.map((rule) => [rule, sayOf("rule", rule)]), pick);

/** @type {(size: string, pick: (size: string) => unknown, sizes?: string[]) => Node} */
export const sizeField = (size, pick, sizes = SIZES) => select("size", say("board"), size, [...new Set([...sizes, size])].map((size) => [size, size.replace("x", " × ")]), pick);

/** @type {(level: string, pick: (level: string) => unknown) => Node} */
export function levelField(level, pick) {
  const levels = [1, 2, 3, 4, 5, 6].map((level) => [String(level), say(level === 1 ? "weakest" : level === 6 ? "strongest" : "tengenAt", level)]);
  return select("level", say("against"), level, [...levels, ["", say("sameScreen")]], pick);
}

/**
 * @param {"new" | "invite" | "study"} purpose
 * @param {string} title
 * @param {(choice: Choice) => unknown} then
 */
export function chooseGame(purpose, title, then) {
  const own = { ...last.value };
  const isConnect4 = () => own.game === "connect4";
  const hasPeople = () => purpose === "invite" || !own.level;
  const hasSides = () => purpose === "invite" || Boolean(own.level);
  /** @returns {Setup} */
  const setup = () => (isConnect4() ? { game: "connect4", size: own.size, blocked: null } : { game: "gomoku", rule: own.game, size: own.size, opening: own.opening || null });
  /** @param {string} game */
  const pickGame = (game) => {
    if (game === "connect4" || isConnect4()) own.size = game === "connect4" ? CONNECT4_SIZES[0] : SIZES[0];
    Object.assign(own, { game, opening: "" });
  };
  const playFields = () => {
    const openings = (own.game === "renju" ? [...RENJU_OPENINGS, ...OTHER_OPENINGS] : OTHER_OPENINGS).map((name) => [name, sayOf("opening", name)]);
    const sides = /** @type {const} */ ([["black", "first"], ["white", "second"]]).map(([color, turn]) => [color, own.opening ? say(turn) : `${colorName(setup(), color)} · ${say(turn)}`]);
    const clocks = CLOCKS.map((clock) => [clock, say("clockOf", ...clock.split("+"))]);
    return [
      !isConnect4() && select("opening", say("opening"), own.opening, [["", say("freeOpening")], ...openings], (value) => (own.opening = value)),
      own.opening && h("p", { class: "faint" }, sayOf("explain", own.opening)),
      purpose === "new" && levelField(own.level, (value) => (own.level = value)),
      hasSides() && select("color", say("youPlay"), own.color, [...sides, ["", say("atRandom")]], (value) => (own.color = value)),
      hasPeople() && select("clock", say("clock"), own.clock, [["", say("noClock")], ...clocks], (value) => (own.clock = value)),
    ];
  };
  const fields = () => [
    ruleField(own.game, pickGame, [...RULES, "connect4"]),
    h("p", { class: "faint" }, sayOf("explain", own.game)),
    sizeField(own.size, (value) => (own.size = value), isConnect4() ? CONNECT4_SIZES : SIZES),
    purpose !== "study" && playFields(),
  ];
  const submit = () => {
    last.value = own;
    const [minutes, increment] = own.clock.split("+").map(Number);
    const isBlack = !hasSides() || (own.color ? own.color === "black" : Math.random() < 0.5);
    const clock = hasPeople() && own.clock ? { seconds: 60 * minutes, increment } : null;
    then({ setup: setup(), color: isBlack ? "black" : "white", level: hasPeople() ? null : Number(own.level), clock });
  };
  openDialog({ id: "setup", title, verb: say(purpose === "invite" ? "invite" : "start"), fields, submit });
}
