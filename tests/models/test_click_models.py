"""JULE's merging, C-JWLE's weights, and both image baselines on real digits."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import minimize
from sklearn.metrics import roc_auc_score

from models.topics import MAPS, TOPIC, small
from samekind import datasets
from samekind.evaluation import accuracy, scores
from samekind.models import CJWLE, DEPICT, JULE
from samekind.models.cjwle.weights import onto_simplex, prior_weights, query_weights
from samekind.models.jule import (
    Agglomeration,
    affinity_graph,
    draw_positives,
    first_clusters,
    triplet_loss,
)


def plain_affinity(graph, a, b):
    out, back = graph[np.ix_(a, b)], graph[np.ix_(b, a)]
    return (out @ back).sum() / a.sum() ** 2 + (back @ out).sum() / b.sum() ** 2


def plain_merging(graph, labels, n_clusters):
    """JULE's rule, worked out afresh from the dense graph before each merge."""
    labels = labels.copy()
    while len(alive := np.unique(labels)) > n_clusters:
        table = np.array(
            [[plain_affinity(graph, labels == a, labels == b) for b in alive] for a in alive]
        )
        np.fill_diagonal(table, 0)
        a, b = np.unravel_index(table.argmax(), table.shape)
        labels[labels == alive[b]] = alive[a]
    return labels


def test_merging_by_updates_equals_merging_by_the_formula():
    points = np.random.default_rng(0).normal(size=(70, 3))
    graph, labels = affinity_graph(points), first_clusters(points, 2)

    found = Agglomeration(graph, labels).merge_down(4, points)

    assert labels.max() > 15
    assert accuracy(plain_merging(graph.toarray(), labels, 4), found) == 1


def test_parts_that_the_graph_does_not_join_are_merged_by_distance():
    points = np.repeat([0.0, 10, 100], 25)[:, None] + np.random.default_rng(0).random((75, 1))

    found = Agglomeration(affinity_graph(points), np.arange(75)).merge_down(2, points)

    assert accuracy(points[:, 0] > 50, found) == 1


def test_the_triplet_loss_of_a_hand_worked_case():
    anchors, positives = torch.tensor([[0.0], [1.0], [1.1]]), torch.tensor([[1.0], [1.0], [1.1]])

    loss = triplet_loss(anchors, positives, torch.tensor([0, 1, 1]))

    # Of the four triplets only (0, its positive, 1) is within the margin: 1 - 1 + 0.2.
    assert float(loss) == pytest.approx(0.2 / 4)


def test_a_mate_is_another_row_of_the_same_cluster():
    labels, rows = np.array([1, 0, 1, 2, 0, 1]), np.tile(np.arange(6), 20)

    found = draw_positives(labels, rows, np.random.default_rng(0))

    assert_array_equal(labels[found], labels[rows])
    assert_array_equal(found == rows, labels[rows] == 2)


def test_the_weights_minimise_equation_6():
    random = np.random.default_rng(0)
    losses, prior = random.random(8), prior_weights(random.integers(1, 99, 8))
    graph = np.triu(random.random((8, 8)), 1)
    graph += graph.T

    def objective(w):
        return (
            w @ losses
            + 0.1 * ((w - prior) ** 2).sum()
            + 0.002 * (graph * (w[:, None] - w) ** 2).sum()
        )

    sums = {"type": "eq", "fun": lambda w: w.sum() - 8}
    expected = minimize(objective, prior, bounds=[(0, None)] * 8, constraints=sums, tol=1e-12).x

    assert expected.min() == pytest.approx(0, abs=1e-9)
    found = query_weights(losses, prior, sparse.csr_array(graph), 0.1, 0.002)
    assert_allclose(found, expected, atol=1e-3)
    assert_allclose(onto_simplex(np.array([5.0, 4, -9])), [2, 1, 0])


def test_queries_that_click_anywhere_get_the_lowest_weights():
    noisy = np.random.default_rng(0).multinomial(16, np.full(24, 1 / 24), 20).reshape(20, 6, 4)

    model = small(CJWLE, epochs=4).fit(np.concatenate([MAPS, noisy]))

    assert model.weights_.mean() == pytest.approx(1)
    assert roc_auc_score(np.arange(110) < 90, model.weights_) > 0.7  # all have as many clicks


@pytest.mark.parametrize("method", [JULE, DEPICT])
def test_the_shallow_forms_cluster_click_maps(method):
    model = small(method, architecture="shallow", kernel_size=7).fit(MAPS)

    assert accuracy(TOPIC, model.labels_) > 0.9
    assert [
        stage[0].kernel_size for stage in getattr(model.network_, "encoder", model.network_).stages
    ] == [(7, 7)] * 3


@pytest.mark.parametrize(
    "model", [JULE(10, epochs=2, filters=16), DEPICT(10, pretrain_epochs=25, epochs=5, filters=32)]
)
def test_the_image_baselines_are_sound_on_real_digits(model):
    digits = datasets.load("digits")

    assert scores(digits.labels, model.fit(digits.features).labels_)["NMI"] > 0.8
