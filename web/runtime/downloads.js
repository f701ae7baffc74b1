import { site } from "./site.js";

// About what a fast link carries in one round trip: the next file is requested this early.
const OVERLAP_BYTES = 400_000;
const STALL_MS = 30_000;

const NO_CORS =
  "Python could not be downloaded. This frame is sandboxed, so the site's host must send " +
  "Access-Control-Allow-Origin, or the frame must have allow-same-origin.";
const UNREACHABLE = "Python could not be downloaded. Check the connection.";
const CUT_SHORT = "The download of Python was cut short or damaged. Check the connection.";

/** The runtime's files. */
export class Downloads {
  /** Whether they are kept, still compressed, for the next worker that needs them. */
  keeps = true;
  /** @type {Map<string, Uint8Array[]>} */
  #kept = new Map();
  /** @type {Set<string>} Files of which the browser's cache may hold a bad copy. */
  #suspect = new Set();

  /**
   * One file's content. The promise is rejected with a reason that a reader can act on.
   * @param {string} name
   * @param {AbortSignal} signal
   * @param {(received: number) => void} [onProgress]
   * @returns {Promise<ArrayBuffer>}
   */
  async get(name, signal, onProgress = () => {}) {
    const { size, unzipped } = site().manifest.files[name];
    const kept = this.#kept.get(name);
    if (kept) {
      onProgress(size);
      return gunzip(streamOf(kept), unzipped);
    }
    const stall = new AbortController();
    let timer = setTimeout(() => stall.abort(), STALL_MS);
    /** @type {Uint8Array<ArrayBuffer>[]} */
    const chunks = [];
    let received = 0;
    /** @param {Uint8Array<ArrayBuffer>} chunk */
    const onChunk = (chunk) => {
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), STALL_MS);
      if (this.keeps) chunks.push(chunk);
      received += chunk.length;
      onProgress(received);
    };
    try {
      const stop = AbortSignal.any([signal, stall.signal]);
      const body = watched(await this.#request(name, stop), stop, onChunk);
      const content = await gunzip(body, unzipped);
      if (received !== size) throw new Error(CUT_SHORT);
      if (this.keeps) this.#kept.set(name, chunks);
      return content;
    } catch (error) {
      if (!signal.aborted) this.#suspect.add(name);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * Several files, nearly one after another, so that on a slow link each is put to work while
   * the next arrives.
   * @param {string[]} names
   * @param {AbortSignal} signal
   * @param {(fraction: number) => void} onProgress
   * @returns {Promise<ArrayBuffer>[]}
   */
  inOrder(names, signal, onProgress) {
    const sizes = names.map((name) => site().manifest.files[name].size);
    const received = sizes.map(() => 0);
    let turn = Promise.resolve();
    return names.map((name, index) => {
      const myTurn = turn;
      let passOn = () => {};
      turn = new Promise((resolve) => {
        passOn = resolve;
      });
      return myTurn.then(() => {
        if (sizes[index] <= OVERLAP_BYTES) passOn();
        return this.get(name, signal, (bytes) => {
          received[index] = bytes;
          onProgress(Math.min(1, sum(received) / sum(sizes)));
          if (sizes[index] - bytes <= OVERLAP_BYTES) passOn();
        });
      });
    });
  }

  /**
   * @param {string} name
   * @param {AbortSignal} signal
   */
  async #request(name, signal) {
    const url = site().root + site().manifest.files[name].path;
    const cache = this.#suspect.has(name) ? "reload" : "default";
    // Firefox reports an uncaught error when a body is aborted, so only the wait for one is.
    const waiting = new AbortController();
    const giveUp = () => waiting.abort();
    signal.addEventListener("abort", giveUp);
    if (signal.aborted) giveUp();
    const response = await fetch(url, { signal: waiting.signal, cache, priority: "low" })
      .catch(async () => {
        throw new Error((await blockedByCors(url, signal)) ? NO_CORS : UNREACHABLE);
      })
      .finally(() => signal.removeEventListener("abort", giveUp));
    if (response.ok && response.body) return response.body;
    const advice = response.status === 404 ? " If the site was just updated, reload the page." : "";
    throw new Error(`Python could not be downloaded: the server said ${response.status}.${advice}`);
  }
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * The body, which simply ends early if it fails or is stopped. Unzipping it then says so.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} body
 * @param {AbortSignal} stop
 * @param {(chunk: Uint8Array<ArrayBuffer>) => void} onChunk
 */
function watched(body, stop, onChunk) {
  const reader = body.getReader();
  const cancel = () => reader.cancel().catch(() => {});
  stop.addEventListener("abort", cancel);
  return new ReadableStream({
    cancel,
    async pull(controller) {
      const { value } = await reader.read().catch(() => ({ value: undefined }));
      if (!value) return controller.close();
      onChunk(value);
      controller.enqueue(value);
    },
  });
}

/** @param {Uint8Array[]} chunks */
function streamOf(chunks) {
  return new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
}

/**
 * Not read through a Response, since Firefox reports that one's failure as an uncaught error.
 * @param {ReadableStream} stream
 * @param {number} length
 */
async function gunzip(stream, length) {
  const content = new Uint8Array(length);
  const reader = stream.pipeThrough(new DecompressionStream("gzip")).getReader();
  try {
    let filled = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const { length, buffer } = part.value;
      content.set(part.value, filled);
      filled += length;
      if (length === buffer.byteLength) buffer.transfer(0); // Frees it before any collection would.
    }
  } catch {
    throw new Error(CUT_SHORT);
  }
  return content.buffer;
}

/**
 * Whether the host answers, though this frame may not read what it says.
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function blockedByCors(url, signal) {
  if (globalThis.origin !== "null") return false;
  return fetch(url, { method: "HEAD", mode: "no-cors", signal }).then(
    () => true,
    () => false,
  );
}
