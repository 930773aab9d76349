"""The word lists in data/, and the questions that they answer."""

import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yarl import URL


@cache
def _lines(name: str) -> tuple[str, ...]:
    text = (files(__package__) / "data" / name).read_text(encoding="utf-8")
    return tuple(line for line in text.splitlines() if line and not line.startswith("#"))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(_lines(name)), re.IGNORECASE)


@cache
def field_names() -> dict[str, str]:
    """The field that each column name or JSON key stands for, the most telling names first."""
    rows = (line.split("\t") for line in _lines("fields.tsv"))
    return {name: field for field, *names in rows for name in names}


def is_catch_all(name: str) -> bool:
    """Whether a folder's name says that it holds whatever was never filed."""
    return not name or _pattern("catch-alls.txt").fullmatch(name) is not None


def is_queue(name: str) -> bool:
    """Whether a folder's name says what the user means to do with its pages, and not what they are about."""
    return _pattern("queues.txt").fullmatch(name) is not None


def is_toolbar(name: str) -> bool:
    return _pattern("toolbars.txt").fullmatch(name) is not None


def acts_when_opened(address: "URL") -> bool:
    """Whether merely requesting an address may unsubscribe, confirm, sign in or sign out."""
    parts = (*address.parts, *address.query.keys(), *address.query.values())
    return any(_pattern("acting-links.txt").fullmatch(part) for part in parts)
