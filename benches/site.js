// The static site's figures in docs/site.md. It needs Linux, `cargo site` and a release build:
// TENGEN=target/release/tengen node benches/site.js

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { choose, click, serve, serveSite, study, TENGEN, untilStones, untilText, upload, visit } from "../tests/browser/harness.js";

const RUNS = 5;
const LIBRARY_NODES = 40_000;

/** @type {(measure: () => Promise<number>) => Promise<string>} */
async function spread(measure) {
  const values = [];
  while (values.length < RUNS) values.push(Math.round(await measure()));
  return values.sort((one, other) => one - other).join(" ");
}

/** @type {(action: () => Promise<unknown>) => Promise<number>} */
async function timed(action) {
  const start = performance.now();
  await action();
  return Math.round(performance.now() - start);
}

/** @type {(nodes: number, depth?: number) => string} A tree with three branches at each node. */
function branches(nodes, depth = 0) {
  const point = (branch) => String.fromCharCode(97 + depth, 97 + 3 * branch + (depth % 3));
  const shares = [0, 1, 2].map((branch) => Math.floor((nodes + branch) / 3));
  return shares.map((share, branch) => (share ? `(;${"BW"[depth % 2]}[${point(branch)}]${branches(share - 1, depth + 1)})` : "")).join("");
}

test("speed, and stopping", async (t) => {
  const page = await visit(t, (await serveSite(t, (name, bytes) => (name === "index.html" ? "<!doctype html>" : bytes))).link);
  const bench = async () => {
    const { startWorker } = await import("./engine.js");
    return new Promise((resolve) => startWorker((news) => typeof news === "string" && resolve(news)).post({ bench: true }, false));
  };
  const share = async () => {
    const [nodes, ms] = (await page.evaluate(bench)).split(" ");
    const native = Number(String(execFileSync(TENGEN, ["bench", "--net", "nets/tengen.net"], { stdio: "pipe" })).match(/(\d+) nodes\/s/)[1]);
    t.diagnostic(`${Math.round((1000 * nodes) / ms)} nodes a second, and ${native} natively`);
    return (100_000 * nodes) / ms / native;
  };
  t.diagnostic(`percent of the native rate: ${await spread(share)}`);

  const stop = async () => {
    const { promise, resolve } = Promise.withResolvers();
    const engine = (await import("./engine.js")).startEngine((line) => /^\d+,\d+$/.test(line) && resolve(performance.now()));
    engine.send("START 15\nINFO timeout_turn 100000\nINFO timeout_match 0\nBOARD\n7,7,2\n8,8,1\n3,9,2\nDONE");
    await new Promise((wake) => setTimeout(wake, 2000));
    const start = performance.now();
    engine.send("STOP");
    return promise.finally(engine.close).then((end) => end - start);
  };
  t.diagnostic(`ms from STOP to the move: ${await spread(() => page.evaluate(stop))}`);
});

test("start-up", async (t) => {
  const { link } = await serveSite(t);
  const firstReply = async () => {
    const page = await visit(t, link);
    await page.waitForSelector("#go");
    const ready = await page.evaluate(() => performance.now());
    await choose(page, { level: "1" });
    await untilText(page, "#status", "Your move");
    const reply = await timed(() => click(page, "h8").then(() => untilStones(page, 2)));
    t.diagnostic(`${Math.round(ready)} ms to the first screen, and ${reply} for the first reply`);
    await page.close();
    return ready + reply;
  };
  t.diagnostic(`ms in all: ${await spread(firstReply)}`);
});

test("memory", async (t) => {
  const page = await visit(t, (await serveSite(t)).link);
  await study(page, "h8 i9 j6");
  await page.click("#analyse");
  await page.waitForTimeout(30_000);
  await page.click("#vct");
  await untilText(page, "#verdict", "VCT");
  const { processInfo } = await (await page.context().browser().newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const kilobytes = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8").match(/RssAnon:\s*(\d+)/)[1]);
  t.diagnostic(`${Math.max(...kilobytes) >> 10} MB in the tab's process`);
});

for (const start of [serve, serveSite]) {
  test(`a library of ${LIBRARY_NODES} nodes (${start.name})`, async (t) => {
    const page = await visit(t, (await start(t)).link);
    await study(page, "h8");
    await untilStones(page, 1);
    const file = Buffer.from(`(;GM[4]SZ[15]RU[freestyle]${branches(LIBRARY_NODES)})`);
    const open = await timed(() => upload(page, "#load", "library.sgf", file).then(() => untilStones(page, 0)));
    const step = await timed(() => page.keyboard.press("ArrowRight").then(() => untilStones(page, 1)));
    const edit = await timed(() => click(page, "o1").then(() => untilStones(page, 2)));
    t.diagnostic(`${open} ms to open it, ${step} to step, ${edit} to add a move and store it`);
  });
}
