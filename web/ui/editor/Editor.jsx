// The code under a link key: shown at once, editable once CodeMirror has loaded, run on request.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { loadBundle } from "../../runtime/bundles.js";
import { highlight } from "../blocks/Code.jsx";
import { Spans } from "../blocks/Spans.jsx";
import { CopyButton } from "../CopyButton.jsx";
import { useLasting, useModel, useUniqueId } from "../context.js";

/** @import {ComponentChildren} from "preact" */
/** @typedef {typeof import("../../lazy/editor.js")} Bundle */

const SLOW_MS = 350;

/** @param {{block: Record<string, any>, children: ComponentChildren}} props */
export function Editor({ block, children }) {
  const model = useModel();
  const hintId = useUniqueId();
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null));
  const editor = useRef(/** @type {ReturnType<Bundle["createEditor"]> | null} */ (null));
  const [bundle, setBundle] = useState(/** @type {Bundle | null} */ (null));
  const [failure, setFailure] = useState("");
  const text = model.params[block.name] ?? "";
  const press = bundle?.pressOf(model, block.name, text);
  // What Python last said is about this text only if it is about this press of Run.
  const current = press !== undefined && press === block.presses;
  const running = press !== undefined && model.working;
  const slow = useLasting(running, SLOW_MS);
  const fault = current ? block.fault : null;

  function load() {
    setFailure("");
    loadBundle("editor").then(setBundle, (error) => setFailure(error.message));
  }

  function run() {
    bundle?.escortOf(model).allow(block.name, model.params[block.name] ?? "");
    model.wake();
  }

  useEffect(load, []);
  useLayoutEffect(() => {
    if (!bundle || !holder.current) return;
    editor.current = bundle.createEditor(holder.current, {
      text,
      label: block.title,
      hintId,
      onChange: (typed) => model.set({ [block.name]: typed }, "type"),
      onRun: run,
    });
    // The button that opened the editor has gone, and the keyboard's place with it.
    if (document.activeElement === document.body && navigator.userActivation?.isActive) {
      editor.current.focus();
    }
    return editor.current.destroy;
  }, [bundle]);
  useLayoutEffect(() => editor.current?.show(text), [text]);
  useLayoutEffect(() => editor.current?.mark(fault?.line ?? null), [fault?.line, bundle, text]);

  return (
    <div class="code editor" data-code={block.name}>
      <div class="code-bar">
        <span>{block.title}</span>
        <Spans spans={block.actions ?? []} />
        <CopyButton text={text} />
      </div>
      <div ref={holder} />
      {!bundle && (
        <pre tabIndex={0}>
          <code>{highlight(text)}</code>
        </pre>
      )}
      <div class="editor-bar">
        <button
          type="button"
          class="primary"
          disabled={!bundle}
          onClick={slow ? () => model.stop() : run}
        >
          {slow ? "Stop" : "Run"}
        </button>
        <div class="editor-result" aria-live="polite">
          {failure && (
            <p class="fault" role="alert">
              {failure}
              <button type="button" class="pill" onClick={load}>
                Retry
              </button>
            </p>
          )}
          {fault && (
            <p class="fault" role="alert">
              {fault.message}
            </p>
          )}
          {current ? children : <p class="text note">{standing(press, running)}</p>}
        </div>
        <p class="editor-keys" id={hintId}>
          <kbd>Ctrl</kbd> or <kbd>⌘</kbd> <kbd>Enter</kbd> runs. <kbd>Esc</kbd> then <kbd>Tab</kbd>{" "}
          leaves.
        </p>
      </div>
      {current && block.printed && (
        <div class="editor-output">
          <p class="heading">Printed</p>
          <pre tabIndex={0}>{block.printed}</pre>
        </div>
      )}
    </div>
  );
}

/** @param {number | undefined} press @param {boolean} running */
function standing(press, running) {
  if (press === undefined) return "Not run yet. It will run apart from this page, with no network.";
  return running ? "Running…" : "Not finished.";
}
