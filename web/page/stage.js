// The board: how it is turned, and picking a point by mouse, touch or keyboard.

import { drawBoard, orientation, pointName } from "../board.js";
import { h } from "../vendor/preact.js";
import { relay, say } from "../words/say.js";
import { toast } from "./dialogs.js";
import { onShow } from "./route.js";
import { frameOf } from "./setup.js";
import { changed, remembered } from "./state.js";
import { box, button, checkbox, handler } from "./ui.js";

/** @import { Contents, Frame, Mark, Point } from "../board.js" */
/** @import { FoulView, Setup } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */
/**
 * @typedef {object} Scene
 * @property {Setup} setup
 * @property {Contents["stones"]} stones
 * @property {Point[]} line
 * @property {FoulView[]} fouls
 * @property {Mark[]} marks
 * @property {string | null} color Of the stone that a click would put down.
 * @property {boolean} [edits] Whether any point may be picked, a stone's too.
 * @property {(point: Point) => void} pick
 */

/** Below this spacing a finger hides the point, so the first tap only aims. */
const FINGER_PIXELS = 36;
/** @type {Record<string, Point | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const numbers = remembered("numbers", false);
const turn = { turns: 0, mirrored: false };
/** @type {Point | null} */
let cursor = null;
let input = "mouse";

onShow(() => (cursor = null));

/** @type {(setup: Setup) => Frame} */
const shownFrame = (setup) => ({ ...frameOf(setup), ...(setup.game === "gomoku" ? turn : {}) });

/** @type {(setup: Setup, point: Point) => string} */
export const nameOf = (setup, point) => pointName(point, frameOf(setup)).slice(0, setup.game === "connect4" ? 1 : undefined);

/** @type {(one: Point | null, other: Point | null) => boolean} */
export const isSame = (one, other) => String(one) === String(other);

/** @type {(setup: Setup) => Node} */
export function viewControls(setup) {
  const mirror = () => Object.assign(turn, { mirrored: !turn.mirrored, turns: (4 - turn.turns) % 4 });
  return box(
    "row",
    checkbox("numbers", say("numbers"), numbers.value, (isOn) => (numbers.value = isOn)),
    setup.game === "gomoku" && [button("turn", say("turn"), () => (turn.turns = (turn.turns + 1) % 4)), button("mirror", say("mirror"), mirror)],
  );
}

/**
 * @param {Scene} scene
 * @returns {Node}
 */
export function stage(scene) {
  const { setup, stones, fouls, color, edits } = scene;
  const frame = shownFrame(setup);
  const blocked = setup.game === "connect4" && setup.blocked ? [setup.blocked] : [];
  const taken = new Set([...stones.map(({ point }) => point), ...blocked].map(String));
  /** @type {(x: number, y: number) => Point} */
  const onBoard = (x, y) => {
    const point = new DOMPoint(x, y).matrixTransform(orientation(frame).inverse());
    return [Math.round(point.x) + 0, Math.round(point.y) + 0];
  };
  /** @type {(point: Point | null) => Point | null} */
  const inside = (point) => (point && point[0] >= 0 && point[0] < frame.width && point[1] >= 0 && point[1] < frame.height ? point : null);
  /** @type {(event: MouseEvent) => DOMMatrix} */
  const screenOf = ({ currentTarget }) => /** @type {SVGSVGElement} */ (currentTarget).getScreenCTM() ?? new DOMMatrix();
  /** @type {(event: MouseEvent) => Point | null} */
  const pointAt = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(screenOf(event).inverse());
    return inside(onBoard(x, y));
  };
  /** @type {(point: Point) => FoulView | undefined} */
  const foulAt = (point) => (edits ? undefined : fouls.find((foul) => isSame(foul.point, point)));
  /** @param {Point} point */
  const pick = (point) => {
    const foul = foulAt(point);
    if (foul) toast(say("foul", nameOf(setup, point), relay(foul.kind)));
    else if (edits || frame.holes || !taken.has(String(point))) scene.pick(point);
  };

  const onClick = handler((/** @type {MouseEvent} */ event) => {
    const [aimed, point] = [cursor, pointAt(event)];
    const needsAim = input === "touch" && !frame.holes && screenOf(event).a < FINGER_PIXELS;
    cursor = point;
    if (!point || (needsAim && !isSame(point, aimed) && !foulAt(point))) return;
    pick(point);
    if (input === "touch" && !foulAt(point)) cursor = null;
  });
  const onKeyDown = handler((/** @type {KeyboardEvent} */ event) => {
    const step = STEPS[event.key];
    if (!step && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    input = "keyboard";
    const [across, down] = onBoard(...(step ?? [0, 0]));
    if (!cursor) cursor = [frame.width >> 1, frame.height >> 1];
    else if (step) cursor = [(cursor[0] + across + frame.width) % frame.width, (cursor[1] + down + frame.height) % frame.height];
    else pick(cursor);
  });
  /** @param {PointerEvent} event */
  const follow = (event) => {
    input = event.pointerType;
    const point = event.type === "pointerleave" ? null : pointAt(event);
    if (input === "touch" || isSame(point, cursor)) return;
    cursor = point;
    changed();
  };

  const aimed = (cursor = inside(cursor));
  const column = aimed ? (frame.holes ? [...Array(frame.height).keys()] : [aimed[1]]).map((y) => /** @type {Point} */ ([aimed[0], y])) : [];
  const [free, foul] = [column.findLast((point) => !taken.has(String(point))), aimed && foulAt(aimed)];
  const ghost = color && free && !foul ? { at: free, kind: `cursor ${color}` } : aimed && (edits || input === "keyboard") ? { at: aimed, kind: "cursor idle" } : null;
  const marks = [
    ...fouls.map(({ point }) => ({ at: point, kind: "foul", text: "×" })),
    ...blocked.map((at) => ({ at, kind: "blocked", text: "✕" })),
    ...scene.marks,
    ...(ghost ? [ghost] : []),
  ];
  /** @param {Element | null} board */
  const draw = (board) => board && drawBoard(board, { ...frame, stones, line: scene.line, marks, strokes: foul?.lines, numbers: numbers.value });
  const cue = input === "touch" && ghost && say("tapAgain", nameOf(setup, ghost.at));
  const events = { onClick, onKeyDown, onPointerDown: follow, onPointerMove: follow, onPointerLeave: follow };
  return h(
    "div",
    { id: "stage", key: "stage" },
    h("svg", { id: "board", class: "board", tabindex: 0, role: "application", "aria-label": say("boardHelp"), ref: draw, ...events }),
    h("p", { id: "cue", class: cue ? "" : "unseen", "aria-live": "polite" }, cue || (aimed && input === "keyboard" && nameOf(setup, aimed))),
  );
}
