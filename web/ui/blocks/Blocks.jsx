// Python describes the page as blocks. This maps each kind of block to its markup.

import { useMemo, useState } from "preact/hooks";
import { holdsControl } from "../../state/merge.js";
import { useModel } from "../context.js";
import { ChoiceControl, SwitchControl, TextControl } from "../controls/Controls.jsx";
import { FormulaControl, Preview } from "../controls/Formula.jsx";
import { NumberControl } from "../controls/NumberControl.jsx";
import { DataGrid } from "../data/DataGrid.jsx";
import { DataPanel } from "../data/DataPanel.jsx";
import { Editor } from "../editor/Editor.jsx";
import { Tex } from "../Tex.jsx";
import { Code } from "./Code.jsx";
import { MethodCard, MethodChooser } from "./Methods.jsx";
import { Spans } from "./Spans.jsx";
import { Table } from "./Table.jsx";
import { Equalities, Working } from "./Working.jsx";

/** @import {FunctionComponent} from "preact" */
/** @import {Block} from "../../state/types.js" */

/** @type {Record<string, FunctionComponent<{block: any}>>} */
const KINDS = {
  paragraph: ({ block }) => (
    <p class={`text ${block.tone}`}>
      <Spans spans={block.spans} />
    </p>
  ),
  heading: ({ block }) => (
    <p class="heading">
      <Spans spans={block.spans} />
    </p>
  ),
  display: ({ block }) => (
    <div class="display" tabIndex={0}>
      {block.lines.map((/** @type {string} */ line) => (
        <Tex latex={line} large />
      ))}
    </div>
  ),
  verdict: ({ block }) => (
    <p class="verdict" role="status" data-outcome={block.outcome}>
      <Spans spans={block.spans} />
    </p>
  ),
  method: ({ block }) => (
    <MethodCard block={block}>
      <Blocks blocks={block.blocks} />
    </MethodCard>
  ),
  group: Group,
  data: ({ block }) => (
    <DataPanel block={block}>
      <Blocks blocks={block.content} />
      <Blocks blocks={block.blocks ?? []} />
    </DataPanel>
  ),
  "data-grid": DataGrid,
  code: Code,
  editor: ({ block }) => (
    <Editor block={block}>
      <Blocks blocks={block.result ?? []} />
    </Editor>
  ),
  table: Table,
  working: Working,
  equalities: Equalities,
  methods: MethodChooser,
  formula: FormulaControl,
  preview: Preview,
  number: NumberControl,
  choice: ChoiceControl,
  switch: SwitchControl,
  text: TextControl,
};

/** @param {{blocks: Block[]}} props */
export function Blocks({ blocks }) {
  return useMemo(() => markup(blocks), [blocks]);
}

/** @param {Block[]} blocks */
function markup(blocks) {
  // Keys that ignore position keep a control's focus while blocks come and go around it.
  /** @type {Map<string, number>} */
  const seen = new Map();
  return (
    <>
      {blocks.map((block) => {
        const Kind = KINDS[block.kind];
        const identity = `${block.kind} ${block.name ?? block.title ?? ""}`;
        seen.set(identity, (seen.get(identity) ?? 0) + 1);
        return <Kind key={`${identity} ${seen.get(identity)}`} block={block} />;
      })}
    </>
  );
}

/** @param {{block: Block}} props */
function Group({ block }) {
  const { params, fault } = useModel();
  const [toggled, setToggled] = useState(/** @type {boolean | null} */ (null));
  const inner = /** @type {Block[]} */ (block.blocks);
  if (inner.length === 0) return null;
  const content = (
    <div class={block.row ? "row" : "stack"}>
      <Blocks blocks={inner} />
    </div>
  );
  if (block.folded) {
    // A setting that is in use, or at fault, is not left out of sight.
    const inUse = inner.some(({ name }) => name in params);
    const open = (fault !== null && holdsControl(inner, fault.key)) || (toggled ?? inUse);
    return (
      <details class="group" open={open} onToggle={(event) => setToggled(event.currentTarget.open)}>
        <summary>{block.title}</summary>
        {content}
      </details>
    );
  }
  return (
    <div class="group">
      {block.title && <p class="heading">{block.title}</p>}
      {content}
    </div>
  );
}
