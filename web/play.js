// The page of `tengen play`: it joins the views together, and connects.

import "./archive.js";
import "./lobby.js";
import { onClick } from "./dom.js";
import { currentTable, newGame } from "./game.js";
import { currentView, redraw, setScene, showView, toast } from "./page.js";
import { ask, connect, on } from "./server.js";
import { beginStudy, resumeStudy, studiedSheet } from "./study.js";

on("refused", ({ text }) => toast(text));
on("notice", ({ text }) => toast(text));
on("welcome", ({ game, network }) => {
  const table = currentTable();
  const id = table && !table.result ? table.id : (game ?? table?.id);
  if (id) ask("open", { id });
  else if (!network && currentView() === "play") newGame();
});

onClick("tab-play", () => showView("play"));
onClick("tab-study", () => {
  if (studiedSheet().moves.length === 0) return beginStudy(currentTable() ?? studiedSheet(), false);
  showView("study");
  resumeStudy();
});
onClick("tab-games", () => {
  showView("games");
  ask("history");
});
onClick("numbers", redraw);

setScene("play", { sheet: studiedSheet(), line: [], fouls: [], marks: [], canMove: false, pick: newGame });
connect();
