"""The stretches of days that a text names."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from companion.memory.rules import period_patterns as patterns

_MOST_PERIODS = 40
_STEPS: dict[str, timedelta | relativedelta] = {
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "weekend": timedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}


class Period(NamedTuple):
    """Seconds since the epoch; the end is not included."""

    start: float
    end: float


_Days = tuple[date, date]
_Reader = Callable[[re.Match[str], date], _Days]


def _whole(unit: str, today: date, offset: int) -> _Days:
    """The day, week, weekend, month or year that lies `offset` of them from today's."""
    monday = today - timedelta(today.weekday())
    firsts = {"day": today, "month": today.replace(day=1), "year": today.replace(month=1, day=1)}
    first, step = firsts.get(unit, monday), _STEPS[unit]
    start = first + step * offset
    return start + timedelta(5 if unit == "weekend" else 0), start + step


def _named_day(match: re.Match[str], today: date) -> _Days:
    return _whole("day", today, patterns.NAMED_DAYS[match[0]])


def _shifted_unit(match: re.Match[str], today: date) -> _Days:
    return _whole(patterns.UNITS[match["unit"]], today, patterns.SHIFTS[match["shift"]])


def _ago(match: re.Match[str], today: date) -> _Days:
    unit = patterns.UNITS[match["unit"]]
    if match["count"] in patterns.VAGUE_COUNTS:
        return _whole(unit, today, -5)[0], _whole(unit, today, -2)[1]
    return _whole(unit, today, -patterns.number(match["count"]))


def _weekday(match: re.Match[str], today: date) -> _Days:
    offset = patterns.WEEKDAYS[match["weekday"]] - today.weekday()
    if match["shift"] in patterns.LATEST:
        offset = -(-offset % 7 or 7)
    elif match["shift"]:
        offset += 7 * patterns.SHIFTS[match["shift"]]
    else:
        offset = -(-offset % 7)
    return _whole("day", today, offset)


_RELATIVE: list[tuple[re.Pattern[str], _Reader]] = [
    (patterns.NAMED_DAY, _named_day),
    *((pattern, _weekday) for pattern in patterns.WEEKDAY),
    *((pattern, _shifted_unit) for pattern in patterns.SHIFTED_UNIT),
    *((pattern, _ago) for pattern in patterns.AGO),
]


def _calendar(match: re.Match[str], today: date, years: Iterable[int]) -> Iterator[_Days]:
    parts = match.groupdict()
    if year := parts.get("year"):
        years = [today.year + patterns.SHIFTS[year] if year in patterns.SHIFTS else int(year)]
    month, day = parts.get("month"), parts.get("day")
    for each in years:
        with suppress(ValueError):  # 30 February names no day.
            first = date(each, patterns.number(month or "1"), patterns.number(day or "1"))
            yield _whole("day" if day else "month" if month else "year", first, 0)


def _matches(pattern: re.Pattern[str], text: str) -> tuple[list[re.Match[str]], str]:
    """What the pattern finds, and the text without it, so that "4 May 2023" is not also "May 2023"."""
    found = list(islice(pattern.finditer(text), _MOST_PERIODS))
    return found, pattern.sub(" ", text) if found else text


def find_periods(folded: str, now: datetime, years: Iterable[int]) -> tuple[list[Period], str]:
    """The periods named, in the zone of `now`, and the rest of the text.

    A date without a year stands for that date in each of `years`.
    """
    if not patterns.HINT.search(folded):
        return [], folded
    days: list[_Days] = []
    for pattern in patterns.CALENDAR:
        found, folded = _matches(pattern, folded)
        days += [span for match in found for span in _calendar(match, now.date(), years)]
    for pattern, read in _RELATIVE:
        found, folded = _matches(pattern, folded)
        for match in found:
            with suppress(ValueError, OverflowError):  # Before the calendar begins.
                days.append(read(match, now.date()))
    periods = [
        Period(*(datetime.combine(day, time(), now.tzinfo).timestamp() for day in span))
        for span in list(dict.fromkeys(days))[:_MOST_PERIODS]
    ]
    return periods, folded
