"""Naming a group of pages with one to three of their own words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from pagegrove.features.lexicon import lexicon
from pagegrove.features.terms import is_stop, rarity, stem, words
from pagegrove.features.tokens import BREAKS, UNSPACED, runs
from pagegrove.features.words import read_words
from pagegrove.page import Region
from pagegrove.page.address import address_words, site_of
from pagegrove.tables import read_table
from pagegrove.tree.sketch import Vector, unit

MOST_PAGES = 60
TEXT_READ = 2000
LONGEST_NAME = 3
CANDIDATES = 40
LEAST_COVERAGE = 0.12
"""The share of the pages that must use a name."""
LEAST_SUPPORT = 0.09
"""Coverage times fit: a name that few pages use must mean just what they mean."""
LEAST_FIT = 0.25
LEAST_FIT_IF_LOOSE = 0.5
"""Pages that are only loosely alike share vague words ("Information"), and are better left where they are."""
TIGHT = 0.33
RARE = 6.0
TEMPLATE_SHARE = 0.4
"""A clause or a run of words on this share of one site's pages is its template."""
BANNER_SHARE = 0.8
TEMPLATE_IN_TITLE, TEMPLATE_IN_TEXT = 3, 6
"""The words in such a run."""

_CLAUSES = re.compile(rf"[{BREAKS}](?=\s|$)|[\n。！？|,，、()\[\]\"“”]| [-/] ")
_NUMBER = re.compile(r"\b\d[\d.]*")
_FILE_ENDING = re.compile(r"(?<=\w)\.[a-z]{1,3}\b")

Stems = tuple[str, ...]


class Text(NamedTuple):
    url: str
    title: str
    text: str


class Name(NamedTuple):
    name: str
    fit: float
    """The cosine between the name and the pages."""
    coverage: float
    """The share of the pages that use it."""
    score: float


class Naming(NamedTuple):
    names: list[Name]
    """Best first. None where the pages share nothing but a template."""
    centre: Vector
    banner: frozenset[str]
    """Where nearly all the pages are on one site, the stems that nearly all their titles have."""


def stems(name: str) -> Stems:
    return tuple(stem(word) for word in words(name) if not is_stop(word, "en"))


@dataclass
class _Phrase:
    """The uses of one sequence of stems."""

    pages: int = 0
    weight: float = 0
    spellings: Counter[str] = field(default_factory=Counter)
    as_noun: Counter[str] = field(default_factory=Counter)
    """In lower case, the uses with no content word after them, which an adjective seldom has."""


def name_pages(texts: Sequence[Text], embed: Callable[[str], Vector]) -> Naming:
    """Names that many of the pages use, that few pages at large do, and that mean what the pages mean."""
    pages = _without_templates(texts[:MOST_PAGES])
    mean = np.mean([embed(" ".join([*title, *title, *body])) for title, body in pages], axis=0)
    centre, is_tight = unit(mean), mean @ mean > TIGHT
    phrases: dict[Stems, _Phrase] = defaultdict(_Phrase)
    for text, (title, body) in zip(texts, pages, strict=False):
        language = read_words({Region.BODY: " ".join([*title, *body])}).language
        in_address = {(stem(word),) for word in words(address_words(text.url).partition("\n")[2])}
        in_title, in_body = (Counter(_note_phrases(clauses, language, phrases)) for clauses in (title, body))
        for key in {*in_title, *in_body, *in_address}:
            phrases[key].pages += 1
            phrases[key].weight += (key in in_title) + math.sqrt(math.log2(1 + (in_body[key] or 1)))

    fewest = max(3, LEAST_COVERAGE * len(pages))
    common = {key: phrase for key, phrase in phrases.items() if phrase.pages >= fewest and phrase.spellings}
    salience = {key: phrase.weight * math.sqrt(phrase.pages) * _specificity(key) for key, phrase in common.items()}

    @cache
    def fit(key: Stems) -> float:
        return max(float(embed(_spell(common[key])) @ centre), 0.0)

    names: dict[Stems, Name] = {}
    ranked = sorted(common, key=lambda key: (-salience[key], key))[:CANDIDATES]
    for key in ranked:
        whole, coverage = _completed(key, common, fit), common[key].pages / len(pages)
        # "Rust compiler" is a part of what the pages about Rust are about.
        narrower = key != ranked[0] and set(ranked[0]) < set(whole)
        is_term = coverage > 0.5 and max(map(rarity, whole)) > RARE
        least_fit = max(LEAST_SUPPORT / coverage, LEAST_FIT if is_tight or is_term else LEAST_FIT_IF_LOOSE)
        if whole not in names and not narrower and fit(whole) > least_fit:
            nounlike = min(1, 0.7 + 1.5 * common[whole].as_noun.total() / common[whole].spellings.total())
            names[whole] = Name(_spell(common[whole]), fit(whole), coverage, salience[key] * nounlike * fit(whole) ** 2)
    return Naming(sorted(names.values(), key=lambda name: -name.score), centre, _banner(texts))


