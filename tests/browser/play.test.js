// Games against Tengen, and at one screen.

import assert from "node:assert/strict";
import { page as english } from "../../web/words/en.js";
import { choose, click, download, everywhere, isPhone, locate, paste, playOut, pointsOf, stones, untilStones, untilText } from "./harness.js";

const BLACK_WINS = "h8 a1 i8 c1 j8 e1 k8 g1 l8";

/** Plays the first free point of `points` until the game is over. */
async function loseSlowly(page, points) {
  while ((await page.textContent("#status")).startsWith("Your move")) {
    const taken = await stones(page);
    await click(page, points.find((point) => !taken.includes(point)));
    await page.waitForFunction((count) => document.querySelectorAll(".stone").length > count, taken.length);
    await untilText(page, "#status", /Your move|win|Draw/);
  }
}

async function begin(page, choices) {
  await choose(page, choices);
  await untilText(page, "#status", /Your move|to move/);
}

const cells = (page, table) => page.locator(`${table} tbody tr`).evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

everywhere("a game against Tengen, with a hint and an undo, ends in view", async (page) => {
  await begin(page, { level: "4", size: "17x17" });
  await click(page, "i9");
  await untilStones(page, 2);
  await page.click("#hint");
  await page.waitForSelector(".mark.hint");
  await page.click("#undo");
  await untilStones(page, 0);

  await loseSlowly(page, ["q1", "a17", "q17", ...[..."acegikmo"].flatMap((column) => [`${column}1`, `${column}3`])]);
  await untilText(page, "#status", "Tengen, level 4 wins");
  assert.equal(await page.locator(".stone.winning").count(), 5);
  const { y, height } = await page.locator("#status").boundingBox();
  assert(y >= 0 && y + height <= page.viewportSize().height);

  await page.click("#examine");
  await untilText(page, "#conclusion", "Black was lost by force");
  for (const view of ["games", "study", "play"]) {
    await page.click(`#tab-${view}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
  }
});

everywhere("a foul is named as the board names it, with its lines", async (page) => {
  await begin(page, { game: "renju", level: "" });
  await playOut([page], "f4 a1 g4 c1 h5 e1 h6 g1");
  assert.deepEqual(await pointsOf(page, ".foul"), ["h4"]);
  await click(page, "h4");
  await untilText(page, "#toast", "foul");
  assert.equal(await page.textContent("#toast"), "h4 is a foul for black: a double three");
  assert.equal(await page.locator("#board .stroke").count(), 2);
});

everywhere("the board works by keyboard, and a finger aims before it plays", async (page) => {
  await begin(page, { level: "" });
  await page.focus("#board");
  for (const key of ["Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await untilStones(page, 1);
  assert.deepEqual(await stones(page), ["h9"]);
  if (!isPhone(page)) return;
  for (const point of ["c3", "d4"]) await page.touchscreen.tap(...(await locate(page, point)));
  await untilText(page, "#cue", "Tap d4 again");
  await page.touchscreen.tap(...(await locate(page, "d4")));
  await untilStones(page, 2);
  assert.deepEqual(await stones(page), ["h9", "d4"]);
});

everywhere("a replay only reads, playing on makes a new game, and restart asks first", async (page) => {
  await begin(page, { level: "" });
  await playOut([page], BLACK_WINS);
  await page.click("#new");
  await begin(page, { level: "" });
  await playOut([page], "c3 d4");
  await page.click("#restart");
  await page.click("#cancel");

  await page.click("#tab-games");
  await page.click("text=Replay");
  await untilStones(page, 9);
  await page.click("#tab-play");
  assert.deepEqual(await stones(page), ["c3", "d4"]);

  await page.click("#tab-games");
  await page.click("text=Replay");
  await page.click("#back");
  await untilStones(page, 8);
  await page.click("#play-on");
  await begin(page, { level: "" });
  await untilStones(page, 8);
  await page.click("#restart");
  await choose(page);
  await untilStones(page, 0);
  await page.click("#tab-games");
  await untilText(page, "#history td", "Abandoned");
  assert.deepEqual((await cells(page, "#history")).map((row) => [row[2], row[4]]), [["Abandoned", "8"], ["Unfinished", "2"], ["Player 1 wins", "9"]]);
});

everywhere("the game on screen is the one that Study and a reload show", async (page) => {
  await begin(page, { level: "" });
  await playOut([page], "c3 d4 e5");
  await page.click("#new");
  await choose(page);
  await untilStones(page, 0);
  await playOut([page], "h8");
  await page.click("#tab-study");
  await page.waitForSelector("#tree");
  await page.click("#tab-games");
  await page.locator("#history button").nth(1).click();
  await untilStones(page, 3);
  await page.reload();
  await untilStones(page, 3);
  await page.click("#tab-study");
  await page.waitForSelector("#tree");
  assert.deepEqual(await stones(page), ["c3", "d4", "e5"]);
});

everywhere("only help with this game marks its win as helped", async (page) => {
  const analyse = async () => {
    await page.click("#analyse");
    await page.waitForSelector("#lines li");
    await page.click("#analyse");
  };
  const isHelped = async () => {
    await page.click("#tab-games");
    return JSON.parse(await download(page, "#backup")).games[0].helped;
  };
  await begin(page, { level: "1" });
  await click(page, "h8");
  await untilStones(page, 2);
  await page.click("#tab-study");
  await paste(page, "a1 b2 c3", { game: "freestyle" });
  await untilStones(page, 3);
  await analyse();
  assert.equal(await isHelped(), false);

  await page.click("#tab-play");
  await click(page, "a15");
  await untilStones(page, 4);
  await page.click("#tab-study");
  await page.waitForSelector("#tree");
  await analyse();
  assert.equal(await isHelped(), true);
});

everywhere("each opening rule is explained step by step, and played through against Tengen", async (page) => {
  const rules = ["taraguchi-10", "soosyrv-8", "yamaguchi", "rif", "swap2", "swap-first", "pro", "long-pro"];
  let shownId = null;
  for (const [index, opening] of rules.entries()) {
    const outside = [..."abcmno"].flatMap((column) => [1, 3, 13, 15].map((row) => column + row));
    if (index > 0) await page.click("#new");
    await choose(page, { game: "renju", opening, level: "2", color: (index + isPhone(page)) % 2 ? "white" : "black" });
    await page.waitForFunction((old) => sessionStorage.getItem("tengen-table") !== old, shownId);
    shownId = await page.evaluate(() => sessionStorage.getItem("tengen-table"));
    for (await untilText(page, "#status", "Your move"); await page.locator("#step").count(); await untilText(page, "#status", "Your move")) {
      const [step, taken] = [await page.textContent("#step p"), await pointsOf(page, ":is(.stone, .offer)")];
      assert.match(step, /Stone \d, for|may be swapped|fifth move/);
      const free = [...(await pointsOf(page, step.startsWith("White keeps") ? ".offer" : ".allowed")), ...outside.filter((point) => !taken.includes(point))];
      const before = await page.evaluate(() => (document.querySelector("#toast").hidePopover(), document.querySelector("#headline").textContent));
      if (await page.locator("#step button").count()) await page.click("#step button");
      else await click(page, free[0]);
      await page.waitForFunction((before) => document.querySelector("#headline").textContent !== before || document.querySelector("#toast:popover-open"), before);
      if (!(await page.locator("#toast:popover-open").count())) continue;
      // Tengen varies its openings, so a fifth move may be the mirror image of an earlier one.
      assert.equal(await page.textContent("#toast"), english.sameFifth);
      outside.splice(outside.indexOf(free[0]), 1);
    }
  }
});

everywhere("two people may have a clock", async (page) => {
  await begin(page, { level: "", clock: "3+2" });
  assert.deepEqual(await page.locator(".seat time").allTextContents(), ["3:00", "3:00"]);
  await playOut([page], "h8");
  await untilText(page, ".seat.moving time", "2:58");
});

everywhere("Connect Four takes one tap a disc", async (page) => {
  await begin(page, { game: "connect4", level: "5" });
  const top = await locate(page, "a6");
  await (isPhone(page) ? page.touchscreen.tap(...top) : page.mouse.click(...top));
  await untilStones(page, 2);
  await loseSlowly(page, [..."agbfced"].map((column) => `${column}6`));
  assert.equal((await stones(page))[0], "a1");
  await untilText(page, "#status", "Tengen, level 5 wins");
  assert((await page.locator(".stone.winning").count()) >= 4);
  await page.click("#examine");
  await page.click("#back");
  await page.click("#analyse");
  await page.waitForSelector(".mark.best");

  await page.click("#tab-play");
  await page.click("#new");
  await choose(page, { size: "12x9", color: "white" });
  await page.waitForSelector(".mark.blocked");
  await untilStones(page, 1);
});
