"""The phrases that a group of pages use, once the wording that their sites repeat is taken out."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import chain, groupby, islice, takewhile
from typing import Literal, NamedTuple

from pagegrove.features.lexicon import lexicon
from pagegrove.features.terms import is_stop, stem, words
from pagegrove.features.tokens import BREAKS, UNSPACED, runs
from pagegrove.features.words import read_words
from pagegrove.page import Region
from pagegrove.page.address import address_words, site_of
from pagegrove.tables import read_table

TEXT_READ = 2500
LONGEST_PHRASE = 3
TEMPLATE_SHARE = 0.4
"""A clause or a run of words on this share of one site's pages is its template."""
TEMPLATE_IN_TITLE, TEMPLATE_IN_TEXT = 3, 6
"""The words in such a run."""
FACT_BOX = 15
"""In a text of this many clauses, the capitalised word that opens a short one may be a label, as "Born" is."""
DEFINITIONS = 2

_CLAUSES = re.compile(rf"[{BREAKS}](?=\s|$)|[\n。！？|,，、()\[\]\"“”]| [-/] ")
_NUMBER = re.compile(r"\b\d[\d.]*")
_FILE_ENDING = re.compile(r"(?<=\w)\.[a-z]{1,3}\b")
_SIGNED = re.compile(r"\b[CF](?=\+\+|#)")
"""Only in lower case are "C++" and "F#" read as one word."""
_PARTICIPLES = ("ed", "ing")

Stems = tuple[str, ...]


class Text(NamedTuple):
    url: str
    title: str
    text: str


@dataclass
class Phrase:
    """The uses of one sequence of stems."""

    pages: int = 0
    weight: float = 0
    headlines: int = 0
    """The pages that have it in their title or address."""
    defines: int = 0
    """The pages which say that they are about one of these: "Neon is a chemical element"."""
    spellings: Counter[str] = field(default_factory=Counter)
    as_noun: Counter[str] = field(default_factory=Counter)
    """In lower case, the uses with no content word after them, which an adjective seldom has."""


class Wording(NamedTuple):
    pages: list[str]
    """What each page says of its own, with its title twice."""
    phrases: dict[Stems, Phrase]
    language: str


def stems(name: str) -> Stems:
    return tuple(stem(word) for word in words(name) if not is_stop(word, "en"))


@cache
def listed(
    role: Literal["form", "vague", "unchanging", "linking", "defining"], language: str | None = None
) -> frozenset[str]:
    """The words of `name-words.tsv` with a role, in one language or in all."""
    rows = read_table(files(__package__) / "name-words.tsv")
    chosen = (row[2] for row in rows if row[0] == role and language in (None, row[1]))
    return frozenset(word.replace("_", " ") for line in chosen for word in line.split())


def read_wording(texts: Sequence[Text]) -> Wording:
    sites = [site_of(text.url) for text in texts]
    titles = _own_wording(sites, [_clauses(text.title) for text in texts], TEMPLATE_IN_TITLE)
    bodies = _own_wording(sites, [_clauses(text.text[:TEXT_READ]) for text in texts], TEMPLATE_IN_TEXT)
    phrases: dict[Stems, Phrase] = defaultdict(Phrase)
    pages, languages = [], Counter[str]()
    for text, title, body in zip(texts, titles, bodies, strict=True):
        pages.append(" ".join([*title, *title, *body]))
        language = read_words({Region.BODY: pages[-1]}).language
        languages[language] += 1
        in_address = {(stem(word),) for word in words(address_words(text.url).partition("\n")[2])}
        in_title, in_body = (Counter(_note_phrases(clauses, language, phrases)) for clauses in (title, body))
        for key in {*in_title, *in_body, *in_address}:
            phrases[key].pages += 1
            phrases[key].headlines += key in in_title or key in in_address
            phrases[key].weight += (key in in_title) + math.sqrt(math.log2(1 + (in_body[key] or 1)))
        for key in set(_kinds_of_thing(text.text[:TEXT_READ], language)):
            phrases[key].defines += 1
    return Wording(pages, dict(phrases), languages.most_common(1)[0][0])


