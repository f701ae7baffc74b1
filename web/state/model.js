// The state of one view of a tool, and its conversation with Python.

import { changed, sameParams, without } from "./link.js";
import { withControlsOf } from "./merge.js";

/** @import {Changes, Fault, Params, Picture, Prebuilt} from "./types.js" */
/** @import {Runtime} from "../runtime/client.js" */
/** @typedef {{widths: {main: number, side: number}, tallest: number, density: number, theme: string}} Display */

// How long input must rest before axes are fitted again, and before a half-typed value is faulted.
const SLIDER_REST_MS = 220;
const TYPING_REST_MS = 400;
const REPLY_WAIT_MS = 16;

let views = 0;

export class Model {
  /** @type {Fault | null} */ fault = null;
  /** @type {number | null} */ progress = null;
  /** What went wrong in the program, rather than in the input. */ failure = "";
  /** Whether Python has answered since the view was made. */ live = false;
  /** Whether the view is kept up to date. Any input wakes it. */ awake = false;
  /** Whether the reader pressed Stop. */ stopped = false;
  /** Whether what is shown belongs to earlier input. */ outdated = false;
  /** Whether all that there is to show was prebuilt for some other link. */ foreign = false;
  /** Whether a slider or a point has moved within the last moment. */ held = false;
  /** Whether the reader has typed within the last moment. */ typing = false;
  /** @type {Map<string, ImageData>} */ pixels = new Map();
  /** @type {Map<string, () => void>} */ painters = new Map();
  /** @type {(cause: string | null) => void} Inputs with one cause make one step of history. */
  onInput = () => {};

  #id = `view-${++views}`;
  /** @type {Set<() => void>} */ #listeners = new Set();
  /** @type {Display | null} */ #display = null;
  /** @type {Record<string, any>[]} */ #gestures = [];
  /** @type {Set<string>} */ #edited = new Set();
  /** @type {object | null} */ #newestJob = null;
  #downloads = 0;
  #restTimer = 0;
  #replyTimer = 0;
  #nextFrame = 0;
  #toldHeld = false;
  #repliesMissed = false;

  /** @param {Prebuilt} prebuilt @param {Runtime | null} runtime Null when prerendering. */
  constructor(prebuilt, runtime) {
    this.prebuilt = prebuilt;
    this.runtime = runtime;
    /** @type {Pick<Runtime, "submit" | "cancel"> | null} See sandbox/escort.js for the other kind. */
    this.jobs = runtime;
    this.params = prebuilt.params;
    /** The state that Reset returns to. */
    this.preset = prebuilt.params;
    this.view = prebuilt.view;
    this.pictures = prebuilt.pictures;
  }

  get busy() {
    const faultPending = this.typing && this.fault !== null;
    return this.#newestJob !== null || this.held || this.#downloads > 0 || faultPending;
  }

  /** Whether Python is at work, as opposed to the view waiting for input to rest. */
  get working() {
    return this.#newestJob !== null || this.#downloads > 0;
  }

  /** @param {() => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Show a link that came from outside: the address bar, Back or Reset. @param {Params} params */
  open(params) {
    if (sameParams(params, this.params)) return;
    this.params = this.preset = params;
    this.outdated = true;
    const computed = without(params, ["embed", "theme"]);
    this.foreign = !this.live && !sameParams(computed, this.prebuilt.params);
    if (!this.live && !this.foreign) this.outdated = false;
    this.#gestures = [];
    this.#edited.clear();
    this.#refresh();
  }

  /**
   * Take the reader's input. "slide" and "type" are parts of a continuous action.
   * @param {Changes} changes @param {"once" | "slide" | "type"} [manner]
   */
  set(changes, manner = "once") {
    const [key = null] = Object.keys(changes);
    if (key !== null) this.#edited.add(key);
    this.params = changed(this.params, changes);
    this.#input(manner === "once" ? null : key, manner);
  }

  /** Take a whole new state as input, such as an example. @param {Params} params */
  replace(params) {
    this.params = params;
    this.#edited.clear();
    this.#gestures = [];
    this.#input(null, "once");
  }

  /** @param {Record<string, any>} gesture Of those with one `serial`, only the newest is sent. */
  gesture(gesture, ongoing = false) {
    const last = this.#gestures.at(-1);
    const continues = last !== undefined && last.serial === gesture.serial;
    if (continues) this.#gestures.pop();
    this.#gestures.push(continues ? { ...gesture, began: last.began } : gesture);
    this.#input(`gesture ${gesture.serial}`, ongoing ? "slide" : "once");
  }

