// Runs before the first paint, so that a link never flashes another's figure or the site's menu.

import { applyFraming } from "./framing.js";

const { dataset } = document.documentElement;
applyFraming();
if (location.hash.includes("=")) dataset.linked = "";
dataset.arriving = "";
document.addEventListener("readystatechange", () => delete dataset.arriving, { once: true });
