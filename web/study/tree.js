// The move tree: a column for each move of the line, with its alternatives, and the node's comment.

import { confirm } from "../page/dialogs.js";
import { trouble } from "../page/hub.js";
import { view } from "../page/route.js";
import { hue } from "../page/setup.js";
import { nameOf } from "../page/stage.js";
import { box, button, handler, inputOf } from "../page/ui.js";
import { h } from "../vendor/preact.js";
import { say } from "../words/say.js";
import { commentOf, depthOf, desk, edit, go, saveComment, step, typeComment } from "./desk.js";

/** @import { Branch, DeskView } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */

/** As many columns either side of the node are drawn. */
const REACH = 60;

/** @param {number} places */
function sidestep(places) {
  const fork = desk?.path[depthOf(desk)];
  const branch = fork?.branches[fork.taken + places];
  if (branch) go(branch.node);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = { ArrowLeft: () => step(-1), ArrowRight: () => step(1), ArrowUp: () => sidestep(-1), ArrowDown: () => sidestep(1), Home: () => step(-Infinity), End: () => step(Infinity) };

addEventListener("keydown", (event) => {
  const isTaken = event.altKey || event.ctrlKey || event.metaKey || /** @type {Element} */ (event.target).closest("input[type=text], textarea, select, dialog");
  if (view() !== "study" || isTaken || event.defaultPrevented || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]?.();
});

/** Scrolls the tree, and not the page, to the node in view. @param {HTMLElement | null} node */
function reveal(node) {
  queueMicrotask(() => {
    const tree = node?.closest("#tree");
    if (node && tree) tree.scrollTo(node.offsetLeft - tree.clientWidth / 2 + node.clientWidth / 2, node.offsetTop - tree.clientHeight / 2);
  });
}

/** @type {(desk: DeskView) => Node} */
function tree(desk) {
  const depth = depthOf(desk);
  let moves = 0;
  const columns = desk.path.map(({ branches, taken }, index) => {
    const number = branches[taken].color ? ++moves : "";
    if (Math.abs(index - depth) > REACH) return null;
    /** @type {(branch: Branch, place: number) => Node} */
    const chip = ({ node, color, point, has_comment }, place) => {
      const name = point ? nameOf(desk.setup, point) : color ? say("pass") : index ? "±" : "○";
      const kinds = ["node", color && hue(desk.setup, color), place === taken && "taken", has_comment && "commented"].filter(Boolean).join(" ");
      return button(undefined, name, () => go(node), { key: node, class: kinds, tabindex: -1, "aria-current": String(node === desk.node), ref: node === desk.node ? reveal : null });
    };
    return h("div", { class: "column", key: index }, h("small", null, number), branches.map(chip));
  });
  return h("div", { id: "tree", tabindex: 0, role: "group", "aria-label": say("treeHelp") }, columns);
}

/** @type {(desk: DeskView) => Node} */
export function treeControls(desk) {
  const depth = depthOf(desk);
  const isMain = desk.path.slice(0, depth + 1).every(({ taken }) => taken === 0);
  const isBare = depth === desk.path.length - 1 && !desk.comment && desk.labels.length === 0;
  const remove = () => edit({ kind: "delete" });
  const steps = /** @type {const} */ ([["toStart", "|◀", -Infinity], ["back", "◀", -1], ["forward", "▶", 1], ["toEnd", "▶|", Infinity]]);
  const onInput = handler((event) => typeComment(inputOf(event).value));
  return [
    box("buttons four", steps.map(([name, symbol, nodes]) => button(name, `${symbol}\ufe0e`, () => step(nodes), { "aria-label": say(name) }))),
    tree(desk),
    box(
      "buttons",
      button("promote", say("promote"), () => edit({ kind: "promote" }), { disabled: isMain }),
      button("delete", say("delete"), () => (isBare ? remove() : confirm(say("deleteQuestion"), say("delete"), remove)), { disabled: depth === 0 }),
      button("pass", say("pass"), () => edit({ kind: "play", points: [null] }), { disabled: desk.setup.game !== "gomoku" || desk.result !== null }),
    ),
    h("textarea", { id: "comment", rows: 2, value: commentOf(desk), readonly: trouble !== null, placeholder: say("comment"), "aria-label": say("comment"), onInput, onBlur: saveComment }),
  ];
}
