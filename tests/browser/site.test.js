// What only the static site does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { choose, click, download, playOut, serveSite, SITE, TENGEN, untilStones, untilText, visit } from "./harness.js";

const untilKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

/** A page of another site's, which has only imported the engine. */
async function embed(t) {
  const { link } = await serveSite(t, (name, bytes) => (name === "index.html" ? "<!doctype html>" : bytes));
  return visit(t, link);
}

test("the whole site is under 3 MB", () => {
  const files = readdirSync(SITE, { recursive: true }).map((name) => statSync(join(SITE, name)));
  assert(files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0) < 3e6);
});

test("after one visit it works offline, and a new release loses nothing", async (t) => {
  let release = "one";
  const stamp = (name, bytes) => (/^(offline\.js|index\.html)$/.test(name) ? String(bytes).replace(/RELEASE = "|<title>/, `$&${release} `) : bytes);
  const { link, kill } = await serveSite(t, stamp);
  const page = await visit(t, link);
  await choose(page, { level: "2" });
  await untilText(page, "#status", "Your move");
  await click(page, "h8");
  await untilStones(page, 2);
  await untilKept(page);

  release = "two";
  await page.evaluate(async () => {
    const changed = new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
    await (await navigator.serviceWorker.ready).update();
    await changed;
  });
  kill();
  await page.reload();
  await untilStones(page, 2);
  assert.equal(await page.title(), "two Tengen");
  await click(page, "a1");
  await untilStones(page, 4);
});

test("a second tab takes over, and the first says so", async (t) => {
  const { link } = await serveSite(t);
  const first = await visit(t, link);
  await choose(first, { level: "" });
  await untilText(first, "#status", "to move");
  await playOut([first], "h8");
  const second = await first.context().newPage();
  await second.goto(link);
  await untilStones(second, 1);
  await untilText(first, "#trouble", "another tab");
});

test("a browser that lacks something is told what", async (t) => {
  const page = await visit(t, (await serveSite(t)).link);
  await page.addInitScript(() => delete window.WebAssembly);
  await page.reload();
  await untilText(page, "#trouble", "This browser lacks WebAssembly");
});

test("what a browser stored in version 1 opens", async (t) => {
  const { link } = await serveSite(t);
  const page = await visit(t, `${link}icon.svg`);
  const items = JSON.parse(readFileSync("tests/stored/site-v1.json"));
  await page.evaluate(async (items) => (await (await import("./shelf.js")).openShelf()).write(Object.entries(items).map((item) => item.join(" "))), items);
  await page.goto(link);
  await untilStones(page, 3);
  await page.click("#tab-games");
  const { games, studies } = JSON.parse(await download(page, "#backup"));
  const stored = (kind) => Object.keys(items).filter((key) => key.startsWith(kind)).map((key) => JSON.parse(items[key]));
  assert.deepEqual([games.map(({ moves }) => moves), studies.map(([, tree]) => tree)], [stored("game/").map(({ moves }) => moves), stored("tree/")]);
});

test("the bench signature is the native one with the general net", async (t) => {
  const native = execFileSync(TENGEN, ["bench", "--net", "nets/tengen.net"], { encoding: "utf8", stdio: "pipe" });
  const [, signature] = native.match(/^signature (\d+)$/m);
  const answer = await (await embed(t)).evaluate(async () => {
    const { startWorker } = await import("./engine.js");
    return new Promise((resolve) => startWorker((news) => typeof news === "string" && resolve(news)).post({ bench: true }, false));
  });
  assert.equal(answer.split(" ")[0], signature);
});

test("the example in docs/site.md gets a move", async (t) => {
  const [, script] = readFileSync("docs/site.md", "utf8").match(/<script type="module">(.*)<\/script>/s);
  const page = await embed(t);
  const move = page.waitForEvent("console", (message) => /^\d+,\d+$/.test(message.text()));
  await page.addScriptTag({ type: "module", content: script.replace("./tengen/", "./") });
  await move;
});

test("threads and pondering, which the worker lacks, hold up no move", async (t) => {
  const moves = await (await embed(t)).evaluate(async () => {
    const [{ promise, resolve }, moves] = [Promise.withResolvers(), []];
    const engine = (await import("./engine.js")).startEngine((line) => {
      if (!/^\d+,\d+$/.test(line)) return;
      if (moves.push(line) === 1) engine.send("TURN 0,0");
      else resolve(moves);
    });
    engine.send("START 15\nINFO thread_num 4\nINFO pondering 1\nINFO timeout_turn 200\nTURN 7,7");
    return promise;
  });
  assert.equal(new Set([...moves, "7,7", "0,0"]).size, 4);
});

for (const name of readdirSync("protocol-tests").filter((name) => name.endsWith(".txt"))) {
  test(`the worker holds the conversation ${name}`, async (t) => {
    const page = await embed(t);
    await page.evaluate(async () => {
      window.heard = [];
      window.engine = (await import("./engine.js")).startEngine((line) => window.heard.push(line));
    });
    const next = async () => (await page.waitForFunction(() => window.heard.length && [window.heard.shift()], null, { polling: 5 })).evaluate(([line]) => line);
    const isMessage = (line) => /^(MESSAGE|DEBUG|INFO)/.test(line);
    for (const line of readFileSync(`protocol-tests/${name}`, "utf8").split(/\r?\n/)) {
      if (line.startsWith(">")) await page.evaluate((line) => window.engine.send(line), line.slice(2));
      if (!line.startsWith("<")) continue;
      const pattern = new RegExp(`^(${line.slice(2).replace(/[.?+()[\]\\^${}]/g, "\\$&").replaceAll(" | ", "|").replaceAll("#", "-?\\d+").replaceAll("*", ".*")})$`);
      let reply = await next();
      while (!pattern.test(reply) && isMessage(reply)) reply = await next();
      assert.match(reply, pattern);
    }
  });
}
