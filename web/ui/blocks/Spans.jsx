import { CopyButton } from "../CopyButton.jsx";
import { useModel } from "../context.js";
import { saveFile } from "../files.js";
import { Swatch } from "../Icon.jsx";
import { Tex } from "../Tex.jsx";

/** @import {Span} from "../../state/types.js" */

/** @param {{spans: Span[]}} props */
export function Spans({ spans }) {
  // A space before each button, unlike a margin, vanishes at the start of a line.
  const isButton = (/** @type {Span} */ span) =>
    typeof span !== "string" && ["button", "download", "copy"].some((key) => key in span);
  return <>{spans.flatMap((span) => [isButton(span) && " ", renderSpan(span)])}</>;
}

/** @param {Span} span */
export function renderSpan(span) {
  if (typeof span === "string") return span.includes(" = ") ? unbroken(span) : span;
  if ("math" in span) return <Tex latex={span.math} />;
  if ("strong" in span) return <strong>{span.strong}</strong>;
  if ("badge" in span) return <span class={`badge ${span.tone}`}>{span.badge}</span>;
  if ("copy" in span) return <CopyButton text={span.copy} label={span.label} />;
  if ("swatch" in span) return <Swatch swatch={span.swatch} />;
  return <Action span={span} />;
}

/** Keeps each short "x = 1.5" on one line. @param {string} text */
function unbroken(text) {
  return text
    .split(/(\b\w{1,8} = \S{1,16})/)
    .map((part, index) => (index % 2 ? <span class="unbroken">{part}</span> : part));
}

/** @param {{span: Record<string, any>}} props */
function Action({ span }) {
  const model = useModel();
  const act = () =>
    "file" in span ? model.download(span.file, saveFile) : model.set(span.changes);
  return (
    <button type="button" class="pill" title={span.file} aria-pressed={span.pressed} onClick={act}>
      {span.button ?? span.download}
    </button>
  );
}
