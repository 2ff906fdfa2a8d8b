// The way to the hub in the static site: a worker. It replaces the server's file of this name.

import { startWorker } from "./engine.js";

/** @import { Link } from "../page/hub.js" */

/** @type {ReturnType<typeof startWorker> | undefined} */
let worker;

/** @param {string | Blob} message */
export function send(message) {
  worker?.post({ message }, true);
}

/** A new release takes over only once this page has all that it needs of the old one. */
async function keepForOffline() {
  const registration = await navigator.serviceWorker?.register("offline.js");
  const adopt = () => registration?.waiting?.postMessage("take over");
  const watch = () => registration?.installing?.addEventListener("statechange", adopt);
  registration?.addEventListener("updatefound", watch);
  watch();
  adopt();
  await navigator.storage?.persist?.();
}

/** @param {Link} link */
export function connect(link) {
  const missing = ["WebAssembly", "Worker", "DecompressionStream", "indexedDB"].filter((name) => !(name in window));
  if (missing.length) return link.report("unsupported", missing.join(", "));
  /** @type {Link["report"]} */
  const end = (trouble, detail) => {
    worker?.close();
    worker = undefined;
    link.report(trouble, detail);
  };
  const start = () => {
    let isReady = false;
    worker = startWorker((news) => {
      if (typeof news === "string") return;
      if ("progress" in news) return link.report("loading", String(news.progress));
      if ("fault" in news) return news.fault.startsWith("CompileError") ? end("unsupported", "WebAssembly SIMD") : end("fault", news.fault);
      link.receive(news.answer);
      // Without it the site still works, though not offline.
      if (!isReady) keepForOffline().catch(() => {});
      isReady = true;
    });
    link.greet();
    return new Promise(() => {});
  };
  link.report("loading", "0");
  // Each tab works from its own copy of what is stored, so the latest takes over from the others.
  if (navigator.locks) navigator.locks.request("tengen", { steal: true }, start).catch((error) => end(error.name === "AbortError" ? "elsewhere" : "fault", String(error)));
  else start();
}
