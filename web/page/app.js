// The whole page: its header, the view that is showing, and the ways from one view to another.

import { beginStudy, desk, resumeStudy } from "../study/desk.js";
import { reviewOnArrival } from "../study/review.js";
import { studyView } from "../study/study.js";
import { h } from "../vendor/preact.js";
import { language, relay, say, sayOf } from "../words/say.js";
import { gamesView } from "./archive.js";
import { closeDialog, overlays, toast } from "./dialogs.js";
import { openLink } from "./files.js";
import { playView, table } from "./game.js";
import { on, trouble } from "./hub.js";
import { invitations, lobby } from "./lobby.js";
import { show, view } from "./route.js";
import { nameOf } from "./stage.js";
import { remembered } from "./state.js";
import { button } from "./ui.js";

/** @import { View } from "./route.js" */
/** @import { Node } from "../vendor/preact.js" */

/** The game as it stood when Study was last shown. Once that has changed, Study follows it. */
const seenGame = remembered("seen", "", "sessionStorage");
const gameInPlay = () => (table?.moves.length ? `${table.id}: ${table.moves}` : "");

/** @param {View} next */
function visit(next) {
  if (next !== "study") return show(next);
  if (table && view() === "play" && gameInPlay() && gameInPlay() !== seenGame.value) beginStudy({ kind: "game", id: table.id });
  else if (desk) show(next);
  else resumeStudy();
  seenGame.value = gameInPlay();
}

function reviewGame() {
  if (!table) return;
  seenGame.value = gameInPlay();
  beginStudy({ kind: "game", id: table.id });
  if (table.setup.game === "gomoku") reviewOnArrival();
}

on("welcome", () => {
  if (openLink()) closeDialog("setup");
  else if (view() === "study" || desk) resumeStudy(false);
});
on("notice", ({ text }) => toast(relay(text)));
on("refused", ({ text }) => {
  // The hub counts rows from the top.
  const setup = (view() === "study" ? desk : table)?.setup;
  toast(relay(text.replace(/[a-z]\d+ \((\d+),(\d+)\)/, (point, x, y) => (setup ? nameOf(setup, [Number(x), Number(y)]) : point))));
});

/** @returns {Node} */
export function app() {
  document.documentElement.lang = language.value;
  const tab = (/** @type {View} */ name) => button(`tab-${name}`, say(name), () => visit(name), { "aria-current": String(name === view()) });
  const other = language.value === "en" ? "zh-Hans" : "en";
  const views = { play: () => playView(reviewGame, lobby()), study: studyView, games: gamesView };
  const banner = trouble && h("p", { id: "trouble", class: trouble.kind, role: "alert" }, sayOf("trouble", trouble.kind, relay(trouble.detail)), trouble.kind === "loading" && h("progress", { max: 100, value: trouble.detail }));
  return [
    h(
      "header",
      null,
      h("h1", null, h("img", { src: "icon.svg", alt: "", width: 26, height: 26 }), h("span", null, "Tengen")),
      h("nav", null, tab("play"), tab("study"), tab("games"), button("language", say("otherLanguage"), () => (language.value = other), { lang: other })),
    ),
    banner,
    invitations(),
    h("main", { key: view(), class: view() }, views[view()]()),
    overlays(),
  ];
}