def _clauses(text: str) -> list[str]:
    """With every number alike, so that the rows of a site's fact boxes count as its template."""
    return list(filter(None, map(str.strip, _CLAUSES.split(_NUMBER.sub("0", _FILE_ENDING.sub("", text))))))


def _own_wording(sites: list[str], pages: list[list[str]], length: int) -> Iterator[list[str]]:
    """Each page's clauses, with a number in place of each word of a run that many pages of its site have."""

    def runs_of(clause: str, *, labelled: bool) -> list[tuple[int, tuple[str, ...]]]:
        parts = clause.split()
        label = [(0, (parts[0],))] if labelled and 1 < len(parts) < length and parts[0].istitle() else []
        return label + [(at, tuple(parts[at : at + length])) for at in range(max(1, len(parts) - length + 1))]

    of_site = Counter(sites)
    split = [[runs_of(clause, labelled=len(clauses) >= FACT_BOX) for clause in clauses] for clauses in pages]
    repeats = Counter(
        (site, run)
        for site, clauses in zip(sites, split, strict=True)
        for run in {run for _, run in chain.from_iterable(clauses)}
    )
    for site, clauses, runs_by_clause in zip(sites, pages, split, strict=True):
        often, own = max(3, TEMPLATE_SHARE * of_site[site]), []
        for clause, its_runs in zip(clauses, runs_by_clause, strict=True):
            parts = clause.split()
            for start, run in its_runs:
                if repeats[site, run] >= often:
                    parts[start : start + len(run)] = "0" * len(run)
            own.append(" ".join(parts))
        yield own


def _content_runs(text: str, language: str) -> Iterator[list[str]]:
    def is_no_name(word: str) -> bool:
        return word[0].isdigit() or is_stop(word.casefold(), language) or word.casefold() in listed("form")

    tokens = runs(lexicon().spaced(_SIGNED.sub(lambda letter: letter[0].lower(), text)))
    return (list(run) for unusable, run in groupby(tokens, is_no_name) if not unusable)


def _note_phrases(clauses: list[str], language: str, phrases: dict[Stems, Phrase]) -> Iterator[Stems]:
    """Every run of up to three content words."""
    # A number ends a run, so one can stand between the clauses.
    for run in _content_runs(_predicate().sub("0", " 0 ".join(clauses)), language):
        stemmed, space = tuple(stem(word.casefold()) for word in run), "" if UNSPACED.match(run[0]) else " "
        for start in range(len(run)):
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(run)) + 1):
                spelling, phrase = space.join(run[start:end]), phrases[stemmed[start:end]]
                phrase.spellings[spelling] += 1
                phrase.as_noun[spelling.lower()] += end == len(run) and not spelling.endswith(("ed", "ly"))
                yield stemmed[start:end]


def _kinds_of_thing(text: str, language: str) -> Iterator[Stems]:
    """The ends of the phrases after a text's first "is a". In "is a species of bear", that is the bear."""
    for match in islice(_definition(language).finditer(" ".join(text.split())), DEFINITIONS):
        telling = (run for run in _content_runs(match[1], language) if run[-1] not in listed("vague", language))
        run = list(takewhile(lambda word: not word.endswith(_PARTICIPLES), next(telling, [])))
        yield from (tuple(stem(word.casefold()) for word in run[-size:]) for size in range(1, len(run) + 1))


@cache
def _predicate() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(listed('linking')))}) [a-z]+\b")


@cache
def _definition(language: str) -> re.Pattern[str]:
    openings = "|".join(sorted(listed("defining", language) or listed("defining")))
    return re.compile(rf"\b(?:{openings}) ([^.;:(]{{1,80}})")
