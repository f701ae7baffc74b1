/** @import {Block, View} from "./types.js" */

/**
 * After bad input the last good view stays, under whatever controls the tool had laid out by then.
 * @param {View} partial @param {View} last @returns {View}
 */
export function withControlsOf(partial, last) {
  return {
    ...last,
    inputs: merge(partial.inputs, last.inputs),
    side: merge(partial.side, last.side),
    panel: merge(partial.panel, last.panel),
  };
}

/** @param {Block[]} made @param {Block[]} old @returns {Block[]} */
function merge(made, old) {
  const names = new Set(made.map((block) => block.name));
  const rest = old.slice(made.length).filter((block) => !block.name || !names.has(block.name));
  const merged = made.map((block, index) => {
    const before = old[index];
    const continues = block.blocks && block.kind === before?.kind && block.name === before.name;
    return continues ? { ...block, blocks: merge(block.blocks, before.blocks ?? []) } : block;
  });
  return [...merged, ...rest];
}

/** Whether a control with this name is among the blocks. @param {Block[]} blocks @param {string | null} name @returns {boolean} */
export function holdsControl(blocks, name) {
  return blocks.some(
    (block) =>
      ("default" in block && block.name === name) || holdsControl(block.blocks ?? [], name),
  );
}

/** @param {View} view @param {string | null} name */
export function hasControl(view, name) {
  return holdsControl([...view.inputs, ...view.answer, ...view.side, ...view.panel], name);
}
