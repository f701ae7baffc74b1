import { useMemo } from "preact/hooks";
import { CopyButton } from "../CopyButton.jsx";
import { Spans } from "./Spans.jsx";

const KEYWORDS =
  "and as break class continue def elif else except for from if import in is lambda not or " +
  "raise return try while with yield None True False";
const TOKEN_KINDS = ["comment", "string", "keyword", "number"];
const TOKEN = new RegExp(
  String.raw`(#.*)|("""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')` +
    String.raw`|\b(${KEYWORDS.replaceAll(" ", "|")})\b|\b(\d[\d_.]*(?:e[-+]?\d+)?)`,
);

/** @param {string} source */
export function highlight(source) {
  // Splitting gives the plain text, then one entry for each group of the pattern, and so on.
  return source.split(TOKEN).map((text, index) => {
    const kind = TOKEN_KINDS[(index % (TOKEN_KINDS.length + 1)) - 1];
    return kind && text ? <span class={`token-${kind}`}>{text}</span> : text;
  });
}

/** @param {{block: Record<string, any>}} props */
export function Code({ block: { source, title, actions = [] } }) {
  const tokens = useMemo(() => highlight(source), [source]);
  return (
    <div class="code">
      <div class="code-bar">
        <span>{title}</span>
        <Spans spans={actions} />
        <CopyButton text={source} />
      </div>
      <pre tabIndex={0}>
        <code>{tokens}</code>
      </pre>
    </div>
  );
}
