import { useEffect, useState } from "preact/hooks";
import { useModel } from "./context.js";
import { Icon, IconButton } from "./Icon.jsx";

// The first steps teach the most, so play starts slowly and gathers speed.
const SLOWEST_STEPS_PER_SECOND = 2;
const SPEED_PER_STEP = 0.45;

/** @param {{last: number, noun: string}} props */
export function Player({ last, noun }) {
  const model = useModel();
  const [playing, setPlaying] = useState(false);
  const current = () => Math.min(Math.max(Math.floor(Number(model.params.player)) || 0, 0), last);
  const step = current();

  /** @param {number} to */
  const show = (to) =>
    model.set({ player: `${Math.min(Math.max(to, 0), last)}`, page: null }, "slide");
  /** @param {number} to */
  function jump(to) {
    setPlaying(false);
    show(to);
  }

  useEffect(() => {
    if (!playing) return;
    let position = current() >= last ? 0 : current();
    let shown = position;
    let before = performance.now();
    show(shown);
    let frame = requestAnimationFrame(function advance() {
      // Any other change of step, such as a new formula makes, ends the play.
      if (model.params.player !== `${shown}`) return setPlaying(false);
      const now = performance.now();
      const speed = Math.max(SLOWEST_STEPS_PER_SECOND, SPEED_PER_STEP * position);
      position = Math.min(position + (speed * Math.min(now - before, 100)) / 1000, last);
      before = now;
      if (Math.floor(position) > shown) {
        shown = Math.floor(position);
        show(shown);
      }
      if (position >= last) setPlaying(false);
      else frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing, last]);

  const total = last.toLocaleString("en-US");
  return (
    <div class="player">
      <IconButton icon="first" label={`First ${noun}`} onClick={() => jump(0)} />
      <IconButton
        icon="back"
        label={`Previous ${noun}`}
        onClick={() => jump(step - 1)}
        disabled={step === 0}
      />
      <button type="button" class="play" onClick={() => setPlaying(!playing)}>
        <Icon name={playing ? "pause" : "play"} />
        <span>{playing ? "Pause" : "Play"}</span>
      </button>
      <IconButton
        icon="forward"
        label={`Next ${noun}`}
        onClick={() => jump(step + 1)}
        disabled={step === last}
      />
      <input
        type="range"
        name="player"
        aria-label={`Current ${noun}`}
        min={0}
        max={last}
        value={step}
        style={{ "--filled": `${last && (100 * step) / last}%` }}
        onInput={(event) => jump(event.currentTarget.valueAsNumber)}
      />
      <span class="player-count" style={{ minWidth: `${noun.length + 2 * total.length + 3}ch` }}>
        {"player" in model.params ? (
          <>
            {noun} <strong>{step.toLocaleString("en-US")}</strong> of {total}
          </>
        ) : (
          `${total} ${noun}${last === 1 ? "" : "s"}`
        )}
      </span>
    </div>
  );
}
