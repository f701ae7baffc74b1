/**
 * The messages between the page and the worker.
 *
 * @typedef {{type: "boot", stages: import("./site.js").Stage[], pagePacks: string[]}
 *   | {type: "file", name: string, bytes: ArrayBuffer}
 *   | {type: "attach", name: string, bytes: Uint8Array | null}
 *   | {type: "spare", bytes: ArrayBuffer}
 *   | {type: "run", id: number, channel: string, request: string}
 *   | {type: "cancel", channel: string}} ToWorker
 *
 * A job sends "slice" before it works (not again while it alone runs, but for a heartbeat),
 * "message" for each result, "paused" at its first pause, and then one of four endings.
 *
 * @typedef {{type: "done" | "closed", id: number}
 *   | {type: "error", id: number, text: string}
 *   | {type: "missing", id: number, pack: string}} Ending
 * @typedef {{type: "slice" | "paused", id: number}
 *   | {type: "message", id: number, text: string, buffer: ArrayBuffer | null}
 *   | Ending} JobNews
 * @typedef {{type: "stage"}
 *   | {type: "ready"}
 *   | {type: "fetch", pack: string}
 *   | {type: "crashed", text: string}
 *   | JobNews} ToPage
 */
export {};
