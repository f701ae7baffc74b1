"""What every tool's page does, tried on Minimize."""

import io
import random
from functools import partial

import pytest
from PIL import Image
from playwright.sync_api import expect

from harness.using import (
    follow_fragment,
    frames_drawn,
    link,
    link_state,
    open_tool,
    picture,
    settle,
    type_into,
)
from harness.workers import watch_workers

BOWL = {"f": "x^2 + y^2", "start": "1,1", "rate": "0.1"}
FIGURE = "landscape"
DIE_AT_THE_NEXT_JOB = """() => {
  const [worker] = workers;
  worker.postMessage = () => {
    worker.terminate();
    setTimeout(() => worker.dispatchEvent(new ErrorEvent("error", { message: "Killed" })));
  };
}"""


@pytest.fixture
def bowl(page, site):
    open_tool(page, site, "minimize", **BOWL)
    return page


def verdict(page):
    return page.locator(".verdict").first


def center_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=4)
    page.mouse.up()
    settle(page)


def test_typing_errors_remedies_and_back(bowl):
    expect(verdict(bowl)).to_contain_text("Converged")
    good = picture(bowl, FIGURE)

    type_into(bowl, "f", "sinn(x) + y^2")
    expect(bowl.get_by_role("alert").locator("mark")).to_have_text("sinn")
    assert picture(bowl, FIGURE) == good

    type_into(bowl, "f", "x^2")
    expect(bowl.get_by_role("alert")).to_have_count(0)
    assert link_state(bowl)["start"] == "1"
    type_into(bowl, "rate", "1,5")
    expect(verdict(bowl)).to_contain_text("Diverged: the curvature here is 2")
    bowl.get_by_role("button", name="Try 0.5").click()
    expect(verdict(bowl)).to_contain_text("Converged")
    settle(bowl)
    assert link_state(bowl) == {"v": "1", "f": "x^2", "start": "1", "rate": "0.5"}

    bowl.go_back()
    expect(verdict(bowl)).to_contain_text("Diverged")
    expect(bowl.locator("input[type=text][name=rate]")).to_have_value("1,5")


def test_pointer_and_keyboard_move_the_start_and_the_view(bowl):
    handle = bowl.locator("[data-handle=start]")
    canvas = bowl.locator(f"[data-figure={FIGURE}] canvas")
    grabbed = center_of(handle)
    drag(bowl, grabbed, (-60, 40))
    assert center_of(handle) == pytest.approx((grabbed[0] - 60, grabbed[1] + 40), abs=2)
    x, y = map(float, link_state(bowl)["start"].split(","))
    assert x < 1
    assert y < 1

    handle.press("ArrowRight")
    settle(bowl)
    assert float(link_state(bowl)["start"].split(",")[0]) > x

    before = center_of(handle)
    drag(bowl, (before[0] - 150, before[1] + 80), (30, 20))
    assert center_of(handle) == pytest.approx((before[0] + 30, before[1] + 20), abs=4)

    def width():
        left, right, *_ = map(float, link_state(bowl)["view"].split(","))
        return right - left

    wide, address = width(), bowl.evaluate("location.hash")
    bowl.mouse.wheel(0, -120)
    bowl.wait_for_function("(old) => location.hash !== old", arg=address)
    settle(bowl)
    assert width() < wide

    canvas.click()
    settle(bowl)
    assert center_of(handle) == pytest.approx(center_of(canvas), abs=2)
    bowl.get_by_role("button", name="Reset the view").click()
    settle(bowl)
    assert "view" not in link_state(bowl)


def test_an_arrow_key_on_the_examples_menu_keeps_what_was_typed(bowl):
    bowl.get_by_label("Examples").press("ArrowDown")
    settle(bowl)
    expect(bowl.locator("input[name=f]")).to_have_value(BOWL["f"])


def test_a_slider_follows_a_typed_fraction(bowl):
    type_into(bowl, "rate", "1/100")
    expect(bowl.locator("input[type=range][name=rate]")).to_have_value("-2")


