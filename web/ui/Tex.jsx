import katex from "katex";
import { useMemo } from "preact/hooks";

// Typesetting runs on the page's thread, and past this nobody could read the result anyway.
const LONGEST = 6000;

/** @param {string} latex @param {boolean} large @returns {string} HTML that KaTeX has escaped. */
export function typeset(latex, large) {
  const source = latex.length > LONGEST ? String.raw`\text{(too long to typeset)}` : latex;
  try {
    const options = { throwOnError: false, strict: false, trust: false, maxExpand: 5000 };
    return katex.renderToString(large ? `\\displaystyle ${source}` : source, options);
  } catch {
    return typeset(String.raw`\text{(nested too deeply to typeset)}`, false);
  }
}

/** @param {{latex: string, large?: boolean}} props */
export function Tex({ latex, large = false }) {
  const html = useMemo(() => ({ __html: typeset(latex, large) }), [latex, large]);
  return <span class="tex" dangerouslySetInnerHTML={html} />;
}
