// The service worker. It keeps a whole build, so that the site works offline.
//
// Builds never mix. A page names its files by their content, so those come from any cache.
// A page itself comes from the network if it can, and otherwise from this build's cache.

/** @typedef {Event & {waitUntil(work: Promise<unknown>): void}} LifeEvent */
/** @typedef {Event & {request: Request, respondWith(reply: Promise<Response>): void}} FetchEvent */

const scope = /** @type {any} */ (globalThis);
/** @type {{version: string, files: Record<string, string>}} Each file with its integrity hash. */
const { version, files } = scope.BUILD;
const ROOT = new URL("./", location.href).href;
const FAMILY = `solverlab ${ROOT} `;
const CACHE = FAMILY + version;
const NETWORK_PATIENCE_MS = 4000;

/** @param {string} path */
function isHashed(path) {
  return path.startsWith("assets/");
}

/**
 * The hash check fails the whole installation if the host is already serving a later build.
 * @param {string} path
 */
async function download(path) {
  const url = ROOT + path.replace(/(^|\/)index\.html$/, "$1").replace(/[^/]+/g, encodeURIComponent);
  /** @param {RequestCache} cache */
  const get = (cache) => fetch(url, { cache, integrity: files[path], priority: "low" });
  const response = await get("default").catch(() => get("reload"));
  // A response that was redirected may not answer a navigation.
  const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
  return new Response(await response.blob(), { headers });
}

/** @param {string} path */
function key(path) {
  return ROOT + encodeURIComponent(path);
}

async function keepEverything() {
  const cache = await caches.open(CACHE);
  for (const path of Object.keys(files)) {
    if (await cache.match(key(path))) continue;
    const kept = isHashed(path) ? await caches.match(key(path)) : undefined;
    await cache.put(key(path), kept ?? (await download(path)));
  }
}

// This runs only once no open page needs the older builds.
async function takeOver() {
  const names = (await caches.keys()).filter((name) => name.startsWith(FAMILY));
  const newerOnItsWay = scope.registration.installing || scope.registration.waiting;
  for (const name of names) if (name !== CACHE && !newerOnItsWay) await caches.delete(name);
  await scope.clients.claim();
}

/**
 * @param {Request} request
 * @param {string} path
 */
async function hashedFile(request, path) {
  return (await caches.match(key(path)).catch(() => undefined)) ?? fetch(request);
}

/**
 * @param {Request} request
 * @param {string} path
 * @returns {Promise<Response>}
 */
async function page(request, path) {
  const fresh = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, NETWORK_PATIENCE_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), late]);
  return answer ?? (await caches.match(key(path), { cacheName: CACHE })) ?? fresh;
}

scope.oninstall = (/** @type {LifeEvent} */ event) => event.waitUntil(keepEverything());
scope.onactivate = (/** @type {LifeEvent} */ event) => event.waitUntil(takeOver());
scope.onfetch = (/** @type {FetchEvent} */ event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(ROOT)) return;
  const [relative] = request.url.slice(ROOT.length).split(/[?#]/);
  const path = decodeURIComponent(relative).replace(/(^|\/)$/, "$1index.html");
  if (isHashed(path)) event.respondWith(hashedFile(request, path));
  else if (path in files) event.respondWith(page(request, path));
  else if (`${path}/index.html` in files) {
    event.respondWith(fetch(request).catch(() => Response.redirect(`${ROOT + relative}/`)));
  }
};

export {};