def test_player_and_tabs(bowl):
    bowl.get_by_role("button", name="Next step").click()
    expect(bowl.get_by_role("tabpanel")).to_contain_text("0.64")
    bowl.get_by_role("tab", name="Table").click()
    expect(bowl.locator("tr[aria-current] td").nth(1)).to_have_text("0.8")
    bowl.get_by_role("button", name="Play").click()
    expect(bowl.locator("input[name=player]")).not_to_have_value("1")
    bowl.get_by_role("button", name="Pause").click()
    bowl.get_by_role("tab", name="Code").click()
    expect(bowl.get_by_role("tabpanel")).to_contain_text("x - rate * g")
    bowl.get_by_role("tab", name="Export").click()
    expect(bowl.get_by_role("button", name="PDF").first).to_be_visible()


def test_the_figure_floats_into_sight_while_a_distant_slider_moves(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740})
    open_tool(page, site, "minimize", method="gradient-descent,momentum,adam")
    slider = page.locator("input[type=range][name=steps]")
    figure = page.locator(f"[data-figure={FIGURE}]")
    slider.evaluate("(it) => scrollBy(0, it.getBoundingClientRect().top - 600)")
    expect(figure).not_to_be_in_viewport()
    page.mouse.move(*center_of(slider))
    page.mouse.down()
    expect(figure).to_be_in_viewport(ratio=1)
    page.mouse.up()
    expect(figure).not_to_be_in_viewport()


def test_a_storm_of_input_ends_on_the_newest_state(bowl):
    before = frames_drawn(bowl)
    bowl.locator("input[type=range][name=rate]").evaluate(
        """async (slider) => {
            for (let at = 0; at <= 300; at++) {
                slider.value = -4 + at / 100;
                slider.dispatchEvent(new Event("input", { bubbles: true }));
                if (at % 10 === 0) await new Promise(requestAnimationFrame);
            }
        }"""
    )
    settle(bowl)
    assert link_state(bowl)["rate"] == "0.1"
    assert before < frames_drawn(bowl) < before + 300
    stormed = picture(bowl, FIGURE)
    bowl.reload()
    settle(bowl)
    assert picture(bowl, FIGURE) == stormed


def test_long_work_can_be_stopped_and_nothing_is_lost(bowl):
    slow = "differential-evolution,nelder-mead,adam,rmsprop,adagrad"
    bowl.evaluate(f"location.hash = 'v=1&method={slow}&members=400&steps=100000&stop=never'")
    bowl.get_by_role("button", name="Stop").click()
    expect(bowl.locator(".activity")).to_contain_text("Stopped")
    type_into(bowl, "steps", "5")
    expect(bowl.locator(".verdict")).to_have_count(5)
    assert link_state(bowl)["members"] == "400"


def test_a_worker_that_dies_in_a_run_is_replaced_and_nothing_is_lost(page, site):
    watch_workers(page)
    open_tool(page, site, "minimize", **BOWL)
    # It dies with the first input in hand, and the second is typed while there is no worker.
    page.evaluate(DIE_AT_THE_NEXT_JOB)
    page.locator("input[name=f]").fill("(x - 3)^2 + y^2")
    page.locator("input[type=text][name=rate]").fill("0.5")
    expect(page.locator(".answer")).to_contain_text("x = 3")
    expect(verdict(page)).to_contain_text("Converged in 1 step")
    assert page.evaluate("workers.length") == 2


def test_a_figure_drawn_in_the_dark_theme_prints_on_white(page, site, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Firefox cannot be made to show a page as printed.")
    open_tool(page, site, "minimize", theme="dark")
    page.emulate_media(media="print")
    shot = page.locator(f"[data-figure={FIGURE}] canvas").screenshot()
    assert min(Image.open(io.BytesIO(shot)).getpixel((2, 2))) > 250


def test_the_prebuilt_page_shows_while_python_loads_and_keeps_what_is_typed(page, site):
    held = []
    page.route("**/interpreter*", lambda route: held.append(route))  # noqa: PLW0108
    page.goto(link(site, "minimize"))
    expect(page.locator(f"[data-figure={FIGURE}] img")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("x = 1, y = 1")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.locator("input[name=f]").fill("(x - 3)^2")
    assert page.get_attribute("html", "data-state") == "loading"
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator(".answer")).to_contain_text("x = 3")


def test_a_failed_load_says_why_and_can_be_retried(page, site):
    page.route("**/interpreter*", lambda route: route.fulfill(status=503))
    page.goto(link(site, "minimize", **BOWL))
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    assert page.get_attribute("html", "data-state") == "failed"
    expect(page.locator(f"[data-figure={FIGURE}] img")).to_have_count(0)
    page.unroute("**/interpreter*")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".answer")).to_contain_text("x = 0, y = 0")


