"""Finding known words inside unknown ones: "Fahrradreifen", "luckybrand", or a rare inflection."""

import numpy as np
from numpy.typing import NDArray

from pagegrove.features.lexicon import lexicon
from pagegrove.features.tokens import hash_spans

SHORTEST = 6
LONGEST = 26

_SHORTEST_PART = 3
_SHORTEST_STEM = 5
_LONGEST_ENDING = 3
_SHORT_PART_COST = 3.0
"""Almost any three letters are a word somewhere."""
_PART_COST = 4.0
_COST_PER_LETTER = 2.6
_NEVER = 1e6
_MOST_REMEMBERED = 5000
_remembered: dict[str, list[int]] = {}


def known_parts(words: list[str]) -> NDArray[np.int32]:
    """Two lexicon rows for each word: its two commonest halves, or its stem and `UNKNOWN`, or `UNKNOWN` twice."""
    # Names of sites come again and again. The copy keeps this call whole if another thread empties the store.
    parts = {word: _remembered.get(word) for word in words}
    if new := [word for word, found in parts.items() if found is None]:
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        found = dict(zip(new, _cut(new).T.tolist(), strict=True))
        parts.update(found)
        _remembered.update(found)
    return np.array([parts[word] for word in words], np.int32).T


def _cut(words: list[str]) -> NDArray[np.int32]:
    known = lexicon()
    lengths = np.fromiter(map(len, words), np.intp)[:, None]
    ends = lengths.cumsum()[:, None]
    # One column for each place to cut. A German compound may have an "s" between its parts.
    heads = np.minimum(np.arange(_SHORTEST_PART, int(lengths.max())), lengths - 1)
    starts, cuts, tails = ends - lengths, ends - lengths + heads, lengths - heads
    text = "".join(words)
    spans = np.empty((3, *cuts.shape), np.intp)
    spans[0], spans[1], spans[2] = starts, cuts, ends
    rows = known.rows(hash_spans(text, spans[:2], spans[1:]))
    is_joint = (rows[0, :, 1:] == 0) & (
        np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")[cuts[:, :-1]] == ord("s")
    )
    rows[0, :, 1:] += is_joint * rows[0, :, :-1]

    sizes = np.array([heads, tails])
    costs = known.rarities[rows] + _PART_COST + _SHORT_PART_COST * (sizes == _SHORTEST_PART)
    costs = np.where((rows == 0) | (sizes < _SHORTEST_PART), _NEVER, costs).sum(0)
    is_compound = costs < _COST_PER_LETTER * lengths
    is_stem = (rows[0] != 0) & (heads >= _SHORTEST_STEM) & (tails <= _LONGEST_ENDING)
    best = np.where(is_compound, costs, np.where(is_stem, _NEVER / 2 + tails, _NEVER)).argmin(1)
    chosen = (np.arange(len(words)), best)
    return np.array([rows[0][chosen] * (is_compound | is_stem)[chosen], rows[1][chosen] * is_compound[chosen]])
