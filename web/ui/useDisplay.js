import { useLayoutEffect } from "preact/hooks";

/** @import {RefObject} from "preact" */
/** @import {Model} from "../state/model.js" */

// Sharper than this cannot be seen, and costs as the square.
const DENSEST = 3;

/**
 * Tell the model how its figures are shown: their widths, the pixel density and the theme.
 * @param {Model} model @param {RefObject<HTMLElement | null>} root @param {number} tallest
 */
export function useDisplay(model, root, tallest) {
  const { theme } = model.params;
  useLayoutEffect(() => {
    const [main, side] = [".stage", ".side"].map(
      (selector) => /** @type {HTMLElement} */ (root.current?.querySelector(selector)),
    );
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const watching = new AbortController();
    let density = 0;

    function measure() {
      if (density !== devicePixelRatio) {
        density = devicePixelRatio;
        const query = matchMedia(`(resolution: ${density}dppx)`);
        query.addEventListener("change", measure, { once: true, signal: watching.signal });
      }
      if (main.clientWidth === 0) return;
      const system = dark.matches ? "dark" : "light";
      model.measure({
        widths: { main: main.clientWidth, side: side.clientWidth || main.clientWidth },
        tallest,
        density: Math.min(density, DENSEST),
        theme: theme === "dark" || theme === "light" ? theme : system,
      });
    }

    const sizes = new ResizeObserver(measure);
    sizes.observe(main);
    sizes.observe(side);
    dark.addEventListener("change", measure, { signal: watching.signal });
    measure();
    return () => {
      sizes.disconnect();
      watching.abort();
    };
  }, [model, root, tallest, theme]);
}
