"""Each equation against a case worked by hand, or against a plain dense formula."""

import math

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from scipy import sparse
from torch.nn import functional

from samekind.models import adc, dec, gae, sdcn
from samekind.models.blocks import assignment, graph, layers, pairs, phases, products, rows
from samekind.models.blocks.layers import Dense
from samekind.models.dascm import equations

CPU = torch.device("cpu")
# A path 0 - 1 - 2. With self-loops its degrees are 2, 3 and 2.
PATH = sparse.csr_array([[0.0, 1, 0], [1, 0, 1], [0, 1, 0]])
R6 = 6**-0.5


def tensor(values):
    return torch.tensor(values, dtype=torch.float32)


def fill(parameter, values):
    with torch.no_grad():
        parameter.copy_(tensor(values))


def test_a_stack_has_relu_between_its_layers_and_none_after_the_last():
    stack = layers.Stack([2, 2, 1], np.random.default_rng(0))
    first, last = stack.layers
    fill(first.weight, [[1, -1], [2, 0]])
    fill(first.bias, [1, 0])
    fill(last.weight, [[-1], [10]])
    fill(last.bias, [0.5])

    # (1, 2) -> (6, -1) -> (6, 0) -> -5.5
    assert stack(tensor([[1, 2]])).item() == -5.5


def test_reconstruction_loss_is_the_mean_squared_error():
    target = sparse.csr_array([[1.0, 0], [0, 1]])

    assert phases.reconstruction_loss(tensor([[1, 2], [3, 0]]), target) == (0 + 4 + 9 + 1) / 4


def test_soft_assignment_is_a_student_t_kernel():
    # Squared distances of 1 and 4 give 1/2 and 1/5.
    found = assignment.soft_assignment(tensor([[0, 0]]), tensor([[1, 0], [0, 2]]))

    assert_allclose(found, [[5 / 7, 2 / 7]], rtol=1e-6)


def test_target_distribution_squares_and_divides_by_the_cluster_sizes():
    # f = (1.2, 0.8). Row 1: 0.64/1.2 : 0.04/0.8 = 32 : 3. Row 2: 0.16/1.2 : 0.36/0.8 = 8 : 27.
    found = assignment.target_distribution(tensor([[0.8, 0.2], [0.4, 0.6]]))

    assert_allclose(found, [[32 / 35, 3 / 35], [8 / 35, 27 / 35]], rtol=1e-6)


def test_kl_divergence_is_a_mean_over_texts_and_allows_a_target_of_zero():
    found = assignment.kl_divergence(tensor([[1, 0], [0.5, 0.5]]), tensor([[0.5, 0.5], [0.2, 0.8]]))

    assert found.item() == pytest.approx((math.log(2) + math.log(1.25)) / 2)


def test_edge_texts_go_by_entropy_and_not_by_the_largest_share():
    # Entropies: 0.394, 0.693, 0.950 and 1.089.
    shares = np.array([[0.9, 0.05, 0.05], [0.5, 0.5, 0], [0.6, 0.2, 0.2], [0.4, 0.3, 0.3]])

    assert equations.edge_texts(shares).tolist() == [3, 2, 1, 0]


def test_centre_texts_are_the_most_similar_and_none_serves_two_clusters():
    assert equations.centre_texts(np.array([[0.1, 0.9, 0.2], [0.8, 0.1, 0.3]])).tolist() == [1, 0]
    assert equations.centre_texts(np.array([[0.1, 0.9, 0.2], [0.1, 0.8, 0.7]])).tolist() == [1, 2]


def test_word_similarity_is_the_cosine_to_the_mean_of_the_own_cluster():
    # Cluster 0 sums to (3, 4), of length 5.
    words = sparse.csr_array([[3.0, 0], [0, 4], [1, 1]])

    found = equations.word_similarity(words, np.array([0, 0, 1]), 2)

    assert_allclose(found, [[0.6, 0.8, -2], [-2, -2, 1]])


