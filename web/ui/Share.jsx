// The Share button: a link to the view, and an iframe snippet with a live preview.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { FRAMING, without } from "../state/link.js";
import { Model } from "../state/model.js";
import { CopyButton } from "./CopyButton.jsx";
import { useUniqueId } from "./context.js";
import { Icon, IconButton } from "./Icon.jsx";
import { Tool } from "./Tool.jsx";
import { addressOf } from "./ViewBar.jsx";

/** @import {Params} from "../state/types.js" */

// The parts that show where a run goes, and so lead to the answer.
const WORKING = ["rule", "table", "export"];
const THEMES = { "": "Follow the reader", light: "Light", dark: "Dark" };

/** @param {{model: Model}} props */
export function Share({ model }) {
  const [open, setOpen] = useState(false);
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    if (open) dialog.current?.showModal();
  }, [open]);
  return (
    <>
      <button type="button" class="share-button" onClick={() => setOpen(true)}>
        <Icon name="share" />
        Share
      </button>
      <dialog class="share" ref={dialog} aria-label="Share" onClose={() => setOpen(false)}>
        {open && <Sharing model={model} onClose={() => dialog.current?.close()} />}
      </dialog>
    </>
  );
}

/** @param {{model: Model, onClose: () => void}} props */
function Sharing({ model, onClose }) {
  const { tool, title } = model.prebuilt;
  const [hidden, setHidden] = useState(() => hiddenParts(model));
  const [theme, setTheme] = useState("");
  const [height, setHeight] = useState(720);
  const state = without(model.params, FRAMING);
  /** @type {Params} */
  const shared = { ...state, ...(hidden.length > 0 && { hide: hidden.join(",") }) };
  /** @type {Params} */
  const embedded = { ...shared, ...(theme && { theme }), embed: "1" };
  const source = addressOf(tool, embedded).replaceAll("&", "&amp;");
  const snippet =
    `<iframe src="${source}" title="Solver Lab: ${title}" width="100%" height="${height}" ` +
    'style="border: 0" loading="lazy" allow="clipboard-write"></iframe>';

  /** @param {string} name */
  const toggle = (name) =>
    setHidden(hidden.includes(name) ? hidden.filter((each) => each !== name) : [...hidden, name]);
  const telling = model.view.parts
    .map(([name]) => name)
    .filter((name) => WORKING.includes(name) && !hidden.includes(name));
  const hasRuns = model.view.parts.some(([name]) => name === "rule");

  return (
    <div class="stack">
      <div class="share-title">
        <h2>Share this view</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {"file" in state && !("data" in state) && (
        <p class="text warning">
          The table is too large for a link, so whoever opens one will be asked for the file. To
          share the data too, use Save.
        </p>
      )}
      <Copyable label="Link" text={addressOf(tool, shared)} />
      <Copyable label="Embed" text={snippet} />
      <fieldset class="share-parts">
        <legend class="heading">Show</legend>
        {model.view.parts.map(([name, label]) => (
          <label key={name}>
            <input type="checkbox" checked={!hidden.includes(name)} onChange={() => toggle(name)} />
            {label}
          </label>
        ))}
      </fieldset>
      {hasRuns && hidden.includes("answer") && telling.length > 0 && (
        <p class="text note">
          The steps of a run still lead to the answer.{" "}
          <button type="button" class="pill" onClick={() => setHidden([...hidden, ...telling])}>
            Hide them too
          </button>
        </p>
      )}
      <div class="share-title">
        <p class="heading">Preview of the embed</p>
        <select
          class="box"
          aria-label="Theme of the embed"
          onChange={(event) => setTheme(event.currentTarget.value)}
        >
          {Object.entries(THEMES).map(([value, label]) => (
            <option value={value}>{label}</option>
          ))}
        </select>
      </div>
      <Preview model={model} params={embedded} onHeight={setHeight} />
    </div>
  );
}

/** @param {Model} model */
function hiddenParts({ params, view }) {
  const [hide, show] = [params.hide?.split(","), params.show?.split(",")];
  return view.parts
    .map(([name]) => name)
    .filter((name) => {
      const names = [name, name.split(".").at(-1) ?? name];
      const listedIn = (/** @type {string[]} */ list) => names.some((each) => list.includes(each));
      return listedIn(hide ?? []) || (show !== undefined && !listedIn(show));
    });
}

/** @param {{label: string, text: string}} props */
function Copyable({ label, text }) {
  const id = useUniqueId();
  return (
    <div class="share-copy">
      <label for={id}>{label}</label>
      <input
        id={id}
        class="box"
        readOnly
        value={text}
        onFocus={(event) => event.currentTarget.select()}
      />
      <CopyButton text={text} label={`Copy ${label.toLowerCase()}`} />
    </div>
  );
}

/**
 * A second view on the page's own Python, which unlike a frame appears at once.
 * @param {{model: Model, params: Params, onHeight: (height: number) => void}} props
 */
function Preview({ model, params, onHeight }) {
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null));
  const preview = useMemo(() => new Model(model.prebuilt, model.runtime), [model]);
  useLayoutEffect(() => {
    preview.open(params);
    preview.wake();
  }, [preview, JSON.stringify(params)]);
  useEffect(() => {
    const sizes = new ResizeObserver(([{ target }]) => {
      onHeight(10 * Math.ceil(target.clientHeight / 10));
    });
    if (holder.current) sizes.observe(holder.current);
    return () => {
      sizes.disconnect();
      preview.close();
    };
  }, [preview, onHeight]);
  return (
    <div class="share-preview" ref={holder} style={{ colorScheme: params.theme }}>
      <div class="view">
        <Tool model={preview} standalone={false} />
      </div>
    </div>
  );
}
