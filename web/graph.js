// A review: black's win rate after each move, and the mistakes.

import { pointName } from "./board.js";
import { button, byId, svg } from "./dom.js";

/** @import { ReviewedMove } from "./messages.js" */

const [WIDTH, HEIGHT] = [300, 90];

/**
 * @param {ReviewedMove[]} moves
 * @param {number} ply The number of moves on the board.
 * @param {(ply: number) => void} goTo
 */
export function drawReview(moves, ply, goTo) {
  const graph = byId("graph");
  graph.toggleAttribute("hidden", moves.length === 0);
  /** @type {(number: number) => number} */
  const x = (number) => (WIDTH * number) / Math.max(1, moves.length);
  /** @type {(move: ReviewedMove) => number} */
  const y = (move) => HEIGHT * (1 - move.black_win_rate);
  const curve = moves.map((move) => `${x(move.number)},${y(move)}`).join(" ");
  const mistakes = moves.filter((move) => move.mistake);
  graph.replaceChildren(
    svg("polygon", { points: `0,${HEIGHT} 0,${moves.length ? y(moves[0]) : 0} ${curve} ${WIDTH},${HEIGHT}` }),
    svg("path", { class: "even", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    svg("path", { class: "now", d: `M${x(ply)} 0V${HEIGHT}` }),
    ...mistakes.map((move) => svg("circle", { cx: x(move.number), cy: y(move), r: 3.5 })),
  );
  graph.onclick = ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    goTo(Math.round((moves.length * (clientX - left)) / width));
  };
  const links = mistakes.map(({ number, move, best }) => button(`${number}. ${pointName(move)}? → ${pointName(best.move)}`, () => goTo(number - 1)));
  // Replacing equal buttons would take the keyboard's focus from the one just pressed.
  if (links.map((link) => link.textContent).join("") !== byId("mistakes").textContent) byId("mistakes").replaceChildren(...links);
}
