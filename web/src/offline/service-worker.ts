// Keeps a whole copy of the site, so that it opens without a network. A new version replaces the old one in one go.
declare const self: ServiceWorkerGlobalScope;
declare const SITE: { version: string; files: string[] };

// Several copies of the site may share a host, each under its own path.
const prefix = `throng ${self.registration.scope} `;
const cacheName = prefix + SITE.version;

async function keepSite(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll(SITE.files.map((file) => new Request(file, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function dropOlderVersions(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const address = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  return (await caches.match(address, { cacheName, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepSite()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});

export {};
