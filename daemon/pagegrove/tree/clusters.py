"""Finding the groups of pages that belong together, among others that belong with nothing."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pagegrove.tree.sketch import Channel, Sketch, Vector, spans

Members = NDArray[np.intp]

NEIGHBOURS = 10
FAINT = 0.09
"""Pages less alike than this are no neighbours."""
LINKED = 0.2
"""Groups are joined while short walks from their pages end up this much in the same places."""
NEAR = 0.21
"""The cosine to a group's centre that makes a page one of its members."""
SURELY_NEAR = 0.35
LEAST_AGREEMENT = 0.3
"""Further out than that, the model must not think the page is about something quite different from the rest."""
SAME = 0.78
"""The cosine between centres at which two groups are one."""
COHESIVE = 0.085
"""The mean likeness within a large group. A small one needs more, since chance makes those."""
NEAR_WITHIN, COHESIVE_WITHIN = 0.05, 0.07
"""The same inside a category, where every page is known to belong somewhere."""
COPY = 0.97
ROUNDS = 5
SHARED_BY = 10
"""A word counts for more with each page that shares it, up to this many; and for less once a tenth of all have it."""


def find_clusters(sketches: Sequence[Sketch], fewest: int, *, within: bool = False) -> list[Members]:
    """Groups of `fewest` pages or more, largest first, each with its most typical page first.

    With `within`, the pages are those of one category, and what they all share is set aside.
    """
    if len(sketches) < fewest:
        return []
    likeness = _likeness(sketches, within)
    labels = average_linkage(_walk_overlap(likeness), LINKED)
    clusters = []
    for _ in range(ROUNDS):
        groups = np.flatnonzero(np.bincount(labels + 1)[1:] >= fewest)
        if not len(groups):
            return []
        members = _join_same(likeness, (labels[:, None] == groups).astype(np.float32))
        cosines, cohesion = _to_centres(likeness, members)
        labels = np.where(cosines.max(axis=1) > (NEAR_WITHIN if within else NEAR), cosines.argmax(axis=1), -1)
    for label in range(len(cohesion)):
        group = np.flatnonzero(labels == label)
        agreement = _subject_agreement([sketches[member] for member in group.tolist()])
        group = group[(cosines[group, label] > SURELY_NEAR) | (agreement > LEAST_AGREEMENT)]
        inner = likeness[np.ix_(group, group)]
        # One page under many addresses is not many pages.
        distinct = int((~(np.tril(inner) > COPY).any(axis=1)).sum())
        if distinct >= fewest and inner.sum() / (len(group) * (len(group) - 1)) > (
            COHESIVE_WITHIN if within else COHESIVE + 1 / distinct
        ):
            clusters.append(group[np.argsort(-cosines[group, label], kind="stable")])
    return sorted(clusters, key=len, reverse=True)


def average_linkage(likeness: Vector, least: float) -> Members:
    """A label for each item, from joining groups until no two have a mean likeness of `least`.

    This follows chains of nearest neighbours. SciPy has it too, but would cost the resting daemon 40 MB.
    """
    between = likeness.astype(np.float64)
    np.fill_diagonal(between, -np.inf)
    labels, sizes = np.arange(len(between)), np.ones(len(between))
    unsettled, chain = set(range(len(between))), list[int]()
    while unsettled:
        chain = chain or [min(unsettled)]
        last = chain[-1]
        nearest = int(between[last].argmax())
        if between[last, nearest] >= least:
            if len(chain) == 1 or between[last, chain[-2]] < between[last, nearest]:
                chain.append(nearest)
                continue
            kept = chain.pop(-2)
            joined = (sizes[kept] * between[kept] + sizes[last] * between[last]) / (sizes[kept] + sizes[last])
            between[kept], between[:, kept] = joined, joined
            sizes[kept] += sizes[last]
            labels[labels == last] = kept
        unsettled.remove(chain.pop())
        between[:, last] = -np.inf
    return labels


