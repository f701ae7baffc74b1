// A tool's own page: one view, whose state is the address.

import { render } from "preact";
import { reportActivity } from "../state/activity.js";
import { keepAddress } from "../state/history.js";
import { readFragment } from "../state/link.js";
import { Share } from "../ui/Share.jsx";
import { hostEmbed } from "./embed.js";
import { applyFraming } from "./framing.js";
import { mountView } from "./views.jsx";

/** @param {HTMLElement} element @returns {import("./navigation.js").OpenPage} */
export function openToolPage(element) {
  const link = readFragment(location.hash);
  const embedded = link.embed === "1";
  const framed = window.parent !== window;
  const needsStart = embedded && framed;
  const { model, close, typed } = mountView(element, { link, needsStart, embedded });
  // A frame's history is its host's too, so an embed leaves its address alone.
  const address = needsStart ? null : keepAddress(model, !framed);
  const shareSlot = /** @type {HTMLElement} */ (document.querySelector(".share-slot"));
  render(<Share model={model} />, shareSlot);
  if (Object.keys(typed).length > 0) model.set(typed);
  if (!needsStart) model.wake();
  const stops = [reportActivity([model]), ...(needsStart ? [hostEmbed([model])] : [])];
  return {
    followLink() {
      address?.cancel();
      applyFraming();
      model.open(readFragment(location.hash));
    },
    beforeLeaving: () => address?.flush(),
    close() {
      address?.cancel();
      for (const stop of stops) stop();
      render(null, shareSlot);
      close();
    },
  };
}
