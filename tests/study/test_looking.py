"""Search, neighbours and maps."""

import numpy as np
import pytest
from scipy.spatial import procrustes
from sklearn.metrics import silhouette_score

from helpers import blob_study
from samekind import Study


def test_search_by_word_ignores_case_and_takes_signs_literally(support):
    study = Study([*support["text"], "costs $5 (or more)"], encoder="tfidf")

    found = study.search("PARCEL").index

    assert sorted(found) == support.index[support["text"].str.contains("(?i)parcel")].tolist()
    assert study.search("$5 (or").index.tolist() == [96]


def test_search_by_meaning_needs_no_shared_word(english, support):
    found = Study(support).search("authentication credentials", meaning=True, n=5)

    assert support["label"][found.index].tolist() == ["login"] * 5


def test_neighbours_are_other_texts_of_the_same_kind():
    study, _, _ = blob_study([20, 20])

    assert set(study.neighbours(3, n=10).index) < set(range(20)) - {3}


def test_a_redrawn_map_parts_the_groups_and_stays_recognisable():
    study, _, _ = blob_study([50] * 4, spread=2, n_clusters=4)
    old, groups = study.positions(), study.distinct["group"]

    new = study.positions(learnt=True, start=old)

    assert silhouette_score(new, groups) > silhouette_score(old, groups)
    assert procrustes(old, new)[2] < 0.3
    assert min(np.corrcoef(old[:, axis], new[:, axis])[0, 1] for axis in (0, 1)) > 0.8


@pytest.mark.filterwarnings("ignore")
def test_umap_keeps_clear_groups_apart():
    study, _, blob = blob_study([30] * 3)

    assert silhouette_score(study.positions(method="umap"), blob[study.distinct.index]) > 0.7