def _subject_agreement(sketches: Sequence[Sketch]) -> NDArray[np.float64]:
    subjects = [sketch.channel(Channel.CLASS) for sketch in sketches]
    summed: dict[int, float] = defaultdict(float)
    for scores in subjects:
        for subject, score in scores.items():
            summed[subject] += score
    return np.array([sum(score * summed[key] for key, score in scores.items()) / len(subjects) for scores in subjects])


def _likeness(sketches: Sequence[Sketch], within: bool) -> Vector:
    """The mean of two cosines, by meaning and by rare words, for each pair of different pages."""
    vectors = np.array([sketch.vector for sketch in sketches])
    if within:
        vectors -= vectors.mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    likeness: Vector = vectors @ vectors.T + _word_likeness(sketches, within)
    likeness /= 2
    np.fill_diagonal(likeness, 0)
    return likeness


def _word_likeness(sketches: Sequence[Sketch], within: bool) -> Vector:
    ids = np.concatenate([sketch.ids for sketch in sketches])
    order = np.argsort(ids, kind="stable")
    order = order[ids[order] & 3 == Channel.WORD]
    pages = np.repeat(np.arange(len(sketches)), [len(sketch.ids) for sketch in sketches])[order]
    _, starts, counts = np.unique(ids[order], return_index=True, return_counts=True)
    # Among a profile's first pages, a word that most of them have may well be the interest.
    population = len(sketches) + (0 if within else 20 * SHARED_BY)
    worth = np.sqrt(counts.clip(max=SHARED_BY)) * np.log10(population / counts).clip(max=1)
    weights = np.concatenate([sketch.weights for sketch in sketches])[order] * np.repeat(worth, counts)
    weights /= np.sqrt(np.bincount(pages, weights**2) + 1e-12)[pages]

    likeness = np.zeros((len(sketches), len(sketches)), np.float32)
    common = counts > 4 * SHARED_BY
    columns = np.zeros((len(sketches), common.sum()), np.float32)
    places = spans(starts[common], counts[common])
    columns[pages[places], np.repeat(np.arange(common.sum()), counts[common])] = weights[places]
    # The pairs that share a rare word are few enough to list.
    partners = np.repeat(np.where(common, 0, counts), counts)
    left, right = np.repeat(np.arange(len(pages)), partners), spans(np.repeat(starts, counts), partners)
    np.add.at(likeness.reshape(-1), pages[left] * len(sketches) + pages[right], weights[left] * weights[right])
    likeness += columns @ columns.T
    return likeness


def _walk_overlap(likeness: Vector) -> Vector:
    """How alike the ends of two-step walks along nearest neighbours are. This evens out tight and loose groups."""
    nth = min(NEIGHBOURS, len(likeness) - 1)
    floor = np.partition(likeness, -nth, axis=1)[:, -nth].clip(min=FAINT)
    graph = np.where(likeness >= floor[:, None], likeness, 0)
    graph += graph.T
    np.fill_diagonal(graph, graph.max(axis=1) + 1e-6)
    graph /= graph.sum(axis=1, keepdims=True)
    ends = graph @ graph
    ends /= np.linalg.norm(ends, axis=1, keepdims=True)
    overlap: Vector = ends @ ends.T
    return overlap


def _to_centres(likeness: Vector, members: Vector) -> tuple[Vector, Vector]:
    """Each page's cosine to each group's centre, itself left out, and each group's mean inner likeness."""
    sizes, sums = members.sum(axis=0), likeness @ members
    cohesion = ((members * sums).sum(axis=0) / (sizes * (sizes - 1))).clip(min=1e-3)
    return sums / (sizes - members) / np.sqrt(cohesion), cohesion


def _join_same(likeness: Vector, members: Vector) -> Vector:
    while True:
        cosines, cohesion = _to_centres(likeness, members)
        between = members.T @ cosines / (members.sum(axis=0) * np.sqrt(cohesion))[:, None]
        np.fill_diagonal(between, 0)
        kept, joined = np.unravel_index(between.argmax(), between.shape)
        if between[kept, joined] < SAME:
            return members
        members[:, kept] += members[:, joined]
        members = np.delete(members, joined, axis=1)
