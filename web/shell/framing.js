// Runs before the first paint, so that a link never flashes another link's figure or the site's menu.

const keys = new URLSearchParams(location.hash.slice(1));
const page = document.documentElement.dataset;
if (keys.get("embed") === "1") page.embed = "";
if (["light", "dark"].includes(keys.get("theme") ?? "")) page.theme = keys.get("theme") ?? "";
if (location.hash.includes("=")) page.linked = "";
