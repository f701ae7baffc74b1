import { loadPyodide } from "./pyodide.mjs";

const text = async (url) => (await fetch(url)).text();

async function start() {
  const files = Promise.all(["wheels.json", "fontlist-v390.json", "figure.py"].map(text));
  const pyodide = await loadPyodide({ env: { MPLCONFIGDIR: "/tmp", MPLBACKEND: "agg" } });
  const [wheels, fonts, figure] = await files;
  await pyodide.loadPackage(JSON.parse(wheels).map((name) => new URL(name, location.href).href));
  pyodide.FS.writeFile("/tmp/fontlist-v390.json", fonts);
  pyodide.runPython(figure);
  return pyodide.globals.get("draw");
}

const started = start();

self.onmessage = async ({ data: rate }) => {
  const png = (await started)(rate);
  const bytes = png.toJs();
  png.destroy();
  postMessage(bytes, [bytes.buffer]);
};
