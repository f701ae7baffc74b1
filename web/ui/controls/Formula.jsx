import { FRAMING, only } from "../../state/link.js";
import { Spans } from "../blocks/Spans.jsx";
import { useModel } from "../context.js";
import { Tex } from "../Tex.jsx";
import { Fault } from "./Fault.jsx";
import { FormulaHelp } from "./FormulaHelp.jsx";
import { useControl } from "./useControl.js";

/** @import {Control, Example} from "../../state/types.js" */

/** The large box at the top. @param {{block: Control}} props */
export function FormulaControl({ block }) {
  const { id, text, fault, box } = useControl(block);
  const { view } = useModel();
  const first = view.inputs.find(({ kind }) => kind === "formula")?.name === block.name;
  return (
    <div class="formula">
      <div class="formula-box">
        <label for={id}>{block.label}</label>
        <input {...box} />
        {first && <FormulaHelp />}
      </div>
      {first && <Examples />}
      <Fault fault={fault} id={id} text={text} />
    </div>
  );
}

/** The formula, typeset as it was understood. @param {{block: Record<string, any>}} props */
export function Preview({ block }) {
  return (
    <div class="preview" tabIndex={0}>
      <Tex latex={block.latex} large />
      {block.spans.length > 0 && (
        <span class="remarks">
          <Spans spans={block.spans} />
        </span>
      )}
    </div>
  );
}

/**
 * On a closed menu an arrow key would choose the first example, in place of what was typed.
 * @param {KeyboardEvent & {currentTarget: HTMLSelectElement}} event
 */
function openOnArrow(event) {
  if (!event.key.startsWith("Arrow") || event.altKey || !event.currentTarget.showPicker) return;
  event.preventDefault();
  if (window.top === window) event.currentTarget.showPicker(); // A frame may not ask.
}

export function Examples() {
  const model = useModel();
  const { examples } = model.prebuilt;
  if (!model.view.examples || examples.length === 0) return null;

  /** @param {HTMLSelectElement} menu */
  function choose(menu) {
    const kept = only(model.params, [...FRAMING, "tab"]);
    model.replace({ ...kept, ...examples[Number(menu.value)].params });
    menu.value = "";
  }
  /** @param {Example} example */
  const option = (example) => <option value={examples.indexOf(example)}>{example.label}</option>;
  const groups = [...new Set(examples.map(({ group }) => group))];
  return (
    <select
      class="examples"
      aria-label="Examples"
      onKeyDown={openOnArrow}
      onChange={(event) => choose(event.currentTarget)}
    >
      <option value="" hidden>
        Examples
      </option>
      {groups.map((group) => {
        const options = examples.filter((example) => example.group === group).map(option);
        return group ? <optgroup label={group}>{options}</optgroup> : options;
      })}
    </select>
  );
}
