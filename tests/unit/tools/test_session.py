"""The conversation between a page and its tool."""

import json

import pytest

from harness.viewing import buttons, controls, verdicts, words
from solverlab import InputError, bridge
from solverlab.tools import session
from solverlab.tools.listing import Listing, csv_text
from solverlab.tools.memory import Memory
from solverlab.tools.request import Request
from solverlab.work import finish
from solverlab_site.viewer import Viewer

BOWL = {"f": "x^2 + y^2", "start": "1,1", "rate": "0.1"}


def replies(view, params, **request):
    text = json.dumps({"id": view, "tool": "minimize", "params": params, **request})
    return [json.loads(reply[0]) for reply in bridge.handle(text) if reply]


def gesture(viewer, **details):
    name = viewer.view["figures"][0][0]
    origin = viewer.pictures[name]["origin"]
    return viewer.show(gestures=[{"figure": name, "origin": origin, "began": True, **details}])


def test_a_repeated_request_sends_nothing_again():
    assert any("figure" in reply for reply in replies("repeat", BOWL))
    assert all(
        reply.get("view", {}) == {} and "figure" not in reply for reply in replies("repeat", BOWL)
    )


def test_a_closed_view_is_forgotten():
    replies("closing", BOWL)
    assert replies("closing", BOWL, close=True) == []
    assert any("figure" in reply for reply in replies("closing", BOWL))


def test_an_error_names_its_control_and_place_and_draws_nothing():
    (reply,) = replies("error", {"f": "sinn(x)"})
    assert (reply["error"]["key"], reply["error"]["span"]) == ("f", [0, 4])
    assert reply["error"]["mend"][1] == "sin(x)"


def test_a_link_from_a_later_version_is_refused():
    with pytest.raises(InputError, match="later version"):
        Viewer("minimize", {"v": "2"}).show()


def test_a_cached_backdrop_gives_the_same_pixels_as_a_fresh_one():
    params = BOWL | {"view": "-2,2,-2,2"}
    warm = Viewer("minimize", params | {"rate": "0.7"}).show()
    warm.params = params
    assert warm.show().pixels == Viewer("minimize", params).show().pixels


def test_a_figure_shows_nothing_of_what_it_showed_before():
    viewer = Viewer("minimize", {"plot": "surface"}).show(theme="dark")
    viewer.params = BOWL
    assert viewer.show().pixels == Viewer("minimize", BOWL).show().pixels


def test_a_page_that_missed_replies_is_sent_everything_again():
    whole = Viewer("minimize", BOWL).show()
    assert not Viewer("minimize", BOWL, session=whole.session).show().pixels
    again = Viewer("minimize", BOWL, session=whole.session).show(resend=True)
    assert (again.view, again.pictures, again.pixels) == (whole.view, whole.pictures, whole.pixels)


def test_axes_hold_still_during_a_drag_and_fit_again_after_it():
    viewer = Viewer("minimize", BOWL).show()
    before = viewer.pictures["values"]["origin"]["window"]
    viewer.params = BOWL | {"rate": "0.001"}
    assert viewer.show(held=True).pictures["values"]["origin"]["window"] == before
    assert viewer.show().pictures["values"]["origin"]["window"] != before


def test_a_click_moves_the_start_and_a_zoom_moves_the_view():
    viewer = Viewer("minimize", BOWL | {"view": "0,10,0,20"}).show()
    assert gesture(viewer, handle=None, u=0.25, v=0.5).params["start"] == "2.5,10"
    assert gesture(viewer, part=[0.5, 1, 0, 0.5]).params["view"] == "5,10,0,10"
    assert gesture(viewer, part=[0, 1e-15, 0, 1]).params["view"] == "5,10,0,10"


def test_a_race_gives_each_method_its_own_key_and_its_own_remedy():
    params = BOWL | {"method": "gradient-descent,adam", "rate": "2", "adam.rate": "0.05"}
    viewer = Viewer("minimize", params).show()
    assert controls(viewer)["gradient-descent.rate"]["default"] == "2"
    assert verdicts(viewer)[0]["outcome"] == "diverged"
    assert {"gradient-descent.rate": "0.5"} in buttons(viewer).values()


def test_hide_and_show_take_parts_away_but_keep_their_values():
    hidden = Viewer("minimize", BOWL | {"hide": "answer,rate"}).show()
    assert not words(hidden, "answer")
    assert "rate" not in controls(hidden)
    assert verdicts(hidden)[0]["outcome"] == "converged"
    asked_for = Viewer("minimize", BOWL | {"show": "verdict"}).show()
    assert verdicts(asked_for) == verdicts(Viewer("minimize", BOWL).show()) != verdicts(hidden)
    assert list(controls(Viewer("minimize", BOWL | {"show": "rate"}).show())) == ["rate"]
    assert Viewer("minimize", BOWL | {"show": "table"}).show().view["tabs"]["open"] == "table"


def test_abandoned_work_goes_on_from_where_it_stopped():
    done = []

    def count_to(last):
        for number in range(last):
            done.append(number)
            yield None
        return last

    memory = Memory()
    first = memory.work(count_to, 3)
    next(first)
    first.close()
    assert finish(memory.work(count_to, 3)) == 3
    assert done == [0, 1, 2]


def test_text_in_a_csv_file_is_never_a_spreadsheet_formula():
    listing = Listing("", ["=SUM(A1)", "y"], 1, lambda _: ["@cmd", -0.1])
    assert csv_text(listing).splitlines() == ["'=SUM(A1),y", "'@cmd,-0.1"]


@pytest.mark.parametrize(("held", "lag", "pauses"), [(True, 1e9, 1), (True, 0, 0), (False, 1e9, 0)])
def test_a_slow_drag_may_move_on_after_its_figure_while_the_text_is_fresh(
    monkeypatch, held, lag, pauses
):
    monkeypatch.setattr(session, "_FRAME", 0)
    monkeypatch.setattr(session, "_TEXT_LAG", lag)
    live = session.Session()
    list(live.reply(Request("minimize", BOWL)))
    sent = list(live.reply(Request("minimize", BOWL | {"rate": "0.2"}, held=held)))
    figure = next(index for index, reply in enumerate(sent) if reply and reply[1] is not None)
    assert (sent[figure + 1] is None) == pauses


def test_a_slow_drag_leaves_neither_of_two_figures_side_by_side_behind(monkeypatch):
    monkeypatch.setattr(session, "_FRAME", 0)
    monkeypatch.setattr(session, "_TEXT_LAG", 1e9)
    monkeypatch.setattr(session, "_FIRST_SLICE", 1e9)
    live = session.Session()
    list(live.reply(Request("solve", {})))
    sent = list(live.reply(Request("solve", {"start": "1"}, held=True)))
    assert sum(reply[1] is not None for reply in sent[: sent.index(None)]) == 3