def test_links_as_people_write_and_damage_them(bowl):
    follow = partial(follow_fragment, bowl)
    follow("f=(x-2)^2+y^2")
    expect(bowl.locator("input[name=f]")).to_have_value("(x-2)^2+y^2")
    follow("v=1&f=%28x+-+4%29%5E2+%2B+1")
    expect(bowl.locator(".answer")).to_contain_text("x = 4")
    follow("v=1&f=x%5E2%2By%5")
    expect(bowl.get_by_role("alert")).to_be_visible()
    follow("v=1&f=%3Cimg%20src%3Dx%3E&method=%3Cb%3E")
    expect(bowl.get_by_role("alert")).to_contain_text("<img src=x>")
    follow("v=7&f=x^2")
    expect(bowl.get_by_role("alert")).to_contain_text("later version")
    assert link_state(bowl) == {"v": "7", "f": "x^2"}


def test_a_link_cut_anywhere_gives_a_view_or_an_input_error(bowl, site):
    whole = link(site, "minimize", f="θ^2", method="adam,bfgs", view="0,1,0,1").partition("#")[2]
    for end in range(1, len(whole) + 1):
        follow_fragment(bowl, whole[:end])
        assert bowl.locator(".activity.urgent").count() == 0, whole[:end]
        expect(bowl.locator(".fault:visible")).to_have_count(bowl.locator(".faulted").count())
    expect(bowl.locator(".verdict")).to_have_count(2)


def test_each_bad_key_of_a_link_has_its_error_in_sight(page, site):
    open_tool(page, site, "fit")
    for keys in ("sample=2x%2B", "data=zz9", "x=zz9", "mode=learn&topic=descent&method=zz9"):
        follow_fragment(page, f"v=1&{keys}")
        expect(page.get_by_role("alert")).to_be_visible()


def test_any_text_comes_back_from_its_link(bowl):
    dice, box = random.Random(0), bowl.locator("input[name=f]")
    pieces = [*"+ &=#%?/,;:'\"<>()*\\θ😀", "%2B", "%3D", "%E0", "v=2"]
    text = "".join(dice.choices(pieces, k=300))
    type_into(bowl, "f", text)
    written = bowl.evaluate("location.hash")
    follow_fragment(bowl, "v=1&f=x")
    expect(box).to_have_value("x")
    follow_fragment(bowl, written[1:])
    expect(box).to_have_value(text)


def test_moving_between_tools_keeps_python_and_back_returns(bowl):
    bowl.evaluate("window.kept = true")
    bowl.get_by_role("link", name="Solve", exact=True).click()
    expect(bowl.locator(".answer")).to_contain_text("2.5")
    settle(bowl)
    bowl.go_back()
    expect(bowl.locator("input[name=f]")).to_have_value(BOWL["f"])
    expect(verdict(bowl)).to_contain_text("Converged")
    assert bowl.evaluate("window.kept")


def test_a_link_under_the_pointer_has_its_tool_run_once_unseen(bowl):
    bowl.evaluate("""() => {
      const { runtime } = solverlab;
      const submit = runtime.submit.bind(runtime);
      runtime.submit = (channel, job) => {
        if (channel === "warm-up" && job.request().close) window.warmed = job.request().tool;
        submit(channel, job);
      };
    }""")
    before = frames_drawn(bowl)
    bowl.get_by_role("link", name="Differentiate").hover()
    bowl.wait_for_function("() => window.warmed === 'differentiate'")
    assert frames_drawn(bowl) == before
