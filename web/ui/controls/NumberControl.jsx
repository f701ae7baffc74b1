import { useRef } from "preact/hooks";
import { Label } from "./Controls.jsx";
import { Fault } from "./Fault.jsx";
import { useControl } from "./useControl.js";

/** @import {Control} from "../../state/types.js" */

/** How a slider's positions map to values. @param {Control} control @param {[number, number]} ends */
function scaleOf({ log, whole }, [low, high]) {
  if (log) {
    /** @param {number} position */
    const value = (position) => Number((10 ** position).toPrecision(whole ? 2 : 3));
    return {
      min: Math.floor(Math.log10(low) * 100) / 100,
      max: Math.ceil(Math.log10(high) * 100) / 100,
      step: 0.01,
      position: Math.log10,
      value: (/** @type {number} */ position) =>
        Math.min(Math.max(whole ? Math.round(value(position)) : value(position), low), high),
    };
  }
  const step = whole ? 1 : Number(`1e${Math.floor(Math.log10((high - low) / 50))}`);
  return { min: low, max: high, step, position: Number, value: Number };
}

/** A slider with a number box. @param {{block: Control}} props */
export function NumberControl({ block }) {
  const { id, text, fault, set, box } = useControl(block);
  return (
    <div class={`control ${block.slider ? "slider" : ""}`}>
      <Label control={block} id={id} />
      {block.slider && <Slider control={block} ends={block.slider} text={text} set={set} />}
      <input class="box number" aria-label={block.math ? block.label : undefined} {...box} />
      <Fault fault={fault} id={id} />
    </div>
  );
}

/** @param {{control: Control, ends: [number, number], text: string, set: (value: string, manner: "slide") => void}} props */
function Slider({ control, ends, text, set }) {
  const scale = scaleOf(control, ends);
  const typed = Number.isNaN(Number(text)) ? (control.value ?? Number.NaN) : Number(text);
  // Several positions can round to one value, and the thumb must be free to pass through them.
  const position = useRef(Number.NaN);
  if (scale.value(position.current) !== typed && !Number.isNaN(scale.position(typed))) {
    position.current = Math.min(Math.max(scale.position(typed), scale.min), scale.max);
  }
  const at = Number.isNaN(position.current) ? scale.min : position.current;
  return (
    <input
      type="range"
      name={control.name}
      aria-label={`${control.label} slider`}
      aria-valuetext={text}
      min={scale.min}
      max={scale.max}
      step={scale.step}
      value={at}
      style={{ "--filled": `${(100 * (at - scale.min)) / (scale.max - scale.min)}%` }}
      onInput={(event) => {
        position.current = event.currentTarget.valueAsNumber;
        set(`${scale.value(position.current)}`, "slide");
      }}
    />
  );
}
