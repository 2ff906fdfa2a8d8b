// Runs the engine's WebAssembly. src/site/mod.rs is the other half.

import { openShelf } from "./shelf.js";

/** @typedef {{ memory: WebAssembly.Memory } & Record<string, (length?: number) => number>} Exports */

const ENGINE_BYTES = Number("ENGINE_BYTES");
/** A look at the bell costs about a millisecond. */
const BELL_MS = 30;
const [PAGE, PROTOCOL, STORE, FAULT] = [0, 1, 2, 3];

/** @type {Exports} */
let engine;
/** @type {Awaited<ReturnType<typeof openShelf>> | undefined} */
let shelf;
/** See engine.js. */
let bell = { url: "", hasRung: false, lookedAt: 0 };
/** Changes to store, and the answers that wait for them. @type {Record<"changes" | "answers", string[]>} */
const held = { changes: [], answers: [] };
let isWorkDue = false;

function hasMail() {
  if (bell.url && !bell.hasRung && performance.now() - bell.lookedAt > BELL_MS) {
    try {
      const request = new XMLHttpRequest();
      request.open("GET", bell.url, false);
      request.send();
    } catch {
      bell.hasRung = true;
    }
    bell.lookedAt = performance.now();
  }
  return bell.hasRung;
}

/** @type {(channel: number, start: number, length: number) => void} */
function output(channel, start, length) {
  const text = new TextDecoder().decode(new Uint8Array(engine.memory.buffer, start >>> 0, length));
  if (channel === PROTOCOL) postMessage(text);
  else if (channel === FAULT) postMessage({ fault: text });
  else if (channel === STORE) held.changes.push(text);
  else if (channel === PAGE && held.changes.length) held.answers.push(text);
  else postMessage({ answer: text });
}

async function load() {
  const response = await fetch(new URL("tengen.wasm.bin", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`${response.url}: ${response.status}`);
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      loaded += chunk.length;
      // Whoever embeds the bare worker expects only text.
      if (bell.url) postMessage({ progress: Math.round((100 * loaded) / ENGINE_BYTES) });
      stream.enqueue(chunk);
    },
  });
  const code = new Response(response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": "application/wasm" } });
  const host = { output, has_mail: hasMail, random: Math.random, unix_ms: Date.now, steady_ms: () => performance.now() };
  engine = /** @type {Exports} */ ((await WebAssembly.instantiateStreaming(code, { host })).instance.exports);
}

/** @type {(name: string, input: string | Uint8Array) => void} */
function call(name, input) {
  const bytes = typeof input === "string" ? new TextEncoder().encode(input) : input;
  const start = engine.input(bytes.length) >>> 0;
  new Uint8Array(engine.memory.buffer).set(bytes, start);
  engine[name]();
}

/** Nobody is told of a change before it is stored. */
async function settle() {
  if (held.changes.length) await shelf?.write(held.changes.splice(0));
  held.answers.splice(0).forEach((answer) => postMessage({ answer }));
}

/** After any mail that is waiting. */
function workLater() {
  if (isWorkDue) return;
  isWorkDue = true;
  const work = async () => {
    isWorkDue = false;
    const hasWorked = !bell.hasRung && engine.work();
    await settle();
    if (hasWorked) workLater();
  };
  setTimeout(() => enqueue(work));
}

/** @param {{ lines?: string, message?: string | Blob, bench?: boolean, bell?: string }} mail */
async function take({ lines, message, bench, bell: url = "" }) {
  bell = { url, hasRung: false, lookedAt: performance.now() };
  if (bench) engine.benchmark();
  if (lines !== undefined) call("command", lines);
  if (message === undefined) return;
  if (!shelf) call("open_table", JSON.stringify((shelf = await openShelf()).items));
  if (typeof message === "string") call("ask", message);
  else call("load", new Uint8Array(await message.arrayBuffer()));
  await settle();
  workLater();
}

let queue = Promise.resolve();

/** @param {() => Promise<void>} task */
function enqueue(task) {
  queue = queue.then(task).catch((error) => postMessage({ fault: String(error) }));
}

enqueue(load);
addEventListener("message", ({ data }) => {
  bell.url ||= data.bell ?? "";
  enqueue(() => take(typeof data === "string" ? { lines: data } : data));
});
