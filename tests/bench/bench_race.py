"""How many frames a second the Minimize page shows while something is dragged."""

from playwright.sync_api import sync_playwright

from harness import browsers
from harness.serving import built_site, serving
from harness.tables import print_table
from harness.using import open_tool, settle

FIVE = "gradient-descent,momentum,nesterov,rmsprop,adam"
MIXED = "gradient-descent,adam,newton,nelder-mead,differential-evolution"
FIFTY = " + ".join(f"(x{k} - x{k + 1})^2 + x{k}^2" for k in range(1, 50))
CASES = {
    "One method, its rate": ({}, "rate"),
    "Five methods, one rate for all": ({"method": FIVE, "rate": "0.0005"}, "rate"),
    "Five methods, one's own rate": ({"method": FIVE}, "adam.rate"),
    "Five unlike methods, the start": ({"method": MIXED}, "start"),
    "50 variables, the rate": ({"f": FIFTY}, "rate"),
    "Turning the surface": ({"plot": "surface"}, "turn"),
}

# Wiggles a held slider or pointer at every animation frame, and counts the main figure's frames.
DRAG = """async ([x, y, slider]) => {
  const canvas = document.querySelector("[data-figure=landscape] canvas");
  const target = slider ? document.querySelector(slider) : document.elementFromPoint(x, y);
  const context = canvas.getContext("2d");
  const put = context.putImageData;
  let frames = 0;
  context.putImageData = (...given) => {
    frames += 1;
    put.apply(context, given);
  };
  const [began, first, span] = [performance.now(), Number(target.value), target.max - target.min];
  for (let i = 1; performance.now() < began + 3000; i++) {
    await new Promise(requestAnimationFrame);
    const swing = Math.abs((i % 60) - 30) / 30;
    if (slider) {
      target.value = first - 0.15 * span * swing;
      target.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
      const place = { clientX: x + 90 * swing, clientY: y + 60 * swing };
      const pointer = { ...place, pointerId: window.heldPointer, buttons: 1, bubbles: true };
      target.dispatchEvent(new PointerEvent("pointermove", pointer));
    }
  }
  context.putImageData = put;
  return (1000 * frames) / (performance.now() - began);
}"""
NOTE_POINTER = "addEventListener('pointerdown', (e) => { window.heldPointer = e.pointerId }, true)"


def frame_rate(page, dragged):
    slider = None if dragged in {"start", "turn"} else f"input[type=range][name='{dragged}']"
    pointed = {"start": "[data-handle=start]", "turn": "[data-figure=landscape] canvas"}
    target = page.locator(slider or pointed[dragged])
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    share = target.evaluate("(it) => (it.value - it.min) / (it.max - it.min)") if slider else 0.5
    x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    rate = page.evaluate(DRAG, [x, y, slider])
    page.mouse.up()
    settle(page)
    page.locator(".lifted").wait_for(state="detached")
    return rate


def main():
    columns = {}
    with built_site() as folder, serving(folder) as site, sync_playwright() as playwright:
        for name in browsers.NAMES:
            with browsers.launch(playwright, name) as browser:
                page = browser.new_page(viewport={"width": 1280, "height": 900})
                page.add_init_script(f"delete Navigator.prototype.serviceWorker; {NOTE_POINTER}")
                rates = columns[name.title()] = []
                for params, dragged in CASES.values():
                    open_tool(page, site, "minimize", **params)
                    rates.append(f"{frame_rate(page, dragged):.0f}")
    rows = zip(CASES, *columns.values(), strict=True)
    print_table("Minimize: frames a second, 500 steps", ["Dragging", *columns], rows)


if __name__ == "__main__":
    main()
