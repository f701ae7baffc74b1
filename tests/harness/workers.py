"""Watch a page's workers from outside, as the site itself offers no way to."""

# `workers` lists every worker that the page has started. `heapBytes()` asks the newest one.
SPY = """(() => {
  const spy = `{
    const instantiate = WebAssembly.instantiateStreaming;
    let memory;
    WebAssembly.instantiateStreaming = async (source, imports) => {
      const result = await instantiate(source, imports);
      memory = result.instance.exports.memory || imports.env.memory;
      return result;
    };
    addEventListener("message", (event) => {
      if (event.data !== "heap") return;
      event.stopImmediatePropagation();
      event.ports[0].postMessage(memory.buffer.byteLength);
    });
  }`;
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super(options?.type === "text/javascript" ? [spy, ...parts] : parts, options);
    }
  };
  window.workers = [];
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      workers.push(this);
    }
  };
  window.heapBytes = () => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    workers.at(-1).postMessage("heap", [port2]);
  });
})()"""


def watch_workers(page):
    """Call this before the page loads."""
    page.add_init_script(SPY)