def test_the_pair_matrix_is_symmetric_and_holds_only_ones():
    found = equations.pair_matrix(np.array([[0, 1], [2, 1], [1, 0]]), 3)

    assert found.toarray().tolist() == PATH.toarray().tolist()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(("mean", "middle"), [(False, [4, 8]), (True, [2, 5])])
def test_the_reconstruction_target_adds_the_paired_texts(form, mean, middle):
    words = form([[1.0, 0], [0, 2], [3, 6], [7, 7]])
    yes = equations.pair_matrix(np.array([[0, 1], [2, 1]]), 4)

    found = sparse.csr_array(equations.reconstruction_target(words, yes, mean))

    assert found.toarray().tolist() == [[1, 2], middle, [3, 8], [7, 7]]


def test_rows_are_scaled_to_the_root_of_their_width_and_empty_ones_stay():
    found = rows.scaled(np.array([[3.0, 4, 0, 0], [0, 0, 0, 0]]))

    assert_allclose(found, [[1.2, 1.6, 0, 0], [0, 0, 0, 0]])


def test_sdec_draws_yes_pairs_together_and_no_pairs_apart():
    left, right = tensor([[0, 0], [0, 0], [0, 0]]), tensor([[3, 4], [1, 0], [9, 9]])

    assert dec.pair_loss(left, right, tensor([1, -1, 0]), 4) == 2 * (25 - 1) / 4


def test_adc_pushes_no_pairs_apart_only_up_to_the_margin():
    left, right = torch.zeros(3, 2), tensor([[3, 4], [0.25, 0], [0, 2]])

    found = adc.contrastive_loss(left, right, tensor([1, -1, -1]))

    assert found.item() == pytest.approx((25 + 0.75**2 + 0) / 3)


def test_adc_pairs_the_surest_of_a_cluster_with_the_least_sure_in_proportion():
    first = np.array([0.7, 0.99, 0.55, 0.6, 0.1, 0.4])

    found = adc.doubtful_pairs(np.column_stack([first, 1 - first]), 3)

    assert found.tolist() == [[1, 2], [1, 3], [4, 5]]


@pytest.mark.parametrize("n_rows", [2, 5, 6])
def test_random_pairs_never_repeat_and_reach_every_pair(n_rows):
    found = pairs.random_pairs(n_rows, 100, np.random.default_rng(0))

    every = [[a, b] for a in range(n_rows) for b in range(a + 1, n_rows)]
    assert sorted(np.sort(found, axis=1).tolist()) == every


def test_the_adjacency_gets_loops_and_is_normalised_on_both_sides():
    found = graph.normalised_adjacency(PATH).toarray()

    assert_allclose(found, [[1 / 2, R6, 0], [R6, 1 / 3, R6], [0, R6, 1 / 2]], rtol=1e-6)


def test_without_links_the_graph_joins_the_nearest_rows():
    points = np.array([[1, 0], [0, 1], [1, 0.1], [0.1, 1]])

    found = graph.document_graph(points, None, 1)

    assert np.column_stack(found.nonzero()).tolist() == [[0, 2], [1, 3], [2, 0], [3, 1]]


@pytest.mark.parametrize("weight", [[[2]], [[2, -4]]])
def test_a_graph_layer_averages_over_neighbours(weight):
    layer = graph.GraphLayer(1, len(weight[0]), np.random.default_rng(0))
    fill(layer.weight, weight)

    found = layer(rows.SparseRows(graph.normalised_adjacency(PATH), CPU), tensor([[1], [0], [0]]))

    assert_allclose(found.detach(), np.outer([1 / 2, R6, 0], weight), rtol=1e-6)


def test_sdcn_hands_half_of_the_autoencoders_layer_to_the_graph():
    network = sdcn.DeliveringNetwork([1, 1], 2, np.random.default_rng(0))
    fill(network.encoder.layers[0].weight, [[3]])
    fill(network.encoder.layers[0].bias, [0])
    fill(network.graph_layers[0].weight, [[1]])
    fill(network.graph_layers[1].weight, [[1, 0]])
    alone = rows.SparseRows(sparse.csr_array(sparse.eye_array(2)), CPU)

    codes, shares = network.branches(alone, tensor([[1], [-1]]))

    # Row 1: (1 + 3) / 2 = 2. Row 2: (ReLU(-1) - 3) / 2 = -1.5.
    assert codes.ravel().tolist() == [3, -3]
    assert_allclose(shares[:, 0].detach(), 1 / (1 + np.exp([-2, 1.5])), rtol=1e-6)


