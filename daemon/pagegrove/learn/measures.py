"""How good a classifier's decisions are (section 5.1)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pagegrove.learn.arrays import Floats, Marks, ratio


@dataclass(frozen=True)
class Tally:
    """The survey's Table 4, for each category."""

    a: Floats  # rightly assigned
    b: Floats  # wrongly assigned
    c: Floats  # wrongly rejected
    d: Floats  # rightly rejected

    @classmethod
    def of(cls, truth: Marks, chosen: Marks) -> Self:
        cells = (truth & chosen, ~truth & chosen, truth & ~chosen, ~truth & ~chosen)
        return cls(*(cell.sum(axis=0, dtype=np.float64) for cell in cells))

    def pooled(self) -> Self:
        """All categories as one, whose measures are the micro-averages (eq. 76)."""
        return type(self)(*(cell.sum(keepdims=True) for cell in (self.a, self.b, self.c, self.d)))

    def precision(self) -> Floats:
        """Eq. 72."""
        return ratio(self.a, self.a + self.b)

    def recall(self) -> Floats:
        """Eq. 73."""
        return ratio(self.a, self.a + self.c)

    def accuracy(self) -> Floats:
        """Eq. 74."""
        return ratio(self.a + self.d, self.a + self.b + self.c + self.d)

    def error(self) -> Floats:
        """Eq. 75."""
        return 1 - self.accuracy()

    def f(self, alpha: float) -> Floats:
        """Eq. 78: precision at an alpha of 1, recall at 0, F1 at 0.5."""
        return ratio(self.a, self.a + alpha * self.b + (1 - alpha) * self.c)

    def means(self, alpha: float) -> dict[str, float]:
        """The macro-averages (eq. 77), over the categories that have a page or were chosen for one."""
        seen = self.a + self.b + self.c > 0
        measures = self.precision(), self.recall(), self.f(alpha), self.accuracy(), self.error()
        names = "precision", "recall", "f", "accuracy", "error"
        return {name: float(values[seen].mean()) for name, values in zip(names, measures, strict=True)}


def break_even(truth: Marks, scores: Floats) -> float:
    """Micro-averaged precision at the one threshold where it equals recall; tied scores share their hits."""
    wanted = int(truth.sum())
    threshold = np.partition(scores.ravel(), -wanted)[-wanted]
    above, tied = scores > threshold, scores == threshold
    return float((truth[above].sum() + truth[tied].mean() * (wanted - above.sum())) / wanted)


def best_threshold(truth: Marks, scores: Floats) -> float:
    """The threshold with the highest F1, midway between two scores (the b of eq. 68)."""
    order = np.argsort(-scores, axis=None)
    ranked = scores.ravel()[order]
    following = np.append(ranked[1:], ranked[-1] - 1)
    f1 = 2 * np.cumsum(truth.ravel()[order]) / (np.arange(1, len(ranked) + 1) + truth.sum())
    last = np.where(ranked > following, f1, -1).argmax()
    return float(ranked[last] + following[last]) / 2
