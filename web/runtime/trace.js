// Run by the build, under Node: which files does Python open to run a script?
// Arguments: Pyodide's folder, an empty file, the script, the report to write, and the packs.
import { readFileSync, writeFileSync } from "node:fs";
import { bootPython, LIBRARY } from "./boot.js";

const [indexURL, stdLibURL, script, report, ...packs] = process.argv.slice(2);
const [first, ...others] = packs.map((path) => new Uint8Array(readFileSync(path)).buffer);

/** @type {Set<string>} */
const opened = new Set();
let recording = true;

/** @param {any} FS */
function recordOpens(FS) {
  const open = FS.open;
  FS.open = (/** @type {unknown} */ path, /** @type {unknown[]} */ ...rest) => {
    const stream = open(path, ...rest);
    if (recording && FS.isFile(stream.node.mode) && stream.path.startsWith(LIBRARY)) {
      opened.add(stream.path.slice(LIBRARY.length));
    }
    return stream;
  };
}

const urls = { indexURL, stdLibURL };
const { pyodide, mount } = await bootPython(Promise.resolve(first), urls, recordOpens);
recording = false;
for (const pack of others) mount(pack);
recording = true;
pyodide.globals.set("opened", () => [...opened].join("\n"));
writeFileSync(report, pyodide.runPython(readFileSync(script, "utf8")));
