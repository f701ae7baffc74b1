import { Downloads } from "./downloads.js";
import { Instance } from "./instance.js";
import { site } from "./site.js";

/**
 * @typedef {object} Status
 * @property {"idle" | "loading" | "ready" | "failed"} state
 * @property {number} fraction
 * @property {string} stage
 * @property {string} reason
 *
 * @typedef {object} Submission Once a newer one comes for its channel, only onMessage is called.
 * @property {() => object} request Called when the job is sent, and again if it has to restart.
 * @property {(data: any, buffer: ArrayBuffer | null) => void} [onMessage]
 * @property {() => void} [onDone]
 * @property {(message: string) => void} [onError]
 *
 * @typedef {object} Job
 * @property {string} channel
 * @property {Submission} submission
 * @property {boolean} [paused]
 * @property {boolean} [superseded]
 * @property {boolean} [canceled]
 * @property {boolean} [retried]
 * @property {boolean} [blocked] It is waiting for a pack.
 */

// Silence is counted in ticks, not read off a clock, so a sleeping laptop loses no worker.
const TICK_MS = 250;
const PATIENCE_MS = { stopped: 1000, unanswered: 5000, slice: 20_000, boot: 90_000 };
const MOST_IDLE_CRASHES = 2;
const TOO_LONG = "Python stopped answering, so it was restarted. Try a smaller problem.";

/** The page's one runtime. */
export function getRuntime() {
  const page = site();
  page.runtime ??= new Runtime();
  return page.runtime;
}

/** Runs jobs in a Python worker, the newest on each channel, and replaces the worker if need be. */
export class Runtime {
  /** @type {Status} */
  status = { state: "idle", fraction: 0, stage: "", reason: "" };
  /** Shared with any other Python instance on the page. */
  downloads = new Downloads();
  /** @type {Instance | undefined} */
  #instance;
  /** @type {Set<(status: Status) => void>} */
  #listeners = new Set();
  /** @type {Map<string, Uint8Array>} */
  #attachments = new Map();
  /** @type {Map<string, Job>} By channel. */
  #waiting = new Map();
  /** @type {Map<number, Job>} By id, until the worker says that the job has ended. */
  #sent = new Map();
  #lastId = 0;
  /** The job that the worker last said it was working on. */
  #workingId = 0;
  #silentMs = 0;
  #idleCrashes = 0;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #watchdog;

  start() {
    if (this.status.state === "idle") this.#launch();
  }

  retry() {
    if (this.status.state === "failed") this.#launch();
  }

  /** Free the worker's memory. Unfinished jobs run again when the runtime next starts. */
  release() {
    this.#discardWorker();
    this.#setStatus("idle");
  }

