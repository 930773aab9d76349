import numpy as np
from pytest import approx

from pagegrove.tree import formulas


def floats(values):
    return np.array(values, np.float64)


def test_feature_probabilities_add_one_to_each_count():
    assert formulas.feature_probabilities(floats([4, 2, 1])) == approx([0.5, 0.3, 0.2])


def test_prtfidf_shares_each_word_among_the_categories():
    # First word: 0.15 against 0.025, so 6/7 and 1/7. Second: all to the second category. Third: in neither.
    scores = formulas.prtfidf(floats([[0.2, 0, 0], [0.1, 0.4, 0]]), floats([0.75, 0.25]), floats([0.7, 0.2, 0.1]))
    assert scores == approx([0.6, 0.3])


def test_propagation_is_a_weighted_sum():
    parts = floats([[1, 0, 0], [0.5, 0.5, 0], [0, 0.2, 0.8]])
    assert formulas.propagate(parts, floats([0.2, 0.3, 0.5])) == approx([0.35, 0.25, 0.4])


def test_subtree_weights_go_by_the_logarithm_of_the_page_count():
    # ln 2 : ln 4 : ln 8 is 1 : 2 : 3.
    assert formulas.subtree_weights(floats([1, 3, 7])) == approx([1 / 6, 2 / 6, 3 / 6])
    assert formulas.subtree_weights(floats([9])) == approx([1])
    assert formulas.subtree_weights(floats([0, 0])) == approx([0, 0])


def test_uniqueness_is_one_for_a_feature_of_one_child_alone():
    ranks = formulas.uniqueness(floats([[0.5, 0.5, 0], [0, 0.2, 0.8]]), floats([0.3, 0.5]), floats([0.35, 0.25, 0.4]))
    assert ranks == approx(floats([[3 / 7, 0.6, 0], [0, 0.4, 1]]))


def test_merging_weighs_each_vector_by_its_number_of_features():
    # Three features against two: (3 * 0.2 + 2 * 0.25) / 5 for the shared one.
    merged = formulas.merge_page(floats([0.5, 0.3, 0.2, 0]), floats([0, 0, 0.25, 0.75]))
    assert merged == approx([0.3, 0.18, 0.22, 0.3])


def test_thresholds_come_from_the_mean_and_deviation():
    # Mean 0.5, deviation 0.2.
    assert formulas.expansion_thresholds(floats([0.2, 0.4, 0.4, 0.4, 0.5, 0.5, 0.7, 0.9])) == approx((0.3, 0.4))
