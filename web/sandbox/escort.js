// Takes a view's jobs once its reader has pressed Run. The page's Python cannot run their code, so
// it ends its job with an errand. The escort has the sandbox do that, and sends the job again.

import { changed } from "../state/link.js";

/** @import {Runtime, Submission} from "../runtime/client.js" */
/** @import {Sandbox} from "./sandbox.js" */
/** @typedef {{slot: string, order: string, sources: Record<string, string>}} Errand */
/** @typedef {{job: Submission, request?: any, next?: Submission, timer?: number, ended?: boolean}} Trip */

// How long newer input waits for a job to be shown. Without this, a drag would never see a frame.
const GRACE_MS = 300;
const STOPPED = "Stopped. Press Run to start again.";

export class Escort {
  /** @type {Map<string, number>} Consent: each exact text that was run, and at which press. */
  #allowed = new Map();
  /** @type {Map<string, Trip>} By channel. */ #trips = new Map();
  /** @type {Set<Trip>} Those that have yet to show anything. */ #unshown = new Set();
  /** @type {Set<Trip>} Those that wait for the sandbox. */ #away = new Set();
  #presses = 0;
  #runtime;
  #sandbox;

  /** @param {Runtime} runtime @param {Sandbox} sandbox */
  constructor(runtime, sandbox) {
    this.#runtime = runtime;
    this.#sandbox = sandbox;
  }

  /** The reader has pressed Run on this text. Nothing else may call this. @param {string} key @param {string} text */
  allow(key, text) {
    this.#sandbox.interrupt(STOPPED); // An earlier text may be stuck.
    this.#allowed.set(`${key} ${text}`, ++this.#presses);
    this.#sandbox.start();
  }

  /** The press at which this text was last run, if it was. @param {string} key @param {string} text */
  pressOf(key, text) {
    return this.#allowed.get(`${key} ${text}`);
  }

  /** @param {string} channel @param {Submission} job */
  submit(channel, job) {
    const trip = this.#trips.get(channel);
    if (!trip || !this.#unshown.has(trip)) return this.#begin(channel, job);
    trip.next = job;
    trip.timer ??= window.setTimeout(() => this.#giveWay(channel, trip), GRACE_MS);
  }

  /** @param {string} channel */
  cancel(channel) {
    const trip = this.#trips.get(channel);
    // Even between errands: the sandbox may be starting, or still at work for an earlier trip.
    if (trip && !trip.ended) this.#sandbox.end(STOPPED);
    this.#drop(channel);
    this.#runtime.cancel(channel);
  }

  /** @param {string} channel */
  #drop(channel) {
    const trip = this.#trips.get(channel);
    if (!trip) return;
    clearTimeout(trip.timer);
    this.#unshown.delete(trip);
    this.#away.delete(trip);
    this.#trips.delete(channel);
  }

  /** @param {string} channel @param {Submission} job */
  #begin(channel, job) {
    this.#drop(channel);
    const trip = { job };
    this.#trips.set(channel, trip);
    this.#unshown.add(trip);
    this.#send(channel, trip, null);
  }

  /** @param {string} channel @param {Trip} trip */
  #giveWay(channel, trip) {
    this.#unshown.delete(trip);
    if (trip.next && this.#trips.get(channel) === trip) this.#begin(channel, trip.next);
  }

  /** @param {string} channel @param {Trip} trip @param {[string, string] | null} report */
  #send(channel, trip, report) {
    /** @type {Errand | undefined} */
    let errand;
    const { job } = trip;
    this.#runtime.submit(channel, {
      request: () => {
        trip.request ??= job.request();
        return { ...trip.request, ran: this.#ran(trip.request.params), report };
      },
      onMessage: (data, buffer) => {
        if (data.errand) {
          errand = JSON.parse(data.errand);
          return;
        }
        if (data.changes) trip.request.params = changed(trip.request.params, data.changes);
        job.onMessage?.(data, buffer);
        if (data.view) this.#giveWay(channel, trip);
      },
      onDone: () => {
        if (this.#trips.get(channel) !== trip) return;
        if (errand) return void this.#carry(channel, trip, errand);
        trip.ended = true;
        job.onDone?.();
        this.#giveWay(channel, trip);
      },
      onError: (message) => {
        trip.ended = true;
        job.onError?.(message);
        this.#giveWay(channel, trip);
      },
    });
  }

  /** @param {string} channel @param {Trip} trip @param {Errand} errand */
  async #carry(channel, trip, { slot, order, sources }) {
    if (!Object.entries(sources).every(([key, text]) => this.pressOf(key, text))) {
      return trip.job.onError?.("This code has not been run yet. Press Run.");
    }
    // The gestures have had their effect, which is in the params.
    trip.request = { ...trip.request, gestures: [] };
    this.#away.add(trip);
    const report = await this.#sandbox.run(`${channel} ${slot}`, order);
    if (this.#away.delete(trip)) this.#send(channel, trip, [order, report]);
  }

  /** @param {Record<string, string>} params */
  #ran(params) {
    const presses = Object.entries(params).map(([key, text]) => [key, this.pressOf(key, text)]);
    return Object.fromEntries(presses.filter(([, press]) => press));
  }
}
