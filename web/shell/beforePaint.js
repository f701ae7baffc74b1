// Runs before the first paint, so that a link never flashes another's figure or the site's menu.

import { applyFraming } from "./framing.js";

applyFraming();
if (location.hash.includes("=")) document.documentElement.dataset.linked = "";
