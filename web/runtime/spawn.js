// Starting a worker from its script. Unlike one from the server, it is held to the page's policy.

/** @typedef {Pick<Worker, "postMessage" | "terminate" | "onmessage" | "onerror">} WorkerLike */

const LOADER = `onmessage = ({ data }) => {
  const script = new Blob([data.source], { type: "text/javascript" });
  import(URL.createObjectURL(script)).then(
    () => postMessage({ type: "loaded" }),
    () => postMessage({ type: "refused" }),
  );
};`;

/** @param {string} source In ASCII, as esbuild writes it. */
const dataUrl = (source) => `data:text/javascript;base64,${btoa(source)}`;

/** @param {string} url */
const moduleWorker = (url) => new Worker(url, { type: "module" });

/** @param {string} source @returns {Promise<WorkerLike>} */
export async function spawnHere(source) {
  if (globalThis.origin === "null") return spawnWithoutOrigin(source, moduleWorker);
  return moduleWorker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

/**
 * In a frame with no origin, a worker starts only from a data: URL. A short one that imports the
 * script comes first, since Firefox keeps hundreds of copies of the URL. Safari refuses that import.
 * @param {string} source
 * @param {(url: string) => WorkerLike | Promise<WorkerLike>} open
 */
export async function spawnWithoutOrigin(source, open) {
  const loader = await open(dataUrl(LOADER));
  const loaded = await new Promise((resolve) => {
    loader.onmessage = ({ data }) => resolve(data.type === "loaded");
    loader.onerror = () => resolve(false);
    loader.postMessage({ source }, []);
  });
  if (loaded) return loader;
  loader.terminate();
  return open(dataUrl(source));
}
