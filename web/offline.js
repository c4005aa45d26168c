// The service worker of a page on a host. It answers with the copy that it has, and fetches a newer one for the next time.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** The page's own address. Nothing else on its host is touched. */
const page = worker.registration.scope;

async function refresh() {
  const response = await fetch(page, { cache: "no-cache" });
  if (response.ok && !response.redirected) await (await caches.open("crtlab")).put(page, response.clone());
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(refresh().then(() => worker.skipWaiting())));

worker.addEventListener("fetch", (event) => {
  if (event.request.url.split(/[?#]/)[0] !== page) return;
  const fresh = refresh();
  event.waitUntil(fresh.catch(() => {}));
  event.respondWith(caches.match(page, { cacheName: "crtlab" }).then((kept) => kept ?? fresh));
});
