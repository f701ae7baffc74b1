// CodeMirror, set up for a short Python program. Its colors come from styles/editor.css.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { StateEffect, StateField, Transaction } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** @import {StateEffectType} from "@codemirror/state" */

const TOKENS = HighlightStyle.define([
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.string, class: "token-string" },
  { tag: [tags.keyword, tags.bool, tags.null], class: "token-keyword" },
  { tag: tags.number, class: "token-number" },
]);

/** @type {StateEffectType<number | null>} */
const markLine = StateEffect.define();
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(marks, change) {
    const number = change.effects.find((effect) => effect.is(markLine))?.value;
    if (number === undefined) return change.docChanged ? Decoration.none : marks;
    if (number === null || number < 1 || number > change.newDoc.lines) return Decoration.none;
    const mark = Decoration.line({ class: "faulty-line" });
    return Decoration.set(mark.range(change.newDoc.line(number).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * @param {HTMLElement} parent
 * @param {{text: string, label: string, hintId: string, onChange: (text: string) => void, onRun: () => void}} options
 */
export function createEditor(parent, { text, label, hintId, onChange, onRun }) {
  const run = () => {
    onRun();
    return true;
  };
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      lineNumbers(),
      // Code from a link is read before it is run, so no line may be disguised or run off the side.
      highlightSpecialChars({ addSpecialChars: /[\u202a-\u202e\u2066-\u2069]/ }),
      EditorView.lineWrapping,
      history(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(TOKENS),
      faultyLine,
      // After Escape, Tab moves on instead of indenting.
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({
        "aria-label": label,
        "aria-describedby": hintId,
        tabindex: "0",
      }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const typed = !transactions.some((each) => each.annotation(Transaction.remote));
        if (docChanged && typed) onChange(state.doc.toString());
      }),
    ],
  });
  return {
    /** Show a text that came from elsewhere, such as Back. @param {string} insert */
    show(insert) {
      if (view.state.toText(insert).eq(view.state.doc)) return;
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, annotations: Transaction.remote.of(true) });
    },
    /** @param {number | null} line */
    mark: (line) => view.dispatch({ effects: markLine.of(line) }),
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