  /** @param {(status: Status) => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * @param {string} channel
   * @param {Submission} submission
   */
  submit(channel, submission) {
    for (const job of this.#sentOn(channel)) job.superseded = true;
    this.#waiting.set(channel, { channel, submission });
    this.start();
    this.#send(channel);
  }

  /**
   * Stop the channel's job. None of its callbacks is called again.
   * @param {string} channel
   */
  cancel(channel) {
    this.#waiting.delete(channel);
    const jobs = this.#sentOn(channel);
    for (const job of jobs) job.superseded = job.canceled = true;
    if (jobs.length) this.#instance?.post({ type: "cancel", channel });
  }

  /**
   * Give Python a file under a name, or with null take it back.
   * @param {string} name
   * @param {Uint8Array | ArrayBuffer | null} content
   */
  attach(name, content) {
    const bytes = content && new Uint8Array(content);
    if (bytes) this.#attachments.set(name, bytes);
    else this.#attachments.delete(name);
    if (this.status.state === "ready") this.#instance?.post({ type: "attach", name, bytes });
  }

  /**
   * Give back a message's buffer that is no longer needed: a new one costs more than its pixels.
   * @param {ArrayBuffer} bytes
   */
  recycle(bytes) {
    if (this.status.state === "ready") this.#instance?.post({ type: "spare", bytes }, [bytes]);
  }

  #launch() {
    this.#silentMs = 0;
    this.#watchdog = setInterval(() => this.#tick(), TICK_MS);
    this.#instance = new Instance(this.downloads, {
      onProgress: (fraction, stage) => {
        this.#silentMs = 0;
        const moved = fraction - this.status.fraction >= 0.01 || stage !== this.status.stage;
        if (moved) this.#setStatus("loading", { fraction, stage });
      },
      onMessage: (message) => {
        if (message.type === "ready") this.#begin();
        else if ("id" in message) this.#receive(message);
      },
      onFailure: (reason) => this.#recover(reason),
    });
    this.#setStatus("loading", { stage: "Downloading Python" });
  }

  #begin() {
    for (const [name, bytes] of this.#attachments) {
      this.#instance?.post({ type: "attach", name, bytes });
    }
    this.#setStatus("ready", { fraction: 1 });
    for (const channel of [...this.#waiting.keys()]) this.#send(channel);
  }

  /** @param {string} channel */
  #sentOn(channel) {
    return [...this.#sent.values()].filter((job) => job.channel === channel);
  }

  /** @param {string} channel */
  #send(channel) {
    const job = this.#waiting.get(channel);
    if (!job || job.blocked || this.status.state !== "ready") return;
    if (this.#sentOn(channel).some((running) => !running.paused)) return;
    this.#waiting.delete(channel);
    const request = JSON.stringify(job.submission.request());
    if (!this.#sent.size) this.#silentMs = 0;
    job.paused = false;
    this.#sent.set(++this.#lastId, job);
    this.#instance?.post({ type: "run", id: this.#lastId, channel, request });
  }

  /** @param {import("./protocol.js").JobNews} news */
  #receive(news) {
    const job = this.#sent.get(news.id);
    if (!job) return;
    if (news.type === "message") {
      if (!job.canceled) job.submission.onMessage?.(JSON.parse(news.text), news.buffer);
      return;
    }
    this.#silentMs = 0;
    if (news.type === "slice") this.#workingId = news.id;
    else if (news.type === "paused") job.paused = true;
    else this.#sent.delete(news.id);
    this.#send(job.channel);
    if (job.superseded) return;
    if (news.type === "missing") this.#resumeWith(news.pack, job);
    if (news.type === "error") job.submission.onError?.(news.text);
    if (news.type === "done") {
      this.#idleCrashes = 0;
      // If this fails, the job that needs the pack fetches it again and reports the failure.
      for (const pack of site().manifest.prefetch) this.#instance?.supply(pack).catch(() => {});
      job.submission.onDone?.();
    }
  }

  /**
   * @param {string} pack
   * @param {Job} job
   */
  async #resumeWith(pack, job) {
    const instance = this.#instance;
    job.blocked = true;
    this.#waiting.set(job.channel, job);
    try {
      await instance?.supply(pack);
    } catch (error) {
      if (instance === this.#instance && this.#waiting.get(job.channel) === job) {
        this.#waiting.delete(job.channel);
        job.submission.onError?.(/** @type {Error} */ (error).message);
      }
    }
    job.blocked = false;
    this.#send(job.channel);
  }

  #tick() {
    this.#silentMs += TICK_MS;
    if (this.#silentMs > this.#patience()) {
      this.#recover(this.status.state === "ready" ? TOO_LONG : "Python did not finish starting.");
    }
  }

  #patience() {
    if (this.status.state === "loading") return PATIENCE_MS.boot;
    if (!this.#sent.size) return Number.POSITIVE_INFINITY;
    const working = this.#sent.get(this.#workingId);
    if (!working) return PATIENCE_MS.unanswered;
    return working.canceled ? PATIENCE_MS.stopped : PATIENCE_MS.slice;
  }

  /**
   * Replace a worker that has died or hung. The job at fault gets one more try.
   * @param {string} reason
   */
  #recover(reason) {
    // With no job to give up on, a worker that keeps crashing would be replaced forever.
    if (!this.#sent.size) this.#idleCrashes += 1;
    if (this.status.state !== "ready" || this.#idleCrashes > MOST_IDLE_CRASHES) {
      this.#idleCrashes = 0;
      this.#discardWorker();
      this.#setStatus("failed", { reason });
      return;
    }
    const working = this.#sent.get(this.#workingId);
    const suspects = working ? [working] : [...this.#sent.values()];
    const hopeless = suspects.filter((job) => job.retried && !job.superseded);
    for (const job of suspects) job.retried = true;
    for (const job of hopeless) job.superseded = true;
    this.#discardWorker();
    this.#launch();
    for (const job of hopeless) job.submission.onError?.(reason);
  }

  #discardWorker() {
    clearInterval(this.#watchdog);
    this.#instance?.terminate();
    this.#instance = undefined;
    for (const job of this.#sent.values()) {
      if (!job.superseded) this.#waiting.set(job.channel, job);
    }
    this.#sent.clear();
  }

  /**
   * @param {Status["state"]} state
   * @param {Partial<Status>} [details]
   */
  #setStatus(state, details) {
    this.status = { state, fraction: 0, stage: "", reason: "", ...details };
    for (const listener of [...this.#listeners]) listener(this.status);
  }
}
