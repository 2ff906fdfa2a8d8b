// The move tree, the engine's answers, and files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { choose, click, download, everywhere, paste, playOut, pointsOf, serve, stones, study, untilStones, untilText, upload, visit } from "./harness.js";

/** White's sixth move lets an open three stand. */
const BLUNDER = "h8 h9 i8 g8 i7 a1 i9 i10 i6 i5 j7 k6 g7 h7 j8";
/** Black has two closed threes that cross at e1. */
const FOURS = "b1 a1 c1 e6 d1 o15 e3 o13 e4 m15 e5 o3";

const saved = async (page) => String(await download(page, "#save-sgf"));
const movesIn = (sgf) => sgf.match(/[()]|\b[BW]\[\w\w\]/g).join("");

everywhere("a variation joins the game, and the tree is edited, kept and saved whole", async (page) => {
  await study(page, "(;GM[4]SZ[15]RU[renju]XX[kept];B[hh]C[first];W[ii];B[jj])");
  await untilStones(page, 3);
  await page.click("#back");
  await untilStones(page, 2);
  await playOut([page], "a15 b15");
  await page.fill("#comment", "<b>好</b> ] \\");
  await page.click("#editor summary");
  await page.click("#tool-label");
  await click(page, "c3");
  await page.fill("#label", "A");
  await choose(page);
  await page.waitForSelector(".mark.note");
  const sgf = await saved(page);
  assert.equal(movesIn(sgf), "(B[hh]W[ii](B[jj])(B[aa]W[ba]))");
  for (const part of ["XX[kept]", "C[first]", "C[<b>好</b> \\] \\\\]", "LB[cm:A]"]) assert(sgf.includes(part), `${part} in ${sgf}`);

  await page.click("#review");
  await page.waitForSelector("#graph");
  await page.reload();
  await untilStones(page, 4);
  assert.equal(await page.inputValue("#comment"), "<b>好</b> ] \\");
  assert.equal(await saved(page), sgf);

  await page.click("#promote");
  await page.waitForSelector("#promote:disabled");
  assert.equal(movesIn(await saved(page)), "(B[hh]W[ii](B[aa]W[ba])(B[jj]))");
  const library = await download(page, "#save-lib");
  await page.click("#tree >> text=a15");
  await untilStones(page, 3);
  await page.click("#delete");
  await choose(page);
  await untilStones(page, 2);
  assert.equal(movesIn(await saved(page)), "(B[hh]W[ii]B[jj])");

  await upload(page, "#load", "mine.lib", library);
  await choose(page);
  await untilText(page, "#study-title", "mine.lib");
  assert.equal(movesIn(await saved(page)), "(B[hh]W[ii](B[aa]W[ba])(B[jj]))");
  assert.equal(await page.inputValue("#comment"), "<b>好</b> ] \\");
  await page.click("#tab-games");
  await page.click("#studies >> text=Open");
  await untilText(page, "#study-title", "Untitled");
  assert.equal(movesIn(await saved(page)), "(B[hh]W[ii]B[jj])");
});

test("a study survives the server's being killed", async (t) => {
  const server = await serve(t);
  const page = await visit(t, server.link);
  await study(page, "h8 i9");
  await untilStones(page, 2);
  await playOut([page], "j6");
  await server.kill();
  await serve(t, server);
  const later = await visit(t, server.link);
  await later.click("#cancel");
  await later.click("#tab-study");
  await untilStones(later, 3);
});

everywhere("analysis runs until it is stopped, previews a line, and remembers a position", async (page) => {
  await study(page, "h8 h9 i9 j10");
  await untilText(page, "#study-status", "D4 Kagetsu");
  await page.selectOption("[name=lines]", "2");
  await page.click("#analyse");
  await untilText(page, "#effort", /Depth \d+ · .* a second/);
  assert.equal(await page.locator("#lines li").count(), 2);
  await page.click("#lines .line");
  await page.waitForSelector(".mark.ghost");
  await page.click("#analyse");
  await page.click("#back");
  await page.waitForSelector("#lines", { state: "detached" });
  await page.click("#forward");
  await page.waitForSelector("#lines li");
  assert.equal(await page.textContent("#analyse"), "Analyse");

  await page.click("#fifths");
  await untilText(page, "#effort", "Playable");
  await page.click("#balance-2");
  await page.click("#follow");
  await untilStones(page, 6);
});

everywhere("a proof is stepped through, and the defences are shown", async (page) => {
  await study(page, FOURS, { game: "freestyle" });
  await untilStones(page, 12);
  await page.click("#vct");
  await untilText(page, "#verdict", "Black wins by VCT");
  await page.click("#pass");
  await untilText(page, "#study-status", "White to move");
  await page.click("#vcf");
  await untilText(page, "#verdict", "White has no VCF");
  await page.click("#defences");
  await untilText(page, "#verdict", /Defences: .*e1/);
  await page.click("#back");
  await untilText(page, "#study-status", "Black to move");
  await page.click("#vcf");
  await page.click("#follow");
  await untilStones(page, 13);
  assert.equal((await stones(page)).at(-1), "e1");
});

