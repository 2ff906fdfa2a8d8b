// Tengen in a worker, for the page and for other sites. docs/site.md shows how to embed it.

/** @typedef {{ answer: string } | { progress: number } | { fault: string }} News */

/** The commands that end a search, as in src/protocol/command.rs. */
const INTERRUPT = /^\s*(stop|yxstop|end|info\s+timeout_turn\s+0)\s*$/im;

/**
 * A worker that is searching hears no message, and shared memory needs headers that a plain file
 * server does not send. So each message carries a bell, a URL that the worker polls, and the next
 * urgent message revokes it.
 * @param {(message: string | News) => void} hear
 * @returns {{ post: (message: object, isUrgent: boolean) => void, close: () => void }}
 */
export function startWorker(hear) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const newBell = () => URL.createObjectURL(new Blob(["."]));
  let bell = newBell();
  worker.addEventListener("message", ({ data }) => hear(data));
  worker.addEventListener("error", ({ message }) => hear({ fault: message ?? "worker.js" }));
  return {
    post(message, isUrgent) {
      const old = bell;
      if (isUrgent) bell = newBell();
      worker.postMessage({ ...message, bell });
      if (isUrgent) URL.revokeObjectURL(old);
    },
    close: () => worker.terminate(),
  };
}

/**
 * @param {(line: string) => void} hear Takes each line that the engine says.
 * @returns {{ send: (lines: string) => void, close: () => void }}
 */
export function startEngine(hear) {
  const { post, close } = startWorker((message) => {
    if (typeof message === "string") message.split("\n").forEach((line) => hear(line));
    else if ("fault" in message) hear(`ERROR ${message.fault}`);
  });
  return { send: (lines) => post({ lines }, INTERRUPT.test(lines)), close };
}
