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


@pytest.mark.parametrize(
    ("months", "days", "first"),
    [
        ("Nov-23|Dec-23|Jan-24", [0, 30, 61], "2023-11-01"),
        ("Mar-24|NA|Jan-24", [60, nan, 0], "2024-01-01"),
        ("Jan '99|Jan '98", [365, 0], "1998-01-01"),
    ],
)
def test_months_as_a_spreadsheet_abbreviates_them(months, days, first):
    text = "Month,y\n" + "".join(f"{month},1\n" for month in months.split("|"))
    column = sl.read_table(text).column("Month")
    assert column.unit == f"days since {first}"
    np.testing.assert_array_equal(column.values, days)


@pytest.mark.parametrize(
    "days", ["Jan-20|Jan-21", "Jan-31|Feb-28|Mar-31", "Jan-31|Feb-01", "Dec-15|Jan-15|Feb-15"]
)
def test_what_may_be_days_of_the_month_are_not_taken_for_years(days):
    text = "Day,y\n" + "".join(f"{day},1\n" for day in days.split("|"))
    assert sl.read_table(text).column("Day").kind is Kind.TEXT
