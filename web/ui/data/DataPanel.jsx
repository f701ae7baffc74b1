// The frame around a tool's data: ways in, undo and Save. Python fills it.

import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useModel, useUniqueId } from "../context.js";
import { Fault } from "../controls/Fault.jsx";
import { saveFile } from "../files.js";
import { IconButton } from "../Icon.jsx";
import { openFile, openText, useIntake } from "./intake.js";
import { keepTable, markSaved } from "./tables.js";

/** @import {ComponentChildren} from "preact" */
/** @import {Changes} from "../../state/types.js" */

const FILE_TYPES = ".csv,.tsv,.tab,.txt,.dat,.xlsx,.xlsm,.json,text/*";
const PLACEHOLDER = "Paste cells from a spreadsheet, or type:\nx, y\n1, 2.1\n2, 3.9";

/** @param {{block: Record<string, any>, children: ComponentChildren}} props */
export function DataPanel({ block, children }) {
  const model = useModel();
  const id = useUniqueId();
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  const chooser = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [showsText, setShowsText] = useState(false);
  const [unreadable, setUnreadable] = useState("");

  const { bytes, refusal } = block.largest;
  const onFile = useCallback(
    (/** @type {File} */ file) => {
      // Base64 makes a saved page a third larger than the table in it.
      if (file.size > bytes * (file.name.endsWith(".json") ? 1.4 : 1))
        return setUnreadable(refusal);
      setUnreadable("");
      openFile(model, file).catch(() =>
        setUnreadable(`The browser could not read “${file.name}”.`),
      );
    },
    [model, bytes, refusal],
  );
  const hovering = useIntake(model, panel, onFile);
  useEffect(() => setUnreadable(""), [model.params]);
  useEffect(() => keepTable(model), [model, model.params.file]);
  // The tool read some keys before a saved file replaced them, so it must look again.
  useEffect(() => void (block.restored && model.wake()), [block, model]);

  /** @type {Record<string, Changes | null>} */
  const actions = block.actions;
  /** @param {string} name */
  const act = (name) => () => model.set(actions[name] ?? {});
  // A click on Undo commits the cell being typed in, of which `actions` know nothing yet.
  const known = useMemo(() => ({ block, edits: model.params.edits ?? null }), [block, model]);
  const undo = () =>
    (model.params.edits ?? null) === known.edits
      ? act("undo")()
      : model.set({ edits: known.edits });
  const save = () =>
    model.download(block.save, (name, content) => {
      saveFile(name, content);
      markSaved(model.params.file);
    });
  const fault = model.fault?.key === block.name && !model.typing ? model.fault : null;

  return (
    <section class={`data stack ${hovering ? "hovering" : ""}`} ref={panel} aria-labelledby={id}>
      <div class="data-title">
        <p id={id}>
          <strong title={block.summary}>{block.summary}</strong>
          <span>{block.rows}</span>
        </p>
        <IconButton icon="undo" label="Undo" onClick={undo} disabled={!actions.undo} />
        <IconButton icon="redo" label="Redo" onClick={act("redo")} disabled={!actions.redo} />
      </div>
      <div class="data-actions">
        <button
          type="button"
          class="pill"
          aria-expanded={showsText}
          onClick={() => setShowsText(!showsText)}
        >
          Paste
        </button>
        <button
          type="button"
          class="pill"
          title="A CSV, TSV, text or xlsx file, or a saved page"
          onClick={() => chooser.current?.click()}
        >
          Open a file
        </button>
        <button
          type="button"
          class="pill"
          title="Save the data and every setting as one file"
          onClick={save}
        >
          Save
        </button>
        <input
          type="file"
          hidden
          accept={FILE_TYPES}
          ref={chooser}
          onChange={({ currentTarget }) => {
            if (currentTarget.files?.[0]) onFile(currentTarget.files[0]);
            currentTarget.value = ""; // Or choosing the same file again would do nothing.
          }}
        />
      </div>
      {showsText && <TableText block={block} onLarge={() => setShowsText(false)} />}
      {(unreadable || block.refusal) && (
        <p class="fault" role="alert">
          {unreadable || block.refusal}
        </p>
      )}
      <Fault fault={fault} />
      {children}
      <div class="data-actions">
        {[
          ["clear", "Clear"],
          ["revert", "Discard edits"],
          ["sample", "Generate a sample"],
        ].map(
          ([name, label]) =>
            actions[name] && (
              <button key={name} type="button" class="quiet" onClick={act(name)}>
                {label}
              </button>
            ),
        )}
      </div>
      {hovering && <p class="data-drop">Drop to open. It stays in your browser.</p>}
    </section>
  );
}

/** The table as text, to paste or type over. @param {{block: Record<string, any>, onLarge: () => void}} props */
function TableText({ block, onLarge }) {
  const model = useModel();
  const focus = useCallback((/** @type {HTMLTextAreaElement | null} */ box) => {
    box?.focus();
    box?.select();
  }, []);

  /** Whether the header and the lines' numbers stay, and so the settings too. @param {string} text */
  function isSameTable(text) {
    const { data, file, edits } = model.params;
    if (!data || file || edits) return false;
    const [before, after] = [data.split("\n"), text.split("\n")];
    const inPlace =
      before.length === after.length || text.startsWith(data) || data.startsWith(text);
    return inPlace && after.length > 1 && before[0] === after[0];
  }

  /** @param {string} text @param {boolean} [typed] */
  function take(text, typed = false) {
    if (text.length > block.longest) {
      openText(model, text);
      onLarge();
    } else if (typed && isSameTable(text)) {
      model.set({ data: text }, "type");
    } else if (text) {
      const { data: _, ...cleared } = block.actions.replace;
      model.set({ data: text, ...cleared }, "type");
    } else {
      model.set(block.actions.clear);
    }
  }

  return (
    <textarea
      class="box"
      name={block.name}
      aria-label="The table as text"
      rows={6}
      wrap="off"
      spellcheck={false}
      autocapitalize="off"
      placeholder={PLACEHOLDER}
      value={("edits" in model.params ? block.text : model.params[block.name]) ?? ""}
      ref={focus}
      onInput={(event) => take(event.currentTarget.value, event.inputType !== "insertFromPaste")}
      onPaste={(event) => {
        // A text box takes seconds to lay out a long table.
        const text = event.clipboardData?.getData("text/plain") ?? "";
        if (text.length <= block.longest) return;
        event.preventDefault();
        take(text);
      }}
    />
  );
}
