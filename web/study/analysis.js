// What the engine says of the position in view: its lines, and the answer to one question.

import { ask, on } from "../page/hub.js";
import { onShow, view } from "../page/route.js";
import { colorName } from "../page/setup.js";
import { nameOf } from "../page/stage.js";
import { remembered } from "../page/state.js";
import { box, button, card, handler, select } from "../page/ui.js";
import { h } from "../vendor/preact.js";
import { say, sayOf } from "../words/say.js";
import { desk, edit, onArrival } from "./desk.js";

/** @import { Mark, Point } from "../board.js" */
/** @import { Answer, Color, DeskView, LineView, Question } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */
/** @typedef {Answer & { type: "lines" }} Lines */

/** Stepping faster than this starts no search. */
const SETTLE_MS = 100;
const KEPT_POSITIONS = 5000;
const PREVIEW_MOVES = 12;

const count = remembered("lines", 3);
/** @type {Map<string, Lines>} */
const known = new Map();
let [isOn, settling] = [false, 0];
/** While it stands, analysis waits. @type {Question["kind"] | null} */
let question = null;
/** @type {Answer & { type: "solved" | "balanced" } | null} */
let finding = null;
/** The line under the pointer, by its first move. @type {string | null} */
let previewed = null;
/** The proof's first move, to be played once the proof is in the tree. @type {Point | null} */
let opener = null;
let [speed, isRunning] = [0, false];

/** @type {(key: string, isFifths: boolean) => string} */
const slot = (key, isFifths) => `${key}/${isFifths ? "fifths" : count.value}`;
/** @type {(desk: DeskView) => Lines | undefined} */
const linesOf = ({ key }) => (question === null || question === "fifths" ? known.get(slot(key, question === "fifths")) : undefined);
/** @type {(color: Color) => Color} */
const other = (color) => (color === "black" ? "white" : "black");

/** @type {(line: Pick<LineView, "score" | "win_rate">) => string} */
export const chances = ({ score, win_rate }) => (score.includes("M") ? score : `${Math.round(100 * win_rate)}%`);

/** Drops any question, and analyses if that is wanted. */
function resume() {
  if (isRunning) ask({ type: "stop", review: false });
  [question, finding, previewed, isRunning, speed] = [null, null, null, false, 0];
  clearTimeout(settling);
  if (!isOn || view() !== "study" || !desk || desk.result) return;
  settling = setTimeout(() => ((isRunning = true), ask({ type: "think", question: { kind: "lines", count: count.value } })), SETTLE_MS);
}

export function stopAnalysis() {
  isOn = false;
  resume();
}

/** @param {Question} next */
function pose(next) {
  clearTimeout(settling);
  [question, finding, isRunning] = [next.kind, null, true];
  ask({ type: "think", question: next });
}

onShow(resume);
onArrival(() => {
  // The hub has ended the last question itself.
  isRunning = false;
  resume();
});
on("desk", () => {
  if (opener) edit({ kind: "play", points: [opener] });
  opener = null;
});
on("refused", () => {
  if (isRunning && speed === 0) stopAnalysis();
});
on("lines", (next) => {
  const [key, { depth, nodes }] = [slot(next.key, next.is_fifths), next.analysis];
  // A search that starts again has to catch up with what is known.
  if (next.is_final || depth >= (known.get(key)?.analysis.depth ?? 0)) known.set(key, next);
  if (known.size > KEPT_POSITIONS) known.delete(known.keys().next().value ?? "");
  if (next.key === desk?.key) [speed, isRunning] = [nodes / Math.max(1, next.ms), isRunning && !next.is_final];
});
for (const type of /** @type {const} */ (["solved", "balanced"])) {
  on(type, (next) => next.key === desk?.key && question && ([finding, isRunning] = [next, false]));
}

/** @type {(line: Point[], first: Color) => Mark[]} */
export const ghosts = (line, first) => line.map((at, index) => ({ at, kind: `ghost ${index % 2 ? other(first) : first}`, text: String(index + 1) }));

