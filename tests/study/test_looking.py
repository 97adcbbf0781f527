"""Search, neighbours and maps."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes
from sklearn.metrics import silhouette_score

from helpers import blob_study
from samekind import InputError, Study


def test_search_by_word_ignores_case_and_takes_signs_literally(support):
    study = Study([*support["text"], "costs $5 (or more)"], encoder="tfidf")

    found = study.search("PARCEL*").index

    assert sorted(found) == support.index[support["text"].str.contains("(?i)parcel")].tolist()
    assert study.search("$5 (or").index.tolist() == [96]


TEXTS = [
    "My age is no secret",
    "The package was late",
    "Cold food, late again",
    "A late meal at the café",
    "Parking is dear",
    "أغنية جميلة",
    "أحب الأغنية",
    "用iPhone拍照",
    "It came the next day",
    "Next to my day job",
    "कम कीमत",
    "काम",
]


@pytest.fixture(scope="module")
def searched():
    months = pd.date_range("2026-01-15", periods=len(TEXTS), freq="15D")
    frame = pd.DataFrame({"text": TEXTS, "shop": ["north", "south"] * 6, "day": months})
    return Study(frame, encoder="tfidf", clean=False)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("age", [0]),
        ("*age", [0, 1]),
        ("park*", [4]),
        ("food OR meal", [2, 3]),
        ("late food OR package", [1, 2]),
        ("late NOT cold NOT package", [3]),
        ("CAFE", [3]),
        ("اغنية", [5, 6]),
        ("iphone 拍", [7]),
        ("next day", [8, 9]),
        ("“next day”", [8]),
        ("कम", [10]),
    ],
)
def test_search_takes_whole_words_operators_and_wildcards(searched, query, rows):
    assert sorted(searched.search(query).index) == rows


def test_an_operator_without_its_word_is_refused(searched):
    with pytest.raises(InputError, match="OR lacks a word"):
        searched.search("food OR")


def test_search_is_filtered_by_a_value_or_a_band(searched):
    assert sorted(searched.search("late", where={"shop": "south"}).index) == [1, 3]
    assert sorted(searched.search("", where={"day": "2026-01"}).index) == [0, 1]
    assert searched.search("late", meaning=True, n=1, where={"shop": "north"}).index == [2]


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


def test_umap_keeps_clear_groups_apart(tmp_path):
    study, _, blob = blob_study([30] * 3)
    file = study.save_copy(tmp_path / "s.samekind")
    code = "import sys, samekind; study = samekind.Study.open(sys.argv[1]);"
    code += "print(study.positions(method='umap').tolist())"
    # Compiling would take ten times as long. librosa needs it, so this has a process of its own.
    uncompiled = os.environ | {"NUMBA_DISABLE_JIT": "1"}

    printed = subprocess.check_output([sys.executable, "-c", code, file], env=uncompiled)

    assert silhouette_score(json.loads(printed), blob[study.distinct.index]) > 0.7
