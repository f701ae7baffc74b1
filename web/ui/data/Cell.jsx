// One cell of the table of data, and the keys that move between cells.

import { useLayoutEffect, useState } from "preact/hooks";

/** @typedef {{text: string, shown?: string, date?: string, gap?: boolean}} CellData */

/** @type {Record<string, [number, number]>} */
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Enter: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Arrow keys and Enter move between cells, as in a spreadsheet. @param {KeyboardEvent} event */
export function moveFocus(event) {
  const box = event.target;
  if (!(box instanceof HTMLInputElement && event.key in STEPS) || event.isComposing) return;
  const [down, right] = STEPS[event.key];
  const atEdge = right < 0 ? box.selectionStart === 0 : box.selectionEnd === box.value.length;
  if (right && !(atEdge && (box.selectionStart === box.selectionEnd || !box.matches(".typed"))))
    return;
  const cell = /** @type {HTMLTableCellElement} */ (box.parentElement);
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const target = row.closest("table")?.rows[row.rowIndex + down];
  const startsRow = event.key === "Enter" && target?.cells[0].textContent === "+";
  const next = target?.cells[startsRow ? 1 : cell.cellIndex + right]?.querySelector("input");
  event.preventDefault();
  if (next) next.focus();
  else if (event.key === "Enter") box.blur();
}

/**
 * @param {object} props
 * @param {CellData} props.cell
 * @param {string} props.label
 * @param {string} [props.placeholder]
 * @param {boolean} props.tabbable
 * @param {() => void} props.onFocus
 * @param {() => void} props.onType
 * @param {(text: string) => void} props.onCommit
 */
export function Cell({ cell, label, placeholder, tabbable, onFocus, onType, onCommit }) {
  const [focused, setFocused] = useState(false);
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  // What was typed stays on show until Python's reading of it arrives, with a new `cell`.
  const [sent, setSent] = useState(/** @type {{text: string, over: CellData} | null} */ (null));
  const resting = sent?.over === cell ? sent.text : focused ? cell.text : (cell.shown ?? cell.text);
  useLayoutEffect(() => {
    if (draft === null) return;
    // Back may bring another table, which what was half typed must not land in.
    const drop = () => setDraft(null);
    addEventListener("popstate", drop);
    return () => removeEventListener("popstate", drop);
  }, [draft]);
  return (
    <input
      type="text"
      class={`${cell.gap ? "gap" : ""} ${draft === null ? "" : "typed"}`}
      value={draft ?? resting}
      style={{ "--characters": Math.min(Math.max((cell.shown ?? cell.text).length, 4), 18) }}
      aria-label={label}
      placeholder={placeholder}
      tabIndex={tabbable ? 0 : -1}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onFocus={({ currentTarget }) => {
        if (sent?.over !== cell) currentTarget.value = cell.text;
        currentTarget.select();
        setFocused(true);
        onFocus();
      }}
      onInput={(event) => {
        setDraft(event.currentTarget.value);
        onType();
      }}
      onKeyDown={(event) => event.key === "Escape" && setDraft(null)}
      onBlur={({ currentTarget: { value } }) => {
        setFocused(false);
        setDraft(null);
        if (value === resting) return;
        setSent({ text: value, over: cell });
        onCommit(value);
      }}
    />
  );
}
