// A tool's own page: one view, whose state is the address.

import { keepAddress } from "../state/history.js";
import { readFragment } from "../state/link.js";
import { reportActivity } from "./activity.js";
import { mountView } from "./views.jsx";

/** @param {HTMLElement} element @returns {import("./navigation.js").OpenPage} */
export function openToolPage(element) {
  const framed = window.parent !== window;
  const { model, close, typed } = mountView(element, { link: readFragment(location.hash) });
  const address = keepAddress(model, !framed);
  if (Object.keys(typed).length > 0) model.set(typed);
  model.wake();
  const stopReporting = reportActivity([model]);
  return {
    followLink() {
      address.cancel();
      model.open(readFragment(location.hash));
    },
    beforeLeaving: address.flush,
    close() {
      address.cancel();
      stopReporting();
      close();
    },
  };
}
