// The second interpreter, which runs a reader's code. Nothing that it sends is trusted.

import { Instance } from "../runtime/instance.js";
import { site } from "../runtime/site.js";
import { spawnWithoutOrigin } from "../runtime/spawn.js";
import { isolatedWorker } from "./frame.js";

/** @import {WorkerLike} from "../runtime/spawn.js" */
/** @typedef {{slot: string, order: string, id: number, report: PromiseWithResolvers<string>}} Task */

const ENTRY = "solverlab.own_code.bridge";
const MOST_MEMORY = 2 ** 29;
const LONGEST_REPORT = 64e6;
// Time is counted in ticks, not read off a clock, so a sleeping laptop loses no work.
const TICK_MS = 500;
const PATIENCE_MS = { boot: 90_000, silence: 15_000, task: 120_000, idle: 600_000 };
const SILENT = "The code gave no sign of life, so it was stopped. Does it ever end?";
const CRASHED = "The code crashed Python, as very deep recursion or too much memory can.";

// Python raises MemoryError when its memory cannot grow, well before the tab would be killed.
const MEMORY_LIMIT = `const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * 65536 > ${MOST_MEMORY}) throw new RangeError();
  return grow.call(this, pages);
};`;

/** Starts its interpreter when there is work, and throws it away after any trouble. */
export class Sandbox {
  /** @type {Instance | undefined} */ #instance;
  /** @type {Map<string, Task>} The unfinished ones, by slot. */ #tasks = new Map();
  /** @type {ReturnType<typeof setInterval> | undefined} */ #clock;
  #downloads;
  #ready = false;
  #lastId = 0;
  #silentMs = 0;
  #busyMs = 0;

  /** @param {import("../runtime/client.js").Runtime} runtime When it is released, so is this. */
  constructor(runtime) {
    this.#downloads = runtime.downloads;
    runtime.subscribe(({ state }) => state === "idle" && this.end(""));
  }

  /** Start Python, which runs nobody's code until there is an order. */
  start() {
    if (this.#instance) return;
    this.#silentMs = 0;
    this.#clock = setInterval(() => this.#tick(), TICK_MS);
    const listeners = {
      onProgress() {},
      onMessage: (/** @type {any} */ message) => this.#receive(message),
      onFailure: (/** @type {string} */ reason) => this.end(this.#ready ? CRASHED : reason),
    };
    this.#instance = new Instance(this.#downloads, listeners, spawn);
  }

  /**
   * The report on an order, as text. It never comes if the slot gets another order first.
   * @param {string} slot @param {string} order
   */
  run(slot, order) {
    let task = this.#tasks.get(slot);
    if (task?.order !== order) {
      task = { slot, order, id: 0, report: Promise.withResolvers() };
      if (this.#ready && this.#tasks.size === 0) this.#silentMs = 0;
      this.#tasks.set(slot, task);
      this.#busyMs = 0;
      this.start();
      if (this.#ready) this.#send(task);
    }
    return task.report.promise;
  }

  /** End whatever is running. @param {string} reason Its reports will say this. */
  interrupt(reason) {
    if (this.#tasks.size) this.end(reason);
  }

  /** @param {Task} task */
  #send(task) {
    task.id = ++this.#lastId;
    this.#instance?.post({ type: "run", id: task.id, channel: task.slot, request: task.order });
  }

  /** @param {any} message */
  #receive(message) {
    this.#silentMs = 0;
    if (message.type === "ready" && !this.#ready) {
      this.#ready = true;
      for (const task of this.#tasks.values()) this.#send(task);
    }
    const task = [...this.#tasks.values()].find(({ id }) => id === message.id);
    if (!task) return;
    if (message.type === "missing") this.#resumeWith(message.pack, task);
    else if (message.type === "error") this.end(`${CRASHED} ${String(message.text)}`);
    else if (message.type === "message") this.#finish(task, message.text);
  }

  /** @param {Task} task @param {unknown} text */
  #finish(task, text) {
    if (typeof text !== "string" || text.length > LONGEST_REPORT) {
      return this.end("The code's result is too large for the page. Ask for fewer steps.");
    }
    this.#tasks.delete(task.slot);
    task.report.resolve(text);
    // WebAssembly never gives memory back.
    if (text.includes('"message":"MemoryError') && this.#tasks.size === 0) this.end("");
  }

  /** @param {string} pack @param {Task} task */
  async #resumeWith(pack, task) {
    const instance = this.#instance;
    task.id = 0;
    try {
      await instance?.supply(pack);
      if (this.#tasks.get(task.slot) === task) this.#send(task);
    } catch (error) {
      if (instance === this.#instance) this.end(/** @type {Error} */ (error).message);
    }
  }

  #tick() {
    this.#silentMs += TICK_MS;
    if (!this.#ready) {
      if (this.#silentMs > PATIENCE_MS.boot) this.end("Python did not finish starting.");
    } else if (this.#tasks.size === 0) {
      if (this.#silentMs > PATIENCE_MS.idle) this.end("");
    } else if ([...this.#tasks.values()].every(({ id }) => id === 0)) {
      this.#silentMs = 0; // A download is under way, and has a time limit of its own.
    } else {
      this.#busyMs += TICK_MS;
      const late = this.#silentMs > PATIENCE_MS.silence || this.#busyMs > PATIENCE_MS.task;
      if (late) this.end(SILENT);
    }
  }

  /** Throw the interpreter away. @param {string} message Unfinished reports will say this. */
  end(message) {
    clearInterval(this.#clock);
    this.#instance?.terminate();
    this.#instance = undefined;
    this.#ready = false;
    for (const task of this.#tasks.values()) {
      task.report.resolve(JSON.stringify({ fault: { message } }));
    }
    this.#tasks.clear();
  }
}

/** @param {string} source */
function spawn(source) {
  return spawnWithoutOrigin(MEMORY_LIMIT + source, openIsolated);
}

/** @param {string} url @returns {Promise<WorkerLike>} */
async function openIsolated(url) {
  const { port, end } = await isolatedWorker(url);
  /** @type {any} */
  const worker = {
    postMessage: (/** @type {any} */ message, /** @type {Transferable[]} */ transfer) =>
      port.postMessage(message.type === "boot" ? withOwnEntry(message) : message, transfer),
    terminate: end,
  };
  port.onmessage = ({ data }) =>
    worker.onmessage({ data: isSound(data) ? data : { type: "crashed", text: "" } });
  return worker;
}

/** This interpreter draws nothing, so it imports no more than its entry does. @param {any} boot */
function withOwnEntry(boot) {
  const stages = /** @type {import("../runtime/site.js").Stage[]} */ (boot.stages);
  const last = stages.at(-1);
  return { ...boot, stages: stages.map((it) => ({ ...it, imports: it === last ? [ENTRY] : [] })) };
}

/** The page fetches the packs that the worker names, so a name must be one of the site's. @param {any} data */
function isSound(data) {
  if (typeof data?.type !== "string") return false;
  if (data.type !== "fetch" && data.type !== "missing") return true;
  return typeof data.pack === "string" && Object.hasOwn(site().manifest.files, data.pack);
}
