import { Blocks } from "./blocks/Blocks.jsx";
import { useModel, useUniqueId } from "./context.js";

/** @import {Block} from "../state/types.js" */

/** @param {{tabs: [string, string][], open: string, panel: Block[]}} props */
export function Tabs({ tabs, open, panel }) {
  const model = useModel();
  const id = useUniqueId();
  const names = tabs.map(([name]) => name);
  const chosen = names.includes(model.params.tab) ? model.params.tab : open;

  /** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
  function onKeyDown(event) {
    const at = names.indexOf(chosen);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const index = (to + names.length) % names.length;
    /** @type {HTMLElement} */ (event.currentTarget.children[index]).focus({ preventScroll: true });
    model.set({ tab: names[index], page: null });
  }

  return (
    <div class="tabs">
      <div role="tablist" aria-label="Details" onKeyDown={onKeyDown}>
        {tabs.map(([name, label]) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={`${id}-${name}`}
            aria-selected={name === chosen}
            aria-controls={`${id}-panel`}
            tabIndex={name === chosen ? 0 : -1}
            onClick={() => model.set({ tab: name, page: null })}
          >
            {label}
          </button>
        ))}
      </div>
      <div
        role="tabpanel"
        id={`${id}-panel`}
        aria-labelledby={`${id}-${chosen}`}
        class={`stack result tab-${open}`}
      >
        <Blocks blocks={panel} />
      </div>
    </div>
  );
}
