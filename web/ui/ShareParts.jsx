// Choosing which parts of a view a link shows.

import { hasControl } from "../state/merge.js";

/** @import {Model} from "../state/model.js" */
/** @import {View} from "../state/types.js" */

// The tabs that show where a run goes, and so lead to the answer.
const RUN_TABS = ["rule", "table", "export"];
const GROUPS = ["The page", "Figures", "Tabs", "Controls"];

/** @param {Model} model */
export function hiddenParts({ params, view }) {
  const [hide, show] = [params.hide?.split(","), params.show?.split(",")];
  return view.parts
    .map(([name]) => name)
    .filter((name) => {
      const names = [name, name.split(".").at(-1) ?? name];
      const listedIn = (/** @type {string[]} */ list) => names.some((each) => list.includes(each));
      return listedIn(hide ?? []) || (show !== undefined && !listedIn(show));
    });
}

/** @param {View} view @param {string} name */
function groupOf(view, name) {
  if (view.figures.some(([figure]) => figure === name) || name === "player") return "Figures";
  if (view.tabs?.tabs.some(([tab]) => tab === name)) return "Tabs";
  return hasControl(view, name) ? "Controls" : "The page";
}

/** @param {{view: View, hidden: string[], onChange: (hidden: string[]) => void}} props */
export function ShareParts({ view, hidden, onChange }) {
  /** @param {string[]} names @param {boolean} shown */
  function show(names, shown) {
    const others = hidden.filter((name) => !names.includes(name));
    onChange(shown ? others : [...others, ...names]);
  }
  /** @param {string} name */
  const isShown = (name) => !hidden.includes(name);
  const tellsAnswer =
    !isShown("answer") && view.parts.some(([name]) => name === "rule") && RUN_TABS.some(isShown);

  return (
    <>
      <div class="share-parts">
        {GROUPS.map((group) => {
          const parts = view.parts.filter(([name]) => groupOf(view, name) === group);
          const names = parts.map(([name]) => name);
          const any = names.some(isShown);
          return (
            parts.length > 0 && (
              <fieldset key={group}>
                <legend class="heading">
                  {group}
                  <button type="button" class="quiet" onClick={() => show(names, !any)}>
                    {any ? "Hide all" : "Show all"}
                  </button>
                </legend>
                {parts.map(([name, label]) => (
                  <label key={name}>
                    <input
                      type="checkbox"
                      checked={isShown(name)}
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
      {tellsAnswer && (
        <p class="text note">
          The steps of a run still lead to the answer.{" "}
          <button type="button" class="pill" onClick={() => show(RUN_TABS, false)}>
            Hide them too
          </button>
        </p>
      )}
    </>
  );
}
