"""Cutting text at spaces and punctuation, the step before any word list is consulted."""

import re

# Accents and the vowel signs of Arabic, Hebrew and the scripts of South and South-East Asia, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0eff\u1000-\u1049\u1780-\u17d3"
_LONGEST_RUN = 64
_RUN = rf"[\w{_MARKS}]{{1,{_LONGEST_RUN}}}(?:\+\+|#)?"

BREAKS = ".!?;:|\n。！？；：।؟·•–—»"
"""Characters that end a sentence or a label, and so any phrase."""

WORD_START = "▁"
"""How SentencePiece marks a piece that begins a word."""

UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
"""A character of a script that is written without spaces."""

_RUNS = re.compile(_RUN)
_RUNS_AND_BREAKS = re.compile(rf"{_RUN}|[{BREAKS}]")


def runs(text: str) -> list[str]:
    """Unbroken runs of letters and digits, as written; "C++" and "C#" stay whole."""
    return _RUNS.findall(text.replace("_", " "))


def runs_and_breaks(text: str) -> list[str]:
    """The same, with each of `BREAKS` in its place between them."""
    return _RUNS_AND_BREAKS.findall(text.replace("_", " "))
