// The hash of the script in sandbox/frame.js, whose frame inherits this policy.
const RELAY = "NdEqBAxU5P862LCD0BNiO5j3Xa4yJSA9LqPHAEGhBDE=";

/**
 * Let the page load nothing but the site's own files. The policy is not in the markup, since it
 * must name the host: in a sandboxed frame, Safari's 'self' matches nothing.
 */
export function enforcePolicy() {
  const site = `'self' ${location.origin}`;
  const meta = document.createElement("meta");
  meta.httpEquiv = "Content-Security-Policy";
  meta.content = [
    `default-src ${site}`,
    `script-src ${site} blob: 'wasm-unsafe-eval' 'sha256-${RELAY}'`,
    `worker-src ${site} blob: data:`,
    `style-src ${site} 'unsafe-inline'`,
    `img-src ${site} data: blob:`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  document.head.append(meta);
}
