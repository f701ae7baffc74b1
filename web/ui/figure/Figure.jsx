import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useModel } from "../context.js";
import { IconButton, Swatch } from "../Icon.jsx";
import { Gestures } from "./gestures.js";
import { Still } from "./Still.jsx";

/** @import {Picture} from "../../state/types.js" */

// With more handles than this, the keyboard is better served by the table of their values.
const MOST_TAB_STOPS = 6;
const SCROLL_SETTLES_MS = 500;
const CLICK = globalThis.matchMedia?.("(pointer: coarse)").matches ? "Tap" : "Click";

let lastScroll = Number.NEGATIVE_INFINITY;
globalThis.addEventListener?.("scroll", () => {
  lastScroll = performance.now();
});

/** @param {{name: string, slot: string, standalone: boolean}} props A `standalone` view has the page to itself. */
export function Figure({ name, slot, standalone }) {
  const model = useModel();
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const surface = useRef(/** @type {HTMLDivElement | null} */ (null));
  const gestures = useMemo(
    () => new Gestures(model, name, () => /** @type {HTMLElement} */ (surface.current)),
    [model, name],
  );
  const picture = model.pictures[name];
  const known = picture !== undefined;

  useLayoutEffect(() => {
    const paint = () => paintOn(canvas.current, model.pixels.get(name));
    model.painters.set(name, paint);
    paint();
    return () => void model.painters.delete(name);
  }, [model, name, known]);

  // A table's points are many handles, and most drags move none of them.
  const places = known ? JSON.stringify([picture.handles, picture.box, picture.size]) : "";
  const handles = useMemo(() => known && <Handles picture={picture} />, [places]);

  if (!known) return null;
  const painted = model.pixels.has(name);
  const stills = painted || model.foreign ? undefined : model.prebuilt.stills[name];
  const blank = !painted && !stills;
  const { key: viewKey, turn } = picture.origin;
  const hint = hintFor(picture.hint, Boolean(model.prebuilt.goal));
  const zooms = viewKey !== null && turn === null && !blank;

  /** The wheel scrolls a page of text, and a page that is already moving. @param {WheelEvent} event */
  function onWheel(event) {
    const scrolling = !standalone || performance.now() - lastScroll < SCROLL_SETTLES_MS;
    if (!zooms || (scrolling && !event.ctrlKey && !event.metaKey)) return;
    event.preventDefault();
    gestures.wheel(event);
  }

  return (
    <figure class={`figure ${slot}`} data-figure={name}>
      <div class="framed">
        {/* biome-ignore lint/a11y/noStaticElementInteractions: it relays its canvas's and handles' events */}
        <div
          class={`surface ${blank ? "blank" : ""} ${picture.taps ? "taps" : ""} ${viewKey ? "pans" : ""}`}
          ref={surface}
          style={
            stills
              ? undefined
              : { aspectRatio: picture.size.join("/"), maxWidth: `${picture.size[0]}px` }
          }
          onPointerDown={(event) => blank || gestures.down(event)}
          onPointerMove={(event) => gestures.move(event)}
          onPointerUp={(event) => gestures.up(event)}
          onPointerCancel={(event) => gestures.up(event)}
          onKeyDown={(event) => gestures.key(event)}
          onWheel={onWheel}
        >
          {/* A new element for a new theme: Firefox calls an image corrupt if it is swapped midway. */}
          {stills && <Still key={model.params.theme} stills={stills} theme={model.params.theme} />}
          <canvas
            ref={canvas}
            role="img"
            aria-label={blank ? "The figure has not been drawn yet." : picture.description}
            tabIndex={viewKey ? 0 : undefined}
          />
          {!blank && handles}
        </div>
        {viewKey && !blank && (
          <div class="figure-tools">
            {viewKey in model.params && (
              <IconButton
                icon="frame"
                label="Reset the view"
                onClick={() => {
                  gestures.end();
                  model.set({ [viewKey]: null });
                }}
              />
            )}
            {zooms && (
              <IconButton icon="minus" label="Zoom out" onClick={() => gestures.zoom(1 / 1.6)} />
            )}
            {zooms && <IconButton icon="plus" label="Zoom in" onClick={() => gestures.zoom(1.6)} />}
          </div>
        )}
      </div>
      {!blank && (picture.key.length > 0 || hint) && (
        <figcaption>
          {picture.key.map((entry) => (
            <span class="key">
              <Swatch swatch={entry} />
              {entry.label}
            </span>
          ))}
          {hint && <span class="hint">{hint}</span>}
        </figcaption>
      )}
    </figure>
  );
}

/** An exercise says itself what to move, and a click may move what it keeps fixed. @param {string} hint @param {boolean} inExercise */
function hintFor(hint, inExercise) {
  return inExercise ? hint.replace(/Click[^.]*\./, "").trim() : hint.replace("Click", CLICK);
}

/** @param {HTMLCanvasElement | null} canvas @param {ImageData | undefined} image */
function paintOn(canvas, image) {
  if (!canvas || !image) return;
  if (canvas.width !== image.width) canvas.width = image.width;
  if (canvas.height !== image.height) canvas.height = image.height;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  performance.mark("frame");
}

/** @param {{picture: Picture}} props */
function Handles({ picture: { handles, box, size } }) {
  return (
    <>
      {handles.map(({ name, label, u, v }) => {
        const style = {
          left: `${(100 * (box[0] + u * box[2])) / size[0]}%`,
          top: `${(100 * (box[1] + (1 - v) * box[3])) / size[1]}%`,
        };
        const common = { class: "handle", "data-handle": name, style };
        if (handles.length > MOST_TAB_STOPS) return <span key={name} {...common} />;
        const help = `${label}: drag it, or move it with the arrow keys`;
        return <button key={name} type="button" aria-label={help} {...common} />;
      })}
    </>
  );
}
