// Two people over the network: Ann at a desk, and Bo on a phone.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { choose, PHONE, playOut, serve, untilStones, untilText, visit } from "./harness.js";

const flags = ["--listen", "127.0.0.1", "--patience", "2"];
const ANN = "<img src=x>";

async function takeName(page, name) {
  await page.fill("#name", name);
  await page.keyboard.press("Enter");
}

async function meet(t) {
  const server = await serve(t, { flags });
  const pages = [await visit(t, server.link), await visit(t, server.link, PHONE)];
  await takeName(pages[0], ANN);
  await takeName(pages[1], "Bo");
  return { server, pages };
}

async function invite([ann, bo], choices = {}) {
  await ann.click("#people button");
  await choose(ann, { color: "black", ...choices });
  await untilText(bo, ".invitation", `${ANN} invites you`);
}

async function begin(t, choices) {
  const { server, pages } = await meet(t);
  await invite(pages, choices);
  await pages[1].click("text=Accept");
  await untilText(pages[0], "#status", "Your move");
  await untilText(pages[1], "#status", `Waiting for ${ANN}`);
  return { server, pages };
}

test("an invitation is taken back or declined, and a name belongs to its browser", async (t) => {
  const { server, pages } = await meet(t);
  const [ann, bo] = pages;
  await invite(pages);
  await ann.click("#withdraw");
  await bo.waitForSelector(".invitation", { state: "detached" });
  await invite(pages);
  await bo.click("text=Decline");
  await untilText(ann, "#toast", "Bo declined");

  await bo.click("#rename");
  await takeName(bo, "Bob");
  await untilText(bo, "#own-name", "Bob");
  await bo.close();
  const stranger = await visit(t, server.link);
  await takeName(stranger, "bob");
  await untilText(stranger, "#toast", "already has that name");
});

test("consent to undo, a reload, a server restart, and a rematch", async (t) => {
  const { server, pages } = await begin(t);
  const [ann, bo] = pages;
  assert(await ann.isDisabled("#hint"));
  await playOut(pages, "h8 a1 i8 b1");
  await bo.click("#undo");
  await ann.click("#agree");
  await untilStones(bo, 3);

  await bo.goto("about:blank");
  await untilText(ann, "#status", "Bo is away");
  await bo.goto(server.link);
  await untilText(bo, "#status", "Your move");
  await playOut(pages, "c1 j8");

  await server.kill();
  for (const page of pages) await page.waitForSelector("#trouble");
  await serve(t, { ...server, flags });
  for (const page of pages) await page.waitForSelector("#trouble", { state: "detached" });
  await untilText(bo, "#status", "Your move");
  await playOut(pages, "e1 k8 g1 l8");
  await untilText(ann, "#status", "You win");
  await untilText(bo, "#status", `${ANN} wins`);

  await bo.click("#restart");
  await untilText(ann, "#request", "Bo offers a rematch");
  await ann.click("#agree");
  for (const page of pages) await untilStones(page, 0);
});

test("a swap changes who plays what, under a clock", async (t) => {
  const { pages } = await begin(t, { opening: "swap-first", clock: "5+3" });
  const [ann, bo] = pages;
  await playOut(pages, "h8");
  await untilText(ann, "#step", "may be swapped");
  await bo.click("#choose-swap");
  await untilText(ann, "#status", "Your move");
  await playOut([bo, ann], "h9 i9");
  assert.deepEqual(await ann.locator(".seat bdi").allTextContents(), ["Bo", ANN]);
  assert.equal(await bo.locator(".seat time").count(), 2);
});

test("leaving for another game asks first and tells the rival, who may put the game aside or claim it", async (t) => {
  const { pages } = await begin(t);
  const [ann, bo] = pages;
  await playOut(pages, "h8 a1");
  await bo.click("#new");
  await untilText(bo, "#confirm", "will be left waiting");
  await choose(bo);
  await choose(bo, { level: "" });
  await untilText(ann, "#toast", "Bo has gone to another game");
  await untilText(ann, "#absence", /In 0:0\d you can claim/);
  await ann.click("#aside");
  await untilText(ann, "#status", "put aside");

  await bo.click("#tab-games");
  await bo.click("#history >> text=Continue");
  await untilStones(bo, 2);
  await playOut(pages, "i8");
  await bo.close();
  await ann.click("#claim");
  await untilText(ann, "#status", "You win, as the other player left");
});

test("a network that is cut silently is noticed within 15 s, and the page reconnects", async (t) => {
  const server = await serve(t);
  const sockets = [];
  const relay = createServer((near) => {
    const far = connect(server.port, "127.0.0.1");
    sockets.push(...[near, far].map((socket) => socket.on("error", () => {})));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => (relay.close(), sockets.forEach((socket) => socket.destroy())));
  const page = await visit(t, `http://127.0.0.1:${relay.address().port}/`);
  await page.clock.install();
  await page.reload();
  await choose(page, { level: "" });
  await untilText(page, "#status", "to move");

  sockets.forEach((socket) => socket.unpipe());
  const seen = page.evaluate(() => new Promise((resolve) => new MutationObserver(() => document.querySelector("#trouble") && resolve(Date.now())).observe(document.body, { childList: true })));
  const cut = await page.evaluate(() => Date.now());
  await page.clock.runFor(15_000);
  assert((await seen) - cut <= 15_000);
  await page.waitForSelector("#trouble", { state: "detached" });
  await untilText(page, "#status", "to move");
  await playOut([page], "h8");
});
