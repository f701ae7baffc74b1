// One view of a tool. It has no global state, so a lesson can hold many.

import { useRef } from "preact/hooks";
import { hasControl } from "../state/merge.js";
import { Activity } from "./Activity.jsx";
import { Blocks } from "./blocks/Blocks.jsx";
import { ModelContext, useChanges, useLasting } from "./context.js";
import { Fault } from "./controls/Fault.jsx";
import { Examples } from "./controls/Formula.jsx";
import { Figure } from "./figure/Figure.jsx";
import { Player } from "./Player.jsx";
import { Poster } from "./Poster.jsx";
import { Tabs } from "./Tabs.jsx";
import { useDisplay } from "./useDisplay.js";
import { useSliding } from "./useSliding.js";
import { useText } from "./useText.js";
import { ViewBar } from "./ViewBar.jsx";

/** @import {Model} from "../state/model.js" */
/** @import {Block, View} from "../state/types.js" */

const STALE_AFTER_MS = 300;

/**
 * @param {object} props
 * @param {Model} props.model
 * @param {boolean} props.standalone Whether the view has the page to itself.
 * @param {boolean} [props.needsStart] Whether Python waits to be asked for, as in an embed.
 */
export function Tool({ model, standalone, needsStart = false }) {
  const root = useRef(/** @type {HTMLDivElement | null} */ (null));
  useChanges(model);
  useDisplay(model, root, standalone ? 560 : 420);
  useSliding(root, model.held);
  const { view, fault, foreign } = model;
  const panel = useRef(/** @type {HTMLDivElement | null} */ (null));
  const text = useText(model, panel);
  const stale = useLasting(model.outdated, STALE_AFTER_MS);

  /** @param {View["figures"]} some */
  const figures = (some) =>
    some.map(([name, slot]) => (
      <Figure key={name} name={name} slot={slot} standalone={standalone} />
    ));
  const beside = view.figures.filter(([, slot]) => slot === "side");
  const staged = view.figures.filter(([, slot]) => slot !== "side");
  // The player goes under the first row of figures, where both are in sight at once.
  const firstRow = staged.slice(0, 2).every(([, slot]) => slot === "half") ? 2 : 1;
  const hasSide = view.side.length > 0 || beside.length > 0;
  const strayFault = fault && !model.typing && !hasControl(view, fault.key) ? fault : null;
  const waiting = foreign && !standalone && !fault;
  // A figure's corner has the color of its theme, which a printed page does not wait to change.
  const dark = [...model.pixels.values()].some(({ data }) => data[0] < 128);
  const states = { "has-side": hasSide, stale, foreign, waiting, dark, faulted: fault !== null };
  const classes = Object.entries(states).flatMap(([name, holds]) => (holds ? [name] : []));

  return (
    <ModelContext.Provider value={{ model }}>
      <div class={`tool ${classes.join(" ")}`} ref={root}>
        <div class="inputs">
          {waiting ? <Poster /> : <Inputs blocks={view.inputs} examples={view.examples} />}
          <Fault fault={strayFault} removable />
        </div>
        {/* Screen readers wait while a region is busy, and so do not read out a whole drag. */}
        <div class="answer result" role="status" aria-busy={model.held}>
          {!foreign && <Blocks blocks={text.answer} />}
        </div>
        <div class="stage">
          <div class="figures">{figures(staged.slice(0, firstRow))}</div>
          <Activity needsStart={needsStart} />
          {view.player && <Player {...view.player} />}
        </div>
        <div class="side stack" aria-busy={model.held}>
          <Blocks blocks={text.side} />
          {figures(beside)}
        </div>
        {/* On a phone this comes after the controls, which so stay near the first figure. */}
        <div class="below">
          <div class="figures">{figures(staged.slice(firstRow))}</div>
          <div ref={panel}>
            {view.tabs ? (
              <Tabs {...view.tabs} panel={text.panel} />
            ) : (
              <div class="stack result">
                <Blocks blocks={text.panel} />
              </div>
            )}
          </div>
        </div>
      </div>
      {!standalone && <ViewBar />}
    </ModelContext.Provider>
  );
}

/** @param {{blocks: Block[], examples: boolean}} props */
function Inputs({ blocks, examples }) {
  // The first block keeps its place, and so its focus, when a formula box comes or goes below it.
  if (!examples || blocks[0]?.kind === "formula") return <Blocks blocks={blocks} />;
  return (
    <>
      <div class="first-row">
        <Blocks blocks={blocks.slice(0, 1)} />
        {!blocks.some(({ kind }) => kind === "formula") && <Examples />}
      </div>
      <Blocks blocks={blocks.slice(1)} />
    </>
  );
}
