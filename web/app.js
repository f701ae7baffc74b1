import { reportActivity } from "./shell/activity.js";
import { startNavigation } from "./shell/navigation.js";
import { openToolPage } from "./shell/toolPage.jsx";

startNavigation(() => {
  const tool = /** @type {HTMLElement | null} */ (document.querySelector(".tool-page .view"));
  const page = tool
    ? openToolPage(tool)
    : { followLink() {}, beforeLeaving() {}, close: reportActivity([]) };
  delete document.documentElement.dataset.linked;
  return page;
});
