import { site } from "./site.js";
import { spawnHere } from "./spawn.js";

/**
 * @typedef {import("./protocol.js").ToPage} ToPage
 * @typedef {import("./protocol.js").ToWorker} ToWorker
 * @typedef {import("./spawn.js").WorkerLike} WorkerLike
 * @typedef {object} Listeners
 * @property {(fraction: number, stage: string) => void} onProgress
 * @property {(message: ToPage) => void} onMessage Starts with "ready".
 * @property {(reason: string) => void} onFailure It could not start, or it crashed.
 */

const DOWNLOAD_SHARE = 0.6;
const STAGE_NAMES = ["Starting Python", "Loading NumPy", "Loading Matplotlib", "Almost ready"];
const TOO_OLD = "This browser is too old to run Python. Use a current Chrome, Firefox or Safari.";
const NO_WEBASSEMBLY = "Python needs WebAssembly, which this browser lacks or has switched off.";

/** One Python interpreter. The page fetches every byte; the worker never uses the network. */
export class Instance {
  #stop = new AbortController();
  /** @type {WorkerLike | undefined} */
  #worker;
  /** @type {Map<string, Promise<void>>} */
  #supplied = new Map();
  #downloads;
  #listeners;
  #downloaded = 0;
  #stagesDone = 0;

  /**
   * @param {import("./downloads.js").Downloads} downloads
   * @param {Listeners} listeners
   * @param {(source: string) => Promise<WorkerLike>} [spawn]
   */
  constructor(downloads, listeners, spawn = spawnHere) {
    this.#downloads = downloads;
    this.#listeners = listeners;
    this.#boot(spawn).catch((error) => this.#fail(error.message));
  }

  /**
   * @param {ToWorker} message
   * @param {Transferable[]} [transfer]
   */
  post(message, transfer = []) {
    this.#worker?.postMessage(message, transfer);
  }

  /**
   * Fetch a pack and hand it to the worker, once.
   * @param {string} name
   */
  supply(name) {
    const supplied =
      this.#supplied.get(name) ??
      this.#downloads.get(name, this.#stop.signal).then((bytes) => this.#hand(name, bytes));
    this.#supplied.set(name, supplied);
    supplied.catch(() => this.#supplied.delete(name));
    return supplied;
  }

  terminate() {
    this.#stop.abort();
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /** @param {(source: string) => Promise<WorkerLike>} spawn */
  async #boot(spawn) {
    if (typeof WebAssembly !== "object") throw new Error(NO_WEBASSEMBLY);
    if (!globalThis.DecompressionStream || !AbortSignal.any) throw new Error(TOO_OLD);
    const { stages, pagePacks } = site().manifest;
    const [first, ...later] = stages.map((stage) => stage.pack);
    // Python cannot start without its first pack, which is small and must not wait its turn.
    const names = ["worker", first, "interpreter", ...later, ...pagePacks];
    const files = this.#downloads.inOrder(names, this.#stop.signal, (fraction) => {
      this.#downloaded = fraction;
      this.#showProgress();
    });
    for (const file of files) file.catch((error) => this.#fail(error.message));
    const worker = await spawn(new TextDecoder().decode(await files[0]));
    if (this.#stop.signal.aborted) return worker.terminate();
    this.#worker = worker;
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.#fail(`Python stopped: ${event.message || "the browser would not run its worker."}`);
    };
    this.post({ type: "boot", stages, pagePacks });
    for (let i = 1; i < names.length; i++) this.#hand(names[i], await files[i]);
  }

  /**
   * @param {string} name
   * @param {ArrayBuffer} bytes
   */
  #hand(name, bytes) {
    this.post({ type: "file", name, bytes }, [bytes]);
  }

  /** @param {ToPage} message */
  #receive(message) {
    if (this.#stop.signal.aborted) return;
    if (message.type === "stage") {
      this.#stagesDone += 1;
      this.#showProgress();
    } else if (message.type === "fetch") {
      this.supply(message.pack).catch((error) => this.#fail(error.message));
    } else if (message.type === "crashed") this.#fail(`Python stopped: ${message.text}`);
    else this.#listeners.onMessage(message);
  }

  #showProgress() {
    if (this.#stop.signal.aborted) return;
    const started = this.#stagesDone / site().manifest.stages.length;
    this.#listeners.onProgress(
      DOWNLOAD_SHARE * this.#downloaded + (1 - DOWNLOAD_SHARE) * started,
      this.#downloaded < 1 ? "Downloading Python" : (STAGE_NAMES[this.#stagesDone] ?? "Ready"),
    );
  }

  /** @param {string} reason */
  #fail(reason) {
    if (this.#stop.signal.aborted) return;
    this.terminate();
    this.#listeners.onFailure(reason);
  }
}
