"""The formulas of Choi and Peng, "Dynamic and hierarchical classification of Web pages" (2004).

Arrays have a column for each feature and, where they have rows, a row for each category.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Thresholds(NamedTuple):
    """B, under which a page does not belong to a category, and D, over which it differs from all the children."""

    belongs: float
    difference: float


def feature_probabilities(counts: Floats) -> Floats:
    """P(w|C) from term frequencies, each raised by one (Choi and Peng 2004, beside Table I)."""
    return (1 + counts) / float(len(counts) + counts.sum())


def prtfidf(in_categories: Floats, priors: Floats, in_document: Floats) -> Floats:
    """A document's score for each category, from P(w|c), P(c) and P(w|d) (Choi and Peng 2004, eq. 1)."""
    joint = in_categories * priors[:, None]
    return _ratio(joint, joint.sum(axis=0)) @ in_document


def propagate(parts: Floats, weights: Floats) -> Floats:
    """P(w|T) from the features of a node and its subtrees, and their weights (Choi and Peng 2004, eq. 2)."""
    return weights @ parts


def subtree_weights(page_counts: Floats) -> Floats:
    """The share of a tree that its root node and each subtree have (Choi and Peng 2004, eq. 3)."""
    sizes = np.log1p(page_counts)
    return _ratio(sizes, sizes.sum())


def uniqueness(in_nodes: Floats, weights: Floats, in_parent: Floats) -> Floats:
    """R(w|node) of siblings: 1 where the parent has a feature from that node alone (Choi and Peng 2004, eq. 4)."""
    return _ratio(in_nodes * weights[:, None], in_parent)


def merge_page(in_category: Floats, in_page: Floats) -> Floats:
    """P''(w|N): both vectors, each weighted by the number of features it has (Choi and Peng 2004, eq. 5)."""
    category_size, page_size = int(np.count_nonzero(in_category)), int(np.count_nonzero(in_page))
    return (category_size * in_category + page_size * in_page) / (category_size + page_size)


def expansion_thresholds(category_scores: Floats) -> Thresholds:
    """B = mean - deviation and D = 2 deviations, over the score that each category gives its own sample pages."""
    mean, deviation = float(category_scores.mean()), float(category_scores.std())
    return Thresholds(belongs=mean - deviation, difference=2 * deviation)


def _ratio(above: Floats, below: Floats | float) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.zeros_like(above), where=np.asarray(below) > 0)
    return ratio
