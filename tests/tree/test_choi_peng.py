import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pagegrove.tree.choi_peng import ChoiPengTree
from pagegrove.tree.formulas import Thresholds

GAME, PAWN, TRUMP, OVEN, STAR = range(5)
CHESS, CARDS, FOOD = ("Games", "Chess"), ("Games", "Cards"), ("Food",)
DOCUMENTS = [{GAME: 1, PAWN: 5}, {GAME: 3, TRUMP: 3}, {OVEN: 2}]


@pytest.fixture
def tree():
    return ChoiPengTree.fit(DOCUMENTS, [CHESS, CARDS, FOOD])


def test_features_are_propagated_to_the_root(tree):
    # Chess is (1/4, 3/4) and Cards (1/2, 1/2), at equal weights. Games and Food weigh ln 3 : ln 2.
    assert tree.propagated_features(("Games",)).probabilities == approx([0.375, 0.375, 0.25])
    assert tree.propagated_features(()).probabilities == approx([0.229930, 0.229930, 0.153287, 0.386853], abs=1e-6)


def test_the_page_goes_to_the_best_node_of_its_path(tree):
    # 0.75 / (0.75 + 0.375 + 0.22993)
    assert tree.classify({PAWN: 1}) == (CHESS, approx(0.553534, abs=1e-6))


def test_only_unique_features_steer_the_descent(tree):
    # "game" is likelier in Cards, but both children have it, so the one "pawn" decides the path.
    page = {GAME: 50, PAWN: 1}
    assert tree.classify(page).path == ("Games",)
    assert tree.classify_fully(page).path == CARDS


def test_thresholds_are_taken_from_sample_pages(tree):
    # Scores: 0.553534 for Chess, and 1 / 1.386853 = 0.721057 for Food.
    thresholds = tree.calibrate([{PAWN: 1}, {OVEN: 1}], [CHESS, FOOD])
    assert thresholds == approx((0.553534, 0.167523), abs=1e-6)


def test_a_page_that_fits_badly_expands_deeper(tree):
    page, thresholds = {PAWN: 1, STAR: 9}, Thresholds(belongs=0.3, difference=1)
    assert tree.expansion(page, thresholds) == "deeper"
    new = tree.add(page, thresholds)
    assert new[:-1] == CHESS
    assert tree.classify({STAR: 1}).path == new


def test_a_page_that_fits_a_parent_far_better_than_its_children_expands_wider(tree):
    page, thresholds = {PAWN: 1, TRUMP: 1}, Thresholds(belongs=0.1, difference=0.1)
    assert tree.expansion(page, thresholds) == "wider"
    assert tree.add(page, thresholds)[:-1] == ("Games",)


def test_a_page_that_fits_updates_its_own_path_and_no_other(tree):
    cards, food = tree.propagated_features(CARDS), tree.propagated_features(FOOD)
    assert tree.add({PAWN: 1}, Thresholds(belongs=0.3, difference=0.1)) == CHESS
    assert tree.propagated_features(CHESS).probabilities == approx([1 / 6, 5 / 6])
    assert tree.propagated_features(CARDS) is cards
    assert tree.propagated_features(FOOD) is food


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.dictionaries(st.integers(0, 9), st.integers(1, 5), max_size=5), max_size=8), st.floats(0, 0.6))
def test_updates_along_one_path_equal_building_afresh(documents, belongs):
    tree = ChoiPengTree.fit(DOCUMENTS, [CHESS, CARDS, FOOD])
    for document in documents:
        tree.add(document, Thresholds(belongs, 0.1))
    afresh = ChoiPengTree(tree.own_features())
    assert tree.propagated_features(()).pages == len(DOCUMENTS) + len(documents)
    for path in tree.own_features():
        assert tree.propagated_features(path).probabilities == approx(afresh.propagated_features(path).probabilities)