def test_gaes_loss_at_zero_codes_by_hand():
    # n² = 9 and E = 4, so w = 5/4 and c = 9/10. Of A + I, 7 entries are 1 and 2 are 0.
    found = gae.link_loss(torch.zeros(3, 2), np.column_stack(PATH.nonzero()))

    assert found.item() == pytest.approx(9 / 10 * (7 * 5 / 4 + 2) / 9 * math.log(2))


def gradients(loss, *leaves):
    return [loss.detach(), *torch.autograd.grad(loss, leaves)]


def noise(*shape, seed=0):
    return tensor(np.random.default_rng(seed).normal(size=shape)).requires_grad_()


def test_gaes_loss_in_blocks_equals_the_whole_cross_entropy(monkeypatch):
    monkeypatch.setattr(gae, "BLOCK", 3)
    codes = noise(3, 2)
    whole = 0.9 * functional.binary_cross_entropy_with_logits(
        codes @ codes.T, tensor(PATH.toarray() + np.eye(3)), pos_weight=tensor(1.25)
    )

    found = gae.link_loss(codes, np.column_stack(PATH.nonzero()))

    torch.testing.assert_close(gradients(found, codes), gradients(whole, codes))


def test_the_sparse_product_and_its_gradient_equal_the_dense_ones():
    dense, weight = [[0, 2.0, 0], [0, 0, 0], [1, 0, -3], [0, 0, 0]], noise(3, 2)

    found = rows.SparseRows(sparse.csr_array(dense), CPU) @ weight

    torch.testing.assert_close(
        gradients(found.square().sum(), weight),
        gradients((tensor(dense) @ weight).square().sum(), weight),
    )


@pytest.mark.parametrize("after_relu", [False, True])
@pytest.mark.parametrize(
    "laid_out",
    [
        lambda m: m,
        lambda m: m.T.contiguous().T,
        lambda m: torch.cat([m, m], dim=1)[:, 3 : 3 + m.shape[1]],
        lambda m: m.repeat_interleave(2, dim=1)[:, ::2],
        lambda m: m[:1].expand_as(m),
        lambda m: m[:1, :1].expand_as(m),
    ],
    ids=["by rows", "by columns", "sliced", "strided", "one row", "one number"],
)
def test_a_large_product_and_its_gradients_equal_torchs_in_any_layout(laid_out, after_relu):
    random = np.random.default_rng(0)
    shapes = (100, 300), (300, 280), (100, 280)
    hidden, weight, outer = (laid_out(tensor(random.normal(size=shape))) for shape in shapes)
    wrt = [hidden.requires_grad_(), weight.requires_grad_()]
    assert len(hidden) * weight.numel() >= products.LEAST_FOR_ONEDNN

    found, expected = (
        [result, *torch.autograd.grad(result, wrt, outer)]
        for result in (products.product(hidden, weight, after_relu), hidden @ weight)
    )

    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("n_inactive", [0, 200, 300])
def test_skipping_inactive_units_changes_no_product_and_no_gradient(n_inactive):
    random = np.random.default_rng(0)
    layer, before = Dense(300, 280, random), torch.tensor(random.normal(size=(20, 300)))
    inputs, outputs = (torch.tensor(random.permutation(n) >= n_inactive) for n in (300, 280))
    wrt, found = [before.requires_grad_(), *layer.double().parameters()], []

    for after_relu in (True, False):
        result = layer((before - 99 * ~inputs).relu(), after_relu)
        found.append([result, *torch.autograd.grad((result * outputs).sin().sum(), wrt)])

    torch.testing.assert_close(*found)
