"""The columns that date the rows: dates, digits such as 20240131, Unix time, and a year with its month and day."""

from collections.abc import Iterator

import numpy as np

from leakgauge.auditing.case import Case
from leakgauge.auditing.scenario import Timeline
from leakgauge.data.coded import BLANK_CODE, CodedColumn
from leakgauge.data.grammar.dates import parse_dates
from leakgauge.data.sample import Floats

YEARS = 1900, 2100
FEW_YEARS = 15
UNIX_SECONDS = 6.3e8, 2.2e9
"""From 1990 to 2040."""
DAY_SECONDS = 86_400
NEARBY_COLUMNS = 3
"""The parts of a date stand this near their year."""


def timelines_of(case: Case) -> Iterator[Timeline]:
    """Known by their values, never by their names."""
    columns = list(case.coded.values())
    for place, column in enumerate(columns):
        if column.numbers is None:
            continue
        if _ticks_a_second(column) or _is_digit_date(column):
            yield Timeline((column.name,), column.numbers)
        elif _is_within(column, *YEARS):
            nearby = sorted(range(len(columns)), key=lambda other: (abs(other - place), -other))[
                1 : 2 * NEARBY_COLUMNS + 1
            ]
            line = _from_parts(
                case, column, [columns[other] for other in nearby if abs(other - place) <= NEARBY_COLUMNS]
            )
            # A year alone may be of birth. It dates the rows if they follow it, or if it spans few years.
            if len(line.columns) > 1 or orders_rows(line) or column.span < FEW_YEARS:
                yield line


def _from_parts(case: Case, year: CodedColumn, nearby: list[CodedColumn]) -> Timeline:
    assert year.numbers is not None
    for month in nearby:
        if (months := _as_months(case, month)) is not None:
            line = Timeline((year.name, month.name), year.numbers * 10_000 + months * 100)
            day = next((other for other in nearby if _is_within(other, 1, 31) and other.distinct >= 28), None)
            if day is None or day.numbers is None:
                return line
            return Timeline((*line.columns, day.name), line.times + day.numbers)
    return Timeline((year.name,), year.numbers)


def _as_months(case: Case, column: CodedColumn) -> Floats | None:
    if column.numbers is not None:
        is_even = column.counts.max() < len(column.codes) / 3
        return column.numbers if _is_within(column, 1, 12) and column.distinct == 12 and is_even else None
    if not 3 <= column.distinct <= 12:
        return None
    firsts = parse_dates([f"{name} 1970" for name in case.table[column.name].levels.categories])
    return None if np.isnat(firsts).any() else np.append(np.nan, firsts.astype("M8[M]").astype(int) + 1)[column.codes]


def _is_within(column: CodedColumn, low: int, high: int) -> bool:
    numbers = column.numbers
    return numbers is not None and column.is_whole and bool(low <= np.nanmin(numbers) and np.nanmax(numbers) <= high)


def _ticks_a_second(column: CodedColumn) -> int:
    """Of a date or of Unix time, which may be in seconds or down to nanoseconds. 0 for any other column."""
    if column.is_date or column.numbers is None:
        return int(column.is_date)
    low, high = np.nanmin(column.numbers), np.nanmax(column.numbers)
    fitting = (ticks for ticks in (1, 10**3, 10**6, 10**9) if low >= UNIX_SECONDS[0] * ticks)
    return next((ticks for ticks in fitting if high <= UNIX_SECONDS[1] * ticks), 0)


def _is_digit_date(column: CodedColumn) -> bool:
    """As 20240131 or 202401."""
    for scale in (10_000, 100):
        if column.numbers is not None and _is_within(column, YEARS[0] * scale, YEARS[1] * scale):
            days = np.unique(column.numbers[column.codes != BLANK_CODE]).astype(int) * (10_000 // scale) + (
                scale == 100
            )
            return not np.isnat(parse_dates([f"{day // 10_000}-{day // 100 % 100}-{day % 100}" for day in days])).any()
    return False


def orders_rows(line: Timeline) -> bool:
    steps = np.sign(np.diff(line.times[~np.isnan(line.times)]))
    return bool(abs(steps.sum()) > 0.8 * np.count_nonzero(steps))


def days_of(case: Case, line: Timeline) -> Floats | None:
    """Days since 1970, if the timeline is that fine."""
    if ticks := _ticks_a_second(case.coded[line.columns[0]]):
        return line.times / ticks / DAY_SECONDS
    if (len(line.columns) < 3 and np.nanmax(line.times) < YEARS[0] * 10_000) or len(line.columns) == 2:
        return None
    digits = np.nan_to_num(line.times).astype(np.int64)
    months = ((digits // 10_000 - 1970) * 12 + digits // 100 % 100 - 1).astype("M8[M]")
    return np.where(np.isnan(line.times), np.nan, months.astype("M8[D]").astype(np.int64) + digits % 100 - 1)
