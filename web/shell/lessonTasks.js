// What a lesson asks of its reader: predictions and exercises.

import { sameParams } from "../state/link.js";
import { recall, remember } from "./lessonProgress.js";

/** @import {Model} from "../state/model.js" */

/** @param {Element} within @param {string} selector */
export const part = (within, selector) =>
  /** @type {HTMLElement} */ (within.querySelector(selector));

/** @param {Element} within @param {string} selector */
export const parts = (within, selector) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** Rewriting a live region with the same words would have them read out again. @param {Element} element @param {string} text */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Choosing an option reveals what follows it. @param {HTMLElement} box */
export function startPrediction(box) {
  const name = box.dataset.name ?? "";
  const options = parts(box, ".options button");

  /** @param {HTMLElement} chosen */
  function reveal(chosen) {
    for (const option of options) option.ariaPressed = String(option === chosen);
    box.dataset.answered = "";
    const letter = part(box, "[data-right] .letter").textContent;
    const right = "right" in chosen.dataset;
    say(part(box, ".response"), right ? "Yes. Here is why." : `It is ${letter}. Here is why.`);
  }

  options.forEach((option, index) => {
    if (recall(name) === String(index)) reveal(option);
    option.onclick = () => {
      remember(name, String(index));
      reveal(option);
    };
  });
}

/** Show how the goal stands whenever Python has judged it. @param {HTMLElement} box @param {Model} model */
export function startExercise(box, model) {
  const name = box.dataset.name ?? "";
  const restore = part(box, "[data-act=restore]");
  let helped = false;

  function showMoral() {
    for (const moral of parts(box, ".moral")) moral.hidden = false;
  }

  function showSolved() {
    part(box, ".kicker .badge").hidden = false;
    showMoral();
  }

  function judge() {
    helped &&= !sameParams(model.params, model.preset);
    const { goal } = model.view;
    if (!goal || (model.outdated && !model.fault)) return;
    const valid = !model.fault;
    showConditions(parts(box, ".goal li"), valid ? goal.conditions : []);
    restore.hidden = !valid || Object.keys(goal.restore).length === 0;
    const met = valid && goal.met;
    part(box, ".goal").classList.toggle("met", met);
    const success = helped ? "This is one solution. Reset, and find your own." : "Solved.";
    const strayed = restore.hidden
      ? ""
      : "You have moved something that this exercise keeps fixed.";
    say(part(box, ".standing"), met ? success : strayed);
    // A slider that only sweeps through the answer has not found it.
    if (!met || model.busy) return;
    if (helped) return showMoral();
    remember(name, "solved");
    showSolved();
  }

  restore.onclick = () => model.set(model.view.goal?.restore);
  part(box, "[data-act=solve]").onclick = () => {
    helped = true;
    const solution = JSON.parse(box.dataset.solution ?? "{}");
    model.replace({ ...model.preset, ...solution });
  };
  if (recall(name)) showSolved();
  model.subscribe(judge);
  judge();
}

/** @param {HTMLElement[]} rows @param {{met: boolean, now: string}[]} conditions */
function showConditions(rows, conditions) {
  rows.forEach((row, index) => {
    const { met = false, now = "" } = conditions[index] ?? {};
    row.classList.toggle("met", met);
    say(part(row, ".unseen"), met ? "Met: " : "Not met: ");
    say(part(row, ".now"), now && `now ${now}`);
  });
}
