// What keeps a slider, and the figure that it moves, steady and in sight.

import { useEffect, useLayoutEffect } from "preact/hooks";

/** @import {RefObject} from "preact" */

const LINGER_MS = 1200;
const MARGIN = 8;

/** @param {RefObject<HTMLElement | null>} root A tool. @param {boolean} held */
export function useSliding(root, held) {
  useEffect(() => (root.current ? keepFigureInSight(root.current) : undefined), [root]);
  useLayoutEffect(
    () => (held && root.current ? holdHeights(root.current) : undefined),
    [root, held],
  );
}

/** Text that grew shorter would pull the figure or the slider from under the pointer. @param {HTMLElement} tool */
function holdHeights(tool) {
  const boxes = /** @type {HTMLElement[]} */ ([...tool.querySelectorAll(".answer, .method")]);
  const heights = boxes.map((box) => box.getBoundingClientRect().height);
  for (const [index, box] of boxes.entries()) box.style.minHeight = `${heights[index]}px`;
  return () => {
    for (const box of boxes) box.style.minHeight = "";
  };
}

/** While a slider moves, a figure that has scrolled away floats over the page. @param {HTMLElement} tool */
function keepFigureInSight(tool) {
  const watching = new AbortController();
  const { signal } = watching;
  /** @type {HTMLElement[] | null} Null until a slider moves. */
  let lifted = null;
  let timer = 0;

  function lower() {
    for (const figure of lifted ?? []) {
      figure.classList.remove("lifted");
      figure.style.translate = "";
    }
    lifted = null;
  }

  /** @param {Event} event */
  function onInput({ target }) {
    if (!(target instanceof HTMLElement && target.matches(".side [type=range]"))) return;
    clearTimeout(timer);
    lifted ??= lift(tool, target.getBoundingClientRect());
  }

  function linger() {
    clearTimeout(timer);
    timer = window.setTimeout(lower, LINGER_MS);
  }

  tool.addEventListener("input", onInput, { signal });
  for (const end of ["change", "pointerup"]) tool.addEventListener(end, linger, { signal });
  for (const away of ["wheel", "pointerdown"]) addEventListener(away, lower, { signal });
  return () => watching.abort();
}

/** Move the first row of figures to where it leaves the slider clear. @param {HTMLElement} tool @param {DOMRect} slider */
function lift(tool, slider) {
  const figures = /** @type {HTMLElement[]} */ ([...tool.querySelectorAll(".stage .figure")]);
  const boxes = figures.map((figure) => figure.getBoundingClientRect());
  if (boxes.length === 0 || boxes.some(({ top, height }) => top > -height / 3)) return [];
  const [{ top, height }] = boxes;
  const row = figures.filter((_, index) => boxes[index].top === top);
  const beside = boxes[row.length - 1].right <= slider.left;
  const fitsAbove = beside || slider.top > height + 2 * MARGIN;
  const place = fitsAbove ? MARGIN : innerHeight - height - MARGIN;
  if (!fitsAbove && place < slider.bottom) return [];
  for (const figure of row) {
    figure.classList.add("lifted");
    figure.style.translate = `0 ${Math.round(place - top)}px`;
  }
  return row;
}
