import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** @import {RefObject} from "preact" */
/** @import {Model} from "../state/model.js" */

const REGIONS = /** @type {const} */ (["answer", "side", "panel"]);
const TURN_MS = 30;

/**
 * The blocks to show in each region. During a drag the regions take turns to be brought up to date:
 * nobody reads sixty lines a second, and typesetting them would take the time that the figure needs.
 * A panel that is out of sight waits until the drag is over.
 * @param {Model} model @param {RefObject<HTMLElement | null>} panel
 */
export function useText({ view, held }, panel) {
  const [, setTurns] = useState(0);
  const last = useRef({ view, region: 0, time: 0, unseen: false }).current;
  const inTurn = [...REGIONS.slice(last.region + 1), ...REGIONS].filter(
    (region) => !(region === "panel" && last.unseen),
  );
  const behind = () => inTurn.find((region) => last.view[region] !== view[region]);
  const region = behind();
  if (!held) {
    last.view = view;
  } else if (region && performance.now() - last.time >= TURN_MS) {
    last.view = { ...last.view, [region]: view[region] };
    last.region = REGIONS.indexOf(region);
    last.time = performance.now();
  }
  useLayoutEffect(() => {
    if (!behind()) return;
    const timer = setTimeout(() => setTurns((turns) => turns + 1), TURN_MS);
    return () => clearTimeout(timer);
  });
  useLayoutEffect(() => {
    const sight = new IntersectionObserver((entries) => {
      last.unseen = !entries.at(-1)?.isIntersecting;
    });
    if (panel.current) sight.observe(panel.current);
    return () => sight.disconnect();
  }, []);
  return last.view;
}
