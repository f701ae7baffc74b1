import { site } from "./site.js";

// Long enough after start-up for the first figures to be drawn.
const DELAY_MS = 2000;

/**
 * Once Python is up, have a service worker keep the site for offline use. Nothing depends on it.
 * @param {import("./client.js").Runtime} runtime
 */
export function keepForOffline(runtime) {
  const unsubscribe = runtime.subscribe(({ state }) => {
    if (state !== "ready") return;
    unsubscribe();
    setTimeout(() => register().catch(() => {}), DELAY_MS);
  });
}

async function register() {
  const { root, manifest } = site();
  const { connection } = /** @type {{connection?: {saveData: boolean}}} */ (navigator);
  if (!manifest.offline || connection?.saveData) return;
  const registration = await navigator.serviceWorker.register(root + manifest.offline);
  await registration.update();
}
