// What the runtime is doing, shown over the figure: loading, working, stopped or failed.

import { useChanges, useLasting, useModel } from "./context.js";

/** @import {ComponentChildren} from "preact" */

const SLOW_MS = 350;

/** @param {{needsStart: boolean}} props */
export function Activity({ needsStart }) {
  const model = useModel();
  const { runtime } = model;
  useChanges(runtime);
  const status = runtime?.status;
  const slow = useLasting(model.working && status?.state === "ready", SLOW_MS);

  if (!model.awake && !model.working) {
    if (!needsStart || model.live) return null;
    return (
      <div class="activity start">
        <button type="button" class="primary" onClick={() => model.wake()}>
          Start
        </button>
        <span>Runs Python in your browser.</span>
      </div>
    );
  }
  if (status?.state === "failed") {
    const retry = () => {
      runtime?.retry();
      model.wake();
    };
    return (
      <Notice urgent action="Retry" onAct={retry}>
        Python could not be loaded. {status.reason}
      </Notice>
    );
  }
  if (status?.state === "loading") {
    return (
      <Notice>
        {status.stage}
        <progress aria-label="Loading Python" value={status.fraction} />
      </Notice>
    );
  }
  if (slow) {
    return (
      <Notice action="Stop" onAct={() => model.stop()}>
        Working
        <progress aria-label="Working" value={model.progress ?? undefined} />
      </Notice>
    );
  }
  if (model.failure) {
    return (
      <Notice urgent action="Try again" onAct={() => model.wake()}>
        That could not be finished. {model.failure}
      </Notice>
    );
  }
  if (model.stopped) {
    return (
      <Notice action="Go on" onAct={() => model.wake()}>
        Stopped.{model.outdated && " What you see is from your earlier input."}
      </Notice>
    );
  }
  return null;
}

/** @param {{children: ComponentChildren, urgent?: boolean, action?: string, onAct?: () => void}} props */
function Notice({ children, urgent = false, action, onAct }) {
  return (
    <div class={`activity ${urgent ? "urgent" : ""}`}>
      <span role={urgent ? "alert" : undefined}>{children}</span>
      {action && (
        <button type="button" class="pill" onClick={onAct}>
          {action}
        </button>
      )}
    </div>
  );
}
