// A review of the line in view: black's win rate after each move, and its mistakes as puzzles.

import { ask, on } from "../page/hub.js";
import { colorName } from "../page/setup.js";
import { isSame, nameOf } from "../page/stage.js";
import { box, button, card, handler } from "../page/ui.js";
import { h } from "../vendor/preact.js";
import { say } from "../words/say.js";
import { chances, ghosts, stopAnalysis } from "./analysis.js";
import { desk, go, lineOf, onArrival } from "./desk.js";

/** @import { Mark, Point } from "../board.js" */
/** @import { Answer, DeskView, LineView, MoveView } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */
/** @typedef {Answer & { type: "reviewed" }} Reviewed */

const [WIDTH, HEIGHT] = [300, 80];
/** A move that gives up no more of the best one's win rate solves the puzzle. */
const SLACK = 0.07;

/** @type {Reviewed | null} */
let reviewed = null;
/** @type {{ done: number, total: number } | null} */
let progress = null;
/** @type {{ mistake: MoveView, node: number, tried?: LineView, isShown?: boolean } | null} */
let puzzle = null;
let isWanted = false;

function begin() {
  [reviewed, progress] = [null, { done: 0, total: 1 }];
  ask({ type: "think", question: { kind: "review" } });
}

export function reviewOnArrival() {
  isWanted = true;
}

onArrival(({ node }, isNew) => {
  if (isNew) [reviewed, progress] = [null, null];
  if (isNew || node !== puzzle?.node) puzzle = null;
  if (isWanted) begin();
  isWanted = false;
});
on("refused", () => {
  if (progress?.total === 1) progress = null;
});
on("reviewing", (next) => progress && next.study === desk?.study && (progress = next));
on("reviewed", (next) => next.study === desk?.study && ([reviewed, progress] = [next, null]));
on("tried", ({ key, line }) => puzzle && key === desk?.key && (puzzle.tried = line));

/** @param {MoveView} mistake */
function retry(mistake) {
  if (!desk || !reviewed) return;
  const [line, { nodes }] = [lineOf(desk), reviewed];
  const node = line[line.indexOf(nodes[mistake.number - 1]) - 1] ?? nodes[mistake.number - 2] ?? line[0];
  puzzle = { mistake, node };
  stopAnalysis();
  go(node);
}

/** @type {(desk: DeskView) => { marks: Mark[], pick: (point: Point) => void, panel: Node } | null} */
export function puzzleAt({ node, setup, to_move }) {
  const own = puzzle;
  if (own?.node !== node) return null;
  const { mistake, tried, isShown } = own;
  const isRight = tried && (isSame(tried.move, mistake.best.move) || (!isSame(tried.move, mistake.move) && tried.win_rate >= mistake.best.win_rate - SLACK));
  const next = reviewed?.review.moves.find((move) => move.mistake && move.number > mistake.number);
  const text = tried ? say(isRight ? "right" : "wrong", nameOf(setup, tried.move), chances(tried)) : say("findBetter", colorName(setup, to_move), mistake.move ? nameOf(setup, mistake.move) : say("pass"));
  const controls = [
    button("reveal", say("showAnswer"), () => (own.isShown = true)),
    button("next-puzzle", say("nextMistake"), () => next && retry(next), { disabled: !next }),
    button("leave-puzzle", say("done"), () => (puzzle = null)),
  ];
  return {
    marks: isShown ? ghosts(mistake.best.line.slice(0, 8), to_move) : tried ? [{ at: tried.move, kind: isRight ? "best" : "wrong", text: isRight ? "✓" : "✕" }] : [],
    pick: (point) => ((own.isShown = false), ask({ type: "think", question: { kind: "try", point } })),
    panel: card("puzzle", h("p", { role: "status" }, text), box("buttons", controls)),
  };
}

/** @type {(reviewed: Reviewed, node: number) => Node} */
function graph({ nodes, review: { moves } }, node) {
  /** @type {(number: number) => number} */
  const x = (number) => (WIDTH * number) / moves.length;
  /** @type {(move: MoveView) => number} */
  const y = (move) => HEIGHT * (1 - move.black_win_rate);
  const onClick = handler((/** @type {MouseEvent} */ event) => {
    const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    go(nodes[Math.max(0, Math.min(nodes.length, Math.round((nodes.length * (event.clientX - left)) / width)) - 1)]);
  });
  return h(
    "svg",
    { id: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": say("blackWinRate"), onClick },
    h("polygon", { points: `0,${HEIGHT} 0,${y(moves[0])} ${moves.map((move) => `${x(move.number)},${y(move)}`).join(" ")} ${WIDTH},${HEIGHT}` }),
    h("path", { class: "even", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    h("path", { class: "now", d: `M${x(nodes.indexOf(node) + 1)} 0V${HEIGHT}` }),
    moves.map((move) => move.mistake && h("circle", { cx: x(move.number), cy: y(move), r: 3.5 })),
  );
}

/** @type {(desk: DeskView, reviewed: Reviewed) => Node} */
function findings({ setup, node }, reviewed) {
  const { moves, forced } = reviewed.review;
  /** @type {(mistake: MoveView) => Node} */
  const row = (mistake) => {
    const text = `${mistake.number}. ${mistake.move ? nameOf(setup, mistake.move) : say("pass")}? ${chances(mistake.best)} → ${chances(mistake)}`;
    return h("li", { class: "row spread" }, button(undefined, text, () => go(reviewed.nodes[mistake.number - 1]), { class: "link" }), button(undefined, say("retry"), () => retry(mistake)));
  };
  const rows = moves.filter(({ mistake }) => mistake).map(row);
  const conclusion = [forced && say("forced", colorName(setup, forced.loser), forced.after), rows.length === 0 && say("noMistakes")];
  return [moves.length > 0 && graph(reviewed, node), h("p", { id: "conclusion" }, conclusion), h("ul", { id: "mistakes" }, rows)];
}

/** @type {(desk: DeskView) => Node} */
export function reviewCard(desk) {
  const stop = () => ((progress = null), ask({ type: "stop", review: true }));
  return card(
    "review-card",
    box("row spread", h("h2", null, say("review")), button("review", say(progress ? "stop" : "findMistakes"), progress ? stop : begin, { disabled: desk.path.length < 2 })),
    progress && h("progress", { id: "progress", max: progress.total, value: progress.done, "aria-label": say("review") }),
    reviewed && findings(desk, reviewed),
  );
}
