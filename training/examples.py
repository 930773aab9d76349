"""Labelled examples from every corpus, in our taxonomy."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pagegrove.features.embedding import content_vector, part_vectors
from pagegrove.features.terms import Terms, terms
from pagegrove.model.evidence import Evidence, gather
from pagegrove.model.layers import Floats
from pagegrove.page import Page, read_page
from pagegrove.page.address import site_of
from pagegrove.tables import read_table
from training.corpora import Row
from training.workshop import Workshop

KNOWLEDGE = Path(__file__).parent / "knowledge"
# At most this many rows for one label of a corpus, so that no community drowns the rest.
ROWS_A_LABEL = {
    "weborganizer": 10_000,
    "wikipedia": 1000,
    "dmoz": 400,
    "kagi_bangs": 300,
    "sib200": 1500,
    "stackexchange_titles": 450,
    "reddit_titles": 450,
    "awesome_lists": 120,
    "wiki_links": 120,
    "dmoz_urls": 1500,
}
SPARE_EVERY = 6


class Example(NamedTuple):
    """Any one of the labels is right. An unknown label is None; a page without a subject has an empty list."""

    evidence: Evidence
    source: str
    site: str = ""
    genres: list[str] | None = None
    subjects: list[str] | None = None


class Snippet(NamedTuple):
    """As much of an example as the subject reader needs, since it has hundreds of thousands."""

    terms: Terms
    vector: Floats
    source: str
    subjects: list[str]

    @classmethod
    def of(cls, page: Page, source: str, subjects: list[str]) -> "Snippet":
        return cls(terms(page, longest=2), content_vector(part_vectors(page)), source, subjects)


def whole_pages(workshop: Workshop) -> Iterator[tuple[Row, list[Example]]]:
    """Each saved page in every `View`: with its HTML, as text, and as a bookmark."""
    for row in workshop.rows("pages"):
        examples = [
            Example(gather(view), "pages", row["site"], row["genres"], row["subjects"]) for view in views_of(row)
        ]
        del row["html"]
        yield row, examples


def views_of(row: Row) -> list[Page]:
    url = row.get("url", "")
    page = read_page(url=url, html=row["html"])
    title = row.get("title") or page.title
    return [page, read_page(url=url, title=title, text=page.text), read_page(url=url, title=title)]


def labelled_texts(workshop: Workshop, *, spare: bool) -> Iterator[tuple[str, Row, list[str]]]:
    """The corpus, row and genres of either the texts that the genre reader learns from, or those spared from it."""
    table = read_table(KNOWLEDGE / "genre-labels.tsv")
    genres = {(source, label): listed.split("|") for source, label, listed in table}
    for source in dict.fromkeys(source for source, _ in genres):
        for number, row in enumerate(workshop.rows(source)):
            found = genres.get((source, row.get("format") or row["label"]))
            if found and spare == (number % SPARE_EVERY == 0) and row["text"].strip():
                yield source, row, found


def genre_texts(workshop: Workshop) -> Iterator[Example]:
    for source, row, genres in labelled_texts(workshop, spare=False):
        yield Example(gather(page_of(row)), source, site_of(row.get("url", "")), genres)


def invented_titles() -> Iterator[Example]:
    for genre, subject, url, title in read_table(KNOWLEDGE / "titles.tsv"):
        yield Example(gather(read_page(url=url, title=title)), "invented", "", [genre], [subject] if subject else [])


def subject_texts(workshop: Workshop) -> Iterator[Snippet]:
    table = read_table(KNOWLEDGE / "labels.tsv")
    subjects = {(source, label): listed.split("|") for source, label, listed in table}
    for source, most in ROWS_A_LABEL.items():
        rows, taken = list(workshop.rows(source)), Counter[str]()
        random.Random(0).shuffle(rows)
        for row in rows:
            label = row.get("topic") or row.get("label") or "/".join(row["subject"])
            while label and (source, label) not in subjects:
                label = label.rpartition("/")[0]
            taken[label] += 1
            if label and taken[label] <= most:
                yield Snippet.of(page_of(row), source, subjects[source, label])


def subject_keywords() -> Iterator[Snippet]:
    """Each description, and each key word alone and in company."""
    shuffler = random.Random(0)
    english = read_table(KNOWLEDGE / "subjects.tsv")
    for subject, description, _ in english:
        yield Snippet.of(read_page(title=subject.replace("/", ": "), text=description), "keywords", [subject])
    for subject, _, listed in english + read_table(KNOWLEDGE / "subjects-foreign.tsv"):
        keywords = listed.split(",")
        for keyword in keywords:
            for text in ("", "\n".join(shuffler.sample(keywords, min(3, len(keywords))))):
                yield Snippet.of(read_page(title=keyword, text=text), "keywords", [subject])


def page_of(row: Row) -> Page:
    return read_page(url=row.get("url", ""), title=row.get("title", ""), text=row.get("text", ""))
