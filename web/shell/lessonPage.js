// A page of text with live figures in it: a lesson, the contents or the home page.

import { h, render } from "preact";
import { reportActivity } from "../state/activity.js";
import { only, readFragment } from "../state/link.js";
import { CopyButton } from "../ui/CopyButton.jsx";
import { hostEmbed } from "./embed.js";
import { showProgress } from "./lessonProgress.js";
import { part, parts, startExercise, startPrediction } from "./lessonTasks.js";
import { mountView } from "./views.jsx";

/** @import {Model} from "../state/model.js" */
/** @import {Params} from "../state/types.js" */
/** @typedef {{figure: HTMLElement, model: Model, close: () => void}} Live */

const NEAR_PIXELS = 500;

/** @param {HTMLElement} main @returns {import("./navigation.js").OpenPage} */
export function openLessonPage(main) {
  const framing = readFragment(location.hash);
  const embedded = framing.embed === "1";
  for (const box of parts(main, ".prediction")) startPrediction(box);
  for (const box of parts(main, ".code:not(.view *)")) startCopying(box);
  const lives = parts(main, ".live").map((figure) => startFigure(figure, framing));
  const models = lives.map(({ model }) => model);
  showProgress(main);
  if (embedded) keepLinksInPlace(main);
  const stops = [
    wakeWhenNear(lives, embedded),
    reportActivity(models),
    ...(embedded ? [hostEmbed(models)] : []),
    ...lives.map(({ close }) => close),
  ];
  // Navigation scrolls a new page to its top once this has returned.
  queueMicrotask(() => showSection(location.hash));
  return {
    followLink: () => showSection(location.hash),
    beforeLeaving() {},
    close() {
      for (const stop of stops) stop();
    },
  };
}

/** @param {HTMLElement} figure @param {Params} framing @returns {Live} */
function startFigure(figure, framing) {
  const needsStart = framing.embed === "1";
  const { model, close, typed } = mountView(part(figure, ".view"), { needsStart });
  model.open({ ...model.params, ...only(framing, ["theme"]) });
  if (Object.keys(typed).length > 0) model.set(typed);
  const exercise = /** @type {HTMLElement | null} */ (figure.closest(".exercise"));
  if (exercise) startExercise(exercise, model);
  return { figure, model, close };
}

/** In an embed, none wakes until the reader has woken one. @param {Live[]} lives @param {boolean} embedded */
function wakeWhenNear(lives, embedded) {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        const model = lives.find(({ figure }) => figure === target)?.model;
        if (model && !model.awake) model.wake();
      }
    },
    { rootMargin: `${NEAR_PIXELS}px` },
  );
  let watching = false;
  function watch() {
    if (watching) return;
    watching = true;
    for (const { figure } of lives) observer.observe(figure);
  }
  if (embedded) {
    for (const { model } of lives) model.subscribe(() => model.awake && watch());
  } else {
    // The first figure has no need to wait for a frame, and the page is loading until it is live.
    lives.find(({ figure }) => !figure.closest(".revealed"))?.model.wake();
    watch();
  }
  return () => observer.disconnect();
}

/** Scroll to the heading in "#momentum" or "#momentum&embed=1". @param {string} fragment */
function showSection(fragment) {
  const [name] = [...new URLSearchParams(fragment.slice(1))].find(([, value]) => !value) ?? [];
  const heading = name ? document.getElementById(name) : null;
  // Unlike scrollIntoView, this leaves a host page where it is.
  if (heading) scrollBy(0, heading.getBoundingClientRect().top - 16);
}

/** No link may take `embed=1` out of the address, or add to the host's history. @param {HTMLElement} main */
function keepLinksInPlace(main) {
  for (const link of main.querySelectorAll("a")) {
    if (link.getAttribute("href")?.startsWith("#")) {
      link.onclick = (event) => {
        event.preventDefault();
        document.getElementById(decodeURIComponent(link.hash.slice(1)))?.scrollIntoView();
      };
    } else {
      link.target = "_blank";
    }
  }
}

/** @param {HTMLElement} box A prerendered block of code. */
function startCopying(box) {
  const bar = part(box, ".code-bar");
  const title = bar.firstElementChild?.textContent;
  render(
    [h("span", null, title), h(CopyButton, { text: part(box, "code").textContent ?? "" })],
    bar,
  );
}
