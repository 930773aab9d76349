"""A page's words as arrays, looked up once and shared by every group of features."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pagegrove.features.lexicon import UNKNOWN, hash_words, lexicon
from pagegrove.features.tokens import BREAKS, UNSPACED, runs_and_breaks
from pagegrove.page import Page, Region

BREAK = "."
_AS_BREAK = dict.fromkeys(BREAKS, BREAK)
_BREAK_HASH = hash_words([BREAK])[0]
_MIXER = np.uint32(0x9E3779B1)


@dataclass(frozen=True)
class Words:
    """One entry a token, in lower case. Every sentence and region ends with a `BREAK`."""

    tokens: list[str]
    hashes: NDArray[np.uint32]
    stems: NDArray[np.uint32]
    """The hash of the word's stem; of the word itself where the lexicon lacks it."""
    rows: NDArray[np.int32]
    regions: NDArray[np.intp]
    is_break: NDArray[np.bool_]
    is_function: NDArray[np.bool_]
    is_content: NDArray[np.bool_]
    """Not a break, a function word or a number."""
    language: str


def tokens_of(text: str) -> list[str]:
    tokens = runs_and_breaks(text.lower())
    tokens = list(map(_AS_BREAK.get, tokens, tokens))
    return lexicon().split_unspaced(tokens) if not text.isascii() and UNSPACED.search(text) else tokens


def read_words(regions: Mapping[Region, str]) -> Words:
    known = lexicon()
    parts = [[*tokens_of(text), BREAK] for text in regions.values()]
    tokens: list[str] = []
    for part in parts:
        tokens += part
    hashes = hash_words(tokens)
    rows = known.rows(hashes)
    language = known.language(rows)
    is_break, is_function = hashes == _BREAK_HASH, known.function_words(language)[rows]
    is_content = ~(is_break | is_function)
    is_content[[at for at in np.flatnonzero(is_content & (rows == UNKNOWN)).tolist() if tokens[at].isdigit()]] = False
    return Words(
        tokens=tokens,
        hashes=hashes,
        stems=np.where(rows == UNKNOWN, hashes, known.hashes[known.stems[rows]]),
        rows=rows,
        regions=np.repeat(np.fromiter(regions, np.intp), np.fromiter(map(len, parts), np.intp)),
        is_break=is_break,
        is_function=is_function,
        is_content=is_content,
        language=language,
    )


@lru_cache(maxsize=2)
def page_words(page: Page) -> Words:
    return read_words(page.regions)


def phrases(
    hashes: NDArray[np.uint32], usable: NDArray[np.bool_], longest: int
) -> list[tuple[NDArray[np.intp], NDArray[np.uint32]]]:
    """For each length from one word up: where every run of usable words starts, and its hash."""
    found, ids, whole = [], hashes, usable
    for length in range(1, longest + 1):
        starts = np.flatnonzero(whole)
        found.append((starts, ids[starts]))
        ids, whole = ids[:-1] * _MIXER + hashes[length:], whole[:-1] & usable[length:]
    return found
