"""The lists in data/: sections headed `[name]`, with comments on lines that begin with `#`."""

import re
from functools import cache
from pathlib import Path


@cache
def _sections(file: str) -> dict[str, list[str]]:
    parts = re.split(r"(?m)^\[([a-z_]+)\]$", (Path(__file__).with_name("data") / f"{file}.txt").read_text("utf-8"))
    return {
        name: [line for line in body.splitlines() if line and not line.startswith("#")]
        for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }


def lines(file: str, section: str) -> list[str]:
    return _sections(file)[section]


@cache
def entries(file: str, section: str) -> frozenset[str]:
    """A section whose entries are separated by commas or line ends."""
    return frozenset(entry.strip() for line in lines(file, section) for entry in line.split(",") if entry.strip())


@cache
def pattern(file: str, section: str) -> re.Pattern[str]:
    """A section with a regular expression on each line, as one that matches where any of them does."""
    return re.compile("|".join(f"(?:{line})" for line in lines(file, section)))
