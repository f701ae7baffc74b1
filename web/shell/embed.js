// Being a good guest in someone else's page.

import { getRuntime } from "../runtime/client.js";

/** @import {Model} from "../state/model.js" */

// Python takes over 100 MB, and a course's page may hold many embeds.
const RELEASE_OFF_SCREEN_MS = 3000;
const RELEASE_IDLE_MS = 60_000;

/**
 * Report the height to the host, and let go of Python while it is not wanted. The views keep all
 * their state, and the next input starts Python again. Returns the way to stop.
 * @param {Model[]} models
 */
export function hostEmbed(models) {
  const runtime = getRuntime();
  let onScreen = true;
  let timer = 0;

  function release() {
    if (models.some((model) => model.awake && model.busy) || runtime.status.state === "failed")
      return;
    for (const model of models) model.awake = false;
    runtime.release();
  }
  function postponeRelease() {
    clearTimeout(timer);
    if (runtime.status.state === "idle") return;
    timer = window.setTimeout(release, onScreen ? RELEASE_IDLE_MS : RELEASE_OFF_SCREEN_MS);
  }

  const visibility = new IntersectionObserver((entries) => {
    onScreen = entries[entries.length - 1].isIntersecting;
    postponeRelease();
  });
  // The message that Canvas and other learning platforms resize a frame by.
  const sizes = new ResizeObserver(() => {
    const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
    window.parent.postMessage({ subject: "lti.frameResize", height }, "*");
  });
  visibility.observe(document.body);
  sizes.observe(document.documentElement);
  const subscriptions = [runtime, ...models].map((source) => source.subscribe(postponeRelease));

  return () => {
    clearTimeout(timer);
    visibility.disconnect();
    sizes.disconnect();
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}
