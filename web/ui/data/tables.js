// Tables too large for a link: attached for Python to read, and kept through a reload.

/** @import {Model} from "../../state/model.js" */

// Earlier tables stay attached for Undo, as far as they fit in this.
const KEPT_BYTES = 100 * 2 ** 20;
// No browser's session storage takes more.
const STORED_BYTES = 5 * 2 ** 20;
const STORED = "solverlab table ";

/** @type {Map<string, Uint8Array>} Oldest first. */
const attached = new Map();
/** @type {Set<string>} Those that would outlast this page: stored, or saved by the reader. */
const safe = new Set();

/** @param {Model} model @param {string} key @param {Uint8Array} bytes */
export function attach(model, key, bytes) {
  attached.delete(key);
  attached.set(key, bytes);
  let total = [...attached.values()].reduce((sum, each) => sum + each.length, 0);
  for (const [old, { length }] of attached) {
    if (total <= KEPT_BYTES || old === key || old === model.params.file) continue;
    model.runtime?.attach(old, null);
    attached.delete(old);
    total -= length;
  }
  model.runtime?.attach(key, bytes);
}

/** @param {string | undefined} key A table that the reader has saved. */
export function markSaved(key) {
  if (key) safe.add(key);
}

/**
 * Keep the link's table in this tab's storage, or bring it back from there. If it does not fit,
 * the browser asks before leaving.
 * @param {Model} model
 * @returns {() => void} Stops the asking.
 */
export function keepTable(model) {
  const key = model.params.file;
  const bytes = attached.get(key);
  try {
    if (bytes) store(model.prebuilt.tool, key, bytes);
    else if (key) restore(model, key);
  } catch {
    // Storage is full, or denied to an embed.
  }
  /** @param {BeforeUnloadEvent} event */
  const warn = (event) => {
    if (!safe.has(key) && !("data" in model.params)) event.preventDefault();
  };
  if (bytes) addEventListener("beforeunload", warn);
  return () => removeEventListener("beforeunload", warn);
}

/** @param {string} tool @param {string} key @param {Uint8Array} bytes */
function store(tool, key, bytes) {
  if (bytes.length > STORED_BYTES) return;
  safe.delete(key);
  let text = `${key}\0`;
  for (let start = 0; start < bytes.length; start += 8192) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + 8192));
  }
  sessionStorage.setItem(STORED + tool, text);
  safe.add(key);
}

/** @param {Model} model @param {string} key */
function restore(model, key) {
  const text = sessionStorage.getItem(STORED + model.prebuilt.tool);
  if (!text?.startsWith(`${key}\0`)) return;
  const bytes = new Uint8Array(text.length - key.length - 1);
  for (let index = 0; index < bytes.length; index++) {
    bytes[index] = text.charCodeAt(key.length + 1 + index);
  }
  attach(model, key, bytes);
  model.wake();
}
