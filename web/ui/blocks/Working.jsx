// A derivation: each step's rule beside its math, indented under the step that it serves.

import { useEffect, useRef } from "preact/hooks";
import { Tex } from "../Tex.jsx";
import { Spans } from "./Spans.jsx";

/** @import {Span} from "../../state/types.js" */
/** @typedef {{rule: string, spans: Span[], sides: string[], depth: number}} Step */

const DEEPEST = 5;

/** @param {{block: {steps: Step[]}}} props */
export function Working({ block }) {
  return (
    <ol class="working">
      {block.steps.map(({ rule, spans, sides, depth }) => (
        <li style={{ "--depth": Math.min(depth, DEEPEST) }}>
          <p>
            <strong>{rule}</strong> <Spans spans={spans} />
          </p>
          <Equalities block={{ sides }} />
        </li>
      ))}
    </ol>
  );
}

/** Equal formulas, wrapped at the equals signs. @param {{block: {sides: string[]}}} props */
export function Equalities({ block }) {
  const root = useRef(/** @type {HTMLDivElement | null} */ (null));
  // A derivation has many lines, so only those that scroll take a tab stop.
  useEffect(() => {
    const line = root.current;
    if (line) line.tabIndex = line.scrollWidth > line.clientWidth ? 0 : -1;
  }, [block.sides]);
  return (
    <div class="equalities" ref={root}>
      {block.sides.map((side, index) => (
        <Tex latex={index === 0 ? side : `{} = ${side}`} large />
      ))}
    </div>
  );
}