/** @type {(desk: DeskView) => Mark[]} */
export function engineMarks(desk) {
  if (finding?.type === "balanced") return ghosts(finding.line.line, desk.to_move);
  if (finding?.defences) return finding.defences.flatMap((points, kind) => points.map((at) => ({ at, kind: kind ? "good" : "best", text: ["✓", "4", "?"][kind] })));
  if (finding) return ghosts(finding.line, desk.to_move);
  const lines = linesOf(desk)?.analysis.lines ?? [];
  const shown = lines.find((line) => String(line.move) === previewed);
  if (shown) return ghosts(shown.line.slice(0, PREVIEW_MOVES), desk.to_move);
  return lines.flatMap((line, rank) => [line.move, ...(line.twins ?? [])].map((at) => ({ at, kind: rank ? "good" : "best", text: chances(line).replace("%", "") })));
}

/** @type {(desk: DeskView) => Node} */
function lineList(desk) {
  const found = linesOf(desk);
  if (!found) return null;
  const { depth, nodes, lines } = found.analysis;
  const number = new Intl.NumberFormat(document.documentElement.lang, { notation: "compact" });
  /** @type {(line: LineView) => Node} */
  const row = (line) => {
    const [show, hide] = [String(line.move), null].map((key) => handler(() => (previewed = key)));
    const text = [h("b", null, chances(line)), line.line.map((point) => nameOf(desk.setup, point)).join(" ")];
    const preview = h("button", { type: "button", class: "line", onClick: show, onMouseEnter: show, onFocus: show, onMouseLeave: hide, onBlur: hide }, text);
    return h("li", { key: String(line.move) }, preview, button(undefined, "▶\ufe0e", () => edit({ kind: "play", points: [line.move] }), { "aria-label": say("playMove", nameOf(desk.setup, line.move)) }));
  };
  const facts = [found.is_fifths && say(found.playable === lines.length ? "allPlayable" : "playable", found.playable), depth && say("depth", depth, number.format(nodes)), speed && say("speed", number.format(1000 * speed))];
  return [h("p", { id: "effort", class: "faint" }, facts.filter(Boolean).join(" · ")), h("ol", { id: "lines" }, lines.map(row))];
}

/** @type {(desk: DeskView) => Node} */
function verdict({ setup, to_move }) {
  if (!finding) return question && question !== "fifths" && h("p", null, say("thinking"));
  /** @type {(points: Point[]) => string} */
  const names = (points) => points.map((point) => nameOf(setup, point)).join(" ") || "–";
  if (finding.type === "balanced") {
    const { line } = finding;
    return [h("p", null, say("balanced", names(line.line), colorName(setup, to_move), chances(line))), button("follow", say("playThem"), () => edit({ kind: "play", points: line.line }))];
  }
  const { result, line, defences } = finding;
  const attacker = colorName(setup, question === "defences" ? other(to_move) : to_move);
  const follow = () => (edit({ kind: "graft" }), (opener = line[0]));
  return [
    h("p", null, sayOf("solved", result, attacker, question === "vcf" ? "VCF" : "VCT", names(line))),
    defences && h("p", null, say("defencesAre", ...defences.map(names))),
    result === "win" && button("follow", say("stepThrough"), follow),
  ];
}

/** @type {(desk: DeskView) => Node} */
export function analysisCard(desk) {
  const isOver = desk.result !== null;
  /** @type {(id: string, label: string, asked: Question, isPossible?: boolean) => Node} */
  const tool = (id, label, asked, isPossible = true) => button(id, label, () => pose(asked), { disabled: isOver || !isPossible });
  const isBusy = question ? isRunning : isOn;
  const toggle = () => {
    isOn = !isBusy;
    if (isOn || question !== "fifths") return resume();
    // The fifth moves stay on show.
    isRunning = false;
    ask({ type: "stop", review: false });
  };
  const counts = [1, 2, 3, 5, 8, 12, 20].map((lines) => [String(lines), String(lines)]);
  return card(
    "analysis",
    box("row spread", button("analyse", say(isBusy ? "stop" : "analyse"), toggle, { class: "primary" }), select("lines", say("lines"), String(count.value), counts, (lines) => ((count.value = Number(lines)), resume()))),
    lineList(desk),
    desk.setup.game === "gomoku" &&
      box(
        "buttons",
        tool("vcf", "VCF", { kind: "vcf" }),
        tool("vct", "VCT", { kind: "vct" }),
        tool("defences", say("defences"), { kind: "defences" }),
        tool("fifths", say("fifths"), { kind: "fifths" }, desk.stones.length === 4 && desk.to_move === "black"),
        [1, 2].map((moves) => tool(`balance-${moves}`, say("balance", moves), { kind: "balance", moves })),
      ),
    h("div", { id: "verdict", "aria-live": "polite" }, verdict(desk)),
  );
}
