import { bootPython } from "./boot.js";
import { Scheduler } from "./scheduler.js";

const MOST_SPARES = 6;

/** @type {Map<string, PromiseWithResolvers<ArrayBuffer>>} */
const files = new Map();
/** @type {{scheduler: Scheduler, jobs: any, mount: (pack: ArrayBuffer) => void} | undefined} */
let running;
/** @type {ArrayBuffer[]} The newest first. */
let spares = [];

/**
 * @param {import("./protocol.js").ToPage} message
 * @param {Transferable[]} [transfer]
 */
function post(message, transfer = []) {
  postMessage(message, { transfer });
}

/** @param {string} name */
function file(name) {
  const entry = files.get(name) ?? Promise.withResolvers();
  files.set(name, entry);
  return entry;
}

/**
 * Stands in for fetch: Pyodide asks for its interpreter, and for a standard library that the
 * packs replace.
 * @param {RequestInfo | URL} url
 */
async function serve(url) {
  const body = String(url).endsWith(".wasm") ? await file("interpreter").promise : null;
  return new Response(body, { headers: { "Content-Type": "application/wasm" } });
}

/**
 * A copy of a Python buffer, in one that the page has given back if there is one of its size.
 * @param {import("pyodide/ffi").PyBuffer} bytes
 */
function copied(bytes) {
  const view = bytes.getBuffer("u8");
  const at = spares.findIndex((spare) => spare.byteLength === view.nbytes);
  const buffer = at < 0 ? new ArrayBuffer(view.nbytes) : spares.splice(at, 1)[0];
  new Uint8Array(buffer).set(/** @type {Uint8Array} */ (view.data));
  view.release();
  return buffer;
}

/**
 * @param {number} id
 * @param {string} text
 * @param {import("pyodide/ffi").PyBuffer} [bytes]
 */
function postResult(id, text, bytes) {
  const buffer = bytes ? copied(bytes) : null;
  post({ type: "message", id, text, buffer }, buffer ? [buffer] : []);
}

/** @param {{stages: import("./site.js").Stage[], pagePacks: string[]}} plan */
async function boot({ stages, pagePacks }) {
  globalThis.fetch = serve;
  // The linker throws and catches an error for each of thousands of symbols.
  Object.assign(Error, { stackTraceLimit: 0 });
  const urls = { indexURL: "packs://site/", stdLibURL: "packs://site/empty" };
  const { pyodide, mount } = await bootPython(file(stages[0].pack).promise, urls);
  // Freed now, and no sooner: WebKit reads a response's buffer without copying it first.
  (await file("interpreter").promise).transfer(0);
  const jobs = pyodide.pyimport("solverlab_jobs");
  for (const stage of stages) {
    if (stage !== stages[0]) mount(await file(stage.pack).promise);
    for (const name of stage.imports) {
      for (let pack = jobs.preload(name); pack; pack = jobs.preload(name)) {
        post({ type: "fetch", pack });
        mount(await file(pack).promise);
      }
    }
    post({ type: "stage" });
  }
  for (const pack of pagePacks) mount(await file(pack).promise);
  jobs.serve(stages.at(-1)?.imports.at(-1), postResult);
  files.clear();
  Object.assign(Error, { stackTraceLimit: 10 });
  // Each look-up on the module would make a new proxy.
  const { begin, advance, close } = jobs;
  const calls = { begin: begin.copy(), advance: advance.copy(), close: close.copy() };
  running = { scheduler: new Scheduler(calls, post), jobs, mount };
  post({ type: "ready" });
}

/** @param {{data: import("./protocol.js").ToWorker}} event */
globalThis.onmessage = ({ data }) => {
  if (data.type === "run") running?.scheduler.run(data);
  else if (data.type === "cancel") running?.scheduler.cancel(data.channel);
  else if (data.type === "attach") running?.jobs.attach(data.name, data.bytes ?? undefined);
  else if (data.type === "spare") spares = [data.bytes, ...spares].slice(0, MOST_SPARES);
  else if (data.type === "boot") boot(data);
  else if (running) running.mount(data.bytes);
  else file(data.name).resolve(data.bytes);
};

globalThis.onunhandledrejection = (event) => {
  event.preventDefault();
  post({ type: "crashed", text: String(event.reason?.message ?? event.reason) });
};
