"""Dates in bookmark files, as seconds since 1970."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from dateutil import parser

from pagegrove.bookmarks.entry import YEAR_2200

_LONGEST_DATE = 64
# A spreadsheet counts days from the end of 1899. No bookmark was saved in the first day of 1970.
_SPREADSHEET_DAYS = range(30_000, 80_000)
_SPREADSHEET_EPOCH = 25_569
# Chrome counts microseconds from 1601, and so do the exports of some browsers built on it.
_CHROME_1970 = 11_644_473_600e6
_GROUPED_DIGITS = re.compile(r"\d{1,3}([,.'’\s])\d{3}(?:\1\d{3})+(?:[.,]0+)?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2\d{2,4}\b")


def from_count(value: object) -> int | None:
    """A count of seconds, or of thousandths, millionths or billionths of one: services use them all."""
    try:
        seconds = float(str(value))
    except ValueError:
        return None
    if _CHROME_1970 <= seconds < _CHROME_1970 + YEAR_2200 * 1e6:
        seconds -= _CHROME_1970
    for unit in (1, 1e3, 1e6, 1e9):
        if 1 <= seconds / unit < YEAR_2200:
            return int(seconds // unit)
    return None


def day_comes_first(column: Iterable[str]) -> bool | None:
    """Whether a column writes 01/02/2024 for the first of February, or None if no value shows it."""
    orders = set()
    for found in filter(None, map(_DAY_AND_MONTH.match, column)):
        if int(found[1]) > 12 or found[2] == ".":
            orders.add(True)
        elif int(found[3]) > 12:
            orders.add(False)
    return orders.pop() if len(orders) == 1 else None


def from_text(text: str, day_first: bool | None = None) -> int | None:
    """A date however it is spelled, in UTC unless it says otherwise. Raises ValueError with the reason."""
    if not text.strip("0"):
        return None
    if len(text) > _LONGEST_DATE:
        raise ValueError("is not a date")
    if grouped := _GROUPED_DIGITS.fullmatch(text):
        text = text.replace(grouped[1], "")
    try:
        return _seconds(datetime.fromisoformat(text if len(text) == 8 or "-" in text else ""))
    except ValueError:
        pass
    if count := from_count(number := text.replace(",", ".")):
        return round((float(number) - _SPREADSHEET_EPOCH) * 86_400) if count in _SPREADSHEET_DAYS else count
    found = _DAY_AND_MONTH.match(text)
    if found and day_first is None and int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12:
        raise ValueError("could have the day or the month first; write it as year-month-day")
    try:
        # A part that the text lacks would be taken from the default, so a year of 1 marks a date without one.
        moment = parser.parse(text, default=datetime(1, 1, 1), dayfirst=bool(found and day_first), tzinfos=_zone)
        return _seconds(moment)
    except (ValueError, ArithmeticError):
        raise ValueError("is not a date") from None


def to_text(seconds: int | None) -> str:
    return "" if seconds is None else datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _zone(name: str | None, offset: int | None) -> int:
    return offset or 0


def _seconds(moment: datetime) -> int | None:
    seconds = int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
    if not 0 <= seconds < YEAR_2200:
        raise ValueError("is not a date")
    return seconds or None
