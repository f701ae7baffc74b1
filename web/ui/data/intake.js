// Handing what is pasted, dropped or chosen to Python, which decides what it is.

import { useEffect, useState } from "preact/hooks";
import { attach } from "./tables.js";

/** @import {Model} from "../../state/model.js" */

/** FNV-1a, which tells a file that is opened again from another of its name. @param {Uint8Array} bytes */
function checksum(bytes) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < bytes.length; index++) {
    hash = Math.imul(hash ^ bytes[index], 0x01000193);
  }
  return (hash >>> 0).toString(16);
}

/** @param {Model} model @param {string} name @param {Uint8Array} bytes */
function open(model, name, bytes) {
  const key = `${checksum(bytes)}/${name}`;
  attach(model, key, bytes);
  model.set({ open: key });
}

/** @param {Model} model @param {string} text */
export function openText(model, text) {
  open(model, "", new TextEncoder().encode(text));
}

/** @param {Model} model @param {File} file */
export async function openFile(model, file) {
  const content = await file.arrayBuffer();
  open(model, file.name || "file", new Uint8Array(content));
}

/** Whether text is more than one cell. @param {string} text */
const isTable = (text) => /[\t\n]/.test(text.trim());

/** @param {EventTarget | null} target */
const takesText = (target) =>
  target instanceof Element && target.matches("textarea, input[type=text], [contenteditable]");

/**
 * Take a drop, a paste and the keys for undo from anywhere in the panel's tool, or in the page if
 * it has only one such panel.
 * @param {Model} model
 * @param {{current: HTMLElement | null}} panel
 * @param {(file: File) => void} onFile
 * @returns {boolean} Whether a file is being dragged over it.
 */
export function useIntake(model, panel, onFile) {
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    /**
     * @template {keyof DocumentEventMap} Type
     * @param {Type} type @param {(event: DocumentEventMap[Type]) => void} handle
     */
    function listen(type, handle) {
      /** @param {DocumentEventMap[Type]} event */
      const ifOurs = (event) => {
        const alone = document.querySelectorAll(".data").length === 1;
        const target = /** @type {Node} */ (event.target);
        if (alone || panel.current?.closest(".tool")?.contains(target)) handle(event);
      };
      document.addEventListener(type, ifOurs, { signal: listening.signal });
    }

    listen("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(true);
    });
    listen("dragleave", () => setHovering(false));
    listen("drop", (event) => {
      setHovering(false);
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      onFile(file);
    });
    listen("paste", (event) => {
      const inGrid = event.target instanceof Element && event.target.closest(".data-grid");
      if (takesText(event.target) && !inGrid) return;
      // A spreadsheet offers its cells both as text and as a picture, so text comes first.
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const file = event.clipboardData?.files[0];
      // What was half typed belongs to the table that is there now.
      if (inGrid && isTable(text)) /** @type {HTMLElement} */ (event.target).blur();
      if (isTable(text)) openText(model, text);
      else if (file && !file.type.startsWith("image/")) onFile(file);
      else return;
      event.preventDefault();
    });
    listen("keydown", (event) => {
      const key = event.key?.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
      const target = /** @type {HTMLElement} */ (event.target);
      if (takesText(target) && !target.matches(".data-grid input:not(.typed)")) return;
      event.preventDefault();
      const action = key === "y" || event.shiftKey ? "Redo" : "Undo";
      /** @type {HTMLElement | null | undefined} */ (
        panel.current?.querySelector(`button[aria-label=${action}]`)
      )?.click();
    });
    return () => listening.abort();
  }, [model, panel, onFile]);

  return hovering;
}
