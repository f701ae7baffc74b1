import { openLessonPage } from "./shell/lessonPage.js";
import { startNavigation } from "./shell/navigation.js";
import { openToolPage } from "./shell/toolPage.jsx";

startNavigation(() => {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const page = main.matches(".tool-page") ? openToolPage(main) : openLessonPage(main);
  delete document.documentElement.dataset.linked;
  return page;
});
