import { useModel } from "../context.js";
import { Fault } from "../controls/Fault.jsx";
import { Swatch } from "../Icon.jsx";

/** @import {ComponentChildren} from "preact" */
/** @import {Swatch as SwatchData} from "../../state/types.js" */
/** @typedef {{name: string, label: string, summary: string, swatch: SwatchData}} Option */

/** A checkbox for each method. @param {{block: Record<string, any>}} props */
export function MethodChooser({ block }) {
  const model = useModel();
  const options = /** @type {Option[]} */ (block.options);
  const listed = (model.params[block.name] ?? block.default).split(",");
  const chosen = listed.filter((name) => options.some((option) => option.name === name));

  /** @param {string} name */
  function toggle(name) {
    const on = !chosen.includes(name);
    const names = on ? [...chosen, name] : chosen.filter((other) => other !== name);
    model.set({ [block.name]: names.join(","), focus: null, page: null });
  }

  return (
    <fieldset class="chips">
      <legend>{block.label}</legend>
      {options.map(({ name, label, summary, swatch }) => (
        <label class="chip" key={name} title={summary}>
          <input
            type="checkbox"
            name={block.name}
            value={name}
            checked={chosen.includes(name)}
            onChange={() => toggle(name)}
          />
          <Swatch swatch={swatch} />
          {label}
        </label>
      ))}
      <Fault fault={model.fault?.key === block.name ? model.fault : null} removable />
    </fieldset>
  );
}

/** One chosen method: its settings and its verdict. @param {{block: Record<string, any>, children: ComponentChildren}} props */
export function MethodCard({ block, children }) {
  const model = useModel();
  const { light, dark } = block.swatch;
  if (model.foreign && model.params.method?.split(",").includes(block.method) === false)
    return null;
  return (
    <div class="method" style={{ "--series": `light-dark(${light}, ${dark})` }}>
      <div class="method-title">
        <Swatch swatch={block.swatch} />
        <strong>{block.label}</strong>
        {block.focused !== null && (
          <button
            type="button"
            class="quiet"
            aria-pressed={block.focused}
            aria-label={`${block.focused ? "Following" : "Follow"} ${block.label}`}
            title="Show this method's steps in the figure and the tabs"
            onClick={() => model.set({ focus: block.method, page: null })}
          >
            {block.focused ? "Following" : "Follow"}
          </button>
        )}
      </div>
      {children}
    </div>
  );
}
