"""Feature selection (section 3.1): each criterion scores features by where they are present."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from pagegrove.learn.arrays import Floats, Marks, category_sums, presence, ratio
from pagegrove.learn.fitted.steps import Columns

FEATURES_AT_ONCE = 4096
# Stands in for a count of zero under a logarithm.
HALF_A_PAGE = 0.5


@dataclass(frozen=True)
class Contingency:
    """Page counts, categories by features, with the letters of eq. 31."""

    a: Floats  # with the feature, in the category
    b: Floats  # with it, outside
    c: Floats  # without it, in the category
    d: Floats  # without it, outside
    n: int

    @classmethod
    def of(cls, present: csr_array, marks: Marks) -> Self:
        a = category_sums(present, marks).astype(np.float64)
        b = present.sum(axis=0) - a
        c = marks.sum(axis=0)[:, None] - a
        return cls(a, b, c, len(marks) - a - b - c, len(marks))

    @property
    def priors(self) -> Floats:
        return (self.a + self.c) / self.n


class Criterion(Protocol):
    def __call__(self, table: Contingency, /) -> Floats:
        """One score a feature; the highest are kept."""


def average(by_category: Callable[[Contingency], Floats]) -> Criterion:
    """Eq. 18, 23 and 32."""
    return lambda table: (table.priors * by_category(table)).sum(axis=0)


def maximum(by_category: Callable[[Contingency], Floats]) -> Criterion:
    """Eq. 19, 24 and 33."""
    return lambda table: by_category(table).max(axis=0)


def document_frequency(t: Contingency) -> Floats:
    """Eq. 4."""
    return np.asarray((t.a + t.b)[0])


def mutual_information(t: Contingency) -> Floats:
    """Eq. 17. A feature never seen in a category counts as seen on half a page, but never as evidence for it."""
    expected = np.maximum(t.a + t.b, HALF_A_PAGE) * t.priors
    return np.log(np.where(t.a > 0, t.a, np.minimum(HALF_A_PAGE, expected)) / expected)


def cross_entropy(t: Contingency) -> Floats:
    """Eq. 21."""
    return np.asarray(rel_entr(t.a, (t.a + t.b) * t.priors).sum(axis=0) / t.n)


def odds_ratio(t: Contingency) -> Floats:
    """Eq. 22."""
    a, b, c, d = (np.maximum(count, HALF_A_PAGE) for count in (t.a, t.b, t.c, t.d))
    return np.asarray(np.log(a * d / (b * c)))


def information_gain(t: Contingency) -> Floats:
    """The cross entropy of a feature's presence plus that of its absence (eq. 28)."""
    return cross_entropy(t) + cross_entropy(Contingency(t.c, t.d, t.a, t.b, t.n))


def chi_square(t: Contingency) -> Floats:
    """Eq. 31."""
    return ratio(t.n * (t.a * t.d - t.b * t.c) ** 2, (t.a + t.b) * (t.c + t.d) * (t.a + t.c) * (t.b + t.d))


def simple_chi_square(t: Contingency) -> Floats:
    """Eq. 34."""
    return (t.a * t.d - t.b * t.c) / t.n**2


def uniqueness(t: Contingency) -> Floats:
    """Eq. 36."""
    return ratio(t.a, t.a + t.b)


def commonest(block: csr_array, limit: int) -> Columns:
    """The features on most pages. An empty block gets one idle column, so that later stages have a matrix."""
    hashes, pages = np.unique(block.indices, return_counts=True)
    kept = np.sort(hashes[np.argsort(-pages, kind="stable")[:limit]])
    return Columns(kept if len(kept) else np.zeros(1, dtype=np.int64))


def select(block: csr_array, marks: Marks, criterion: Criterion, count: int, candidates: Columns) -> Columns:
    """The best of the candidates; between equals, the commoner."""
    present = presence(candidates.apply(block)).tocsc()
    starts = range(0, present.shape[1], FEATURES_AT_ONCE)
    scores = [criterion(Contingency.of(present[:, start : start + FEATURES_AT_ONCE], marks)) for start in starts]
    best = np.lexsort((-present.sum(axis=0), -np.concatenate(scores)))[:count]
    return Columns(candidates.hashes[np.sort(best)])
