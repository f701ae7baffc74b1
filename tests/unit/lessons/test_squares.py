import pytest

from solverlab.errors import InputError
from solverlab_site.viewer import Viewer

WIRE = {"f": "(x/4)^2 + ((20 - x)/4)^2", "squares": "x/4; (20 - x)/4", "start": "4", "rate": "4"}


def description(**changes):
    return Viewer("minimize", WIRE | changes).show().pictures["squares"]["description"]


def test_the_squares_follow_the_player():
    assert description(player="0") == "Pieces of 4 and 16 enclose an area of 17."
    assert description() == "Pieces of 10 and 10 enclose an area of 12.5."


def test_a_cut_beyond_the_wire_has_no_squares():
    assert "off the end" in description(start="-3", player="0")


def test_a_bad_side_is_laid_at_its_key():
    with pytest.raises(InputError) as raised:
        description(squares="x/4; q")
    assert raised.value.key == "squares"
