// The Share button: a link to the view, and an iframe snippet with a live preview.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { reportActivity } from "../state/activity.js";
import { FRAMING, hides, without } from "../state/link.js";
import { Model } from "../state/model.js";
import { CopyButton } from "./CopyButton.jsx";
import { useUniqueId } from "./context.js";
import { Icon, IconButton } from "./Icon.jsx";
import { ShareParts } from "./ShareParts.jsx";
import { Tool } from "./Tool.jsx";
import { addressOf } from "./ViewBar.jsx";

/** @import {Params} from "../state/types.js" */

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
  const [hidden, setHidden] = useState(() =>
    model.view.parts.map(([name]) => name).filter((name) => hides(model.params, name)),
  );
  const [theme, setTheme] = useState("");
  const [height, setHeight] = useState(720);
  const preview = useMemo(() => new Model(model.prebuilt, model.runtime), [model]);
  const state = without(model.params, FRAMING);
  /** @type {Params} */
  const shared = { ...state, ...(hidden.length > 0 && { hide: hidden.join(",") }) };
  /** @type {Params} */
  const embedded = { ...shared, ...(theme && { theme }), embed: "1" };
  const source = addressOf(tool, embedded).replaceAll("&", "&amp;");
  const snippet =
    `<iframe src="${source}" title="Solver Lab: ${title}" width="100%" height="${height}" ` +
    'style="border: 0" loading="lazy" allow="clipboard-write"></iframe>';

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
      <ShareParts model={model} preview={preview} hidden={hidden} onChange={setHidden} />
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
      <Preview preview={preview} params={embedded} onHeight={setHeight} />
    </div>
  );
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
 * @param {{preview: Model, params: Params, onHeight: (height: number) => void}} props
 */
function Preview({ preview, params, onHeight }) {
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    preview.open(params);
    preview.wake();
  }, [preview, JSON.stringify(params)]);
  useLayoutEffect(() => reportActivity([preview]), [preview]);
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
