// Draws a board into an <svg>, one unit to a point.

import { svg } from "./dom.js";

/** @typedef {[number, number]} Point */
/** @typedef {{ at: Point, kind: string, text?: string }} Mark */
/**
 * @typedef {object} Picture
 * @property {number} width
 * @property {number} height
 * @property {Point[]} moves
 * @property {string | null} [first] Who made the first move, if not black.
 * @property {Point[][]} [stones] Black's and white's, from before the first move.
 * @property {boolean} [numbers]
 * @property {boolean} [holes] A Connect Four frame instead of lines.
 * @property {Point[]} [line] The winning line.
 * @property {Mark[]} [marks]
 */

export const COLORS = ["black", "white"];
const EDGE = 1.1;

/**
 * @param {Point} point
 * @returns {string}
 */
export function pointName([x, y]) {
  return String.fromCharCode(97 + x) + (y + 1);
}

/**
 * @param {string} text Pos notation, such as `h8i9`.
 * @returns {Point[]}
 */
export function parsePos(text) {
  return [...text.matchAll(/([a-z])(\d+)/g)].map(([, x, y]) => [x.charCodeAt(0) - 97, Number(y) - 1]);
}

/**
 * Text is set large and scaled down, because browsers misplace fonts of under a pixel.
 * @param {Point} point
 * @param {string} text
 * @param {string} kind
 * @returns {SVGElement}
 */
function caption([x, y], text, kind = "") {
  return svg("text", { class: kind, transform: `translate(${x} ${y}) scale(0.01)` }, text);
}

/**
 * @param {Picture} picture
 * @returns {SVGElement[]}
 */
function grid({ width, height, holes }) {
  const [columns, rows] = [width, height].map((length) => [...Array(length).keys()]);
  const labels = columns.map((x) => caption([x, -0.75], pointName([x, 0])[0], "label"));
  if (holes) {
    return [...labels, ...columns.flatMap((cx) => rows.map((cy) => svg("circle", { class: "hole", cx, cy, r: 0.42 })))];
  }
  const path = [...columns.map((x) => `M${x} 0V${height - 1}`), ...rows.map((y) => `M0 ${y}H${width - 1}`)];
  const corners = Math.min(width, height) < 11 ? [] : [3, width - 4].flatMap((x) => [3, height - 4].map((y) => [x, y]));
  const stars = [...corners, [width >> 1, height >> 1]];
  return [
    svg("path", { class: "grid", d: path.join("") }),
    ...stars.map(([cx, cy]) => svg("circle", { class: "star", cx, cy, r: 0.09 })),
    ...labels,
    ...rows.map((y) => caption([-0.75, y], String(y + 1), "label")),
  ];
}

/**
 * @param {Point} point
 * @param {string} kind
 * @param {string} text
 * @returns {SVGElement}
 */
export function disc([x, y], kind, text) {
  const attributes = { class: kind, transform: `translate(${x} ${y})`, "data-point": pointName([x, y]) };
  return svg("g", attributes, svg("circle", { r: 0.45 }), caption([0, 0], text));
}

/**
 * @param {Element} board
 * @param {Picture} picture
 */
export function drawBoard(board, picture) {
  const { width, height, moves, first, stones: preset = [], numbers, holes, line = [], marks = [] } = picture;
  const far = holes ? EDGE : 0.7;
  const [across, down] = [width - 1 + EDGE + far, height - 1 + EDGE + 0.7];
  board.setAttribute("viewBox", `${-EDGE} ${-EDGE} ${across} ${down}`);
  board.classList.toggle("holes", Boolean(holes));
  const winners = new Set(line.map(pointName));
  const stones = moves.map((point, index) => {
    const isLast = index === moves.length - 1;
    const kinds = ["stone", COLORS[(index + Number(first === "white")) % 2], isLast ? "last" : "", winners.has(pointName(point)) ? "winning" : ""];
    return disc(point, kinds.join(" "), numbers ? String(index + 1) : isLast ? "●" : "");
  });
  board.replaceChildren(
    svg("rect", { class: "wood", x: -EDGE, y: -EDGE, width: across, height: down, rx: 0.25 }),
    ...grid(picture),
    ...preset.flatMap((points, side) => points.map((point) => disc(point, `stone ${COLORS[side]}`, ""))),
    ...stones,
    ...marks.map(({ at, kind, text = "" }) => disc(at, `mark ${kind}`, text)),
  );
}
