// Stopwatches that bench_page.py runs inside a page. Every time is in milliseconds.
window.timers = (() => {
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const visible = (selector) => [...document.querySelectorAll(selector)].find((e) => e.offsetWidth);
  const linkTo = (url) => [...document.querySelectorAll("a[href]")].find((a) => a.href === url);

  /** The time of the first frame after `since`. */
  function frameAfter(since) {
    return new Promise((resolve, reject) => {
      const observer = new PerformanceObserver((list) => {
        const frame = list.getEntriesByName("frame").find((mark) => mark.startTime >= since);
        if (!frame) return;
        observer.disconnect();
        resolve(frame.startTime);
      });
      observer.observe({ type: "mark", buffered: true });
      setTimeout(() => reject(new Error("No frame came.")), 60_000);
    });
  }

  /** Whether the condition came true within about `seconds`. */
  async function until(condition, seconds) {
    const deadline = performance.now() + 1000 * seconds;
    do await sleep(30);
    while (!condition() && performance.now() < deadline);
    return Boolean(condition());
  }

  async function settled() {
    const { dataset } = document.documentElement;
    if (!(await until(() => dataset.state === "ready", 60))) throw new Error("Never ready.");
  }

  /** From an action to the next frame. */
  async function time(action) {
    performance.clearMarks();
    const began = performance.now();
    action();
    return (await frameAfter(began)) - began;
  }

  function enter(input, value) {
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const slider = () =>
    visible("input[type=range][name=rate]") ??
    visible("input[type=range][name]:not([name=player])");

  /** A function from 0, 1, 2... to positions near the slider's own, no two in a row alike. */
  function positions(input, count) {
    const [low, high, start] = [input.min, input.max, input.value].map(Number);
    const step = Math.max(Number(input.step) || 0, (high - low) / 400);
    const direction = start - count * step >= low || start - low > high - start ? -1 : 1;
    const room = Math.min(count, Math.floor((direction < 0 ? start - low : high - start) / step));
    return (i) => start + direction * step * ((i + 1) % (room + 1));
  }

  async function timeEach(input, values) {
    const times = [];
    for (const value of values) {
      await settled();
      times.push(await time(() => enter(input, value)));
    }
    return times;
  }

  return {
    settled,
    slider,
    keptOffline: () => until(() => navigator.serviceWorker.controller, 20),

    async firstFrame() {
      const frame = await frameAfter(0);
      const paint = performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? 0;
      const picture = performance.getEntriesByName(window.prebuiltFigure ?? "")[0];
      const shown = Math.max(paint, picture?.responseEnd ?? 0);
      return { origin: performance.timeOrigin, frame, shown };
    },

    slide(count) {
      const input = slider();
      if (!input) return [];
      const at = positions(input, count);
      return timeEach(
        input,
        Array.from({ length: count }, (_, i) => at(i)),
      );
    },

    type: (formulas) => timeEach(visible(".formula-box input"), formulas),

    /** Drag the slider at display rate. The answer is the longest wait of a 1 ms interval. */
    async longestPause(count) {
      const input = slider();
      const at = positions(input, count);
      let [last, longest] = [performance.now(), 0];
      const interval = setInterval(() => {
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
      }, 1);
      for (let i = 0; i < count; i++) {
        enter(input, at(i));
        await sleep(16);
      }
      clearInterval(interval);
      return longest;
    },

    async redraw(count) {
      const input = slider();
      const at = positions(input, 60);
      for (let i = 0; i < count; i++) await time(() => enter(input, at(i)));
    },

    async follow(url) {
      await settled();
      const link = linkTo(url);
      return link ? time(() => link.click()) : null;
    },

    /** Go to a page that may have no figure. */
    async visit(url) {
      linkTo(url)?.click();
      await sleep(1000);
    },
  };
})();

// The prebuilt figure gives way to the live one, so its address is noted early.
addEventListener("DOMContentLoaded", () => {
  const picture = document.querySelector("figure img");
  picture?.addEventListener("load", () => {
    window.prebuiltFigure ??= picture.currentSrc;
  });
  if (picture?.complete) window.prebuiltFigure = picture.currentSrc;
  // A lesson's figure comes alive once it is in view.
  document.querySelector("figure")?.scrollIntoView({ block: "nearest" });
});
