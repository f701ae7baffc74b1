// A derivation: each step's rule beside its math, indented under the step that it serves.

import { useEffect, useRef, useState } from "preact/hooks";
import { Tex } from "../Tex.jsx";
import { Spans } from "./Spans.jsx";

/** @import {Span} from "../../state/types.js" */
/** @typedef {{rule: string, spans: Span[], sides: string[], depth: number}} Step */

const DEEPEST = 5;
// Characters that are typeset in one go. An ordinary derivation has fewer in all.
const BATCH = 3500;

/** Where the batch that starts at a step ends. @param {Step[]} steps @param {number} start */
function batchEnd(steps, start) {
  let [end, length] = [start, 0];
  while (end < steps.length && length < BATCH) length += JSON.stringify(steps[end++]).length;
  return end;
}

/** @param {{block: {steps: Step[]}}} props */
export function Working({ block: { steps } }) {
  const [grown, setGrown] = useState({ steps, end: 0 });
  const end = (grown.steps === steps && grown.end) || batchEnd(steps, 0);
  const rest = useRef(/** @type {HTMLButtonElement | null} */ (null));
  const showAll = () => setGrown({ steps, end: steps.length });

  // A long derivation grows as the reader nears its end.
  useEffect(() => {
    if (!rest.current) return;
    const nearness = new IntersectionObserver(
      ([{ isIntersecting }]) => isIntersecting && setGrown({ steps, end: batchEnd(steps, end) }),
      { rootMargin: "600px" },
    );
    nearness.observe(rest.current);
    addEventListener("beforeprint", showAll);
    return () => {
      nearness.disconnect();
      removeEventListener("beforeprint", showAll);
    };
  }, [steps, end]);

  return (
    <>
      <ol class="working">
        {steps.slice(0, end).map(({ rule, spans, sides, depth }) => (
          <li style={{ "--depth": Math.min(depth, DEEPEST) }}>
            <p>
              <strong>{rule}</strong> <Spans spans={spans} />
            </p>
            <Equalities block={{ sides }} />
          </li>
        ))}
      </ol>
      {end < steps.length && (
        <p class="more-steps">
          <button type="button" class="pill" ref={rest} onClick={showAll}>
            Show all {steps.length} steps
          </button>
        </p>
      )}
    </>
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
