"""Lexical features: function-word rates and genre keywords (Choi and Yao 2005, section 2.2)."""

from collections import defaultdict
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from pagegrove.features.lexicon import Index, hash_words, lexicon
from pagegrove.features.words import BREAK, Words, page_words, phrases, tokens_of
from pagegrove.page import Page, Region
from pagegrove.tables import read_table

_LONGEST_KEYWORD = 3


class Keywords:
    """The phrases of `data/genre-words.tsv`."""

    def __init__(self) -> None:
        genres_of: defaultdict[int, set[str]] = defaultdict(set)
        rows = read_table(files(__package__) / "data" / "genre-words.tsv")
        self.genres = sorted({genre for genre, _ in rows})
        entries = [(genre, tokens_of(phrase)) for genre, listed in rows for phrase in listed.split(",")]
        tokens = [token for _, phrase in entries for token in phrase]
        found = phrases(hash_words(tokens), np.ones(len(tokens), np.bool_), _LONGEST_KEYWORD)
        start = 0
        for genre, phrase in entries:
            if 0 < len(phrase) <= _LONGEST_KEYWORD and BREAK not in phrase:
                genres_of[int(found[len(phrase) - 1][1][start])].add(genre)
            start += len(phrase)
        self._index = Index(np.fromiter(genres_of, np.uint32))
        self._votes = np.zeros((len(genres_of), len(self.genres)), np.float32)
        for votes, genres in zip(self._votes, genres_of.values(), strict=True):
            votes[[self.genres.index(genre) for genre in genres]] = 1 / len(genres)

    def count(self, found: Words) -> NDArray[np.float32]:
        """Distinct keywords of each genre: a row for the title and address, and a row for the rest."""
        starts, ids = map(np.concatenate, zip(*phrases(found.hashes, ~found.is_break, _LONGEST_KEYWORD), strict=True))
        keywords, known = self._index.find(ids)
        keywords, regions = keywords[known], found.regions[starts[known]]
        in_head = (regions <= Region.ADDRESS) | (regions == Region.H1)
        places = (in_head, ~in_head & (regions != Region.MENUS))
        return np.array([self._votes[np.unique(keywords[place])].sum(0) for place in places])


@cache
def _keywords() -> Keywords:
    return Keywords()


@cache
def _word_classes() -> tuple[list[str], NDArray[np.uint8]]:
    """The names of the classes, and each lexicon row's class, counted from one."""
    known, rows = lexicon(), read_table(files(__package__) / "data" / "word-classes.tsv")
    classes = np.zeros(len(known.hashes), np.uint8)
    for number, (_, listed) in enumerate(rows, 1):
        classes[[row for row in map(known.row, listed.split()) if row]] = number
    return [f"rate_{name}" for name, _ in rows], classes


def lexical(page: Page) -> dict[str, float]:
    """Rates are per hundred words of the main text."""
    found, keywords = page_words(page), _keywords()
    in_body = found.regions == Region.BODY
    hundreds = (1 + np.count_nonzero(in_body & ~found.is_break)) / 100
    function_rows = found.rows[in_body & found.is_function]
    names, classes = _word_classes()
    rates = np.bincount(classes[function_rows], minlength=1 + len(names))[1:] / hundreds
    features = dict(zip(names, rates.tolist(), strict=True))
    features["rate_function_words"] = len(function_rows) / hundreds
    for place, counts in zip(("head", "body"), keywords.count(found).tolist(), strict=True):
        features |= {f"{place}_keywords_{genre}": count for genre, count in zip(keywords.genres, counts, strict=True)}
    return features
