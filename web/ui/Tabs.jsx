import { useRef } from "preact/hooks";
import { Blocks } from "./blocks/Blocks.jsx";
import { useModel, useUniqueId } from "./context.js";

const READABLE_MS = 120;

/** @param {{tabs: [string, string][], open: string}} props */
export function Tabs({ tabs, open }) {
  const model = useModel();
  const id = useUniqueId();
  // Typesetting each frame of a drag would take the time that its figure needs.
  const panel = useRef({ blocks: model.view.panel, time: 0 });
  const due = !model.held || performance.now() - panel.current.time > READABLE_MS;
  if (due && panel.current.blocks !== model.view.panel) {
    panel.current = { blocks: model.view.panel, time: performance.now() };
  }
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
        <Blocks blocks={panel.current.blocks} />
      </div>
    </div>
  );
}
