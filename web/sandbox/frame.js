// A worker with no origin and no network. It is started by a sandboxed frame, whose policy it
// inherits. A worker, unlike a frame, cannot navigate or open a peer connection either.

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' blob: 'wasm-unsafe-eval'; worker-src data:";

// The frame inherits the page's policy too, so runtime/policy.js lists this text's hash.
const RELAY = `onmessage = ({ source, data, ports: [port] }) => {
  if (source !== parent) return;
  const worker = new Worker(data, { type: "module" });
  port.onmessage = (event) => worker.postMessage(event.data);
  worker.onmessage = (event) => port.postMessage(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    port.postMessage({ type: "crashed", text: String(event.message) });
  };
};`;

/**
 * @param {string} url The worker's script, as a data: URL.
 * @returns {Promise<{port: MessagePort, end: () => void}>}
 */
export async function isolatedWorker(url) {
  const frame = document.createElement("iframe");
  frame.setAttribute("sandbox", "allow-scripts");
  frame.hidden = true;
  frame.title = "Runs your code";
  frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${RELAY}</script>`;
  await new Promise((loaded) => {
    frame.onload = loaded;
    document.documentElement.append(frame);
  });
  const { port1, port2 } = new MessageChannel();
  frame.contentWindow?.postMessage(url, "*", [port2]);
  const end = () => {
    port1.close();
    frame.remove();
  };
  return { port: port1, end };
}
