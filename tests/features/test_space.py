import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from helpers import DATA, blobs, needs_data
from samekind import Study, datasets
from samekind._util.arrays import normalise
from samekind.evaluation import accuracy
from samekind.features import graph, projection
from samekind.features.space import Space
from samekind.features.words import WordCounts


def test_a_text_of_the_corpus_is_placed_on_its_own_point(support):
    words = WordCounts.of(support["text"].tolist())
    vectors = np.random.default_rng(0).normal(size=(len(support), 8))
    space = Space(vectors, words.counts, None, seed=0)

    placed = space.place(vectors[:1], words.count(support["text"][:1]))

    np.testing.assert_allclose(placed, space.points[:1], atol=1e-5)


def test_links_sharpen_groups_that_the_vectors_blur():
    texts, vectors, blob = blobs([80] * 3, spread=4)
    generator = np.random.default_rng(0)
    links = [(i, 80 * blob[i] + j) for i in range(240) for j in generator.integers(80, size=2)]

    plain = Study(texts, n_clusters=3, embeddings=vectors)
    linked = Study(texts, n_clusters=3, embeddings=vectors, links=links)

    assert accuracy(blob, plain.labels) < 0.8
    assert accuracy(blob, linked.labels) > 0.95


@needs_data
def test_word_counts_and_links_group_the_acm_papers(monkeypatch):
    monkeypatch.setenv("SAMEKIND_DATA", str(DATA))
    acm = datasets.load("acm")

    study = Study(range(len(acm)), n_clusters=3, embeddings=acm.features, links=acm.links)

    assert accuracy(acm.labels, study.labels) > 0.88


def test_sparse_counts_give_the_groups_of_the_same_counts_dense(support):
    counts = WordCounts.of(support["text"].tolist()).counts
    dense, thin = (
        Study(support, embeddings=matrix)
        for matrix in (counts.toarray(), sparse.csr_matrix(counts))
    )

    assert dense.labels.tolist() == thin.labels.tolist()


def test_the_link_graph_is_symmetric_without_repeats_or_loops():
    found = graph.link_graph(np.array([[0, 1], [1, 0], [2, 2], [0, 1]]), 3)

    assert found.toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


def test_the_approximate_index_finds_the_exact_neighbours_of_clear_groups(monkeypatch):
    points = normalise(blobs([500] * 8)[1])
    exact = graph.nearest(points, points, 10)
    monkeypatch.setattr(graph, "EXACT_LIMIT", 100)

    found = graph.nearest(points, points, 10)

    assert np.mean(np.sort(found) == np.sort(exact)) > 0.95


@pytest.mark.parametrize("limit", [1000, 150])
def test_the_map_keeps_groups_apart_and_is_cached(limit, monkeypatch):
    _, vectors, blob = blobs([30] * 10, seed=limit)
    monkeypatch.setattr(projection, "MAX_LAID_OUT", limit)

    positions = projection.tsne_map(normalise(vectors), seed=0)
    monkeypatch.delattr("openTSNE.TSNE")

    assert KNeighborsClassifier().fit(positions, blob).score(positions, blob) > 0.98
    assert np.array_equal(projection.tsne_map(normalise(vectors), seed=0), positions)
