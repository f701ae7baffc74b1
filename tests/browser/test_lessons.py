"""The course, as a reader meets it."""

import pytest
from playwright.sync_api import expect

from harness.using import settle

LESSON = "learn/gradient-descent/"
REFUSE_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Refused", "SecurityError"); } })"""
STRAY_LABELS = """[...document.querySelectorAll("label[for]")]
    .filter((label) => label.control.closest(".view") !== label.closest(".view")).length"""


def set_rate(box, rate):
    box.locator("input[type=text][name=rate]").fill(rate)


def test_predicting_solving_and_coming_back(page, site):
    page.goto(site + LESSON)
    prediction = page.locator(".prediction").first
    expect(prediction.locator(".live")).to_be_hidden()
    prediction.get_by_role("button", name="flies off").click()
    expect(prediction.locator(".response")).to_contain_text("It is A")
    expect(prediction.locator(".surface img")).to_have_count(0)  # The live figures took over.
    assert page.locator(".live").last.locator(".surface img").count() > 0

    exercise, second = page.locator(".exercise").all()
    solved = exercise.locator(".kicker .badge")
    set_rate(exercise, "8")  # The stop rule fires at once, on the far side of the valley.
    expect(exercise.locator(".goal li").first).to_contain_text("now stalled")
    expect(solved).to_be_hidden()
    exercise.locator(".handle").press("ArrowRight")
    set_rate(exercise, "4")
    expect(exercise.locator(".goal li.met")).to_have_count(2)
    settle(page)
    expect(solved).to_be_hidden()
    exercise.get_by_role("button", name="Put it back").click()
    expect(solved).to_be_visible()
    expect(exercise.locator(".moral")).to_be_visible()

    second.get_by_text("Stuck?").click()
    second.get_by_role("button", name="Show a solution").click()
    expect(second.locator(".standing")).to_contain_text("one solution")
    settle(page)
    expect(second.locator(".kicker .badge")).to_be_hidden()

    page.reload()
    expect(solved).to_be_visible()
    expect(prediction.locator(".live")).to_be_visible()
    page.get_by_role("link", name="Learn", exact=True).click()
    expect(page.locator(".cards .badge:visible")).to_have_text(["1 of 2 solved"])
    page.get_by_role("button", name="Forget it").click()
    expect(page.locator(".cards .badge:visible")).to_have_count(0)


def test_back_returns_to_the_place_in_a_lesson(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto(site + LESSON)
    link = page.get_by_role("link", name="the gradient", exact=True)
    link.press("Enter")
    expect(page.locator("h1")).to_contain_text("Partial derivatives")
    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()


def test_every_exercise_can_be_solved_in_the_browser(page, site):
    page.add_init_script(REFUSE_STORAGE)
    page.goto(site)
    settle(page)
    page.evaluate("window.sameVisit = true")
    page.get_by_role("link", name="Start the first lesson").click()
    for number in range(1, 13):
        expect(page.locator(".whereabouts")).to_have_text(f"Lesson {number} of 12")
        assert not page.evaluate(STRAY_LABELS)
        for exercise in page.locator(".exercise").all():
            exercise.locator(".goal summary").dispatch_event("click")
            exercise.locator("[data-act=solve]").dispatch_event("click")
            expect(exercise.locator(".goal.met")).to_be_attached()
        page.locator(".onward .next").dispatch_event("click")
    expect(page.locator(".cards > li")).to_have_count(12)
    assert page.evaluate("window.sameVisit")


def test_an_embedded_lesson_waits_to_be_used(page, site, host):
    source = f"{site}{LESSON}#more-than-one-unknown&amp;embed=1&amp;theme=dark"
    frame_markup = f'<iframe src="{source}" width="900" height="700" sandbox="allow-scripts">'
    page.goto(host.page(f'{frame_markup}</iframe><div style="height: 3000px"></div>'))
    frame = page.locator("iframe").element_handle().content_frame()
    steps = page.evaluate("history.length")
    expect(frame.get_by_role("heading", name="More than one unknown")).to_be_in_viewport()
    expect(frame.locator(".site-header")).to_be_hidden()
    assert frame.evaluate("solverlab.runtime.status.state") == "idle"
    assert page.evaluate("scrollY") == 0

    exercise = frame.locator(".exercise").last
    set_rate(exercise, "0.2")
    expect(exercise.locator(".kicker .badge")).to_be_visible()
    corner = "(it) => it.getContext('2d').getImageData(0, 0, 1, 1).data[0]"
    assert exercise.locator("canvas").first.evaluate(corner) < 60
    assert frame.locator("main a:not([target])").count() == 0
    assert page.evaluate("history.length") == steps


@pytest.mark.parametrize("medium", ["print", "no script"])
def test_all_of_a_lesson_is_there_without_python(new_page, site, browser, medium):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright cannot emulate this in a stock Firefox.")
    page = new_page(java_script_enabled=medium == "print")
    page.goto(f"{site}{LESSON}#embed=1")
    page.emulate_media(media="print" if medium == "print" else "screen")
    expect(page.locator("main")).to_contain_text("it stops after 36 steps")
    figures = page.locator(".live").count()
    assert figures > 5
    expect(page.locator(".live .stage img:visible")).to_have_count(figures)
