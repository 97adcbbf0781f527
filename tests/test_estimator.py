import itertools

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.utils.estimator_checks import check_estimator

from helpers import blobs
from samekind import InputError, PairClustering
from samekind.evaluation import accuracy


def test_in_a_pipeline_answered_pairs_join_what_the_vectors_part():
    _, vectors, blob = blobs([40, 40, 40])
    same = [(i, 40 + i) for i in range(8)]
    pipeline = clone(make_pipeline(Normalizer(), PairClustering(n_clusters=3)))

    assert accuracy(blob, pipeline.fit_predict(vectors)) == 1
    labels = pipeline.fit_predict(vectors, pairclustering__same=same)

    assert accuracy(blob == 2, labels) == 1
    assert pipeline.predict(np.eye(32)[:3]).tolist() == labels[[0, 0, 80]].tolist()


def test_pairs_of_texts_raise_the_accuracy(support):
    pairs = np.random.default_rng(0).permutation(list(itertools.combinations(range(96), 2)))[:600]
    same = np.equal(*support["label"].to_numpy()[pairs.T])
    model = PairClustering(6, encoder="tfidf")
    before = accuracy(support["label"], model.fit_predict(support["text"]))

    model.fit(support["text"], same=pairs[same], different=pairs[~same])

    assert accuracy(support["label"], model.labels_) > before + 0.15


def test_a_pair_outside_the_rows_is_refused(support):
    with pytest.raises(InputError, match="no pair of rows"):
        PairClustering(encoder="tfidf").fit(support["text"], same=[(0, 96)])


def test_it_passes_all_of_scikit_learns_checks():
    results = check_estimator(PairClustering(n_clusters=3), on_skip=None, on_fail=None)

    assert len(results) > 40
    assert [result for result in results if result["status"] == "failed"] == []
