"""The data panel, on the Fit page."""

import io

import openpyxl
from playwright.sync_api import expect

from harness.using import downloaded, link_state, open_tool, settle

SPRING = "Springs\nLoad (N)\tLength (cm)\n0,5\t10,2\n1\tNA\n1,5\t12,1\n2\t13"
LARGE = "t,v\n" + "".join(f"{i},{2 * i + 1}\n" for i in range(3000))

# Firefox gives a scripted event an empty clipboard, so the property is set on the event itself.
SEND = """(target, [type, property, text, name]) => {
  const transfer = new DataTransfer();
  if (name) transfer.items.add(new File([text], name));
  else transfer.setData("text/plain", text);
  const event = new Event(type, { bubbles: true, cancelable: true });
  target.dispatchEvent(Object.assign(event, { [property]: transfer }));
}"""


def paste(page, text):
    page.locator("body").evaluate(SEND, ["paste", "clipboardData", text, ""])
    settle(page)


def choose_file(page, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Open a file")
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def press(page, name):
    page.locator(".data").get_by_role("button", name=name, exact=True).click()
    settle(page)


def cell(page, name):
    return page.locator(".data").get_by_label(name, exact=True)


def expect_rows(page, count):
    expect(page.locator(".data-title span")).to_have_text(count)
    settle(page)


def point_at(page, across, down):
    figure = page.locator("[data-figure=plot] canvas")
    figure.scroll_into_view_if_needed()
    box = figure.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def test_paste_edit_and_undo(page, site):
    open_tool(page, site, "fit")
    paste(page, SPRING)
    expect(cell(page, "Length, line 3")).to_have_value("10.2")
    expect(page.locator(".data")).to_contain_text("1 row left out: line 4 (Length is “NA”")
    assert link_state(page) == {"v": "1", "data": SPRING}

    cell(page, "Length, line 4").click()
    page.keyboard.type("11,1\n")
    expect(cell(page, "Length, line 4")).to_have_value("11.1")
    expect(cell(page, "Length, line 5")).to_be_focused()
    expect(page.locator(".data")).not_to_contain_text("left out")

    cell(page, "Load, new row").click()
    for key in ("3", "Tab", "1", "5", "Enter", "4", "Tab", "1", "7", "Enter"):
        page.keyboard.press(key)
    expect(cell(page, "Length, line 8")).to_have_value("17")
    expect(cell(page, "Load, line 7")).to_have_value("3")

    cell(page, "Name of column 1").fill("F")
    page.keyboard.press("Enter")
    expect(cell(page, "F, line 3")).to_be_focused()
    press(page, "Delete line 3")
    expect_rows(page, "5 rows")
    page.keyboard.press("Control+z")
    expect_rows(page, "6 rows")
    press(page, "Redo")
    expect_rows(page, "5 rows")

    press(page, "Paste")
    cell(page, "The table as text").fill("a\tb\n1\t1,234\n2\t2,468\n3\t3,702")
    expect(page.get_by_role("alert")).to_contain_text("Line 2: “1,234” could mean 1234 or 1.234")
    expect(page.locator(".data-grid")).to_have_count(0)
    press(page, "Read as 1234")
    expect(cell(page, "b, line 2")).to_have_value("1234")

    paste(page, "<img src=x onerror=alert(1)>\ty\tkind\n1\t2\t<b>a</b>\n2\t3\t<b>a</b>")
    expect(cell(page, "kind, line 2")).to_have_value("<b>a</b>")
    expect(page.locator(".data img, .data b")).to_have_count(0)


def test_numbers_pasted_into_a_cell_fill_the_table_from_there(page, site):
    open_tool(page, site, "fit", data="t,v\n1,2\n2,4")
    cell(page, "t, new row").evaluate(SEND, ["paste", "clipboardData", "3\t6,5\n4\t8\n", ""])
    expect_rows(page, "4 rows")
    cell(page, "v, line 2").evaluate(SEND, ["paste", "clipboardData", "7\n9", ""])
    expect(cell(page, "v, line 3")).to_have_value("9")
    expect(cell(page, "v, line 4")).to_have_value("6.5")


def test_points_are_added_and_dragged_but_imported_ones_are_locked(page, site):
    open_tool(page, site, "fit", data="1,2\n2,5\n3,6")
    page.mouse.click(*point_at(page, 0.5, 0.7))
    settle(page)
    assert "edits" not in link_state(page)
    expect(page.locator("[data-handle]")).to_have_count(0)

    page.locator("[name=unlock]").check()
    settle(page)
    page.locator("[data-handle='line 2']").hover()
    page.mouse.down()
    page.mouse.move(*point_at(page, 0.5, 0.7), steps=5)
    page.mouse.up()
    settle(page)
    assert float(cell(page, "y, line 2").input_value()) < 4
    press(page, "Undo")
    expect(cell(page, "y, line 2")).to_have_value("5")

    press(page, "Clear")
    for across in (0.3, 0.5, 0.7):
        page.mouse.click(*point_at(page, across, across))
    expect_rows(page, "3 rows")


def test_undo_in_the_instant_of_an_edit_takes_back_that_edit_alone(page, site):
    open_tool(page, site, "fit", data="t,v\n1,2\n2,4")
    cell(page, "v, line 2").fill("3")
    cell(page, "v, line 2").press("Enter")
    undo = page.get_by_role("button", name="Undo")
    expect(undo).to_be_enabled()
    settle(page)
    cell(page, "v, line 3").fill("9")
    undo.evaluate("(button) => (document.activeElement.blur(), button.click())")
    expect(cell(page, "v, line 3")).to_have_value("4")
    settle(page)
    expect(cell(page, "v, line 2")).to_have_value("3")


def test_typing_another_row_keeps_the_settings(page, site):
    open_tool(page, site, "fit", data="t,v,e\n1,2,1\n2,4,1\n3,7,2", sigma="e", exclude="3")
    press(page, "Paste")
    cell(page, "The table as text").press("Control+End")
    page.keyboard.type("\n4,8,1")
    expect_rows(page, "4 rows")
    assert link_state(page).items() >= {"sigma": "e", "exclude": "3"}.items()


def test_files_are_opened_saved_and_opened_again(page, site):
    open_tool(page, site, "fit")
    book = openpyxl.Workbook()
    for sheet, slope in ((book.active, 2), (book.create_sheet("Second run"), 5)):
        for row in [("t", "v"), *((i, slope * i) for i in range(1, 5))]:
            sheet.append(row)
    book.save(file := io.BytesIO())
    choose_file(page, "runs.xlsx", file.getvalue())
    expect(cell(page, "v, line 2")).to_have_value("2")
    page.locator("[name=sheet]").select_option("Second run")
    expect(cell(page, "v, line 2")).to_have_value("5")

    page.locator("body").evaluate(SEND, ["drop", "dataTransfer", LARGE, "long.csv"])
    expect_rows(page, "3,000 rows")
    expect(page.locator(".data")).to_contain_text("too large for a link")
    press(page, "Last page")
    cell(page, "v, line 3001").fill("7")
    page.keyboard.press("Enter")
    settle(page)
    saved = downloaded(page, page.get_by_role("button", name="Save", exact=True)).encode()
    answer = page.locator(".answer").inner_text()

    page.reload()
    expect(cell(page, "v, line 3001")).to_have_value("7", timeout=90_000)
    expect(page.locator(".answer")).to_have_text(answer, use_inner_text=True)

    open_tool(page, site, "fit", file="0/long.csv")  # As on another computer.
    expect(page.get_by_role("alert")).to_contain_text("Open “long.csv” again")
    open_tool(page, site, "fit", mode="learn")
    choose_file(page, "fit.solverlab.json", saved)
    expect(cell(page, "v, line 3001")).to_have_value("7")
    expect(page.locator(".answer")).to_have_text(answer, use_inner_text=True)

    choose_file(page, "later.json", b'{"solverlab": 99}')
    expect(page.get_by_role("alert")).to_contain_text("later version")
    expect_rows(page, "3,000 rows")


def test_a_half_typed_cell_stays_out_of_the_next_table(page, site):
    open_tool(page, site, "fit", data="t,v\n1,2\n2,4")
    cell(page, "v, line 2").fill("77")
    cell(page, "v, line 2").evaluate(SEND, ["paste", "clipboardData", "t,v\n1,5\n2,6\n3,7", ""])
    expect_rows(page, "3 rows")
    expect(cell(page, "v, line 2")).to_have_value("5")
    cell(page, "v, line 3").fill("88")
    page.go_back()
    expect_rows(page, "2 rows")
    expect(cell(page, "v, line 3")).to_have_value("4")


def test_leaving_asks_first_if_a_table_could_not_be_stored(page, site):
    asks = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    open_tool(page, site, "fit")
    paste(page, LARGE)
    expect_rows(page, "3,000 rows")
    assert not page.evaluate(asks)

    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('Full'); }; }")
    paste(page, LARGE + "3000,1\n")
    expect_rows(page, "3,001 rows")
    page.wait_for_function(f"() => {asks}")
    downloaded(page, page.get_by_role("button", name="Save", exact=True))
    assert not page.evaluate(asks)
