// What the reader has predicted and solved. Where storage is refused, it lasts for the visit.

import { site } from "../runtime/site.js";

/** @type {Map<string, string>} */
const thisVisit = new Map();

// Several courses may share an origin.
const prefix = () => `solverlab ${new URL(site().root).pathname} `;

/** @template T @param {(storage: Storage) => T} use @returns {T | null} */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** @param {string} name */
export function recall(name) {
  return thisVisit.get(name) ?? withStorage((storage) => storage.getItem(prefix() + name));
}

/** @param {string} name @param {string} value */
export function remember(name, value) {
  thisVisit.set(name, value);
  withStorage((storage) => storage.setItem(prefix() + name, value));
}

function storedKeys() {
  return (withStorage(Object.keys) ?? []).filter((key) => key.startsWith(prefix()));
}

/** Mark each lesson in a list with how many of its exercises are solved. @param {HTMLElement} main */
export function showProgress(main) {
  for (const card of main.querySelectorAll("[data-exercises]")) {
    const names = card.getAttribute("data-exercises")?.split(" ") ?? [];
    const solved = names.filter(recall).length;
    const badge = /** @type {HTMLElement} */ (card.querySelector(".badge"));
    badge.hidden = solved === 0;
    badge.textContent = `${solved} of ${names.length} solved`;
    badge.classList.toggle("good", solved === names.length);
  }
  const offer = /** @type {HTMLElement | null} */ (main.querySelector(".forget"));
  if (!offer) return;
  offer.hidden = storedKeys().length === 0;
  /** @type {HTMLElement} */ (offer.querySelector("button")).onclick = () => {
    thisVisit.clear();
    for (const key of storedKeys()) localStorage.removeItem(key);
    showProgress(main);
    main.focus({ preventScroll: true });
  };
}
