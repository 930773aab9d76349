"""Deciding which set of examples a page belongs with, if any.

Each category's examples are summed up in a `Shelf`. An inverted index finds the few shelves that share words with the
page, so the cost hardly grows with their number. A small network, fitted once on simulated people, then weighs the
evidence for each against "none of these". Nothing is trained on the user's machine: a new example counts at once, and
a forgotten one leaves no trace.
"""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from pagegrove.tree.sketch import Channel, Ids, Sketch, Vector, quantise, spans, unit, unit_by_channel

Key = TypeVar("Key", bound=Hashable)
Kind = Literal["subject", "genre"]

JUDGES_FILE = Path(__file__).parent / "judges.json"
MOST_EXAMPLES = 128
MOST_FEATURES = 600
LONGLIST = 128
SHORTLIST = 8
CHANNELS = len(Channel)
ROUGH_WEIGHTS = np.array([1.0, 1.0, 0.1, 0.2])


class Shelf(NamedTuple):
    """The examples and the name of one category."""

    centre: Vector
    name: Vector
    examples: NDArray[np.int8]
    cohesion: float
    head_start: float
    """In log-odds."""
    ids: Ids
    values: Vector
    """For each feature: its weight in the centre, the share of examples that have it, and its share of the name."""

    @classmethod
    def of(cls, name: Sketch, examples: Sequence[Sketch], *, head_start: float = 0.0) -> Self:
        """From one example or more, the most important first."""
        examples = examples[:MOST_EXAMPLES]
        vectors = np.array([example.vector for example in examples])
        mean = vectors.mean(axis=0)
        ids, places = np.unique(np.concatenate([name.ids, *(example.ids for example in examples)]), return_inverse=True)
        in_name, in_examples = places[: len(name.ids)], places[len(name.ids) :]
        summed = np.bincount(in_examples, np.concatenate([example.weights for example in examples]), len(ids))
        values = np.zeros((len(ids), 3), np.float32)
        values[:, 0] = unit_by_channel(ids, summed)
        values[:, 1] = np.bincount(in_examples, minlength=len(ids)) / len(examples)
        values[in_name, 2] = name.weights**2
        kept = np.argsort(-values[:, 0] - values[:, 2], kind="stable")[:MOST_FEATURES]
        return cls(unit(mean), name.vector, quantise(vectors), float(mean @ mean), head_start, ids[kept], values[kept])


class Match(NamedTuple, Generic[Key]):
    key: Key
    probability: float


class Judge(NamedTuple):
    """A network with one hidden layer: evidence in, the log-odds of a shelf against none out."""

    hidden: Vector
    output: Vector
    direct: Vector

    def __call__(self, evidence: Vector) -> Vector:
        odds: Vector = np.tanh(evidence @ self.hidden) @ self.output + evidence @ self.direct
        return odds


@cache
def shipped_judge(kind: Kind) -> Judge:
    layers = json.loads(JUDGES_FILE.read_bytes())[kind]
    return Judge(**{name: np.array(layer, np.float32) for name, layer in layers.items()})


