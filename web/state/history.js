// Keeping the address in step with a view.

import { writeFragment } from "./link.js";

/** @import {Model} from "./model.js" */

// Browsers throttle pages that rewrite their address many times a second.
const WRITE_EVERY_MS = 250;
const PAUSE_ENDS_ACTION_MS = 1500;

/**
 * One action (a drag, a burst of typing, a click) makes one step of history.
 * @param {Model} model
 * @param {boolean} addsSteps False in a frame, whose steps would land on the host's Back button.
 * @returns {{flush: () => void, cancel: () => void}}
 */
export function keepAddress(model, addsSteps) {
  /** @type {string | null} */
  let lastCause = null;
  let lastTime = 0;
  let newStep = false;
  let timer = 0;

  const cancel = () => {
    clearTimeout(timer);
    timer = 0;
  };
  const flush = () => {
    if (!timer) return;
    cancel();
    const address = location.href.split("#")[0] + writeFragment(model.params);
    if (address === location.href) return;
    try {
      history[newStep && addsSteps ? "pushState" : "replaceState"](null, "", address);
      newStep = false;
    } catch {
      // Some browsers refuse in a sandboxed frame. Share and "Open full size" still hold the state.
    }
  };

  model.onInput = (cause) => {
    if (cause !== "reply") {
      const now = performance.now();
      const continues = cause !== null && cause === lastCause;
      newStep ||= !continues || now - lastTime > PAUSE_ENDS_ACTION_MS;
      [lastCause, lastTime] = [cause, now];
    }
    timer ||= window.setTimeout(flush, WRITE_EVERY_MS);
  };
  model.subscribe(() => model.busy || flush());
  return { flush, cancel };
}
