// Run by the site builder: turns prebuilt views, and the lessons' math and code, into HTML.

import { readFileSync } from "node:fs";
import katex from "katex";
import { h } from "preact";
import { renderToString } from "preact-render-to-string";
import { Model } from "./state/model.js";
import { Code } from "./ui/blocks/Code.jsx";
import { Tool } from "./ui/Tool.jsx";

/**
 * @typedef {object} Wanted
 * @property {{prebuilt: import("./state/types.js").Prebuilt, standalone: boolean}[]} [views]
 * @property {[string, boolean][]} [math] LaTeX, and whether it has a line to itself.
 * @property {{source: string, title: string}[]} [code]
 */

/** @type {Wanted} */
const { views = [], math = [], code = [] } = JSON.parse(readFileSync(0, "utf8"));

/** @param {[string, boolean]} formula */
function typeset([latex, displayMode]) {
  try {
    return { html: katex.renderToString(latex, { displayMode, strict: false }) };
  } catch (error) {
    return { error: error instanceof katex.ParseError ? error.rawMessage : String(error) };
  }
}

const markup = {
  views: views.map(({ prebuilt, standalone }) =>
    renderToString(h(Tool, { model: new Model(prebuilt, null), standalone })),
  ),
  math: math.map(typeset),
  code: code.map((block) => renderToString(h(Code, { block }))),
};
process.stdout.write(JSON.stringify(markup));
