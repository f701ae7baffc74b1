import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";

/** @import {Model} from "../state/model.js" */

/** The value is wrapped so that each change of the model is a new value. */
export const ModelContext = createContext(/** @type {{model: Model}} */ ({}));

export function useModel() {
  return useContext(ModelContext).model;
}

/** Render again whenever the source changes. @param {{subscribe(listener: () => void): () => void} | null} source */
export function useChanges(source) {
  const [, setVersion] = useState(0);
  useLayoutEffect(() => source?.subscribe(() => setVersion((version) => version + 1)), [source]);
}

/** True once `condition` has held for a while: short waits deserve no spinner. @param {boolean} condition @param {number} delay */
export function useLasting(condition, delay) {
  const [lasted, setLasted] = useState(false);
  useLayoutEffect(() => {
    if (!condition) return setLasted(false);
    const timer = setTimeout(() => setLasted(true), delay);
    return () => clearTimeout(timer);
  }, [condition, delay]);
  return condition && lasted;
}

let ids = 0;

/** Preact's own ids start again in each view, and a lesson has many. */
export function useUniqueId() {
  return useState(() => `id-${++ids}`)[0];
}
