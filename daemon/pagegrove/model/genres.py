"""The genre classifier: a stack over experts on marks, traits and meaning."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from pagegrove.features.embedding import unit
from pagegrove.features.marks import GROUP_BITS, GROUPS
from pagegrove.model.evidence import Evidence
from pagegrove.model.layers import Expert, Floats, Stack, log_softmax
from pagegrove.tables import read_table

_MOST_DEVIATIONS = 4
_SKETCH_SIZE = 64
_SKETCHED = np.isin(GROUPS, ("title", "address_words", "headings", "labels", "types", "address"))


@dataclass(frozen=True)
class Traits:
    """Puts a page's named measures in a fixed order, on a common scale."""

    names: list[str]
    means: Floats
    deviations: Floats

    @cached_property
    def _zeros(self) -> list[float]:
        return [0.0] * len(self.names)

    def logarithms(self, traits: dict[str, float]) -> Floats:
        return np.log1p(np.fromiter(map(traits.get, self.names, self._zeros), np.float32).clip(0))

    def encode(self, traits: dict[str, float]) -> Floats:
        return ((self.logarithms(traits) - self.means) / self.deviations).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


@dataclass(frozen=True)
class GenreInputs:
    """What needs no fitting but the scale of the traits."""

    genres: list[str]
    traits: Traits

    def hints(self, evidence: Evidence) -> Floats:
        """What the site list, the declared types and the keywords say of each genre."""
        site, found = evidence.site.genres, evidence.traits
        return np.array(
            [
                [1 / (1 + site.index(genre)) if genre in site else 0 for genre in self.genres],
                [not _types_of(genre).isdisjoint(found) for genre in self.genres],
                np.log1p([found[f"head_keywords_{genre}"] for genre in self.genres]),
                np.log1p([found[f"body_keywords_{genre}"] for genre in self.genres]),
            ],
            np.float32,
        )


@dataclass(frozen=True)
class GenreHead:
    """For one `View`."""

    inputs: GenreInputs
    expert: Expert
    stack: Stack


@dataclass(frozen=True)
class GenreClassifier:
    heads: list[GenreHead]
    """By `View`, each fitted on saved pages."""
    reader: Expert
    """Fitted on the plain text of other corpora, which have what the saved pages are short of."""
    trait_axes: Floats

    def classify(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """The probability of each genre, and a vector that is near for pages of one kind."""
        head = self.heads[evidence.view]
        traits, hints = head.inputs.traits.encode(evidence.traits), head.inputs.hints(evidence)
        own = head.expert.scores(expert_inputs(evidence, traits, hints), evidence.marks)
        read = self.reader.scores(reader_inputs(evidence), evidence.marks)
        probabilities = head.stack.probabilities(*stack_inputs(own, read, hints, traits))
        shape = (
            traits if evidence.view == 0 else self.heads[0].inputs.traits.encode(evidence.traits)
        ) @ self.trait_axes
        kind = [unit(np.sqrt(probabilities)), unit(shape), self._sketch(evidence)]
        return probabilities, unit(np.concatenate(kind))

    def _sketch(self, evidence: Evidence) -> Floats:
        """The telling marks, hashed down: they set apart kinds of page that no shipped genre does."""
        marks = evidence.marks[_SKETCHED[evidence.marks >> (32 - GROUP_BITS)]]
        places, values = self.heads[evidence.view].expert.vocabulary.encode(marks)
        ids = self.heads[evidence.view].expert.vocabulary.ids[places]
        sums = np.bincount(ids % _SKETCH_SIZE, np.where(ids & _SKETCH_SIZE, values, -values), _SKETCH_SIZE)
        return unit(sums.astype(np.float32))


def expert_inputs(evidence: Evidence, traits: Floats, hints: Floats) -> Floats:
    return np.concatenate([traits, evidence.parts.ravel(), hints[0]])


def reader_inputs(evidence: Evidence) -> Floats:
    return evidence.parts[:2].ravel()


def stack_inputs(own: Floats, read: Floats, hints: Floats, traits: Floats) -> tuple[Floats, Floats]:
    read = log_softmax(read, 1e-3)
    return np.vstack([own, read, hints]), np.concatenate([4 * own, np.exp(read / 2), traits / 4])


@cache
def _types_of(genre: str) -> frozenset[str]:
    return frozenset(
        dict(map(tuple, read_table(files(__package__) / "data" / "schema-genres.tsv"))).get(genre, "").split()
    )
