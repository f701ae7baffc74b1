// Run by the site builder: turns prebuilt views into HTML.

import { readFileSync } from "node:fs";
import { h } from "preact";
import { renderToString } from "preact-render-to-string";
import { Model } from "./state/model.js";
import { Tool } from "./ui/Tool.jsx";

/** @type {{views: {prebuilt: import("./state/types.js").Prebuilt, standalone: boolean}[]}} */
const { views } = JSON.parse(readFileSync(0, "utf8"));

const markup = views.map(({ prebuilt, standalone }) =>
  renderToString(h(Tool, { model: new Model(prebuilt, null), standalone })),
);
process.stdout.write(JSON.stringify({ views: markup }));
