// Starts `tengen` and a real Chromium. TENGEN and CHROMIUM name them, if the defaults do not.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const TENGEN = resolve(process.env.TENGEN ?? "target/debug/tengen");
const places = process.env.PATH.split(delimiter).flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
assert(executablePath, "these tests need Chromium: put it on the PATH, or set CHROMIUM");
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

export function scratch(test) {
  const folder = mkdtempSync(join(tmpdir(), "tengen-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function serve(test, { folder = scratch(test), port = "0", flags = [] } = {}) {
  const child = spawn(TENGEN, ["play", "--no-open", "--port", port, "--data-dir", folder, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const exit = once(child, "exit");
  const kill = () => child.kill("SIGKILL") && exit;
  test.after(kill);
  const [link] = String(await Promise.race([once(child.stdout, "data"), exit])).match(/http:\S+/) ?? assert.fail("the server did not start");
  return { link, folder, kill, port: new URL(link).port };
}

/** A browser of its own, in which any script error or blocked resource fails the test. */
export async function visit(test, link, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
  page.on("dialog", (dialog) => dialog.accept());
  test.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(link);
  return page;
}

export async function choose(page, choices) {
  for (const [name, value] of Object.entries(choices)) await page.selectOption(`#setup [name=${name}]`, value);
  await page.click("#setup-go");
}

/** Where a point such as `h8` is on the screen. */
export function locate(page, name) {
  return page.locator("#board").evaluate((board, name) => {
    const { x, y } = new DOMPoint(name.charCodeAt(0) - 97, name.slice(1) - 1).matrixTransform(board.getScreenCTM());
    return [x, y];
  }, name);
}

export async function click(page, name) {
  await page.mouse.click(...(await locate(page, name)));
}

export function stones(page) {
  return page.locator("#board .stone").evaluateAll((all) => all.map((stone) => stone.dataset.point));
}

export function untilStones(page, count) {
  return page.waitForFunction((count) => document.querySelectorAll("#board .stone").length === count, count);
}

export function untilText(page, selector, text) {
  return page.locator(selector, { hasText: text }).waitFor();
}

/** Plays each move on the next of the pages, in turn. */
export async function playOut(pages, moves) {
  let count = (await stones(pages[0])).length;
  for (const move of moves.split(" ")) {
    await click(pages[count++ % pages.length], move);
    for (const page of pages) await untilStones(page, count);
  }
}
