// What is kept: past games, studies and the leaderboard.

import { COLORS } from "../board.js";
import { beginStudy } from "../study/desk.js";
import { h } from "../vendor/preact.js";
import { say, sayOf } from "../words/say.js";
import { confirm } from "./dialogs.js";
import { pickFile } from "./files.js";
import { openGame, playerName } from "./game.js";
import { ask, on, self } from "./hub.js";
import { onShow, view } from "./route.js";
import { describe } from "./setup.js";
import { box, button, card, dateOf, grid } from "./ui.js";

/** @import { PastGame, Standing, StudyEntry } from "../messages.js" */
/** @import { Node } from "../vendor/preact.js" */

/** As in src/table/hub/archive.rs. */
const PAGE = 50;

/** @type {{ games: PastGame[], leaderboard: Standing[], hasMore: boolean }} */
let past = { games: [], leaderboard: [], hasMore: false };
/** @type {StudyEntry[]} */
let studies = [];

const refresh = () => view() === "games" && ask({ type: "history" });
onShow(refresh);
on("welcome", refresh);
on("history", ({ before, games, leaderboard }) => (past = { games: before === null ? games : [...past.games, ...games], leaderboard, hasMore: games.length === PAGE }));
on("studies", (answer) => ({ studies } = answer));

/** @type {(game: PastGame) => Node[]} */
function gameRow({ id, started, setup, players, moves, result }) {
  const names = players.map(playerName);
  return [
    result ? button(undefined, say("replay"), () => beginStudy({ kind: "game", id })) : button(undefined, say("continue"), () => openGame(id)),
    names.join(" – "),
    result === "draw" || result === "abandoned" ? say(result) : result ? say("wins", names[COLORS.indexOf(result)]) : say("unfinished"),
    describe(setup),
    moves,
    dateOf(started),
  ];
}

/** @type {(study: StudyEntry) => Node[]} */
function studyRow({ id, title, setup, used }) {
  const name = title || say("untitled");
  const discard = () => confirm(say("discardQuestion", name), say("delete"), () => ask({ type: "discard", study: id }));
  return [button(undefined, say("openStudy"), () => beginStudy({ kind: "study", id })), name, describe(setup), button(undefined, say("delete"), discard), dateOf(used)];
}

/** @type {(standing: Standing) => Node[]} */
function standingRow({ name, game, level, wins, losses, draws, helped }) {
  const kind = game === "connect4" ? sayOf("rule", game) : say("fiveInARow");
  return [playerName(name), level === null ? say("people") : say("level", level), helped ? say("withHelp", wins, helped) : wins, losses, draws, kind];
}

/** @type {(id: string, headings: string[], rows: Node[][]) => Node} */
const list = (id, headings, rows) => (rows.length ? box("scroll", grid(id, headings, rows)) : h("p", { class: "faint" }, say("nothingYet")));

/** @returns {Node} */
export function gamesView() {
  const older = () => ask({ type: "history", before: past.games.at(-1)?.id });
  return box(
    "wide stack",
    card("past", h("h2", null, say("pastGames")), list("history", ["", say("players"), say("result"), say("game"), say("moves"), say("date")], past.games.map(gameRow)), past.hasMore && button("older", say("older"), older)),
    card("kept", h("h2", null, say("studies")), list("studies", ["", say("title"), say("game"), "", say("date")], studies.map(studyRow))),
    card("standings", h("h2", null, say("leaderboard")), list("leaderboard", [say("player"), say("against"), say("won"), say("lost"), say("drawn"), say("game")], past.leaderboard.map(standingRow))),
    box("row", button("backup", say("backup"), () => ask({ type: "backup" })), !self.network && button("restore", say("restore"), pickFile)),
  );
}
