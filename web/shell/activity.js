import { getRuntime } from "../runtime/client.js";

/** @import {Model} from "../state/model.js" */

/**
 * Keep `<html data-state>` true of these views. Returns the way to stop.
 * @param {Model[]} models
 */
export function reportActivity(models) {
  const runtime = getRuntime();
  function state() {
    const awake = models.filter((model) => model.awake);
    if (awake.length === 0) return "ready";
    if (runtime.status.state === "failed") return "failed";
    if (!awake.some((model) => model.busy)) return "ready";
    const started = runtime.status.state === "ready" && awake.some((model) => model.live);
    return started ? "busy" : "loading";
  }
  function report() {
    const { dataset } = document.documentElement;
    if (dataset.state !== state()) dataset.state = state();
  }
  const subscriptions = [runtime, ...models].map((source) => source.subscribe(report));
  report();
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
