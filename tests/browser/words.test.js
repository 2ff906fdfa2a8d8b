// Every text has its entry in each language.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as en from "../../web/words/en.js";
import * as zh from "../../web/words/zh.js";
import { paste, serve, untilText, visit } from "./harness.js";
import { serverMessages } from "./sources.js";

/** Which values a text takes, by their places. */
function blanks(text) {
  let next = 0;
  return [...new Set([...text.matchAll(/\{(\d?)\}/g)].map(([, place]) => Number(place || ++next)))].sort();
}

test("the languages have the same entries, with the same blanks", () => {
  assert.deepEqual(Object.keys(zh.page), Object.keys(en.page));
  // Each language takes the opening's name in its own script.
  const pairs = [...Object.keys(en.page).filter((key) => key !== "openingName").map((key) => [en.page[key], zh.page[key]]), ...Object.entries(zh.hub)];
  for (const [english, chinese] of pairs) assert.deepEqual(blanks(chinese), blanks(english), english);
});

// The type checker finds a key that `say` lacks.
test("every entry is used", () => {
  const files = readdirSync("web", { recursive: true }).filter((name) => /^(page|study)\/.*\.js$/.test(name));
  const source = files.map((name) => readFileSync(`web/${name}`, "utf8")).join();
  assert.deepEqual(Object.keys(en.page).filter((key) => !source.includes(`"${key.split(".")[0]}"`)), []);
});

test("every message of the hub has its translation", () => {
  const known = Object.keys(zh.hub);
  // A message may be put together from parts, or be one part of another.
  const isKnown = (text) => !/[a-z]{2}/.test(text) || known.some((entry) => entry === text || entry === `{} ${text}`);
  const parts = (text) => text.replace(/\{\}(,|)\{\}/g, "{}").split(": ");
  assert.deepEqual(serverMessages().filter((text) => !isKnown(text) && !parts(text).every(isKnown)), []);
});

test("the browser's language is used, the hub's errors included, until it is switched", async (t) => {
  const page = await visit(t, (await serve(t)).link, { locale: "zh-CN" });
  await untilText(page, "#dialog-title", "新对局");
  await page.click("#cancel");
  await page.click("#tab-study");
  await paste(page, "h8 z99");
  await untilText(page, "#toast", "无法读取该文件");
  assert.doesNotMatch(await page.textContent("#toast"), /[a-z]{2}/);
  await page.click("#language");
  await page.reload();
  await untilText(page, "#tab-study", "Study");
});
