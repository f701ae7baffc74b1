/** Mark the page with the keys of its link that the style sheet acts on. */
export function applyFraming() {
  const keys = new URLSearchParams(location.hash.slice(1));
  const page = document.documentElement;
  page.toggleAttribute("data-embed", keys.get("embed") === "1");
  page.dataset.theme = keys.get("theme") ?? "";
}
