import { hides } from "../state/link.js";
import { useModel } from "./context.js";

/** What an embed shows until it runs: its own formula, since the prebuilt view is not its own. */
export function Poster() {
  const { params, prebuilt } = useModel();
  const formulas = prebuilt.view.inputs.filter(
    ({ kind, name }) => kind === "formula" && !(hides(params, name) && hides(params, "preview")),
  );
  // A link that chooses another of a tool's views, or has Python, may not use the default formula.
  const choices = prebuilt.view.inputs.flatMap((block) => block.blocks ?? block);
  const defaultsHold = !Object.keys(params).some(
    (key) =>
      key.startsWith("python") ||
      choices.some(({ kind, name }) => kind === "choice" && name === key),
  );
  const texts = formulas.map((box) => params[box.name] ?? (defaultsHold ? box.default : ""));
  return (
    <p class="poster">
      <strong>{prebuilt.title}</strong>
      {texts.map((text) => text && <code>{text}</code>)}
    </p>
  );
}