  /** @param {Display} display */
  measure(display) {
    if (JSON.stringify(display) === JSON.stringify(this.#display)) return;
    this.#display = display;
    if (!this.stopped) this.#refresh();
  }

  wake() {
    this.awake = true;
    this.#refresh();
  }

  stop() {
    this.jobs?.cancel(this.#id);
    this.jobs?.cancel(`${this.#id} export`);
    this.#newestJob = null;
    this.#downloads = 0;
    this.stopped = this.#repliesMissed = true;
    this.#notify();
  }

  /** Have Python make a file. @param {string} file @param {(name: string, bytes: ArrayBuffer) => void} save */
  download(file, save) {
    const finish = (failure = "") => {
      this.#downloads = 0;
      this.failure = failure || this.failure;
      this.#notify();
    };
    this.#downloads = 1;
    this.failure = "";
    this.jobs?.submit(`${this.#id} export`, {
      request: () => ({ ...this.#identity(), theme: "light", export: file }),
      onMessage: (data, buffer) => {
        if (data.file) save(data.file, /** @type {ArrayBuffer} */ (buffer));
        if (data.error) this.failure = data.error.message;
      },
      onDone: () => finish(),
      onError: finish,
    });
    this.#notify();
  }

  close() {
    clearTimeout(this.#restTimer);
    this.#listeners.clear();
    this.awake = false;
    this.jobs?.cancel(this.#id);
    if (this.runtime?.status.state !== "ready") return;
    this.runtime.submit(this.#id, { request: () => ({ ...this.#identity(), close: true }) });
  }

  /** @param {string | null} cause @param {"once" | "slide" | "type"} manner */
  #input(cause, manner) {
    this.outdated = true;
    this.held = manner === "slide";
    this.typing = manner === "type";
    clearTimeout(this.#restTimer);
    if (manner !== "once") {
      const rest = this.typing ? TYPING_REST_MS : SLIDER_REST_MS;
      this.#restTimer = window.setTimeout(() => this.#rest(), rest);
    }
    this.wake();
    this.onInput(cause);
  }

  #rest() {
    const wasHeld = this.held;
    this.held = this.typing = false;
    if (wasHeld && !this.stopped) this.#refresh();
    else this.#notify();
  }

  #refresh() {
    if (this.awake && this.#display && this.jobs) this.#submit(this.jobs);
    this.#notifyWithReply();
  }

  /** @param {Pick<Runtime, "submit">} jobs */
  #submit(jobs) {
    /** @type {Params} */
    let asked = {};
    /** @type {object | undefined} */
    let request;
    const job = {
      // A job may be sent twice, if its worker dies, so it keeps the gestures that it took.
      request: () => {
        if (request) return request;
        asked = this.params;
        request = this.#takeRequest();
        return request;
      },
      /** @param {any} data @param {ArrayBuffer | null | undefined} buffer */
      onMessage: (data, buffer) => {
        if (data.changes) {
          asked = this.#acceptChanges(data.changes, asked);
          return this.#notifyWithReply();
        }
        this.#receive(data, buffer, this.#newestJob === job);
        this.#notify();
      },
      onDone: () => this.#finish(job, ""),
      onError: (/** @type {string} */ message) => this.#finish(job, message),
    };
    this.#newestJob = job;
    this.stopped = false;
    this.progress = null;
    jobs.submit(this.#id, job);
  }

  #identity() {
    const { tool, goal } = this.prebuilt;
    return { id: this.#id, tool, goal, params: this.params, ...this.#display };
  }

  #takeRequest() {
    const [gestures, edited, resend] = [this.#gestures, [...this.#edited], this.#repliesMissed];
    this.#repliesMissed = false;
    this.#gestures = [];
    this.#edited.clear();
    return { ...this.#identity(), held: this.held, gestures, edited, resend };
  }

  /** @param {Changes} changes @param {Params} asked */
  #acceptChanges(changes, asked) {
    // What the reader has typed since the request was sent wins.
    const entries = Object.entries(changes).filter(([key]) => this.params[key] === asked[key]);
    this.params = changed(this.params, Object.fromEntries(entries));
    this.onInput("reply");
    return changed(asked, changes);
  }

  /** @param {any} data @param {ArrayBuffer | null | undefined} buffer @param {boolean} newest */
  #receive(data, buffer, newest) {
    if (data.figure) {
      /** @type {Picture} */
      const picture = { ...this.pictures[data.figure], ...data };
      if (buffer) {
        const image = new ImageData(new Uint8ClampedArray(buffer), ...picture.pixels);
        const old = this.pixels.get(picture.figure);
        this.pixels.set(picture.figure, image);
        this.painters.get(picture.figure)?.();
        if (old) this.runtime?.recycle(old.data.buffer);
      }
      this.pictures = { ...this.pictures, [picture.figure]: picture };
    } else if (data.view) {
      this.view = { ...this.view, ...data.view };
      this.live = true;
      this.foreign = false;
      this.fault = null;
      this.failure = "";
      this.outdated &&= !newest && !this.held; // In a drag, the last moment's view is current enough.
    } else if (data.error) {
      this.view = withControlsOf(data.partial, this.view);
      this.fault = data.error;
      this.failure = "";
    } else {
      this.progress = data.progress;
    }
  }

  /** @param {object} job @param {string} failure */
  #finish(job, failure) {
    if (this.#newestJob !== job) return;
    this.#newestJob = null;
    this.failure = failure;
    this.#notify();
  }

  /** In a drag, one rendering serves both a move and its reply, if that comes soon. */
  #notifyWithReply() {
    if (!(this.held && this.#toldHeld)) this.#notify();
    else this.#replyTimer ||= window.setTimeout(() => this.#notify(), REPLY_WAIT_MS);
  }

  /** A drag brings several messages for each frame. Rendering for each would delay its pixels. */
  #notify() {
    clearTimeout(this.#replyTimer);
    this.#replyTimer = 0;
    const tell = () => {
      cancelAnimationFrame(this.#nextFrame);
      this.#nextFrame = 0;
      this.#toldHeld = this.held;
      for (const listener of this.#listeners) listener();
    };
    if (this.held && this.#toldHeld) this.#nextFrame ||= requestAnimationFrame(tell);
    else tell();
  }
}
