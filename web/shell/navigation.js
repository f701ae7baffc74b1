// Moving between the site's pages without reloading, which keeps Python running.

import { sameBuild, site } from "../runtime/site.js";

/**
 * @typedef {object} OpenPage
 * @property {() => void} followLink The fragment has changed.
 * @property {() => void} beforeLeaving The address is about to change.
 * @property {() => void} close
 */

/** @type {Map<string, Promise<string>>} */
const fetched = new Map();

/** @param {string} path */
function fetchPage(path) {
  if (!fetched.has(path)) {
    const text = fetch(path).then((response) =>
      response.ok ? response.text() : Promise.reject(new Error(response.statusText)),
    );
    text.catch(() => fetched.delete(path));
    fetched.set(path, text);
  }
  return /** @type {Promise<string>} */ (fetched.get(path));
}

/** The other page of this site that an event's link leads to. @param {Event} event */
function destination(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || link.target || link.hasAttribute("download")) return null;
  const ours = link.href.startsWith(site().root) && link.pathname.endsWith("/");
  return ours && link.pathname !== location.pathname ? link : null;
}

/** @param {() => OpenPage} openPage Brings the current document's body to life. */
export function startNavigation(openPage) {
  let page = openPage();
  let shownPath = location.pathname;
  let visits = 0;

  /** @param {string} address @param {boolean} isNew False when Back or Forward led here. */
  async function visit(address, isNew) {
    const visit = ++visits;
    const text = await fetchPage(new URL(address).pathname).catch(() => "");
    if (visit !== visits) return;
    const next = new DOMParser().parseFromString(text, "text/html");
    if (!sameBuild(next)) return isNew ? location.assign(address) : location.reload();
    if (isNew) {
      page.beforeLeaving();
      history.pushState(null, "", address);
    }
    page.close();
    shownPath = location.pathname;
    document.title = next.title;
    document.body.replaceWith(next.body);
    page = openPage();
    if (isNew) scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }

  addEventListener("popstate", () => {
    visits += 1;
    if (location.pathname === shownPath) page.followLink();
    else visit(location.href, false);
  });
  addEventListener("hashchange", () => location.pathname === shownPath && page.followLink());
  if ("embed" in document.documentElement.dataset) return;

  document.addEventListener("pointerover", (event) => {
    const link = destination(event);
    if (link) fetchPage(link.pathname);
  });
  document.addEventListener("click", (event) => {
    const link = destination(event);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    visit(link.href, true);
  });
}