class Filer(Generic[Key]):
    """Shelves by key."""

    def __init__(self, kind: Kind = "subject") -> None:
        self.kind: Kind = kind
        self.shelves: dict[Key, Shelf] = {}
        self._slots: dict[Key, int] = {}
        self._keys: list[Key] = []
        self._ids: Ids = np.zeros(0, np.uint32)
        self._owners = np.zeros(0, np.int32)
        self._values: Vector = np.zeros((0, 3), np.float32)
        self._centres: Vector = np.zeros((0, 0), np.float32)
        self._filled = np.zeros(0, np.bool_)

    def update(self, shelves: Mapping[Key, Shelf | None]) -> None:
        """Put these shelves in, in place of any with the same key. None takes one out."""
        stale = [self._slots[key] for key in shelves if self.shelves.pop(key, None)]
        if stale:
            self._filled[stale] = False
            kept = self._filled[self._owners]
            self._ids, self._owners, self._values = self._ids[kept], self._owners[kept], self._values[kept]
        if fresh := {key: shelf for key, shelf in shelves.items() if shelf}:
            self._insert(fresh)

    def rank(
        self, sketch: Sketch, *, prior: float = 0.0, allowed: Callable[[Key], bool] | None = None
    ) -> list[Match[Key]]:
        """The likeliest shelves, best first. What their probabilities leave of 1 is for none of them.

        `prior` is added to every shelf's log-odds, where pages are known to belong on one more often than not.
        """
        keys, evidence = self.evidence(sketch, allowed)
        if not keys:
            return []
        head_starts = np.array([self.shelves[key].head_start for key in keys])
        odds = np.exp(shipped_judge(self.kind)(evidence) + head_starts + prior)
        probabilities = (odds / (1 + odds.sum())).tolist()
        return sorted(map(Match, keys, probabilities), key=lambda match: -match.probability)

    def evidence(self, sketch: Sketch, allowed: Callable[[Key], bool] | None = None) -> tuple[list[Key], Vector]:
        """A shortlist of shelves, and a row of measurements for each."""
        if not self.shelves:
            return [], np.zeros((0, 0), np.float32)
        starts = self._ids.searchsorted(sketch.ids)
        lengths = self._ids.searchsorted(sketch.ids, "right") - starts
        postings, features = spans(starts, lengths), np.repeat(np.arange(len(starts)), lengths)
        owners, channels, weights = self._owners[postings], (sketch.ids & 3)[features], sketch.weights[features]
        in_centre, shares, in_name = self._values[postings].T

        rough = np.bincount(owners, ROUGH_WEIGHTS[channels] * weights * (in_centre + in_name), len(self._keys))
        slots = self._shortlist(sketch, rough, allowed)
        if not slots:
            return [], np.zeros((0, 0), np.float32)

        # P(c|w) of PrTFIDF: a feature speaks for a shelf as far as the others lack it.
        uniqueness = shares / (np.bincount(features, shares, len(starts))[features] + 0.1)
        rows = np.full(len(self._keys), len(slots))
        rows[slots] = np.arange(len(slots))
        cells, size = rows[owners] * CHANNELS + channels, (len(slots) + 1) * CHANNELS
        sums = weights * in_centre, weights * weights * shares, weights * weights * uniqueness, in_name
        strongest = np.zeros(size, np.float32)
        np.maximum.at(strongest, cells, weights * shares)
        sparse = np.array([*(np.bincount(cells, part, size) for part in sums), strongest])
        sparse = sparse.reshape(len(sparse), -1, CHANNELS)[:, :-1].transpose(1, 0, 2).reshape(len(slots), -1)

        keys = [self._keys[slot] for slot in slots]
        dense = self._dense_evidence(sketch, [self.shelves[key] for key in keys])
        return keys, np.hstack([np.sqrt(sparse), dense], dtype=np.float32)

    def _shortlist(self, sketch: Sketch, rough: NDArray[np.number], allowed: Callable[[Key], bool] | None) -> list[int]:
        slots = np.flatnonzero(self._filled)
        if len(slots) > LONGLIST:
            slots = slots[np.argpartition(-rough[slots], LONGLIST)[:LONGLIST]]
        best: list[int] = slots[np.argsort(-rough[slots] - self._centres[slots] @ sketch.vector)[:SHORTLIST]].tolist()
        return [slot for slot in best if allowed is None or allowed(self._keys[slot])]

    def _dense_evidence(self, sketch: Sketch, shelves: Sequence[Shelf]) -> Vector:
        examples = np.concatenate([shelf.examples for shelf in shelves], dtype=np.float32)
        likeness = examples @ sketch.vector / np.sqrt(np.einsum("ij,ij->i", examples, examples) + 1e-9)
        counts = np.array([len(shelf.examples) for shelf in shelves])
        starts = np.cumsum(counts) - counts
        rows = np.empty((len(shelves), 9), np.float32)
        rows[:, 0] = np.array([shelf.centre for shelf in shelves]) @ sketch.vector
        rows[:, 1] = np.maximum.reduceat(likeness, starts)
        rows[:, 2] = np.add.reduceat(likeness, starts) / counts
        rows[:, 3] = [shelf.name @ sketch.vector if len(shelf.name) else 0 for shelf in shelves]
        rows[:, 4] = np.log(counts)
        rows[:, 5] = [shelf.cohesion for shelf in shelves]
        rows[:, 6:] = np.log1p(np.count_nonzero(sketch.ids & 3 == Channel.WORD.value)), np.log(len(self.shelves)), 1
        return rows

    def _insert(self, shelves: Mapping[Key, Shelf]) -> None:
        for key in shelves:
            if self._slots.setdefault(key, len(self._keys)) == len(self._keys):
                self._keys.append(key)
        slots = [self._slots[key] for key in shelves]
        centres = np.array([shelf.centre for shelf in shelves.values()])
        if spare := len(self._keys) - len(self._filled):
            self._filled = np.pad(self._filled, (0, spare))
            self._centres = np.pad(self._centres, ((0, spare), (0, centres.shape[1] - self._centres.shape[1])))
        self._filled[slots], self._centres[slots] = True, centres
        self.shelves.update(shelves)

        ids = np.concatenate([shelf.ids for shelf in shelves.values()])
        owners = np.repeat(slots, [len(shelf.ids) for shelf in shelves.values()])
        values = np.concatenate([shelf.values for shelf in shelves.values()])
        order = np.argsort(ids)
        places = self._ids.searchsorted(ids[order])
        self._ids = np.insert(self._ids, places, ids[order])
        self._owners = np.insert(self._owners, places, owners[order])
        self._values = np.insert(self._values, places, values[order], axis=0)
