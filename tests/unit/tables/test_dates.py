"""Dates and times as numbers."""

from math import nan

import numpy as np
import pytest

import solverlab as sl
from solverlab.tables import AmbiguityError, Kind


@pytest.mark.parametrize(
    "dates",
    [
        "2024-01-30|2024-02-01|2024-03-01",
        "2024/1/30|2024/2/1|2024/3/1",
        "30/01/2024|01/02/2024|01/03/2024",
        "1/30/24|2/1/24|3/1/24",
        "20240130|20240201|20240301",
        "45321|45323|45352",
        "30.01.24|1.2.24|1.3.24",
        "24-01-30|24-02-01|24-03-01",
        "30 Jan 2024|1-Feb-24|1. März 2024",
        "January 30th, 2024|Thu, Feb 1 2024|Mar. 1, 2024",
        "2024-01-30T00:00:00Z|2024-02-01T01:00+01:00|2024-03-01 12:00 AM",
    ],
)
def test_dates_are_days_since_the_first(dates):
    text = "date\ty\n" + "".join(f"{date}\t1\n" for date in dates.split("|"))
    column = sl.read_table(text, dates="ymd" if dates.startswith("24-") else None).column("date")
    assert (column.kind, column.unit) == (Kind.DATE, "days since 2024-01-30")
    assert column.values.tolist() == [0, 2, 31]


@pytest.mark.parametrize(
    ("times", "expected", "unit"),
    [
        ("2024-01-02 10:00:00.5|2024-01-02 10:01:01.0", [0, 60.5], "seconds since 2024-01-02 10"),
        ("2024-01-02 22:00|2024-01-03 04:30", [0, 6.5], "hours since 2024-01-02 22:00"),
        ("Jan 2024|2024-02", [0, 31], "days since 2024-01-01"),
        ("23:59:30|00:00:10", [86370, 86410], "seconds since 0:00:00"),
        ("0:30|1:30", [30, 90], "minutes of h:mm, or seconds of m:ss"),
        ("0:59.5|1:00.5", [59.5, 60.5], "seconds"),
        ("2023-02-28|2023-02-29|2023-03-01", [0, nan, 1], "days since 2023-02-28"),
    ],
)
def test_times_state_their_unit(times, expected, unit):
    column = sl.read_table("t,y\n" + "".join(f"{t},1\n" for t in times.split("|"))).column("t")
    np.testing.assert_allclose(column.values, expected)
    assert column.unit.startswith(unit)


@pytest.mark.parametrize("dates", ["13/01/2024|01/14/2024|15/01/2024", "24-01-02|24-01-03"])
def test_dates_in_no_clear_order_are_refused(dates):
    with pytest.raises(AmbiguityError, match='dates="dmy"'):
        sl.read_table("".join(f"{date},1\n" for date in dates.split("|")))
