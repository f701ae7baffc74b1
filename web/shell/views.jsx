// Bringing a page's prerendered views to life.

import { render } from "preact";
import { getRuntime } from "../runtime/client.js";
import { Model } from "../state/model.js";
import { keepingMath } from "../ui/Tex.jsx";
import { Tool } from "../ui/Tool.jsx";

/** @import {Changes, Params, Prebuilt} from "../state/types.js" */
/** @typedef {{model: Model, element: HTMLElement, close: () => void}} Mounted */

/**
 * @param {HTMLElement} element Holds the view's data, then its markup.
 * @param {object} options
 * @param {Params} [options.link] The state to open, in place of the prebuilt one.
 * @param {boolean} [options.needsStart] Whether Python waits to be asked for.
 * @param {boolean} [options.embedded] Whether a view built to stand alone is a guest this time.
 * @returns {Mounted & {typed: Changes}} `typed` is input made before this script ran.
 */
export function mountView(element, { link, needsStart = false, embedded = false }) {
  const data = /** @type {HTMLElement} */ (element.querySelector("script"));
  const holder = /** @type {HTMLElement} */ (data.nextElementSibling);
  /** @type {{prebuilt: Prebuilt, standalone: boolean}} */
  const { prebuilt, standalone } = JSON.parse(data.textContent ?? "");
  const model = new Model(prebuilt, getRuntime());
  const typed = typedInto(holder);
  if (link) model.open(link);
  // Rendering over the markup, unlike hydrating it, also mends whatever the link makes different.
  keepingMath(holder, () =>
    render(
      <Tool model={model} standalone={standalone && !embedded} needsStart={needsStart} />,
      holder,
    ),
  );
  const close = () => {
    render(null, holder);
    model.close();
  };
  return { model, element, close, typed };
}

/** @param {HTMLElement} holder @returns {Changes} */
function typedInto(holder) {
  const boxes = /** @type {HTMLInputElement[]} */ ([...holder.querySelectorAll("[type=text]")]);
  const edited = boxes.filter((box) => box.value !== box.defaultValue);
  return Object.fromEntries(edited.map((box) => [box.name, box.value]));
}
