import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { TENGEN, scratch, untilStones, untilText, visit } from "./harness.js";

test("a match report shows its crosstable, plot and games", async (t) => {
  const file = join(scratch(t), "report.html");
  execFileSync(TENGEN, ["report", "tests/stored/match-v1", "--html", file]);
  const page = await visit(t, pathToFileURL(file).href);
  await untilText(page, "#crosstable", "4-0-0");
  assert.equal(await page.locator("#plot polyline").count(), 2);
  await page.selectOption("#games", { index: 1 });
  await untilStones(page, 12);
  assert.equal(await page.locator("#board .winning").count(), 5);
  await page.click("#back");
  await untilStones(page, 11);
  assert.equal(await page.locator("#board .winning").count(), 0);
  await untilText(page, "#engines", "good");
  await page.selectOption("#result", "won as white");
  await untilText(page, "#count", "2 of 4 games");
  await page.selectOption("#reason", "five");
  await page.selectOption("#pairing", { index: 1 });
  assert.equal(await page.locator("#games option").count(), 2);
});
