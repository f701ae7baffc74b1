import { useModel, useUniqueId } from "../context.js";

/** @import {Control} from "../../state/types.js" */

/** A control's text, its fault, and the way to change it. @param {Control} control */
export function useControl(control) {
  const model = useModel();
  const id = useUniqueId();
  const text = model.params[control.name] ?? control.default;
  const fault = model.fault?.key === control.name && !model.typing ? model.fault : null;

  /** @param {string} value @param {"once" | "slide" | "type"} manner */
  function set(value, manner) {
    const resets = (control.resets ?? []).map((key) => [key, null]);
    model.set({ [control.name]: value, ...Object.fromEntries(resets) }, manner);
  }

  /** The attributes of a box to type in. */
  const box = {
    id,
    type: /** @type {const} */ ("text"),
    name: control.name,
    value: text,
    placeholder: control.placeholder || undefined,
    autocomplete: "off",
    autocapitalize: /** @type {const} */ ("off"),
    spellcheck: false,
    "aria-invalid": fault !== null,
    "aria-describedby": fault ? `${id}-fault` : undefined,
    onInput: (/** @type {{currentTarget: HTMLInputElement}} */ event) =>
      set(event.currentTarget.value, "type"),
  };
  return { id, text, fault, set, box };
}
