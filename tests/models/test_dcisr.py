"""DCISR's equations, its ablations, and the forms in which a graph may come."""

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.cluster import KMeans

from models.topics import TOPIC, WORDS, counts, small
from samekind.evaluation import accuracy
from samekind.models import AGCN, DCISR, IDEC, SDCMS, AEKMeans
from samekind.models.blocks.graph import normalised_adjacency
from samekind.models.blocks.layers import Dense, factored_mse
from samekind.models.blocks.rows import SparseRows
from samekind.models.blocks.training import OPTIMISERS
from samekind.models.dcisr.network import FusedNetwork, principal_axes, start_as_projection
from samekind.models.sdcn import weighed

LINKS = np.array([(i, (i + 3 * step) % 90) for i in range(90) for step in (1, 2, 3)])
OTHER_LINKS = np.array([(i, (i + 1) % 90) for i in range(90)])
PATH = normalised_adjacency(sparse.csr_array(np.eye(4, k=1) + np.eye(4, k=-1)))


def arrays(layers, name="weight"):
    return [getattr(layer, name).detach().numpy() for layer in layers]


def test_the_branches_follow_equations_9_to_13():
    random = np.random.default_rng(0)
    network, x = FusedNetwork((5, 4, 3), 2, random), random.normal(size=(4, 5)).astype("f4")
    a, (l1, l2) = PATH.toarray(), (0.7, 0.2)
    dense = [*network.encoder.layers, *network.decoder.layers]
    w, b = arrays(dense), arrays(dense, "bias")
    g = arrays([*network.graph_encoder, *network.graph_decoder])
    h1, s1 = (x @ w[0] + b[0]).clip(0), (a @ x @ g[0]).clip(0)
    h2, s2 = (l1 * h1 + (1 - l1) * s1) @ w[1] + b[1], a @ s1 @ g[1]
    d1, ds1 = ((l2 * h2 + (1 - l2) * s2) @ w[2] + b[2]).clip(0), (a @ s2 @ g[2]).clip(0)
    expected = l2 * ((l2 * d1 + (1 - l2) * ds1) @ w[3] + b[3]) + (1 - l2) * a @ ds1 @ g[3]

    adjacency = SparseRows(PATH, "cpu")
    codes = network.encode(adjacency, torch.from_numpy(x), l1, inner=True, outer=True)
    output = sum(hidden @ weight for hidden, weight in network.decode(adjacency, codes, l2))

    assert_allclose(codes.inner.detach(), h2, atol=1e-5)
    assert_allclose(output.detach(), expected, atol=1e-5)


@pytest.mark.parametrize("form", [lambda x: SparseRows(sparse.csr_array(x), "cpu"), torch.tensor])
def test_the_loss_without_the_reconstruction_equals_the_one_with_it(form):
    random = np.random.default_rng(0)
    x = random.poisson(0.5, (7, 9)).astype("f4")
    parts = [
        torch.tensor(random.normal(size=shape).astype("f4"), requires_grad=True)
        for shape in [(7, 3), (3, 9), (7, 2), (2, 9)]
    ]
    plain = (parts[0] @ parts[1] + parts[2] @ parts[3] - torch.tensor(x)).square().mean()

    ours = factored_mse([parts[:2], parts[2:]], form(x))

    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(torch.autograd.grad(ours, parts), torch.autograd.grad(plain, parts))


def test_rangers_first_step_is_the_gradient_centred_over_the_inputs():
    weight = torch.zeros(2, 2, requires_grad=True)
    weight.grad = torch.tensor([[1.0, 10.0], [3.0, 30.0]])

    OPTIMISERS["ranger"]([weight], lr=0.1).step()

    assert_allclose(weight.detach(), [[0.1, 1.0], [-0.1, -1.0]], rtol=1e-5)


def test_without_the_graph_it_is_idec_from_the_same_weights():
    start = small(AEKMeans).fit(WORDS)
    idec = small(IDEC, batch_size=90, max_epochs=15, tol=0).fit(WORDS, pretrained=start)
    alike = {"epochs": 15, "optimiser": "adam", "learning_rate": 1e-3, "code_length": None}

    ablated = small(DCISR, without="S", **alike).fit(WORDS, links=OTHER_LINKS, pretrained=start)

    assert np.abs(idec.embedding_ - start.embedding_).max() > 0.05
    assert_allclose(ablated.embedding_, idec.embedding_, atol=1e-3)
    assert_array_equal(ablated.labels_, idec.labels_)


