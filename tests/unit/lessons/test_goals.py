import math

import pytest

from solverlab.errors import InputError
from solverlab.tools.goals import Condition, assess, write_goal

FACTS = {"outcome": "out-of-steps", "steps": 12, "x": 0.1 + 0.2, "value": math.nan, "right": False}
PARAMS = {"rate": "1/8", "steps": "500", "smallest-step": "0,5", "f": "x^2"}


@pytest.mark.parametrize(
    ("condition", "met"),
    [
        ("steps <= 12", True),
        ("steps < 12", False),
        ("steps ≥ 13", False),
        ("x == 0.3", True),
        ("x != 0.3", False),
        ("0 < x < 1", True),
        ("0 < x < 0.2", False),
        ("|x - 1| < 8 rate", True),
        ("2 smallest-step = 1", True),
        ("out-of-steps", True),
        ("converged", False),
        ("outcome != converged", True),
        ("value < 1", False),
        ("value != 1", False),
        ("right = 1", False),
        ("missing > 0", False),
        ("__import__('os').getpid() > 0", False),
    ],
)
def test_conditions(condition, met):
    assert assess(write_goal([condition], {}), FACTS, PARAMS)["met"] is met


def test_each_condition_tells_its_present_value():
    goal = write_goal(["steps <= 10", "0 < x < 1", "converged", "right = 1"], {})
    standing = assess(goal, FACTS, PARAMS)["conditions"]
    assert [each["now"] for each in standing] == ["12", "0.3", "out of steps", ""]


def test_changing_what_must_be_kept_is_no_solution():
    goal = write_goal(["steps < 20"], {"f": "x^2", "start": None})
    assert assess(goal, FACTS, PARAMS)["met"]
    standing = assess(goal, FACTS, PARAMS | {"start": "0"})
    assert (standing["met"], standing["restore"]) == (False, {"start": None})


@pytest.mark.parametrize("text", ["", "steps", "steps <", "convergd"])
def test_a_condition_must_compare(text):
    with pytest.raises(InputError, match="compares nothing"):
        Condition.read(text)
