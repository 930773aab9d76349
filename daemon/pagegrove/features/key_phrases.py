"""The phrase or two that say what a page is about, in its own words."""

import re

import numpy as np

from pagegrove.features.lexicon import lexicon
from pagegrove.features.terms import REGION_WEIGHTS, Terms, token_weights
from pagegrove.features.tokens import UNSPACED
from pagegrove.features.words import page_words, phrases
from pagegrove.page import Page, Region
from pagegrove.page.address import site_of

_MOST_PHRASES = 2
_COMMON = 4.0
"""The rarity of words such as "best" and "home", which alone make no tag."""
_RARITY_CAP = 8.0
_REPEATED = 6.5
"""More weight than a title and a heading give: the text itself uses the phrase."""
_RUNNER_UP_SHARE = 0.4
_HAS_DIGITS = re.compile(r"\d{3}|^\d")


def key_phrases(page: Page, terms: Terms) -> list[str]:
    """Rare phrases of the title that the rest of the page repeats. Tags that would never recur are avoided."""
    found = page_words(page)
    source = Region.TITLE if Region.TITLE in page.regions else Region.BODY
    in_source = (token_weights(found, REGION_WEIGHTS) > 0) & ((found.regions == source) | (found.regions == Region.H1))
    end = min(1 + int(np.flatnonzero(in_source).max(initial=-1)), 200)
    rarities = np.minimum(lexicon().rarities[found.rows[:end]], _RARITY_CAP).tolist()
    site, candidates = site_of(page.url).replace("-", ""), []
    for length, (starts, ids) in enumerate(phrases(found.stems[:end], in_source[:end], 3), 1):
        for start, weight in zip(starts.tolist(), terms.weights[terms.ids.searchsorted(ids)].tolist(), strict=True):
            tokens, rarity = found.tokens[start : start + length], sum(rarities[start : start + length]) / length
            is_site_name = "".join(tokens) in site
            if rarity > _COMMON and not is_site_name and (length == 1 or weight > _REPEATED) and _is_wording(tokens):
                candidates.append((weight**0.7 * (rarity - _COMMON / 2) * length**0.8, start, tokens))
    chosen: list[list[str]] = []
    taken: set[int] = set()
    candidates.sort(reverse=True)
    for score, start, tokens in candidates:
        stems = found.stems[start : start + len(tokens)].tolist()
        if len(chosen) < _MOST_PHRASES and score >= _RUNNER_UP_SHARE * candidates[0][0] and taken.isdisjoint(stems):
            chosen.append(tokens)
            taken.update(stems)
    return [("" if UNSPACED.match(tokens[0]) else " ").join(tokens) for tokens in chosen]


def _is_wording(tokens: list[str]) -> bool:
    return len("".join(tokens)) > 1 and not any(map(_HAS_DIGITS.search, tokens))
