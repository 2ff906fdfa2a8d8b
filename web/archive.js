// Games that are kept: the history, the leaderboard, and files.

import { COLORS } from "./board.js";
import { button, byId, html, inputById, onClick, table } from "./dom.js";
import { openGame } from "./game.js";
import { currentView, sheetInView, toast } from "./page.js";
import { ask, on, upload } from "./server.js";
import { describe } from "./setup.js";
import { beginStudy, studiedSheet } from "./study.js";

/** @import { Messages } from "./messages.js" */

/** As in src/play/socket.rs and store.rs. */
const [MAX_FILE_MB, PAGE] = [2, 50];
/** @type {Messages["history"]["games"]} */
let listed = [];

on("history", ({ before, games, leaderboard }) => {
  listed = before === null ? games : [...listed, ...games];
  const rows = listed.map(({ id, started, setup, players, moves, result }) => [
    button(result ? "Replay" : "Continue", () => openGame(id, Boolean(result))),
    players.join(" – "),
    result && COLORS.includes(result) ? `${players[COLORS.indexOf(result)]} won` : (result ?? "unfinished"),
    describe(setup),
    String(moves),
    new Date(1000 * started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
  ]);
  const standings = leaderboard.map(({ name, game, level, wins, losses, draws, helped }) => [
    name,
    level === null ? "people" : `level ${level}`,
    helped ? `${wins} (${helped} with help)` : String(wins),
    String(losses),
    String(draws),
    game === "connect4" ? "Connect Four" : "Five in a row",
  ]);
  const none = () => html("p", { class: "faint" }, "Nothing yet.");
  byId("history").replaceChildren(rows.length ? table(["", "Players", "Result", "Game", "Moves", "Started"], rows) : none());
  byId("leaderboard").replaceChildren(standings.length ? table(["Player", "Against", "Won", "Lost", "Drawn", "Game"], standings) : none());
  byId("older").hidden = games.length < PAGE;
});
onClick("older", () => ask("history", { before: listed.at(-1)?.id }));

for (const format of ["sgf", "psq"]) {
  onClick(`save-${format}`, () => ask("save", { sheet: currentView() === "study" ? studiedSheet() : sheetInView(), format }));
}
on("file", ({ extension, text }) => {
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: `game.${extension}` }).click();
  URL.revokeObjectURL(href);
});

const picker = inputById("file");
onClick("load", () => picker.click());
picker.addEventListener("change", () => {
  const file = picker.files?.[0];
  if (file && file.size > MAX_FILE_MB << 20) toast(`that file is larger than the limit of ${MAX_FILE_MB} MB`);
  else if (file) upload(file);
  picker.value = "";
});
on("records", ({ games, count }) => {
  const list = /** @type {HTMLSelectElement} */ (byId("study-games"));
  list.replaceChildren(...games.map(({ title }, index) => html("option", {}, `${index + 1} of ${count}: ${title}`)));
  const open = () => {
    const { sheet, notes } = games[list.selectedIndex];
    beginStudy(sheet, false);
    list.hidden = count === 1;
    const limit = count > games.length ? [`only the first ${games.length} games are listed`] : [];
    if (notes.length + limit.length) toast([...notes, ...limit].join("; "));
  };
  list.onchange = open;
  open();
});