@pytest.mark.parametrize(
    ("without", "untrained"),
    [
        (None, set()),
        ("H", {"encoder", "decoder"}),
        ("S", {"graph_encoder", "graph_decoder"}),
        ("Sde", {"graph_decoder"}),
        ("Sen", set()),
    ],
)
def test_an_ablation_leaves_the_part_that_it_names_untrained(without, untrained):
    before, after = (
        small(DCISR, without=without, epochs=n, optimiser="adam").fit(WORDS, links=LINKS).network_
        for n in (0, 3)
    )

    weights = after.state_dict()
    changed = {n.split(".")[0] for n, w in before.state_dict().items() if not w.equal(weights[n])}
    assert {name.split(".")[0] for name in weights} - changed == untrained


def test_without_the_autoencoder_none_is_trained_or_read():
    start = small(AEKMeans).fit(WORDS)

    raw, alone, offered = (
        small(DCISR, without="H", start="autoencoder", epochs=0, pretrain_epochs=n).fit(
            WORDS, links=LINKS, **given
        )
        for n, given in [(0, {}), (12, {}), (12, {"pretrained": start})]
    )

    assert_array_equal(offered.embedding_, alone.embedding_)
    assert_array_equal(*(arrays(one.network_.encoder.layers)[0] for one in (raw, alone)))
    assert alone.history_[-1]["reconstruction"] < alone.history_[0]["reconstruction"]


@pytest.mark.parametrize(("without", "reaches"), [(None, True), ("Sde", True), ("Sen", False)])
def test_without_fusion_in_the_encoder_the_links_do_not_reach_the_code(without, reaches):
    one, other = (
        small(DCISR, without=without, epochs=0).fit(WORDS, links=links).embedding_
        for links in (LINKS, OTHER_LINKS)
    )

    assert np.allclose(one, other) != reaches


def test_without_the_clustering_losses_k_means_labels_the_last_codes():
    model = small(DCISR, without="C", learning_rate=0.05).fit(counts(0.3), links=LINKS)

    assert model.history_[-1].keys() == {"phase", "epoch", "reconstruction"}
    plain = KMeans(3, n_init=20, random_state=0).fit_predict(model.embedding_)
    assert accuracy(plain, model.labels_) == 1


@pytest.mark.parametrize("start", ["autoencoder", "projection"])
def test_links_mend_what_faint_words_get_wrong(start):
    faint = counts(on_topic=0.3)

    linked, alone = (
        accuracy(TOPIC, small(DCISR, start=start, without=w).fit(faint, links=LINKS).labels_)
        for w in (None, "S")
    )

    assert linked > alone + 0.15


def test_the_default_start_gives_the_same_clusters_under_another_seed():
    one, other = (
        small(DCISR, epochs=0, random_state=seed).fit(counts(0.3), links=LINKS) for seed in (0, 1)
    )

    assert accuracy(one.labels_, other.labels_) == 1
    assert_allclose(*(x.embedding_ @ x.embedding_.T for x in (one, other)), atol=1e-2)


def test_the_projection_start_computes_the_leading_directions_of_the_averaged_rows():
    random = np.random.default_rng(0)
    x = random.random((4, 6)).astype("f4")
    mean = x.mean(axis=0) / np.linalg.norm(x.mean(axis=0))
    averaged = (PATH @ PATH @ x) @ (np.eye(6) - np.outer(mean, mean))
    network = FusedNetwork((6, 7, 5, 2), 2, random)

    start_as_projection(network, axes := principal_axes(x, PATH, 2, 2, random))

    expected = np.linalg.svd(averaged)[2][:2]
    assert_allclose(axes @ axes.T, expected.T @ expected, atol=1e-4)
    assert_allclose(network(torch.from_numpy(x)).detach(), x @ axes @ axes.T, atol=1e-5)


@pytest.mark.parametrize("method", [DCISR, AGCN, SDCMS])
def test_a_graph_is_the_same_in_every_form(method):
    links = LINKS[(LINKS < 80).all(axis=1)]  # the last ten documents have none
    untidy = [*links.tolist(), *links[:9, ::-1].tolist(), (4, 4), (85, 85)]
    matrix = sparse.coo_matrix((np.full(len(links), 2.5), links.T), (90, 90))

    first, *others = (
        small(method, epochs=2, pretrain_epochs=1).fit(WORDS, links=form).embedding_
        for form in (links, untidy, matrix, nx.MultiDiGraph(untidy))
    )

    assert np.isfinite(first).all()
    for other in others:
        assert_array_equal(other, first)


def test_agcns_attention_has_length_one():
    judge = Dense(2, 2, np.random.default_rng(0))
    judge.weight.data, judge.bias.data = torch.zeros(2, 2), torch.tensor([3.0, 4.0]).log()

    parts = weighed(judge, [torch.tensor([[10.0]]), torch.tensor([[100.0]])])

    assert_allclose(torch.cat(parts).detach().ravel(), [0.6 * 10, 0.8 * 100], rtol=1e-5)
