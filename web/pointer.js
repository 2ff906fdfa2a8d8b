// Picking a point by mouse, touch or keyboard.

import { COLORS, disc, pointName } from "./board.js";
import { byId } from "./dom.js";

/** @import { Point } from "./messages.js" */
/**
 * @typedef {object} Target
 * @property {number} width
 * @property {number} height
 * @property {boolean} drops Whether a point stands for its column.
 * @property {Point[]} taken
 * @property {number | null} side Whose stone would be played, if anyone's.
 * @property {(point: Point) => void} pick
 */

/** Below this spacing a finger hides the point, so the first tap only aims. */
const FINGER_PIXELS = 36;
/** @type {Record<string, Point | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const board = /** @type {SVGSVGElement} */ (document.querySelector("#board"));
/** @type {Target | undefined} */
let target;
/** @type {Point | null} */
let cursor = null;
let isTouch = false;

/** @param {Target} next Call this whenever the board has been drawn. */
export function aim(next) {
  target = next;
  moveCursor(cursor);
}

/** @param {Point | null} point */
function moveCursor(point) {
  board.querySelector(".cursor")?.remove();
  cursor = point && target && point[0] >= 0 && point[0] < target.width && point[1] >= 0 && point[1] < target.height ? point : null;
  if (!cursor || !target) return;
  const [x, y] = cursor;
  const taken = new Set(target.taken.map(pointName));
  const rows = target.drops ? [...Array(target.height).keys()] : [y];
  const free = rows.findLast((row) => !taken.has(pointName([x, row])));
  if (target.side !== null && free !== undefined) board.append(disc([x, free], `mark cursor ${COLORS[target.side]}`, ""));
  else if (board.matches(":focus-visible")) board.append(disc(cursor, "mark cursor idle", ""));
}

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function pointAt({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
  return [Math.round(x), Math.round(y)];
}

board.addEventListener("pointerdown", ({ pointerType }) => {
  isTouch = pointerType === "touch";
});
board.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "touch") moveCursor(pointAt(event));
});
board.addEventListener("pointerleave", ({ pointerType }) => {
  if (pointerType !== "touch") moveCursor(null);
});
board.addEventListener("click", (event) => {
  const aimed = String(cursor);
  moveCursor(pointAt(event));
  const isCramped = isTouch && !target?.drops && (board.getScreenCTM()?.a ?? 0) < FINGER_PIXELS;
  if (!cursor || (isCramped && String(cursor) !== aimed)) return;
  target?.pick(cursor);
  if (isTouch) moveCursor(null);
});
board.addEventListener("keydown", (event) => {
  const step = STEPS[event.key];
  if (!target || !(step || event.key === "Enter" || event.key === " ")) return;
  event.preventDefault();
  const { width, height, drops } = target;
  if (!cursor) moveCursor([width >> 1, height >> 1]);
  else if (step) moveCursor([(cursor[0] + step[0] + width) % width, (cursor[1] + step[1] + height) % height]);
  else target.pick(cursor);
  if (cursor) byId("cursor-name").textContent = pointName(cursor).slice(0, drops ? 1 : undefined);
});
