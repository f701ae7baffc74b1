import { useModel } from "./context.js";

/** What an embed shows until it runs: its own formula, since the prebuilt view is not its own. */
export function Poster() {
  const { params, prebuilt } = useModel();
  const formulas = prebuilt.view.inputs.filter(({ kind }) => kind === "formula");
  // A link that chooses among a tool's views may not use the default formula at all.
  const defaultsHold = !prebuilt.view.inputs.some(
    ({ kind, name }) => kind === "choice" && name in params,
  );
  const texts = formulas.map((box) => params[box.name] ?? (defaultsHold ? box.default : ""));
  return (
    <p class="poster">
      <strong>{prebuilt.title}</strong>
      {texts.map((text) => text && <code>{text}</code>)}
    </p>
  );
}
