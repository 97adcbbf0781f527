import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from samekind.models.blocks.click_maps import ClickMaps, leaf_order, propagated, shares


@settings(max_examples=25)
@given(
    sizes=st.lists(st.integers(1, 9), min_size=1, max_size=5),
    n_sub_classes=st.integers(1, 6),
    n_neighbours=st.integers(1, 7),
    rate=st.floats(0, 1),
    twins=st.booleans(),
)
def test_propagation_keeps_each_querys_total_even_in_classes_smaller_than_ni(
    sizes, n_sub_classes, n_neighbours, rate, twins
):
    random = np.random.default_rng(0)
    classes = np.repeat(2 * np.arange(len(sizes)), sizes)
    features = np.zeros((len(classes), 3)) if twins else random.normal(size=(len(classes), 3))
    clicks = sparse.csr_array(random.poisson(1, (4, len(classes))).astype(float))

    maps = ClickMaps.of(clicks, classes, features, n_sub_classes, n_neighbours, rate)[:]
    spread = propagated(clicks, shares(features, n_neighbours), rate)

    assert maps.shape == (4, len(sizes), n_sub_classes)
    assert maps.min() >= 0
    assert_allclose(maps.sum(axis=(1, 2)), clicks.sum(axis=1), rtol=1e-5)
    assert_allclose(spread.sum(axis=1), clicks.sum(axis=1), rtol=1e-5)


CLASSES = np.array([0, 0, 0, 1, 1, 1])
FEATURES = np.array([[0.0], [0.1], [5], [20], [25], [25.1]])
CLICKS = sparse.csr_array([[6.0, 2, 0, 0, 0, 0], [0, 0, 1, 0, 2, 3]])


def test_at_rate_0_a_map_is_the_clicks_summed_by_sub_class():
    maps = ClickMaps.of(CLICKS, CLASSES, FEATURES, 2, 1, rate=0)

    assert np.sort(maps[:], axis=2).tolist() == [[[0, 8], [0, 0]], [[0, 1], [0, 5]]]
    assert_array_equal(maps[[1]], maps[:][1:])
    assert (propagated(CLICKS, shares(FEATURES, 2), 0) != CLICKS).nnz == 0


def test_a_hand_worked_propagation():
    maps = ClickMaps.of(CLICKS, CLASSES, FEATURES, 2, 1, rate=0.25)

    # Class 0 keeps (6, 0). Class 1 gets 2, as (4/3, 2/3) by its items. Then cells swap a quarter.
    assert_allclose(np.sort(maps[[0]][0]), [[1.5, 4.5], [5 / 6, 7 / 6]], rtol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_points_on_a_line_are_ordered_along_it(seed):
    places = np.random.default_rng(seed).normal(size=(12, 1))

    steps = np.sign(np.diff(places[leaf_order(places), 0]))

    assert len(set(steps)) == 1
