// From pointer, wheel and key events on a figure to the gestures that Python interprets.
// Places are fractions of the plotting area, from its bottom left corner.

/** @import {Model} from "../../state/model.js" */
/** @import {Picture} from "../../state/types.js" */
/** @typedef {[number, number]} Place */
/** @typedef {[number, number, number, number]} Part Left, right, bottom and top. */

const CLICK_SLOP_PX = 5;
const BURST_MS = 300;
/** @type {Part} */
const WHOLE = [0, 1, 0, 1];
/** @type {Record<string, Place>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

let serials = 0;

/**
 * The part in view after what was at `from` is carried to `to` and magnified.
 * @param {Part} part @param {Place} from @param {Place} to @param {number} zoom @returns {Part}
 */
function carried([left, right, bottom, top], from, to, zoom) {
  const [width, height] = [(right - left) / zoom, (top - bottom) / zoom];
  const newLeft = left + from[0] * (right - left) - to[0] * width;
  const newBottom = bottom + from[1] * (top - bottom) - to[1] * height;
  return [newLeft, newLeft + width, newBottom, newBottom + height];
}

export class Gestures {
  /** @type {Map<number, Place>} */ #pointers = new Map();
  /** @type {{x: number, y: number, handle: string | null, grip: Place, moved: boolean} | null} */
  #press = null;
  /** @type {{serial: number, origin: Picture["origin"], part: Part, sent: boolean, time: number} | null} */
  #action = null;

  /** @param {Model} model @param {string} name @param {() => HTMLElement} surface */
  constructor(model, name, surface) {
    this.model = model;
    this.name = name;
    this.surface = surface;
  }

  get picture() {
    return this.model.pictures[this.name];
  }

  /** @param {PointerEvent} event */
  down(event) {
    if (event.button !== 0) return;
    const place = this.#place(event);
    this.#pointers.set(event.pointerId, place);
    this.surface().setPointerCapture(event.pointerId);
    if (this.#press && this.#pointers.size > 1) {
      Object.assign(this.#press, { handle: null, moved: true });
      return;
    }
    const name = /** @type {HTMLElement} */ (event.target).dataset.handle;
    const handle = this.picture.handles.find((candidate) => candidate.name === name);
    /** @type {Place} */
    const grip = handle ? [handle.u - place[0], handle.v - place[1]] : [0, 0];
    this.#press = { x: event.clientX, y: event.clientY, handle: name ?? null, grip, moved: false };
    this.#begin();
  }

  /** @param {PointerEvent} event */
  move(event) {
    const press = this.#press;
    const last = this.#pointers.get(event.pointerId);
    if (!press || !last) return;
    const slop = press.handle === null ? CLICK_SLOP_PX : 1;
    press.moved ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > slop;
    if (!press.moved) return;
    const place = this.#place(event);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, place);
    if (press.handle !== null) {
      this.#moveTo(press.handle, [place[0] + press.grip[0], place[1] + press.grip[1]], true);
    } else if (other) {
      this.#carry(other, other, this.#distance(place, other) / this.#distance(last, other));
    } else {
      this.#carry(last, place, 1);
    }
  }

  /** @param {PointerEvent} event */
  up(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size > 0) return;
    const press = this.#press;
    const place = this.#place(event);
    const inside = place.every((fraction) => fraction >= 0 && fraction <= 1);
    const clicked = event.type === "pointerup" && press?.moved === false && press.handle === null;
    if (clicked && inside && this.picture.taps) this.#moveTo(null, place, false);
    this.#press = this.#action = null;
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30);
    const amount = Math.min(Math.max(pixels * (event.ctrlKey ? 0.01 : 0.002), -0.3), 0.3);
    const place = this.#place(event);
    this.#continueBurst();
    this.#carry(place, place, Math.exp(-amount));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#continueBurst();
    this.#carry([0.5, 0.5], [0.5, 0.5], factor);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const name = /** @type {HTMLElement} */ (event.target).dataset.handle;
    const handle = this.picture.handles.find((candidate) => candidate.name === name);
    const arrow = ARROWS[event.key];
    if (arrow && handle) {
      const stride = event.shiftKey ? 0.1 : 0.02;
      this.#begin();
      this.#moveTo(handle.name, [handle.u + arrow[0] * stride, handle.v + arrow[1] * stride], true);
    } else if (arrow && this.picture.origin.key) {
      this.#continueBurst();
      this.#carry([0.1 * arrow[0], 0.1 * arrow[1]], [0, 0], 1);
    } else if (["+", "=", "-"].includes(event.key)) {
      this.zoom(event.key === "-" ? 1 / 1.5 : 1.5);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Forget the action under way, as when the view is reset. */
  end() {
    this.#action = null;
  }

  #begin() {
    const { origin } = this.picture;
    this.#action = { serial: ++serials, origin, part: WHOLE, sent: false, time: 0 };
  }

  /** Quick repeats add up from one origin, since the figure may not have caught up with them. */
  #continueBurst() {
    const recent = performance.now() - (this.#action?.time ?? 0) < BURST_MS || this.model.working;
    if (!this.#action || this.#action.part === WHOLE || !recent) this.#begin();
  }

  /** @param {Place} from @param {Place} to @param {number} zoom */
  #carry(from, to, zoom) {
    if (!this.#action?.origin.key || !Number.isFinite(zoom) || zoom <= 0) return;
    this.#action.part = carried(this.#action.part, from, to, zoom);
    this.#send({ part: this.#action.part }, true);
  }

  /** @param {string | null} handle @param {Place} place @param {boolean} ongoing */
  #moveTo(handle, place, ongoing) {
    const [u, v] = place.map((fraction) => Math.min(Math.max(fraction, 0.005), 0.995));
    this.#send({ handle, u, v }, ongoing);
  }

  /** @param {object} details @param {boolean} ongoing */
  #send(details, ongoing) {
    const action = this.#action;
    if (!action) return;
    const { serial, origin } = action;
    const gesture = { figure: this.name, serial, origin, began: !action.sent, ...details };
    Object.assign(action, { sent: true, time: performance.now() });
    this.model.gesture(gesture, ongoing);
  }

  /** @param {MouseEvent} event @returns {Place} */
  #place(event) {
    const shown = this.surface().getBoundingClientRect();
    const { size, box } = this.picture;
    const x = ((event.clientX - shown.left) * size[0]) / shown.width;
    const y = ((event.clientY - shown.top) * size[1]) / shown.height;
    return [(x - box[0]) / box[2], 1 - (y - box[1]) / box[3]];
  }

  /** @param {Place} one @param {Place} other */
  #distance(one, other) {
    const [, , width, height] = this.picture.box;
    return Math.hypot((one[0] - other[0]) * width, (one[1] - other[1]) * height);
  }
}
