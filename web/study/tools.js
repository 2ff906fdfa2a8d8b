// What a click on the board does in Study: play a move, set up a position, or label a point.

import { COLORS } from "../board.js";
import { openDialog } from "../page/dialogs.js";
import { colorName, ruleField } from "../page/setup.js";
import { isSame, nameOf } from "../page/stage.js";
import { box, button, inputOf, select } from "../page/ui.js";
import { h } from "../vendor/preact.js";
import { say, sayOf } from "../words/say.js";
import { edit, onArrival } from "./desk.js";

/** @import { Point } from "../board.js" */
/** @import { Color, DeskView } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */
/** @typedef {"move" | Color | "erase" | "label"} Tool */

/** @type {Tool} */
let tool = "move";

onArrival((_, isNew) => isNew && (tool = "move"));

/** @type {(desk: DeskView, point: Point) => void} */
function askLabel({ labels, setup }, point) {
  let text = labels.find(([at]) => isSame(at, point))?.[1] ?? "";
  const title = say("labelFor", nameOf(setup, point));
  const fields = () => h("input", { id: "label", type: "text", value: text, maxlength: 12, "aria-label": title, onInput: (/** @type {Event} */ event) => (text = inputOf(event).value) });
  openDialog({ id: "labelling", title, verb: say("done"), fields, submit: () => edit({ kind: "label", point, text }) });
}

/** @type {(desk: DeskView) => { color: string | null, edits: boolean, pick: (point: Point) => void }} */
export function toolAt(desk) {
  const own = tool;
  if (own === "move") return { color: desk.result ? null : desk.to_move, edits: false, pick: (point) => edit({ kind: "play", points: [point] }) };
  if (own === "label") return { color: null, edits: true, pick: (point) => askLabel(desk, point) };
  const color = own === "erase" ? null : own;
  return { color, edits: true, pick: (point) => edit({ kind: "set", point, color }) };
}

/** @type {(desk: DeskView) => Node} */
export function toolControls({ setup, to_move }) {
  /** @type {Tool[]} */
  const tools = setup.game === "gomoku" ? ["move", "black", "white", "erase", "label"] : ["move", "label"];
  const colors = COLORS.map((color) => [color, colorName(setup, color)]);
  return [
    box("buttons five", tools.map((name) => button(`tool-${name}`, sayOf("tool", name), () => (tool = name), { "aria-pressed": String(name === tool) }))),
    setup.game === "gomoku" && [
      select("turn", say("sideToMove"), to_move, colors, (color) => edit({ kind: "turn", color: /** @type {Color} */ (color) })),
      ruleField(setup.rule, (rule) => edit({ kind: "rule", rule })),
    ],
  ];
}
