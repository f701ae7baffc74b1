// Moving between the site's pages without reloading, which keeps Python running.

import { sameBuild, site } from "../runtime/site.js";
import { warmUp } from "./warmUp.js";

/**
 * @typedef {object} OpenPage
 * @property {() => void} followLink The fragment has changed.
 * @property {() => void} beforeLeaving The address is about to change.
 * @property {() => void} close
 */

/** @type {Map<string, Promise<string>>} */
const fetched = new Map();
let leaving = false;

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

/** @param {string} text */
const parsed = (text) => new DOMParser().parseFromString(text, "text/html");

/** Get ready for a link that the pointer or the focus has reached. @param {Event} event */
async function prepare(event) {
  const path = destination(event)?.pathname;
  if (!path || fetched.has(path)) return;
  const page = parsed(await fetchPage(path).catch(() => ""));
  if (sameBuild(page) && !leaving) warmUp(page);
}

/** The other page of this site that an event's link leads to. @param {Event} event */
function destination(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || link.target || link.hasAttribute("download")) return null;
  const ours = link.href.startsWith(site().root) && link.pathname.endsWith("/");
  return ours && link.pathname !== location.pathname ? link : null;
}

/** Note where the reader is leaving from. @param {HTMLAnchorElement} link */
function markPlace(link) {
  const { top } = link.getBoundingClientRect();
  history.replaceState({ link: [...document.links].indexOf(link), top }, "");
}

/** The browser cannot find the place again, since figures change in height as they come alive. */
function returnToPlace() {
  const link = document.links[history.state?.link];
  if (!link) return;
  link.focus({ preventScroll: true });
  scrollBy(0, link.getBoundingClientRect().top - history.state.top);
}

/** @param {() => OpenPage} openPage Brings the current document's body to life. */
export function startNavigation(openPage) {
  let page = openPage();
  let shownPath = location.pathname;
  let visits = 0;

  /** @param {HTMLAnchorElement} [link] None when Back or Forward led here. */
  async function visit(link) {
    const address = (link ?? location).href;
    const visit = ++visits;
    leaving = true;
    const text = await fetchPage(new URL(address).pathname).catch(() => "");
    leaving = false;
    if (visit !== visits) return;
    const next = parsed(text);
    if (!sameBuild(next)) return link ? location.assign(address) : location.reload();
    if (link) {
      page.beforeLeaving();
      markPlace(link);
      history.pushState(null, "", address);
    }
    page.close();
    shownPath = location.pathname;
    document.title = next.title;
    document.body.replaceWith(next.body);
    page = openPage();
    if (link) scrollTo(0, 0);
    else requestAnimationFrame(returnToPlace); // After the browser's own attempt.
    document.querySelector("main")?.focus({ preventScroll: true });
  }

  addEventListener("popstate", () => {
    visits += 1;
    if (location.pathname === shownPath) page.followLink();
    else visit();
  });
  addEventListener("hashchange", () => location.pathname === shownPath && page.followLink());
  if ("embed" in document.documentElement.dataset) return;

  for (const type of ["pointerover", "focusin"]) document.addEventListener(type, prepare);
  document.addEventListener("click", (event) => {
    const link = destination(event);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    visit(link);
  });
}
