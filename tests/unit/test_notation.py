import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab import InputError
from solverlab.figures.frame import ticks
from solverlab.figures.window import Span
from solverlab.notation import plain, read_number, short, tex
from solverlab.settings import Number

finite = st.floats(allow_nan=False, allow_infinity=False)


@given(finite)
def test_plain_text_reads_back_exactly(value):
    assert read_number(plain(value)) == value


@pytest.mark.parametrize(
    ("typed", "value"),
    [("0,5", 0.5), (" −2 ", -2), ("1E-3", 0.001), ("1/4", 0.25), ("0,001", 0.001)],
)
def test_numbers_are_read_as_people_type_them(typed, value):
    assert read_number(typed) == value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,000", "1000 or 1.000"),
        ("", "Type a number"),
        ("fast", "not a number"),
        ("inf", "finite"),
    ],
)
def test_an_unusable_number_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_number(typed)


def test_numbers_for_sentences_and_math():
    assert [short(-0.0), short(-1.5e-9), short(1234567.0)] == ["0", "−1.5e−9", "1.23457e6"]
    assert tex(-2e-7, wrap=True) == r"(-2\times10^{-7})"


def test_a_setting_names_its_limit_and_its_key():
    steps = Number("steps", "Steps", 500, limits=(0, 100_000), whole=True)
    with pytest.raises(InputError, match="at most 100,000") as raised:
        steps.read("100001")
    assert raised.value.key == "steps"


@given(st.lists(st.floats(), max_size=4), st.booleans())
def test_any_values_give_an_axis_with_distinct_labels(values, log):
    span = Span.around(values, log=log)
    assert span.drawable
    _, labels = ticks(span, 5)
    assert len(set(labels)) == len(labels) >= 1
