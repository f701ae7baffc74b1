// A tool's first figure takes twice as long as its next, since its code has yet to be imported.

import { getRuntime } from "../runtime/client.js";

const CHANNEL = "warm-up";

/** @type {Set<string>} */
const warmed = new Set();

/** Run the first view of a page that the reader may go to, and show none of it. @param {Document} page */
export function warmUp(page) {
  const runtime = getRuntime();
  const data = page.querySelector(".view > script")?.textContent;
  if (!data || runtime.status.state !== "ready") return;
  const { tool, params } = JSON.parse(data).prebuilt;
  if (warmed.has(tool)) return;
  warmed.add(tool);
  const request = { id: CHANNEL, tool, params: { ...params, show: "" }, held: true };
  runtime.submit(CHANNEL, {
    request: () => request,
    onDone: () => runtime.submit(CHANNEL, { request: () => ({ ...request, close: true }) }),
  });
}
