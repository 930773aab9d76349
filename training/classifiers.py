"""Fits both classifiers, in the order in which one needs the other."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np

from pagegrove import archive
from pagegrove.features.embedding import TABLE_FILE
from pagegrove.features.lexicon import LEXICON_FILE
from pagegrove.model.evidence import View
from pagegrove.model.genres import GenreClassifier
from pagegrove.model.layers import Expert, Floats
from pagegrove.model.shipped import WEIGHTS_FILE, Weights
from pagegrove.model.subjects import Reader, SubjectClassifier, Taxonomy
from training.examples import Example
from training.genres import fit_genre_head
from training.subjects import fit_gate, fit_subject_expert, fit_subject_stack


def fit_genres(
    pages: Sequence[list[Example]], others: Mapping[View, list[Example]], genres: list[str], reader: Expert
) -> tuple[GenreClassifier, list[Floats]]:
    """`pages` has the saved pages in each view. Their held-out probabilities are returned too."""
    heads, held_out = zip(
        *(fit_genre_head(pages[view] + others[view], genres, reader, view) for view in View), strict=True
    )
    return GenreClassifier(list(heads), reader), [scores[: len(pages[0])] for scores in held_out]


def fit_subjects(
    pages: Sequence[list[Example]],
    titles: list[Example],
    taxonomy: Taxonomy,
    reader: Reader,
    genres: tuple[GenreClassifier, list[Floats]],
) -> tuple[SubjectClassifier, list[Floats]]:
    """`genres` is what `fit_genres` returned."""
    expert, own = fit_subject_expert([*pages[View.HTML], *pages[View.TITLE], *titles], taxonomy)
    count, stacks, gates, held_out = len(pages[View.HTML]), [], [], []
    for view, examples, genre_scores in zip(View, pages, genres[1], strict=True):
        # The text view is so like the HTML view that the expert's answers for the one serve for the other.
        answers = own[count : 2 * count] if view == View.TITLE else own[:count]
        stack, scores = fit_subject_stack(examples, taxonomy, reader, answers, genre_scores)
        traits = np.array([genres[0].heads[view].inputs.traits.encode(e.evidence.traits) for e in examples])
        gate, revised = fit_gate(examples, taxonomy, scores, genre_scores, traits)
        stacks.append(stack)
        gates.append(gate)
        held_out.append(revised)
    return SubjectClassifier(taxonomy, expert, reader, stacks, gates), held_out


def ship(genres: GenreClassifier, subjects: SubjectClassifier) -> None:
    content = asdict(Weights("", genres, subjects))
    archive.save(WEIGHTS_FILE, content)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in (WEIGHTS_FILE, LEXICON_FILE, TABLE_FILE)))
    archive.save(WEIGHTS_FILE, content | {"version": digest.hexdigest()[:12]})
