import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { choose, click, locate, playOut, scratch, serve, stones, untilStones, untilText, visit } from "./harness.js";

/** Plays the first free point of `points` until the game is over. */
async function loseSlowly(page, points) {
  while ((await page.textContent("#status")).startsWith("Your move")) {
    const taken = await stones(page);
    await click(page, points.find((point) => !taken.includes(point)));
    await page.waitForFunction((count) => document.querySelectorAll(".stone").length > count, taken.length);
    await untilText(page, "#status", /Your move|win|draw/);
  }
}

test("a game against the engine, with a hint and an undo, and its review", async (t) => {
  const page = await visit(t, (await serve(t)).link);
  await choose(page, { level: "4", size: "17x17" });
  await untilText(page, "#status", "Your move");
  await click(page, "i9");
  await untilStones(page, 2);
  await page.click("#hint");
  await page.waitForSelector(".mark.hint");
  await page.click("#undo");
  await untilStones(page, 0);

  await loseSlowly(page, ["q1", "a17", "q17", ..."acegikmo"].flatMap((start) => (start.length > 1 ? [start] : [`${start}1`, `${start}3`])));
  await untilText(page, "#status", "Tengen, level 4 wins");
  assert.equal(await page.locator(".stone.winning").count(), 5);

  await page.click("#tab-games");
  await untilText(page, "#leaderboard td", "level 4");
  await page.click("text=Replay");
  await untilText(page, "#conclusion", "The loss for black was forced");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await page.waitForSelector(".mark.best");
  await click(page, "b2");
  await untilText(page, "#study-status", "Move 2 of 2, in a variation");
  await page.click("#main-line");
  await untilStones(page, 1);
});

test("two at one screen: fouls, the keyboard, and saving and loading", async (t) => {
  const page = await visit(t, (await serve(t)).link);
  await choose(page, { game: "renju", level: "" });
  await untilText(page, "#status", "Player 1 to move");
  await page.focus("#board");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await untilStones(page, 1);
  await playOut([page], "h9 i7 i9 h10 i6 i11 i12");
  assert.equal(await page.getAttribute(".mark.foul", "data-point"), "g9");
  await click(page, "g9");
  await untilText(page, "#toast", "is a foul for black");

  const played = await stones(page);
  assert.equal(played[0], "h8");
  for (const format of ["sgf", "psq"]) {
    await page.click("#tab-play");
    const [download] = await Promise.all([page.waitForEvent("download"), page.click(`#save-${format}`)]);
    const file = join(scratch(t), download.suggestedFilename());
    await download.saveAs(file);
    await page.setInputFiles("#file", file);
    await untilText(page, "#study-status:visible", "Move 8 of 8");
    assert.deepEqual(await stones(page), played);
    await page.click("#to-start");
  }
  await untilText(page, "#toast", "freestyle is assumed");
});

test("two browsers: an invitation, consent to undo, a drop, a reload and a server restart", async (t) => {
  const flags = ["--listen", "127.0.0.1"];
  const server = await serve(t, { flags });
  const pages = [await visit(t, server.link), await visit(t, server.link)];
  const [ann, bo] = pages;
  for (const [page, name] of [[ann, "<img src=x>"], [bo, "Bo"]]) {
    await page.fill("#name", name);
    await page.keyboard.press("Enter");
  }
  for (const answer of ["Decline", "Accept"]) {
    await ann.click("#people button");
    await choose(ann, { color: "black" });
    await untilText(bo, "#invitations", "<img src=x> invites you");
    await bo.click(`text=${answer}`);
  }
  await untilText(ann, "#status", "Your move");
  await untilText(bo, "#status", "Waiting for <img src=x>");
  assert(await ann.isDisabled("#hint"));
  await playOut(pages, "h8 a1 i8 b1");
  await bo.click("#undo");
  await ann.click("text=Agree");
  await untilStones(bo, 3);

  await bo.goto("about:blank");
  await untilText(ann, "#status", "Bo has dropped out");
  await bo.goto(server.link);
  await untilText(bo, "#status", "Your move");
  await playOut(pages, "c1 j8");

  await server.kill();
  for (const page of pages) await page.waitForSelector("#offline");
  await serve(t, { ...server, flags });
  for (const page of pages) await page.waitForSelector("#offline", { state: "hidden" });
  await playOut(pages, "e1 k8 g1 l8");
  await untilText(ann, "#status", "You win");
  await untilText(bo, "#status", "<img src=x> wins");
});

test("Connect Four against the computer, and its variant", async (t) => {
  const page = await visit(t, (await serve(t)).link);
  await choose(page, { game: "connect4", level: "5" });
  await untilText(page, "#status", "Your move");
  await loseSlowly(page, [..."agbfced"].map((column) => `${column}1`));
  assert.equal((await stones(page))[0], "a6");
  await untilText(page, "#status", "Tengen, level 5 wins");
  assert((await page.locator(".stone.winning").count()) >= 4);

  await page.click("#new");
  await choose(page, { size: "12x9", color: "white" });
  await page.waitForSelector(".mark.blocked");
  await untilStones(page, 1);
});

test("on a phone, the first tap aims and the second plays, and nothing overflows", async (t) => {
  const page = await visit(t, (await serve(t)).link, { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });
  await choose(page, { level: "" });
  await untilText(page, "#status", "Player 1 to move");
  for (const point of ["c3", "d4", "d4"]) await page.touchscreen.tap(...(await locate(page, point)));
  await untilStones(page, 1);
  assert.deepEqual(await stones(page), ["d4"]);
  for (const view of ["games", "study", "play"]) {
    await page.click(`#tab-${view}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }
});
