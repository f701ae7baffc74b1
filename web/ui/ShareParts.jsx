// Choosing which parts of a view a link shows.

import { hides } from "../state/link.js";
import { hasControl } from "../state/merge.js";
import { useChanges } from "./context.js";

/** @import {Model} from "../state/model.js" */
/** @import {View} from "../state/types.js" */

const GROUPS = ["The page", "Figures", "Tabs", "Controls"];

/** @param {View} view @param {string} name */
function groupOf(view, name) {
  if (view.figures.some(([figure]) => figure === name) || name === "player") return "Figures";
  if (view.tabs?.tabs.some(([tab]) => tab === name)) return "Tabs";
  return hasControl(view, name) ? "Controls" : "The page";
}

/** @param {{model: Model, preview: Model, hidden: string[], onChange: (hidden: string[]) => void}} props */
export function ShareParts({ model: { view, params }, preview, hidden, onChange }) {
  useChanges(preview);
  /** @param {string[]} names @param {boolean} shown */
  function show(names, shown) {
    const others = hidden.filter((name) => !names.includes(name));
    onChange(shown ? others : [...others, ...names]);
  }
  /** Some parts go with another, and homework's answer is not to be had from here. @param {string} name */
  function canShow(name) {
    if (name === "answer") return !hides(params, name);
    return !preview.live || preview.view.parts.some(([part]) => part === name);
  }
  /** @param {string} name */
  const isShown = (name) => canShow(name) && !hidden.includes(name);

  return (
    <div class="share-parts">
      {GROUPS.map((group) => {
        const parts = view.parts.filter(([name]) => groupOf(view, name) === group);
        const names = parts.map(([name]) => name).filter(canShow);
        const any = names.some(isShown);
        return (
          parts.length > 0 && (
            <fieldset key={group}>
              <legend class="heading">
                {group}
                {names.length > 0 && (
                  <button type="button" class="quiet" onClick={() => show(names, !any)}>
                    {any ? "Hide all" : "Show all"}
                  </button>
                )}
              </legend>
              {parts.map(([name, label]) => (
                <label key={name}>
                  <input
                    type="checkbox"
                    checked={isShown(name)}
                    disabled={!canShow(name)}
                    onChange={() => show([name], !isShown(name))}
                  />
                  {label}
                </label>
              ))}
            </fieldset>
          )
        );
      })}
    </div>
  );
}
