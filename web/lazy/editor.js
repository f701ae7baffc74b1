// All that a reader's own code needs in the page: the editor, and the way to run its text.

import { Escort } from "../sandbox/escort.js";
import { Sandbox } from "../sandbox/sandbox.js";

export { createEditor } from "../ui/editor/codemirror.js";

/** @type {Sandbox | undefined} */
let sandbox;

/** The view's escort, which from now on takes its jobs. @param {import("../state/model.js").Model} model */
export function escortOf(model) {
  if (model.jobs instanceof Escort) return model.jobs;
  const runtime = /** @type {import("../runtime/client.js").Runtime} */ (model.runtime);
  sandbox ??= new Sandbox(runtime);
  const escort = new Escort(runtime, sandbox);
  model.jobs = escort;
  return escort;
}

/**
 * The press of Run that covers this text, if one does.
 * @param {import("../state/model.js").Model} model @param {string} key @param {string} text
 */
export function pressOf(model, key, text) {
  return model.jobs instanceof Escort ? model.jobs.pressOf(key, text) : undefined;
}
