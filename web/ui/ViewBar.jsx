import { site } from "../runtime/site.js";
import { hides, only, sameParams, without, writeFragment } from "../state/link.js";
import { useModel } from "./context.js";

/** @import {Params} from "../state/types.js" */

/** The address of a tool's page in some state. @param {string} tool @param {Params} params */
export function addressOf(tool, params) {
  return `${site().root}${tool}/${writeFragment(params)}`;
}

/** What an embed hides stays hidden. A lesson hides all but an answer only to stay calm. @param {Params} params */
function fullSize(params) {
  if ("embed" in params) return without(params, ["embed", "theme"]);
  const homework = hides(only(params, ["hide"]), "answer");
  return { ...without(params, ["hide", "show"]), ...(homework && { hide: "answer" }) };
}

/** Under a view that sits in a lesson or a frame: the ways back to its preset, and out of it. */
export function ViewBar() {
  const model = useModel();
  const { params, preset, prebuilt } = model;
  const untouched = sameParams(params, preset);
  const full = fullSize(params);
  return (
    <div class="view-bar">
      <button
        type="button"
        class="quiet"
        aria-disabled={untouched}
        onClick={() => untouched || model.replace(preset)}
      >
        Reset
      </button>
      {model.runtime && (
        <a class="quiet" href={addressOf(prebuilt.tool, full)} target="_blank" rel="noopener">
          Open full size
        </a>
      )}
    </div>
  );
}
