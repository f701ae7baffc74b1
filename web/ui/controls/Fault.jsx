import { useModel } from "../context.js";

/** @import {Fault as FaultData} from "../../state/types.js" */

const CONTEXT = 24;

/**
 * An input error, with its place marked and its mend.
 * @param {{fault: FaultData | null, id?: string, text?: string, removable?: boolean}} props
 */
export function Fault({ fault, id, text, removable = false }) {
  const model = useModel();
  if (!fault) return null;
  const { key, mend, span } = fault;
  return (
    <p class="fault" role="alert" id={id && `${id}-fault`}>
      {span && text && <Excerpt text={text} span={span} />}
      {fault.message}
      {key && mend && (
        <button type="button" class="pill" onClick={() => model.set({ [key]: mend[1] })}>
          {mend[0]}
        </button>
      )}
      {key && removable && key in model.params && (
        <button type="button" class="pill" onClick={() => model.set({ [key]: null })}>
          Go on without “{key}”
        </button>
      )}
    </p>
  );
}

/** @param {{text: string, span: [number, number]}} props */
function Excerpt({ text, span: [start, end] }) {
  const characters = Array.from(text); // Python counts code points.
  /** @param {number} from @param {number} to */
  const part = (from, to) => characters.slice(Math.max(from, 0), to).join("");
  const stop = Math.min(end, start + 2 * CONTEXT);
  return (
    <code class="excerpt">
      {start > CONTEXT && "…"}
      {part(start - CONTEXT, start)}
      <mark>{part(start, stop) || "\u00a0"}</mark>
      {part(stop, stop + CONTEXT)}
      {stop + CONTEXT < characters.length && "…"}
    </code>
  );
}