def _banner(texts: Sequence[Text]) -> frozenset[str]:
    enough = BANNER_SHARE * len(texts)
    if max(Counter(site_of(text.url) for text in texts).values()) < enough:
        return frozenset()
    uses = Counter(word for text in texts for word in set(stems(text.title)))
    return frozenset(word for word, count in uses.items() if count >= enough)


def _without_templates(texts: Sequence[Text]) -> list[tuple[list[str], list[str]]]:
    """The clauses of each page's title and text, less the wording that its site repeats."""
    sites = [site_of(text.url) for text in texts]
    titles = _own_wording(sites, [_clauses(text.title) for text in texts], TEMPLATE_IN_TITLE)
    bodies = _own_wording(sites, [_clauses(text.text[:TEXT_READ]) for text in texts], TEMPLATE_IN_TEXT)
    return list(zip(titles, bodies, strict=True))


def _own_wording(sites: list[str], pages: list[list[str]], length: int) -> Iterator[list[str]]:
    """Each page's clauses, with a number in place of each word of a run that many pages of its site have."""

    def runs_of(clause: str) -> list[tuple[str, ...]]:
        parts = clause.split()
        return [tuple(parts[start : start + length]) for start in range(max(1, len(parts) - length + 1))]

    of_site, split = Counter(sites), [list(map(runs_of, clauses)) for clauses in pages]
    repeats = Counter(
        (site, run) for site, clauses in zip(sites, split, strict=True) for run in set(chain.from_iterable(clauses))
    )
    for site, clauses, runs_by_clause in zip(sites, pages, split, strict=True):
        often, own = max(3, TEMPLATE_SHARE * of_site[site]), []
        for clause, its_runs in zip(clauses, runs_by_clause, strict=True):
            parts = clause.split()
            for start, run in enumerate(its_runs):
                if repeats[site, run] >= often:
                    parts[start : start + len(run)] = "0" * len(run)
            own.append(" ".join(parts))
        yield own


def _clauses(text: str) -> list[str]:
    """With every number alike, so that the rows of a site's fact boxes count as its template."""
    return list(filter(None, map(str.strip, _CLAUSES.split(_NUMBER.sub("0", _FILE_ENDING.sub("", text))))))


def _note_phrases(clauses: list[str], language: str, phrases: dict[Stems, _Phrase]) -> Iterator[Stems]:
    """Every run of up to three content words."""
    # A number ends a run, so one can stand between the clauses.
    tokens = runs(lexicon().spaced(" 0 ".join(clauses)))
    groups = groupby(tokens, lambda word: _is_no_name(word.casefold(), language))
    for run in (list(group) for unusable, group in groups if not unusable):
        stemmed, space = tuple(stem(word.casefold()) for word in run), "" if UNSPACED.match(run[0]) else " "
        for start in range(len(run)):
            for end in range(start + 1, min(start + LONGEST_NAME, len(run)) + 1):
                spelling, phrase = space.join(run[start:end]), phrases[stemmed[start:end]]
                phrase.spellings[spelling] += 1
                phrase.as_noun[spelling.lower()] += end == len(run) and not spelling.endswith(("ed", "ly"))
                yield stemmed[start:end]


def _is_no_name(word: str, language: str) -> bool:
    return word[0].isdigit() or is_stop(word, language) or word in _form_words()


@cache
def _form_words() -> frozenset[str]:
    return frozenset(word for _, listed in read_table(files(__package__) / "form-words.tsv") for word in listed.split())


def _specificity(key: Stems) -> float:
    """Everyday words say little, and a phrase more than its words."""
    return math.pow(min(max(map(rarity, key)), RARE) + (len(key) - 1) / 2, 1.5)


def _completed(key: Stems, common: dict[Stems, _Phrase], fit: Callable[[Stems], float]) -> Stems:
    """The longer phrase that this one is usually part of ("Raspberry Pi"), or often and to the better."""
    longer = [other for other in common if key in (other[1:], other[:-1])]
    if best := max(longer, key=lambda other: common[other].spellings.total(), default=None):
        share = common[best].spellings.total() / common[key].spellings.total()
        if share > 0.7 or (share > 0.45 and fit(best) > fit(key) + 0.02):
            return _completed(best, common, fit)
    return key


def _spell(phrase: _Phrase) -> str:
    """The usual noun, or its plural if that is used too; in its own capitals if it has any, as "eBPF" has."""
    forms: Counter[str] = Counter()
    for spelling, count in phrase.spellings.items():
        forms[spelling.lower()] += count
    usual = max(forms, key=lambda form: phrase.as_noun[form] + forms[form] / 10)
    plurals = f"{usual}s", f"{usual}es", f"{usual.removesuffix('y')}ies"
    form = next((plural for plural in plurals if forms[plural] >= max(2, forms[usual] / 6)), usual)
    capitalised = (text for text, _ in phrase.spellings.most_common() if text.lower() == form != text)
    written = next((text for text in capitalised if phrase.spellings[text] >= forms[form] / 5), form)
    return " ".join(word.capitalize() if word.islower() else word for word in written.split(" "))
