// Inlined in <head>, so that Python is on its way before the stylesheet and the app have arrived.
import { getRuntime } from "./client.js";
import { keepForOffline } from "./offline.js";
import { enforcePolicy } from "./policy.js";
import { site } from "./site.js";

enforcePolicy();

const { root = "", manifest = "" } = document.currentScript?.dataset ?? {};
site().root = new URL(root || "./", location.href).href;
site().manifest = JSON.parse(manifest);

const runtime = getRuntime();
if (new URLSearchParams(location.hash.slice(1)).get("embed") === "1") {
  // A course's page may hold many embeds, so each holds only what it is using.
  runtime.downloads.keeps = false;
  site().manifest.prefetch = [];
} else {
  runtime.start();
  keepForOffline(runtime);
}
