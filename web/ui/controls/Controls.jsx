import { Tex } from "../Tex.jsx";
import { Fault } from "./Fault.jsx";
import { useControl } from "./useControl.js";

/** @import {Control} from "../../state/types.js" */

// Options that fit in about this many characters are all shown at once.
const SEGMENTS_FIT = 34;

/** @param {{control: Control, id: string}} props */
export function Label({ control, id }) {
  return <label for={id}>{control.math ? <Tex latex={control.math} /> : control.label}</label>;
}

/** @param {{block: Control}} props */
export function TextControl({ block }) {
  const { id, text, fault, box } = useControl(block);
  return (
    <div class="control">
      <Label control={block} id={id} />
      <input class="box wide" {...box} />
      <Fault fault={fault} id={id} text={text} />
    </div>
  );
}

/** @param {{block: Control}} props */
export function SwitchControl({ block }) {
  const { id, text, fault, set } = useControl(block);
  return (
    <div class="control switch">
      <input
        id={id}
        type="checkbox"
        name={block.name}
        checked={["1", "true"].includes(text.toLowerCase())}
        onChange={(event) => set(event.currentTarget.checked ? "1" : "0", "once")}
      />
      <Label control={block} id={id} />
      <Fault fault={fault} id={id} />
    </div>
  );
}

/** @param {{block: Control & {segments?: boolean}}} props */
export function ChoiceControl({ block }) {
  const { id, text, fault, set } = useControl(block);
  const options = block.options ?? [];
  const length = options.reduce((sum, [, label]) => sum + label.length + 3, 0);
  if (!(block.segments ?? length <= SEGMENTS_FIT)) {
    return (
      <div class="control">
        <Label control={block} id={id} />
        <select
          id={id}
          class="box wide"
          name={block.name}
          onChange={(event) => set(event.currentTarget.value, "once")}
        >
          {options.map(([value, label]) => (
            <option value={value} selected={value === text}>
              {label}
            </option>
          ))}
        </select>
        <Fault fault={fault} id={id} />
      </div>
    );
  }
  return (
    <div class="control" role="radiogroup" aria-labelledby={id}>
      <span class="label" id={id}>
        {block.label}
      </span>
      {/* A form of their own keeps these radios apart from another view's of the same name. */}
      <form class="segments">
        {options.map(([value, label]) => (
          <label key={value}>
            <input
              type="radio"
              name={block.name}
              value={value}
              checked={value === text}
              onChange={() => set(value, "once")}
            />
            {label}
          </label>
        ))}
      </form>
      <Fault fault={fault} id={id} />
    </div>
  );
}
