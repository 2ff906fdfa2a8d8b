// Draws a board into an <svg>, one unit to a point.

import { svg } from "./dom.js";

/** @typedef {[number, number]} Point */
/** @typedef {{ at: Point, kind: string, text?: string }} Mark */
/**
 * @typedef {object} Frame
 * @property {number} width
 * @property {number} height
 * @property {boolean} [holes] A Connect Four frame instead of lines.
 * @property {boolean} [fromTop] Whether row 1 is at the top, as in Gomocup's tools.
 * @property {number} [turns] Quarter turns clockwise, after any mirroring.
 * @property {boolean} [mirrored]
 */
/**
 * @typedef {object} Contents
 * @property {{ point: Point, color: string, number: number | null }[]} stones
 * @property {boolean} [numbers]
 * @property {Point[]} [line] The winning line.
 * @property {Mark[]} [marks]
 * @property {Point[][]} [strokes] The ends of lines to draw over the stones.
 */

export const COLORS = ["black", "white"];
/** The margins: with labels, and without. */
const [WIDE, NARROW] = [1.1, 0.65];

/**
 * @param {Point} point
 * @param {Frame} frame
 * @returns {string}
 */
export function pointName([x, y], { height, fromTop }) {
  return String.fromCharCode(97 + x) + (fromTop ? y + 1 : height - y);
}

/**
 * @param {string} text Pos notation, such as `h8i9`, with rows from the top.
 * @returns {Point[]}
 */
export function parsePos(text) {
  return [...text.matchAll(/([a-z])(\d+)/g)].map(([, x, y]) => [x.charCodeAt(0) - 97, Number(y) - 1]);
}

/**
 * @param {Point[]} moves
 * @returns {Contents["stones"]}
 */
export function stonesOf(moves) {
  return moves.map((point, index) => ({ point, color: COLORS[index % 2], number: index + 1 }));
}

/**
 * From the board's coordinates to the picture's.
 * @param {Frame} frame
 * @returns {DOMMatrix}
 */
export function orientation({ turns = 0, mirrored }) {
  return new DOMMatrix().rotate(90 * turns).scale(mirrored ? -1 : 1, 1);
}

/**
 * @param {Element} board
 * @param {Frame & Contents} picture
 */
export function drawBoard(board, picture) {
  const { width, height, holes, stones, numbers, line = [], marks = [], strokes = [] } = picture;
  const matrix = orientation(picture);
  /** @type {(point: number[]) => number[]} */
  const place = ([x, y]) => [matrix.a * x + matrix.c * y, matrix.b * x + matrix.d * y];
  /** @type {(ends: number[][]) => string} */
  const segment = ([from, to]) => `M${place(from)}L${place(to)}`;
  /** @type {(point: number[], kind: string, r: number, text?: string) => SVGElement} */
  const disc = (point, kind, r, text = "") => {
    // Text is set large and scaled down, because browsers misplace fonts of under a pixel.
    const caption = svg("text", { transform: `scale(${0.01 * Math.min(1, 2.8 / [...text].length)})` }, text);
    return svg("g", { class: kind, transform: `translate(${place(point)})` }, svg("circle", { r }), caption);
  };
  /** @type {(point: Point, kind: string, text?: string) => SVGElement} */
  const named = (point, kind, text) => {
    const element = disc(point, kind, 0.45, text);
    element.dataset.point = pointName(point, picture);
    return element;
  };

  const [one, other] = [place([holes ? -NARROW : -WIDE, -NARROW]), place([width - 1 + NARROW, height - 1 + WIDE])];
  const [x, y] = [0, 1].map((axis) => Math.min(one[axis], other[axis]));
  const [across, down] = [0, 1].map((axis) => Math.abs(one[axis] - other[axis]));
  const [columns, rows] = [width, height].map((length) => [...Array(length).keys()]);
  const lines = [...columns.map((x) => segment([[x, 0], [x, height - 1]])), ...rows.map((y) => segment([[0, y], [width - 1, y]]))];
  const corners = Math.min(width, height) < 11 ? [] : [3, width - 4].flatMap((x) => [3, height - 4].map((y) => [x, y]));
  const grid = holes
    ? columns.flatMap((x) => rows.map((y) => disc([x, y], "hole", 0.42)))
    : [
        svg("path", { class: "grid", d: lines.join("") }),
        ...[...corners, [width >> 1, height >> 1]].map((point) => disc(point, "star", 0.09)),
        ...rows.map((y) => disc([-0.75, y], "label", 0, pointName([0, y], picture).slice(1))),
      ];
  const [winners, last] = [new Set(line.map(String)), Math.max(...stones.map(({ number }) => number ?? 0))];
  const marked = new Set(marks.map(({ at }) => String(at)));
  board.setAttribute("viewBox", `${x} ${y} ${across} ${down}`);
  board.classList.toggle("holes", Boolean(holes));
  board.replaceChildren(
    svg("rect", { class: "wood", x, y, width: across, height: down, rx: 0.25 }),
    ...grid,
    ...columns.map((x) => disc([x, height - 0.27], "label", 0, pointName([x, 0], picture)[0])),
    ...stones.map(({ point, color, number }) => {
      const kinds = ["stone", color, number === last ? "last" : "", winners.has(String(point)) ? "winning" : ""];
      return named(point, kinds.join(" "), marked.has(String(point)) ? "" : numbers ? String(number ?? "") : number === last ? "●" : "");
    }),
    ...strokes.map((ends) => svg("path", { class: "stroke", d: segment(ends) })),
    ...marks.map(({ at, kind, text }) => named(at, `mark ${kind}`, text)),
  );
}
