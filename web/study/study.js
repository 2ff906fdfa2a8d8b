// The Study view, put together.

import { openDialog } from "../page/dialogs.js";
import { fileControls } from "../page/files.js";
import { leaveTable, playerName } from "../page/game.js";
import { ask } from "../page/hub.js";
import { show } from "../page/route.js";
import { chooseGame, colorName, describe, levelField, openingName } from "../page/setup.js";
import { stage, viewControls } from "../page/stage.js";
import { box, button, card, drawer, inputOf } from "../page/ui.js";
import { h } from "../vendor/preact.js";
import { relay, say } from "../words/say.js";
import { analysisCard, engineMarks } from "./analysis.js";
import { beginStudy, depthOf, desk, edit } from "./desk.js";
import { puzzleAt, reviewCard } from "./review.js";
import { toolAt, toolControls } from "./tools.js";
import { treeControls } from "./tree.js";

/** @import { Mark } from "../board.js" */
/** @import { DeskView } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */

/** The record's own marks, where no later one covers them. @type {(desk: DeskView, over: Mark[]) => Mark[]} */
function withNotes(desk, over) {
  const next = desk.path[depthOf(desk) + 1]?.branches ?? [];
  const marks = [
    ...next.flatMap(({ point, color }) => (point && next.length > 1 ? [{ at: point, kind: `branch ${color}` }] : [])),
    ...desk.offers.map((at) => ({ at, kind: "offer black", text: "5" })),
    ...desk.labels.map(([at, text]) => ({ at, kind: "note", text })),
    ...over,
  ];
  return [...new Map(marks.map((mark) => [String(mark.at), mark])).values()];
}

/** @type {(desk: DeskView) => Node} */
function headline({ setup, title, players, opening, result, to_move, illegal }) {
  const state = result === "draw" ? say("draw") : say(result ? "wins" : "toMove", colorName(setup, result ?? to_move));
  const rename = () => {
    let text = title;
    const fields = () => h("input", { id: "title", type: "text", value: text, maxlength: 100, "aria-label": say("title"), onInput: (/** @type {Event} */ event) => (text = inputOf(event).value) });
    openDialog({ id: "titling", title: say("title"), verb: say("done"), fields, submit: () => edit({ kind: "title", text }) });
  };
  const name = title || players.filter(Boolean).map(playerName).join(" – ") || say("untitled");
  return card(
    "headline",
    h("h2", null, button("study-title", name, rename, { class: "link", title: say("change") })),
    h("p", { id: "study-status", class: "faint", role: "status" }, [describe(setup), openingName(opening), state].filter(Boolean).join(" · ")),
    illegal && h("p", { class: "alarm" }, relay(illegal.replace(/ \(\d+,\d+\)/, ""))),
  );
}

function playOn() {
  let level = "6";
  const submit = () => (ask({ type: "continue", level: Number(level) || null }), show("play"));
  leaveTable(() => openDialog({ id: "continuing", title: say("playOn"), verb: say("start"), fields: () => levelField(level, (value) => (level = value)), submit }));
}

/** @returns {Node} */
export function studyView() {
  if (!desk) return null;
  const { setup, stones, line, foul_reasons: fouls, to_move } = desk;
  const [scene, puzzle] = [{ setup, stones, line, fouls }, puzzleAt(desk)];
  if (puzzle) return [headline(desk), stage({ ...scene, ...puzzle, color: to_move }), box("panel", puzzle.panel)];
  const blank = () => chooseGame("study", say("newStudy"), ({ setup }) => beginStudy({ kind: "blank", setup }));
  return [
    headline(desk),
    stage({ ...scene, ...toolAt(desk), marks: withNotes(desk, engineMarks(desk)) }),
    box(
      "panel",
      card("moves", treeControls(desk)),
      analysisCard(desk),
      setup.game === "gomoku" && reviewCard(desk),
      card("files", fileControls(desk), box("buttons two", button("blank", say("newStudy"), blank), button("play-on", say("playOn"), playOn, { disabled: desk.result !== null })), viewControls(setup)),
      drawer("editor", say("editor"), toolControls(desk)),
    ),
  ];
}
