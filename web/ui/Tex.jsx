import katex from "katex";
import { useMemo } from "preact/hooks";

// Typesetting runs on the page's thread, and past this nobody could read the result anyway.
const LONGEST = 6000;

/** @type {Map<string, string>} */
let prerendered = new Map();

/**
 * Render a view over its prerendered markup, without typesetting the same math again.
 * @param {HTMLElement} markup @param {() => void} render
 */
export function keepingMath(markup, render) {
  const pieces = [...markup.querySelectorAll(".tex")];
  const sourceOf = (/** @type {Element} */ piece) => piece.querySelector("annotation")?.textContent;
  prerendered = new Map(pieces.map((piece) => [sourceOf(piece) ?? "", piece.innerHTML]));
  render();
  prerendered = new Map();
}

/** @param {string} latex @param {boolean} large @returns {string} HTML that KaTeX has escaped. */
function typeset(latex, large) {
  const shown = latex.length > LONGEST ? String.raw`\text{(too long to typeset)}` : latex;
  const source = large ? `\\displaystyle ${shown}` : shown;
  try {
    const options = { throwOnError: false, strict: false, trust: false, maxExpand: 5000 };
    return prerendered.get(source) ?? katex.renderToString(source, options);
  } catch {
    return typeset(String.raw`\text{(nested too deeply to typeset)}`, false);
  }
}

/** @param {{latex: string, large?: boolean}} props */
export function Tex({ latex, large = false }) {
  const html = useMemo(() => ({ __html: typeset(latex, large) }), [latex, large]);
  return <span class="tex" dangerouslySetInnerHTML={html} />;
}
