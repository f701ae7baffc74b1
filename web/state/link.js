// Links: the fragment of the address holds the whole state.

/** @import {Changes, Params} from "./types.js" */

const VERSION = "1";

/** Keys that say how a view is framed, rather than what it computes. */
export const FRAMING = ["embed", "hide", "show", "theme"];

// A typed "+" is a plus sign. Form encoders write spaces as "+", which shows in how they write
// the operators beside them.
const FORM_ENCODED = /%2B|\+%(?:3D|2A|2F)/i;

/** @param {string} fragment @returns {Params} */
export function readFragment(fragment) {
  const pairs = fragment.replace(/^#/, "").split("&");
  const query = pairs.filter((pair) => pair.includes("="));
  const literal = query.map((pair) =>
    FORM_ENCODED.test(pair) ? pair : pair.replaceAll("+", "%2B"),
  );
  const params = Object.fromEntries(new URLSearchParams(literal.join("&")));
  if (params.v === VERSION) delete params.v;
  return params;
}

/** @param {Params} params @returns {string} The fragment, with its "#". */
export function writeFragment(params) {
  const pairs = Object.entries({ v: VERSION, ...params });
  return `#${pairs.map((pair) => pair.map(encode).join("=")).join("&")}`;
}

/** Readable, but with nothing that would end a link in Markdown or HTML. @param {string} text */
function encode(text) {
  return encodeURIComponent(text.toWellFormed())
    .replace(/%2C|%3A|%3B|%2F/g, decodeURIComponent)
    .replace(/[()'*!]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** @param {Params} params @param {Changes} changes @returns {Params} */
export function changed(params, changes) {
  const entries = Object.entries({ ...params, ...changes });
  return /** @type {Params} */ (Object.fromEntries(entries.filter(([, text]) => text !== null)));
}

/** @param {Params} params @param {string[]} keys @returns {Params} */
export function only(params, keys) {
  return Object.fromEntries(Object.entries(params).filter(([key]) => keys.includes(key)));
}

/** @param {Params} params @param {string[]} keys @returns {Params} */
export function without(params, keys) {
  return Object.fromEntries(Object.entries(params).filter(([key]) => !keys.includes(key)));
}

/** Whether `hide` or `show` names a part. `rate` covers `adam.rate`. @param {string} list @param {string} part */
function names(list, part) {
  return list.split(",").some((name) => [part, part.split(".").at(-1)].includes(name.trim()));
}

/** @param {Params} params @param {string} part */
export function hides({ hide = "", show }, part) {
  return names(hide, part) || (show !== undefined && !names(show, part));
}

/** @param {Params} one @param {Params} other */
export function sameParams(one, other) {
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => one[key] === other[key]);
}
