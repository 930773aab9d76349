"""RIPPER for one category (section 4.2): grow and prune rules, then revise them by description length."""

from math import inf, lgamma, log, log2
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from pagegrove.learn.arrays import Floats, Integers, Marks, ratio

Condition: TypeAlias = tuple[int, bool]  # a feature, and whether it must be present
Rule: TypeAlias = tuple[Condition, ...]

GROWING_SHARE = 2 / 3
# Adding rules stops once the description is this many bits longer than the shortest so far.
SPARE_BITS = 64


def information_gain(positives: Floats, negatives: Floats, old_positives: int, old_negatives: int) -> Floats:
    """What each condition gains, from the pages that the rule covers with it and without it (eq. 63)."""
    precision = np.where(positives > 0, ratio(positives, positives + negatives), 1)
    return np.asarray(positives * (np.log2(precision) - log2(old_positives / (old_positives + old_negatives))))


def pruning_value(positives: int, negatives: int) -> float:
    """Eq. 64."""
    return (positives - negatives) / max(positives + negatives, 1)


def subset_bits(size: int, chosen: int) -> float:
    """The bits that say which of `size` things are the `chosen`."""
    return (lgamma(size + 1) - lgamma(chosen + 1) - lgamma(size - chosen + 1)) / log(2)


def description_length(rules: list[Rule], features: int, covered: Marks, inside: Marks) -> float:
    """Bits for the rules, halved since conditions are redundant, plus bits for the pages that they get wrong."""
    theory = sum(log2(len(rule) + 1) + subset_bits(2 * features, len(rule)) for rule in rules) / 2
    count, hits = int(np.count_nonzero(covered)), int(np.count_nonzero(covered & inside))
    missed = int(np.count_nonzero(inside)) - hits
    return theory + subset_bits(count, count - hits) + subset_bits(len(covered) - count, missed)


class Ripper:
    def __init__(self, present: csr_array, inside: Marks) -> None:
        self.rows, self.columns, self.inside = present, present.tocsc(), inside
        self.random = np.random.default_rng(0)
        self.coverage: dict[Rule, Marks] = {}

    def learn(self, rounds: int) -> list[Rule]:
        rules = self._extend([])
        for _ in range(rounds):
            for place in range(len(rules)):
                rules[place] = self._revise(rules[place], rules[:place] + rules[place + 1 :])
            rules = self._extend(rules)
        return rules

    def covers(self, rule: Rule) -> Marks:
        if rule not in self.coverage:
            covered = np.ones(len(self.inside), dtype=bool)
            for feature, wanted in rule:
                present = np.zeros_like(covered)
                present[self.columns.indices[slice(*self.columns.indptr[feature : feature + 2])]] = True
                covered &= present == wanted
            self.coverage[rule] = covered
        return self.coverage[rule]

    def _any_covers(self, rules: list[Rule]) -> Marks:
        return np.asarray(np.any([np.zeros_like(self.inside), *map(self.covers, rules)], axis=0))

    def _bits(self, rules: list[Rule]) -> float:
        return description_length(rules, self.rows.shape[1], self._any_covers(rules), self.inside)

    def _extend(self, rules: list[Rule]) -> list[Rule]:
        """Add rules for the pages still uncovered, then drop those that do not pay for their bits."""
        shortest = self._bits(rules)
        while self.inside[left := ~self._any_covers(rules)].any():
            growing, pruning = self._split(left)
            rule = self._grow((), growing)
            if not rule:
                break
            rule = self._prune(rule, pruning)
            bits = self._bits([*rules, rule])
            if bits > shortest + SPARE_BITS or pruning_value(*self._tally(rule, np.flatnonzero(left))) <= 0:
                break
            rules, shortest = [*rules, rule], min(shortest, bits)
        for place in reversed(range(len(rules))):
            rules = min(rules, rules[:place] + rules[place + 1 :], key=self._bits)
        return rules

    def _revise(self, rule: Rule, others: list[Rule]) -> Rule:
        """The rule, its revision or its replacement, each pruned to the least error of the whole set."""
        growing, pruning = self._split(~self._any_covers(others))

        def errors(candidate: Rule) -> int:
            positives, negatives = self._tally(candidate, pruning)
            return negatives - positives

        grown = filter(None, (self._grow(rule, growing), self._grow((), growing)))
        rivals = [min(_prefixes(candidate), key=errors) for candidate in grown]
        return min([rule, *rivals], key=lambda candidate: self._bits([*others, candidate]))

    def _split(self, pages: Marks) -> tuple[Integers, Integers]:
        sides = [self.random.permutation(np.flatnonzero(pages & side)) for side in (self.inside, ~self.inside)]
        growing, pruning = zip(*(np.split(side, [round(len(side) * GROWING_SHARE)]) for side in sides), strict=True)
        return np.concatenate(growing), np.concatenate(pruning)

    def _grow(self, rule: Rule, pages: Integers) -> Rule:
        while True:
            pages = pages[self.covers(rule)[pages]]
            positives, negatives = self._tally(rule, pages)
            if not positives or not negatives:
                return rule
            inside = self.inside[pages]
            having = np.array([self.rows[pages[side]].sum(axis=0) for side in (inside, ~inside)], dtype=np.float64)
            lacking = np.array([[positives], [negatives]]) - having
            counts = np.hstack([having, lacking])
            gains = information_gain(counts[0], counts[1], positives, negatives)
            absent, feature = divmod(int(gains.argmax()), self.rows.shape[1])
            if gains.max() <= 1e-9:
                return rule
            rule = (*rule, (feature, not absent))

    def _prune(self, rule: Rule, pages: Integers) -> Rule:
        """The best start of the rule. One that covers no pruning page is no evidence, and loses to any that does."""

        def value(prefix: Rule) -> float:
            tally = self._tally(prefix, pages)
            return pruning_value(*tally) if tally[0] else -inf

        best = max(_prefixes(rule), key=value)
        return best if value(best) > -inf else rule

    def _tally(self, rule: Rule, pages: Integers) -> tuple[int, int]:
        covered = self.inside[pages][self.covers(rule)[pages]]
        positives = int(np.count_nonzero(covered))
        return positives, len(covered) - positives


def _prefixes(rule: Rule) -> list[Rule]:
    return [rule[:length] for length in range(1, len(rule) + 1)]