everywhere("the editor sets up a position, with the side to move", async (page) => {
  await study(page, "h8");
  await untilStones(page, 1);
  await page.click("#editor summary");
  await page.click("#tool-white");
  await playOut([page], "a1 a2");
  await page.click("#tool-erase");
  await click(page, "h8");
  await untilStones(page, 2);
  await page.selectOption("[name=turn]", "black");
  await untilText(page, "#study-status", "Black to move");
  await paste(page, await saved(page));
  await page.waitForSelector("#tool-move[aria-pressed=true]");
  assert.deepEqual((await pointsOf(page, ".stone.white")).sort(), ["a1", "a2"]);
  await untilText(page, "#study-status", "Black to move");
});

everywhere("a review goes on while another view is shown, and its mistakes are puzzles", async (page) => {
  await study(page, BLUNDER, { game: "freestyle" });
  await untilStones(page, 15);
  await page.click("#review");
  await page.waitForSelector("#progress");
  await page.click("#tab-games");
  await page.click("#tab-study");
  await page.click("#mistakes >> text=Retry");
  await untilText(page, "#puzzle", "Find a better move");
  await click(page, "o15");
  await untilText(page, "#puzzle", "No: o15");
  await page.click("#reveal");
  await click(page, (await pointsOf(page, ".ghost"))[0]);
  await untilText(page, "#puzzle", "Yes");
  await page.click("#leave-puzzle");
  await page.click("#toEnd");
  await untilStones(page, 15);
});

everywhere("moves, links and pictures go out and come in, and the board turns", async (page) => {
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await study(page, "https://www.gomocalc.com/#/h8i9a1", { game: "standard" });
  await untilStones(page, 3);
  await page.click("#copy-moves");
  await untilText(page, "#toast", "Copied");
  assert.equal(await clipboard(), "h8i9a1");
  await page.click("#copy-link");
  await untilText(page, "#toast", "http");
  const link = await clipboard();
  await paste(page, "c3");
  await untilStones(page, 1);
  await page.goto("about:blank");
  await page.goto(link);
  await untilText(page, "#study-status", "Standard 15×15");
  assert.deepEqual(await stones(page), ["h8", "i9", "a1"]);

  const corner = async () => {
    const [stone, board] = await page.evaluate(() => ["[data-point=a1]", "#board"].map((part) => document.querySelector(part).getBoundingClientRect().toJSON()));
    return `${stone.y < board.y + board.height / 2 ? "top" : "bottom"} ${stone.x < board.x + board.width / 2 ? "left" : "right"}`;
  };
  assert.equal(await corner(), "bottom left");
  await page.click("#turn");
  assert.equal(await corner(), "top left");
  await page.click("#mirror");
  assert.equal(await corner(), "top right");
  await page.check("#numbers");
  assert.equal(await page.textContent("[data-point=a1]"), "3");
  assert.equal((await download(page, "#picture")).subarray(1, 4).toString(), "PNG");

  await paste(page, "h8 z99");
  await untilText(page, "#toast", "z99 is off");
});

everywhere("a tree of `tengen explore` shows its values, and a bare record asks for its board", async (page) => {
  await study(page, "h8");
  await upload(page, "#load", "tree.book", readFileSync("tests/stored/v1.book"));
  await untilText(page, "#study-title", "tree.book");
  while (!(await page.locator(".mark.note").count())) await page.click("#forward");
  assert.match(await page.textContent(".mark.note"), /\d/);

  await upload(page, "#load", "bare.txt", Buffer.from("1. h8 i9\r\n2. j6"));
  await choose(page, { game: "caro", size: "20x20" });
  await untilText(page, "#study-status", "Caro 20×20");
  assert.deepEqual(await stones(page), ["h8", "i9", "j6"]);
});

everywhere("an export of version 1 is imported whole, and only once", async (page) => {
  const backup = readFileSync("tests/stored/backup-v1.json");
  await page.click("#cancel");
  await page.click("#tab-games");
  for (const news of ["2 games and 1 studies", "0 games and 0 studies"]) {
    await upload(page, "#restore", "tengen.json", backup);
    await untilText(page, "#toast", news);
  }
  const contents = ({ games, studies }) => [games.map(({ moves, actions, result, clock }) => [moves, actions, result, clock]), studies.map(([, tree]) => tree)];
  assert.deepEqual(contents(JSON.parse(await download(page, "#backup"))), contents(JSON.parse(backup)));
});

everywhere("every control is reached by Tab, and the tree by the arrow keys", async (page) => {
  await study(page, "(;GM[4]SZ[15];B[hh](;W[ii])(;W[aa]))");
  await untilStones(page, 2);
  await page.click("#editor summary");
  await page.focus("#tab-play");
  const controls = await page.locator("button:enabled:not(.node), select, input, textarea, summary, #board, #tree").count();
  const reached = new Set();
  for (let presses = 0; presses < controls; presses++) {
    reached.add(await page.evaluate(() => [...document.querySelectorAll("body *")].indexOf(document.activeElement)));
    await page.keyboard.press("Tab");
  }
  assert.deepEqual([reached.size, reached.has(-1)], [controls, false]);
  await page.focus("#tree");
  await page.keyboard.press("ArrowDown");
  await page.waitForSelector("[data-point=a15]");
  await page.keyboard.press("Home");
  await untilStones(page, 0);
});
