"""Accuracy on the genre corpora and on 20 Newsgroups, with what each group of genre features contributes."""

from collections.abc import Iterator, Mapping
from itertools import combinations, permutations

import numpy as np

from bench.survey.corpora import Corpora, accuracy, published_split, show, webkb
from pagegrove.library.training.corpus import Corpus
from pagegrove.library.training.evaluation import Plan, cross_validation

GROUPS = ("lexical", "presentation", "structural")
METHODS = ("naive-bayes", "svm", "best")
FOLDS = 5


def run(corpora: Corpora) -> None:
    methods, groups = [], []
    for name, corpus, plan in _corpora(corpora):
        methods.append([name, *(accuracy(corpus, method, plan) for method in METHODS), plan.description])
        subsets = [subset for size in (3, 2, 1) for subset in combinations(GROUPS, size)]
        worth = {frozenset(s): accuracy(corpus, "+".join([*s, "discriminant"]), plan) for s in subsets}
        worth[frozenset()] = commonest = float(corpus.labels.marks[plan.tested].mean(axis=0).max())
        alone = [f"{worth[frozenset([group])]:.3f} ({round(100 * share)}%)" for group, share in shares(worth).items()]
        groups.append([name, commonest, *alone, worth[frozenset(GROUPS)]])
    show("Accuracy", ["", *METHODS, ""], methods)
    title = "Each genre feature group alone, by linear discriminant (and its share of what the three gain together)"
    show(title, ["", "commonest label", *GROUPS, "all three"], groups)


def shares(worth: Mapping[frozenset[str], float]) -> dict[str, float]:
    """Shapley values: what a group adds, averaged over every order of adding the groups, as a share of the total."""
    added = {
        group: np.mean(
            [
                worth[(before := frozenset(order[: order.index(group)])) | {group}] - worth[before]
                for order in permutations(GROUPS)
            ]
        )
        for group in GROUPS
    }
    return {group: float(gain / sum(added.values())) for group, gain in added.items()}


def _corpora(corpora: Corpora) -> Iterator[tuple[str, Corpus, Plan]]:
    for name in ("santini7", "ki04"):
        corpus = Corpus(corpora.examples(name, "genre"), "genre")
        yield name, corpus, cross_validation(corpus, FOLDS, "page")
    yield "webkb", *webkb(corpora)
    yield "newsgroups20", *published_split(corpora.examples("newsgroups20"))
