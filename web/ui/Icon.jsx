/** @import {Swatch as SwatchData} from "../state/types.js" */

const PATHS = {
  first: "M5 4v12M15 4.5v11L8 10z",
  last: "M15 4v12M5 4.5v11l7-5.5z",
  back: "M12.5 4.5 7 10l5.5 5.5",
  forward: "M7.5 4.5 13 10l-5.5 5.5",
  play: "M6.5 4v12l10-6z",
  pause: "M7 4.5v11M13 4.5v11",
  plus: "M10 4.5v11M4.5 10h11",
  minus: "M4.5 10h11",
  frame: "M4 7.5V4h3.5M12.5 4H16v3.5M16 12.5V16h-3.5M7.5 16H4v-3.5",
  undo: "M7.5 4.5 4 8l3.5 3.5M4 8h8a4 4 0 0 1 0 8H9",
  redo: "M12.5 4.5 16 8l-3.5 3.5M16 8H8a4 4 0 0 0 0 8h3",
  close: "m5 5 10 10M15 5 5 15",
  help: "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15zM7.8 8a2.2 2.2 0 1 1 3.3 1.9c-.7.4-1.1.8-1.1 1.4M10 14v.1",
  share: "M10 12.5V3M6.5 6.5 10 3l3.5 3.5M4 11v5.5h12V11",
};

/** @param {{name: keyof typeof PATHS}} props */
export function Icon({ name }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** @param {{icon: keyof typeof PATHS, label: string, onClick: () => void, disabled?: boolean}} props */
export function IconButton({ icon, label, onClick, disabled = false }) {
  // Not `disabled`, which would drop the keyboard's focus when a run reaches its end.
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      onClick={() => disabled || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}

/** matplotlib's markers. @type {Record<string, string>} */
const MARKERS = {
  o: "M6 1.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z",
  s: "M2 2h8v8H2z",
  "^": "M6 1l5 9.5H1z",
  v: "M6 11 1 1.5h10z",
  D: "M6 .5 11.5 6 6 11.5.5 6z",
  P: "M4.3 1h3.4v3.3H11v3.4H7.7V11H4.3V7.7H1V4.3h3.3z",
  X: "M3 .8 6 3.7 9 .8 11.2 3 8.3 6l2.9 3L9 11.2 6 8.3l-3 2.9L.8 9l2.9-3L.8 3z",
  "*": "M6 0l1.5 4.3H12L8.4 7l1.3 4.4L6 8.8l-3.7 2.6L3.6 7 0 4.3h4.5z",
  line: "M0 4.8h12v2.4H0z",
};

/** A series' marker, in its color. @param {{swatch: SwatchData}} props */
export function Swatch({ swatch }) {
  const fill = `light-dark(${swatch.light}, ${swatch.dark})`;
  return (
    <svg class="swatch" viewBox="0 0 12 12" aria-hidden="true" style={{ fill }}>
      <path d={MARKERS[swatch.marker ?? "line"] ?? MARKERS.X} />
    </svg>
  );
}
