import { getRuntime } from "../runtime/client.js";

/** @import {Model} from "./model.js" */

/** @type {Set<Model>} */
const watched = new Set();

function state() {
  const { status } = getRuntime();
  const awake = [...watched].filter((model) => model.awake);
  if (awake.length === 0) return "ready";
  if (status.state === "failed") return "failed";
  if (!awake.some((model) => model.busy)) return "ready";
  const started = status.state === "ready" && awake.some((model) => model.live);
  return started ? "busy" : "loading";
}

function report() {
  const { dataset } = document.documentElement;
  if (dataset.state !== state()) dataset.state = state();
}

/**
 * Keep `<html data-state>` true of these views too. Returns the way to stop.
 * @param {Model[]} models
 */
export function reportActivity(models) {
  for (const model of models) watched.add(model);
  const listener = () => report(); // The runtime has one of these for each caller.
  const subscriptions = [getRuntime(), ...models].map((source) => source.subscribe(listener));
  report();
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    for (const model of models) watched.delete(model);
    report();
  };
}
