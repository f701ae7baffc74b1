// The worker's side of running jobs: one slice at a time, with a turn of the event loop between.

/**
 * @typedef {object} Jobs The module solverlab_jobs.
 * @property {(id: number, request: string) => void} begin
 * @property {(id: number) => string} advance
 * @property {(id: number) => void} close
 * @typedef {{id: number, channel: string, request: string, begun: boolean}} Job
 */

const HEARTBEAT_MS = 200;

export class Scheduler {
  /** @type {Job[]} Jobs that have not begun come first; the others take turns. */
  #queue = [];
  #turn = new MessageChannel();
  #turnRequested = false;
  #announced = { id: 0, time: 0 };
  #jobs;
  #post;

  /**
   * @param {Jobs} jobs
   * @param {(news: import("./protocol.js").JobNews) => void} post
   */
  constructor(jobs, post) {
    this.#jobs = jobs;
    this.#post = post;
    this.#turn.port1.onmessage = () => {
      this.#turnRequested = false;
      this.#runSlice();
    };
  }

  /** @param {{id: number, channel: string, request: string}} job */
  run({ id, channel, request }) {
    this.cancel(channel);
    const fresh = this.#queue.filter((job) => !job.begun).length;
    this.#queue.splice(fresh, 0, { id, channel, request, begun: false });
    // With other work under way, more requests may be in line, and each must get its place.
    if (this.#turnRequested) return;
    this.#runSlice();
  }

  /** @param {string} channel */
  cancel(channel) {
    const job = this.#queue.find((job) => job.channel === channel);
    if (!job) return;
    this.#queue.splice(this.#queue.indexOf(job), 1);
    if (job.begun) this.#jobs.close(job.id);
    this.#post({ type: "closed", id: job.id });
  }

  #runSlice() {
    const job = this.#queue.shift();
    if (!job) return;
    const { id } = job;
    this.#announce(id);
    if (!job.begun) this.#jobs.begin(id, job.request);
    const outcome = this.#jobs.advance(id);
    const detail = outcome.slice(outcome.indexOf(" ") + 1);
    if (outcome === "paused") {
      if (!job.begun) this.#post({ type: "paused", id });
      job.begun = true;
      this.#queue.push(job);
    } else if (outcome === "done") this.#post({ type: "done", id });
    else if (outcome.startsWith("missing ")) this.#post({ type: "missing", id, pack: detail });
    else this.#post({ type: "error", id, text: detail });
    if (this.#queue.length) {
      this.#turnRequested = true;
      this.#turn.port2.postMessage(null);
    }
  }

  /**
   * Tell the page which job to blame if no more is heard.
   * @param {number} id
   */
  #announce(id) {
    const time = performance.now();
    if (id === this.#announced.id && time - this.#announced.time < HEARTBEAT_MS) return;
    this.#announced = { id, time };
    this.#post({ type: "slice", id });
  }
}
