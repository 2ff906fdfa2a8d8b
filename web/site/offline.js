// The service worker, which keeps one whole release for use offline. `cargo site` fills in the blanks.

const RELEASE = "RELEASE";
const FILES = ["FILES"];

const worker = /** @type {{ skipWaiting: () => void, clients: { claim: () => Promise<void> }, registration: ServiceWorkerRegistration }} */ (/** @type {unknown} */ (self));
const prefix = `tengen ${worker.registration.scope} `;

/** @type {(type: string, handle: (event: { request: Request } & Record<"waitUntil" | "respondWith", (work: Promise<unknown>) => void>) => void) => void} */
const on = (type, handle) => addEventListener(type, /** @type {EventListener} */ (/** @type {unknown} */ (handle)));

async function install() {
  const cache = await caches.open(prefix + RELEASE);
  await cache.addAll(["./", ...FILES].map((name) => new Request(name, { cache: "no-cache" })));
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== prefix + RELEASE);
  await Promise.all([...old.map((name) => caches.delete(name)), worker.clients.claim()]);
}

/** @type {(request: Request) => Promise<Response>} */
const answer = async (request) => (await caches.match(request, { cacheName: prefix + RELEASE, ignoreSearch: true })) ?? fetch(request);

on("install", (event) => event.waitUntil(install()));
on("activate", (event) => event.waitUntil(activate()));
on("fetch", (event) => event.respondWith(answer(event.request)));
on("message", () => worker.skipWaiting());
