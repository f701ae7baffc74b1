import { site } from "./site.js";

/**
 * @typedef {import("./protocol.js").ToPage} ToPage
 * @typedef {import("./protocol.js").ToWorker} ToWorker
 * @typedef {Pick<Worker, "postMessage" | "terminate" | "onmessage" | "onerror">} WorkerLike
 * @typedef {object} Listeners
 * @property {(fraction: number, stage: string) => void} onProgress
 * @property {(message: ToPage) => void} onMessage Starts with "ready".
 * @property {(reason: string) => void} onFailure It could not start, or it crashed.
 */

const DOWNLOAD_SHARE = 0.6;
const STAGE_NAMES = ["Starting Python", "Loading NumPy", "Loading Matplotlib", "Almost ready"];
const TOO_OLD = "This browser is too old to run Python. Use a current Chrome, Firefox or Safari.";
const NO_WEBASSEMBLY = "Python needs WebAssembly, which this browser lacks or has switched off.";

/**
 * In a frame with no origin, a worker starts only from such a URL, and in Safari it can import no
 * other script. Base64 keeps the URL under Chromium's limit of 2 MB.
 * @param {string} source In ASCII, as esbuild writes it.
 */
export function dataUrl(source) {
  // Without a name, each line of a stack trace would hold the whole URL.
  return `data:text/javascript;base64,${btoa(`${source}\n//# sourceURL=worker.js`)}`;
}

/**
 * Unlike a worker from the server, these are held to the page's security policy.
 * @param {string} source
 */
function workerFrom(source) {
  const url =
    globalThis.origin === "null"
      ? dataUrl(source)
      : URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return new Worker(url, { type: "module" });
}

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
   * @param {(source: string) => WorkerLike | Promise<WorkerLike>} [spawn]
   */
  constructor(downloads, listeners, spawn = workerFrom) {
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

  /** @param {(source: string) => WorkerLike | Promise<WorkerLike>} spawn */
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
