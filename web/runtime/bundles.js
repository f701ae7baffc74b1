import { site } from "./site.js";

/** @type {Map<string, Promise<any>>} */
const requested = new Map();

/**
 * The exports of web/lazy/NAME.js, fetched on first use. After a failure, calling again retries.
 * Each bundle has its own copy of what it imports, so it must not use Preact's hooks.
 * @param {string} name
 * @returns {Promise<any>}
 */
export function loadBundle(name) {
  const loading = requested.get(name) ?? addScript(name);
  requested.set(name, loading);
  return loading;
}

/** @param {string} name */
function addScript(name) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = site().root + site().manifest.bundles[name];
    script.onload = () => resolve(site().bundles?.[name]);
    script.onerror = () => {
      requested.delete(name);
      script.remove();
      reject(new Error("Part of this page could not be downloaded. Check the connection."));
    };
    document.head.append(script);
  });
}
