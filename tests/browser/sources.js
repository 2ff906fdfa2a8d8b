// Finds the messages in the Rust source that can reach the page.

import { readdirSync, readFileSync } from "node:fs";

const FOLDERS = ["src/table", "src/record", "src/game", "src/site"];
const FILES = ["src/server/socket.rs", "src/server/store.rs", "src/engine/book/file.rs"];
/** These serve only the command line. */
const UNSEEN = /tests\.rs|choices\.rs|openings\.rs|merge\.rs|league\.rs|names\.rs/;
/** What comes before text for a programmer or for the terminal. */
const NOT_SHOWN = /(expect|eprintln!|assert\w*!|reason =|ts\(type =)\(?\s*(&format!\()?$/;
/** SQL, the lines of a file or a diagram, and the faults of `--variation`. */
const NOT_A_MESSAGE = /\b(SELECT|INTO|UPDATE|DELETE|CREATE|PRAGMA|BEGIN)\b|\\n|\bfork/;

/** Each string of several words, with `{}` for what is filled in. */
export function serverMessages() {
  const inside = (folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`);
  const files = [...FOLDERS.flatMap(inside), ...FILES].filter((name) => name.endsWith(".rs") && !UNSEEN.test(name));
  const found = new Set();
  for (const file of files) {
    const source = readFileSync(file, "utf8").split(/^#\[(?:cfg\(test\)|test)\]/m)[0];
    for (const { 1: text, index } of source.matchAll(/\/\/.*|b?'(?:\\.|[^'\\])'|"((?:\\[^]|[^"\\])*)"/g)) {
      const message = text?.replace(/\\\n\s*/g, "").replace(/\{[^{}]*\}/g, "{}").replaceAll('\\"', '"');
      const isProse = message && /[a-z]{2}/.test(message) && /[a-z}] [a-z{]/i.test(message);
      if (isProse && !NOT_A_MESSAGE.test(message) && !NOT_SHOWN.test(source.slice(Math.max(0, index - 60), index))) found.add(message);
    }
  }
  return [...found];
}
