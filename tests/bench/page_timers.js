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

  /** A function from 0, 1, 2... to positions near the slider's own, no two in a row alike. */
  function positions(input, count) {
    const [low, high, start] = [input.min, input.max, input.value].map(Number);
    const step = Math.max(Number(input.step) || 0, (high - low) / 400);
    const direction = start - count * step >= low || start - low > high - start ? -1 : 1;
    const room = Math.min(count, Math.floor((direction < 0 ? start - low : high - start) / step));
    return (i) => start + direction * step * ((i + 1) % (room + 1));
  }

  /** A function that makes move number 0, 1, 2... of a drag: of a slider, or of a point by keys. */
  function mover(selector) {
    const target = visible(selector);
    if (target.type === "range") {
      const at = positions(target, 60);
      return (i) => enter(target, at(i));
    }
    return (i) => {
      const key = i % 10 < 5 ? "ArrowRight" : "ArrowLeft";
      target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    };
  }

  return {
    settled,
    keptOffline: () => until(() => navigator.serviceWorker.controller, 20),

    async firstFrame() {
      const frame = await frameAfter(0);
      const paint = performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? 0;
      const picture = performance.getEntriesByName(window.prebuiltFigure ?? "")[0];
      const shown = Math.max(paint, picture?.responseEnd ?? 0);
      return { origin: performance.timeOrigin, frame, shown };
    },

    /** Each move comes `rest` after the frame of the one before. */
    async drag(selector, count, rest = 30) {
      const [move, times] = [mover(selector), []];
      for (let i = 0; i < count; i++) {
        times.push(await time(() => move(i)));
        if (rest) await sleep(rest);
      }
      await settled();
      return times;
    },

    async type(formulas) {
      const times = [];
      for (const formula of formulas) {
        await settled();
        times.push(await time(() => enter(visible(".formula-box input"), formula)));
      }
      return times;
    },

    /** Drag at display rate. The answer is the longest wait of a 1 ms interval. */
    async longestPause(selector, count) {
      const move = mover(selector);
      let [last, longest] = [performance.now(), 0];
      const interval = setInterval(() => {
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
      }, 1);
      for (let i = 0; i < count; i++) {
        move(i);
        await sleep(16);
      }
      clearInterval(interval);
      return longest;
    },

    /** The time from a click, after the pointer has rested on the link for so long. */
    async follow(url, resting) {
      await settled();
      const link = linkTo(url);
      if (link && resting) {
        link.dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
        await sleep(resting);
      }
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
