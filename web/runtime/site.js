/**
 * What the early script in <head> leaves for every later bundle.
 *
 * @typedef {{path: string, size: number, unzipped: number}} SiteFile A gzipped file and its sizes.
 * @typedef {{pack: string, imports: string[]}} Stage A pack, and what to import once it is there.
 * @typedef {object} Manifest
 * @property {Record<string, SiteFile>} files The worker, the interpreter and every pack.
 * @property {Stage[]} stages The last import of the last stage is the module that runs jobs.
 * @property {string[]} pagePacks What this page's tools need besides.
 * @property {string[]} prefetch Packs to fetch once the first job is done.
 * @property {Record<string, string>} bundles Each on-demand bundle's path.
 * @property {string} [offline] The service worker's path.
 * @typedef {object} Site
 * @property {string} root The site's absolute URL, which stays right as the page's URL changes.
 * @property {Manifest} manifest
 * @property {import("./client.js").Runtime} [runtime]
 * @property {Record<string, unknown>} [bundles]
 */

/** @returns {Site} */
export function site() {
  const scope = /** @type {{solverlab?: object}} */ (globalThis);
  scope.solverlab ??= {};
  return /** @type {Site} */ (scope.solverlab);
}

/**
 * Whether a fetched page belongs to the build that is running. If not, navigate to it in full.
 * @param {Document} fetched
 */
export function sameBuild(fetched) {
  const builds = [document, fetched].map((page) => page.querySelector("meta[name=build]"));
  return builds[0]?.getAttribute("content") === builds[1]?.getAttribute("content");
}
