"""The phrase or two that say what a page is about, in its own words."""

import re

import numpy as np

from pagegrove.features.lexicon import lexicon
from pagegrove.features.terms import Terms
from pagegrove.features.tokens import UNSPACED, runs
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
_WORDS_SEARCHED = 150
_WORDING = re.compile(r"(?![a-z]{2}$|\d|.*\d{3}|.* -|.*[,/&(){}\[\]\"“”]|.*  ).{2,40}")
"""No ids, no scraps such as the "js" of "Node.js", and nothing that spans punctuation."""


def key_phrases(page: Page, terms: Terms) -> list[str]:
    """Rare phrases of the title that the rest of the page repeats. Tags that would never recur are avoided."""
    found = page_words(page)
    source = Region.TITLE if Region.TITLE in page.regions else Region.BODY
    regions = found.regions[:_WORDS_SEARCHED]
    usable = found.is_content[:_WORDS_SEARCHED] & ((regions == source) | (regions == Region.H1))
    starts, lengths, ids = phrases(found.stems[:_WORDS_SEARCHED], usable)
    word_rarities = np.minimum(lexicon().rarities[found.rows[:_WORDS_SEARCHED]], _RARITY_CAP)
    running = word_rarities.cumsum()
    rarities = (running[starts + lengths - 1] - running[starts] + word_rarities[starts]) / lengths
    weights = terms.weights[terms.ids.searchsorted(ids)]
    is_apt = (rarities > _COMMON) & ((lengths == 1) | (weights > _REPEATED))
    scores = is_apt * weights**0.7 * (rarities - _COMMON / 2) * lengths**0.8

    chosen: list[str] = []
    site, taken, least = site_of(page.url).replace("-", ""), set[int](), 0.0
    for score, start, length in sorted(
        zip(scores.tolist(), starts.tolist(), lengths.tolist(), strict=True), reverse=True
    ):
        if score <= least or len(chosen) == _MOST_PHRASES:
            break
        phrase, stems = found.written(start, length), found.stems[start : start + length].tolist()
        if taken.isdisjoint(stems) and _WORDING.fullmatch(phrase) and phrase.replace(" ", "") not in site:
            chosen.append(_as_on_page(phrase, page))
            taken.update(stems)
            least = least or _RUNNER_UP_SHARE * score
    return chosen


def _as_on_page(phrase: str, page: Page) -> str:
    """Undoes what matching did to it: spaces put into Chinese, and case folding, which spells "ß" as "ss"."""
    if UNSPACED.match(phrase):
        return phrase.replace(" ", "")
    if page.title.isascii():
        return phrase
    spellings = {word.casefold(): word for word in runs(page.title.lower())}
    return " ".join(spellings.get(word, word) for word in phrase.split(" "))
