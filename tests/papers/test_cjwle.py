"""From a log to merged queries, and from those to recognised items."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from samekind import ClickLog, InputError
from samekind.papers.cjwle import Lesson, Plan
from samekind.papers.cjwle.figures import clusters_html
from samekind.papers.cjwle.logs import named_log
from samekind.papers.cjwle.merging import merged_clicks, merging_scores
from samekind.papers.cjwle.split import MapSettings, Split, SplitSettings, augmented

PIXELS = SplitSettings(visual="pixels")
MARKUP = "=1+1 <img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def split():
    return Split(named_log("simulated_small"), PIXELS, 0)


def test_each_class_is_split_70_to_30_and_small_ones_get_copies_that_share_clicks(split):
    classes, n_train = split.log.classes, len(split.train)

    assert_array_equal(np.bincount(classes[split.test]), (0.3 * np.bincount(classes)).astype(int))
    assert np.bincount(classes[split.originals]).min() == n_train // 10
    originals = np.searchsorted(split.train, split.originals[n_train:])
    assert (split.clicks[:, n_train:] != split.vectors[:, originals]).nnz == 0
    assert augmented(np.array([0] * 40 + [1]), np.random.default_rng(0)).tolist() == [40] * 7


def test_the_test_items_classes_reach_nothing_but_the_score(split):
    blind = Split(split.log, PIXELS, 0)
    classes = split.log.classes.copy()
    classes[split.test] = np.roll(classes[split.test], 7)
    blind.log = replace(split.log, classes=classes)
    labels, settings = np.arange(len(split.queries)), MapSettings(3, 0.8, 2)

    assert_array_equal(blind.maps(settings)[:], split.maps(settings)[:])
    assert (merged_clicks(blind, labels) != merged_clicks(split, labels)).nnz == 0
    assert (
        merging_scores(blind, labels)["accuracy"]
        < 0.3
        < 0.7
        < merging_scores(split, labels)["accuracy"]
    )


def own_log():
    rows = [(f"c{i}", q, 9) for i in range(6) for q in ("cat", MARKUP)]
    rows += [(f"d{i}", q, 8) for i in range(6) for q in ("dog", "hound")]
    log = pd.DataFrame(
        [*rows, ("d1", "doggo", 1), ("c0", "cat", 5)], columns=["item", "query", "clicks"]
    )
    return log.assign(label=log["item"].str[0])


def test_a_query_that_is_not_clustered_follows_the_one_whose_items_look_alike():
    rows = own_log()
    items = rows.drop_duplicates("item")
    features = np.eye(2)[(items["label"] == "d").astype(int)]
    split = Split(ClickLog.read(rows, items, features=features), SplitSettings(0, 4), 0)

    stands_for = dict(zip(split.log.queries, np.array(split.texts)[split.stand_ins], strict=True))
    labels = np.array([text in {"dog", "hound"} for text in split.texts], dtype=int)

    assert stands_for["doggo"] in {"dog", "hound"}
    by_item = dict(
        zip(split.log.items, merged_clicks(split, labels).toarray().tolist(), strict=True)
    )
    assert (by_item["c0"], by_item["d1"]) == ([23, 0], [0, 17])


@pytest.mark.parametrize("method", ["C-JWLE", "SVD", "V"])
def test_a_users_log_is_merged_corrected_and_exported(tmp_path, method):
    own_log().to_csv(file := tmp_path / "log.csv", index=False)
    lesson = Lesson(Plan.of("smoke", settings={"split": {"test_share": 0}}))
    lesson.open(ClickLog.read(file), 2)
    lesson.set(query="hund", method=method)

    lesson.train()

    merged = pd.read_excel(lesson.export(tmp_path / "out.xlsx"), engine="openpyxl").set_index(
        "query"
    )["merged_query"]
    assert merged[[MARKUP, "hound"]].tolist() == ["cat", "dog"]
    assert lesson.values()["query"] == "hound"
    study = lesson.study()
    assert lesson.merged_queries(study).equals(lesson.merged_queries())
    study.move([lesson.chosen], int(study.labels[lesson.split.texts.index("cat")]))
    assert lesson.merged_queries(study).set_index("query")["merged_query"]["hound"] == "cat"
    lesson.set(query="cat")
    assert "&lt;img src=x" in (page := clusters_html(lesson.clusters()))
    assert "<img src=x" not in page
    with pytest.raises(InputError, match="would overwrite"):
        lesson.export(file)
    with pytest.raises(InputError, match="leaves no items to recognise"):
        lesson.experiment()


def test_in_the_simulated_log_clean_queries_keep_to_a_digit_and_noisy_ones_do_not():
    log = named_log("simulated_small")
    by_class = log.clicks @ np.eye(10)[log.classes]
    purity, totals = by_class.max(axis=1) / by_class.sum(axis=1), by_class.sum(axis=1)

    assert purity[log.groups >= 0].mean() > 0.85
    assert purity[log.groups < 0].mean() < 0.45
    assert totals.max() > 20 * np.median(totals)
    assert np.bincount(log.classes).min() < np.bincount(log.classes).max() / 2
