// Starts `tengen` or serves the static site, and a real Chromium. TENGEN, TENGEN_SITE and CHROMIUM
// name them, if the defaults do not.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const TENGEN = resolve(process.env.TENGEN ?? "target/debug/tengen");
export const SITE = resolve(process.env.TENGEN_SITE ?? "dist/site");
export const DESKTOP = { viewport: { width: 1280, height: 860 } };
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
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

/** A plain file server, under a sub-path. `edit` may change a file's text on its way out. */
export async function serveSite(test, edit = (name, bytes) => bytes) {
  const server = createServer(({ url }, response) => {
    const name = url.replace("/some/path/", "") || "index.html";
    if (!existsSync(join(SITE, name))) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(edit(name, readFileSync(join(SITE, name))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const kill = () => (server.close(), server.closeAllConnections());
  test.after(kill);
  return { link: `http://127.0.0.1:${server.address().port}/some/path/`, kill };
}

/** A browser of its own, in which a script error, a blocked resource or a request to another host fails the test. */
export async function visit(test, link, options = DESKTOP) {
  const context = await browser.newContext({ locale: "en-GB", permissions: ["clipboard-read", "clipboard-write"], ...options });
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  context.on("request", (request) => new URL(request.url()).origin === new URL(link).origin || errors.push(request.url()));
  page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
  test.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(link);
  return page;
}

/** One job, at each size and over each transport. */
export function everywhere(title, job) {
  test(`${title} (server, desktop)`, async (t) => job(await visit(t, (await serve(t)).link), t));
  test(`${title} (site, phone)`, async (t) => job(await visit(t, (await serveSite(t)).link, PHONE), t));
}

export const isPhone = (page) => page.viewportSize().width === PHONE.viewport.width;

/** Fills in the open dialog, and submits it. */
export async function choose(page, choices = {}) {
  for (const [name, value] of Object.entries(choices)) await page.selectOption(`dialog [name=${name}]`, value);
  await page.click("#go");
}

/** Where a point such as `h8` is on the screen, on a board that is not turned. */
export function locate(page, name) {
  return page.locator("#board").evaluate((board, name) => {
    board.scrollIntoView({ block: "nearest" });
    const bottom = Math.floor(board.viewBox.baseVal.height);
    const { x, y } = new DOMPoint(name.charCodeAt(0) - 97, bottom - name.slice(1)).matrixTransform(board.getScreenCTM());
    return [x, y];
  }, name);
}

/** With a finger, it taps again if the page says so. */
export async function click(page, name) {
  const place = await locate(page, name);
  if (!isPhone(page)) return page.mouse.click(...place);
  // The browser makes a click of a tap in its own time.
  await page.evaluate(() => void (window.clicked = new Promise((resolve) => addEventListener("click", () => resolve(), { once: true }))));
  await page.touchscreen.tap(...place);
  await page.waitForFunction(() => window.clicked.then(() => true));
  if (await page.locator("#cue:not(.unseen)").count()) await page.touchscreen.tap(...place);
}

export function pointsOf(page, selector) {
  return page.locator(`#board ${selector}`).evaluateAll((all) => all.map((part) => part.dataset.point));
}

export const stones = (page) => pointsOf(page, ".stone");

export function untilStones(page, count) {
  return page.waitForFunction((count) => document.querySelector("#board") && document.querySelectorAll("#board .stone").length === count, count);
}

export function untilText(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

/** Plays each move on the next of the pages, in turn. */
export async function playOut(pages, moves) {
  let count = (await stones(pages[0])).length;
  for (const move of moves.split(" ")) {
    await click(pages[count++ % pages.length], move);
    for (const page of pages) await untilStones(page, count);
  }
}

/** From the first screen, opens some moves or a record in Study. */
export async function study(page, text, choices = {}) {
  await page.click("#cancel");
  await page.click("#tab-study");
  await paste(page, text, choices);
}

export async function paste(page, text, choices = {}) {
  await page.click("#paste");
  await page.fill("#pasted", text);
  await choose(page, choices);
}

export async function upload(page, button, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click(button)]);
  await chooser.setFiles({ name, buffer, mimeType: "application/octet-stream" });
}

export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await file.path());
}
