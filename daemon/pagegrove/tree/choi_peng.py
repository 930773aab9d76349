"""Choi and Peng's dynamic hierarchical classifier, as published (2004).

The paper leaves P(c) in eq. 1 open. It is the same for every category here: with priors by size, a parent would always
outscore its own children.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pagegrove.tree import formulas
from pagegrove.tree.formulas import Floats, Thresholds

Path = tuple[str, ...]
Document = Mapping[int, float]
"""Term id to its count, weighted by region."""

UNIQUE = 1 - 1e-12


class Features(NamedTuple):
    """Sorted term ids, the probability of each, and the number of pages behind them."""

    ids: NDArray[np.int64]
    probabilities: Floats
    pages: int

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        ids = np.array([term for document in documents for term in document], np.int64)
        counts = np.array([count for document in documents for count in document.values()], np.float64)
        distinct, places = np.unique(ids, return_inverse=True)
        summed = np.bincount(places, counts).astype(np.float64)
        return cls(distinct, formulas.feature_probabilities(summed), len(documents))

    def at(self, ids: NDArray[np.int64]) -> Floats:
        """The probabilities of these terms, 0 for those that are missing."""
        if not len(self.ids):
            return np.zeros(len(ids))
        places = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        return np.where(self.ids[places] == ids, self.probabilities[places], 0.0)


class Placement(NamedTuple):
    """A category and a page's score in it. The root is the empty path."""

    path: Path
    probability: float


class ChoiPengTree:
    """Categories with their own features, and those of their subtrees propagated upward."""

    def __init__(self, own: Mapping[Path, Features]) -> None:
        paths = sorted({path[:depth] for path in own for depth in range(len(path) + 1)} | {()})
        self._own = {path: own.get(path) or Features.of([]) for path in paths}
        self._children: dict[Path, list[Path]] = {path: [] for path in paths}
        for path in paths[1:]:
            self._children[path[:-1]].append(path)
        self._propagated: dict[Path, Features] = {}
        self._weights: dict[Path, Floats] = {}
        for path in reversed(paths):
            self._propagate(path)

    @classmethod
    def fit(cls, documents: Iterable[Document], paths: Iterable[Path]) -> Self:
        return cls({path: Features.of(group) for path, group in _by_path(documents, paths).items()})

    def own_features(self) -> dict[Path, Features]:
        """Everything that the constructor needs to build this tree again."""
        return dict(self._own)

    def propagated_features(self, path: Path) -> Features:
        return self._propagated[path]

    def classify(self, document: Document) -> Placement:
        """The best category on the one path that the page's unique features lead down."""
        page = Features.of([document])
        return self._best(page, self._descend(page))

    def classify_fully(self, document: Document) -> Placement:
        """The best of all categories: the search that the paper compares its own with."""
        return self._best(Features.of([document]), list(self._own))

    def calibrate(self, documents: Iterable[Document], paths: Iterable[Path]) -> Thresholds:
        """B and D, from how sample pages score in their own category against those above it."""
        samples = [
            np.mean([self._scores(Features.of([document]), _lineage(path))[-1] for document in group])
            for path, group in _by_path(documents, paths).items()
        ]
        return formulas.expansion_thresholds(np.array(samples))

    def expansion(self, document: Document, thresholds: Thresholds) -> Literal["deeper", "wider"] | None:
        """Whether the page calls for a new category under the one that `classify` gives, and by which rule."""
        page = Features.of([document])
        searched = self._descend(page)
        path, probability = self._best(page, searched)
        if probability < thresholds.belongs:
            return "deeper"
        # Each child is scored in the place of the one on the path, so that the scores can be compared.
        depth = len(path) + 1
        in_children = [
            self._scores(page, [*searched[:depth], child, *searched[depth + 1 :]])[depth]
            for child in self._children[path]
        ]
        return "wider" if in_children and probability - max(in_children) > thresholds.difference else None

    def add(self, document: Document, thresholds: Thresholds) -> Path:
        """File a page, in a new category if it calls for one. The paper names none, so they are numbered."""
        path = self.classify(document).path
        if self.expansion(document, thresholds):
            parent, path = path, (*path, f"#{len(self._own)}")
            self._own[path], self._children[path] = Features.of([]), []
            self._children[parent].append(path)
        self.merge(document, path)
        return path

    def merge(self, document: Document, path: Path) -> None:
        """Merge a page into a category and update the nodes from there to the root, and no others."""
        own, page = self._own[path], Features.of([document])
        ids = np.union1d(own.ids, page.ids)
        merged = formulas.merge_page(own.at(ids), page.at(ids)) if len(ids) else own.probabilities
        self._own[path] = Features(ids, merged, own.pages + 1)
        for node in reversed(_lineage(path)):
            self._propagate(node)

    def _propagate(self, path: Path) -> None:
        parts = [self._own[path], *(self._propagated[child] for child in self._children[path])]
        weights = formulas.subtree_weights(np.array([part.pages for part in parts], np.float64))
        ids = np.unique(np.concatenate([part.ids for part in parts]))
        probabilities = formulas.propagate(np.array([part.at(ids) for part in parts]), weights)
        self._propagated[path] = Features(ids, probabilities, sum(part.pages for part in parts))
        self._weights[path] = weights[1:]

    def _descend(self, page: Features) -> list[Path]:
        searched: list[Path] = [()]
        while children := self._children[parent := searched[-1]]:
            table = self._table(page, children)
            ranks = formulas.uniqueness(table, self._weights[parent], self._propagated[parent].at(page.ids))
            scores = formulas.prtfidf(table * (ranks >= UNIQUE), np.ones(len(children)), page.probabilities)
            searched.append(children[int(scores.argmax())])
        return searched

    def _table(self, page: Features, paths: Sequence[Path]) -> Floats:
        return np.array([self._propagated[path].at(page.ids) for path in paths])

    def _scores(self, page: Features, paths: Sequence[Path]) -> Floats:
        return formulas.prtfidf(self._table(page, paths), np.ones(len(paths)), page.probabilities)

    def _best(self, page: Features, paths: Sequence[Path]) -> Placement:
        scores = self._scores(page, paths)
        # A parent with one child and no pages has that child's features; the child is the answer.
        best = max(range(len(paths)), key=lambda place: (scores[place], len(paths[place])))
        return Placement(paths[best], float(scores[best]))


def _lineage(path: Path) -> list[Path]:
    return [path[:depth] for depth in range(len(path) + 1)]


def _by_path(documents: Iterable[Document], paths: Iterable[Path]) -> dict[Path, list[Document]]:
    groups: dict[Path, list[Document]] = defaultdict(list)
    for document, path in zip(documents, paths, strict=True):
        groups[path].append(document)
    return groups
