"""The subject classifier: evidence for each leaf, propagated up the tree and searched down one path."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pagegrove.features.embedding import content_vector
from pagegrove.model.evidence import Evidence
from pagegrove.model.layers import Expert, Floats, Stack, log_softmax
from pagegrove.model.reading import Guess

_SURE_CHILD = 0.3
"""The share of its parent's probability that a child needs. Below it the answer stops at the parent."""
_LEAST_CONFIDENCE = 0.15


@dataclass(frozen=True)
class Taxonomy:
    leaves: list[str]
    """Paths such as "Food/Baking". Scores have one more place, the last, for "no subject"."""

    @cached_property
    def paths(self) -> list[tuple[str, ...]]:
        """The top level, then the leaves."""
        leaves = [tuple(leaf.split("/")) for leaf in self.leaves]
        return [*dict.fromkeys(path[:1] for path in leaves), *leaves]

    @cached_property
    def parents(self) -> NDArray[np.intp]:
        """For each score, its parent's place in `paths`; "no subject" has one of its own, after the top level."""
        tops = len(self.paths) - len(self.leaves)
        return np.array([*(self.paths.index(path[:1]) for path in self.paths[tops:]), tops])

    def covered(self, subjects: list[str] | tuple[str, ...]) -> NDArray[np.bool_]:
        """The leaves at or under any of these subjects."""
        if not subjects:
            return np.zeros(len(self.parents), np.bool_)
        return np.array([*(leaf in subjects or leaf.partition("/")[0] in subjects for leaf in self.leaves), False])

    def propagate(self, scores: Floats) -> Floats:
        """Each parent's sum of its children's."""
        return np.bincount(self.parents, scores).astype(np.float32)

    def search(self, probabilities: Floats) -> tuple[Floats, Guess]:
        """The probability of each of `paths`, and the end of the one path from the root."""
        tops = self.propagate(probabilities)
        scores, top = np.concatenate([tops[:-1], probabilities[:-1]]), int(tops.argmax())
        if top == self.parents[-1] or tops[top] < _LEAST_CONFIDENCE:
            return scores, Guess((), float(tops[-1]))
        child = int(np.where(self.parents == top, probabilities, 0).argmax())
        place = len(tops) - 1 + child if probabilities[child] >= _SURE_CHILD * tops[top] else top
        return scores, Guess(self.paths[place], min(1.0, float(scores[place])))


@dataclass(frozen=True)
class SubjectClassifier:
    taxonomy: Taxonomy
    expert: Expert
    """Fitted on saved pages."""
    reader: Expert
    """Fitted on the titles and texts of other corpora."""
    stacks: list[Stack]
    """By `View`."""

    def classify(self, evidence: Evidence, genres: Floats) -> tuple[Floats, Guess]:
        own = self.expert.scores(evidence.parts.ravel(), *evidence.terms)
        opinions = stack_opinions(self.taxonomy, self.reader, evidence, own)
        return self.taxonomy.search(self.stacks[evidence.view].probabilities(opinions, genres))


def stack_opinions(taxonomy: Taxonomy, reader: Expert, evidence: Evidence, own: Floats) -> Floats:
    """Each opinion of a leaf comes with the same expert's opinion of its parent."""
    words = reader.sparse.scores(*reader.vocabulary.encode(*evidence.terms))
    whole, head, frame = reader.dense.scores(np.array([content_vector(evidence.parts), *evidence.parts[::2]]))
    read = log_softmax(np.array([words + whole, head, frame]))
    # The reader has never met a page without a subject, so it says nothing of that.
    read[:, -1] = 0
    return np.vstack(
        [
            own,
            taxonomy.propagate(own)[taxonomy.parents],
            read,
            np.log(taxonomy.propagate(np.exp(read[0])))[taxonomy.parents],
            words,
            taxonomy.covered(evidence.site.subjects),
        ],
        dtype=np.float32,
    )
