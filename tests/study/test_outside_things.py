"""A study keeps what its file said of its columns, and knows when its surroundings change."""

import pickle
import sqlite3
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import polars
import pyreadstat
import pytest

from helpers import results, static_model
from samekind import InputError, Study
from samekind.features import encoders, graph, hub
from samekind.study.file import storage


def test_wording_and_value_labels_are_saved_with_the_study(support, tmp_path):
    rows = pd.DataFrame({"q1": [1, 2] * 48, "q2": support["text"]})
    wording, labels = {"q1": "Where?", "q2": "Why?"}, {"q1": {1: "South", 2: "North"}}
    pyreadstat.write_sav(
        rows, tmp_path / "in.sav", column_labels=wording, variable_value_labels=labels
    )
    Study(tmp_path / "in.sav", "Why?", encoder="tfidf", path=tmp_path / "s.samekind").add(["Late"])

    study = Study.open(tmp_path / "s.samekind")

    assert (study.wording, study.value_labels) == (wording, labels)
    assert study.tables().by("Where?").counts["q1"][["South", "North"]].sum().tolist() == [48, 48]


def test_add_and_assign_take_header_and_encoding(study, tmp_path):
    (file := tmp_path / "new.csv").write_bytes("Ås was late\nToo dear".encode("mac_roman"))

    for take in (study.assign, study.add):
        rows = take(file, header="none", encoding="mac_roman")
        assert rows["text"].tolist() == ["Ås was late", "Too dear"]


def test_a_polars_table_is_predicted_and_assigned_as_a_dataframe_is(study, support):
    table = polars.from_pandas(support[:5].assign(note="a longer remark than any text " * 9))

    assert study.predict(table).tolist() == study.labels[:5].tolist()
    assert study.assign(table)["group"].tolist() == study.labels[:5].tolist()


def test_a_study_never_mixes_two_sets_of_weights(support, tmp_path):
    texts, path = support["text"].tolist(), tmp_path / "s.samekind"
    model = static_model(tmp_path / "model", texts, seed=0)
    study = Study(texts[:90], encoder=model, path=path)
    study.answer(study.next_question(), True)
    before = study.predict(texts[90:])

    (tmp_path / "model" / "notes.txt").write_text("Other files, and the same weights.")
    assert Study.open(path).predict(texts[90:]).tolist() == before.tolist()

    static_model(tmp_path / "model", texts, seed=1)
    for use in (study.predict, Study.open(path).add, lambda _: study.search("late", meaning=True)):
        with pytest.raises(InputError, match="other weights"):
            use(texts[90:])

    resumed = Study(texts[:90], encoder=model, path=path)
    assert "other weights" in resumed.notes[0]
    assert resumed.n_answers == 1
    assert len(Study.open(path).predict(texts[90:])) == 6
    assert Study(texts[:90], encoder=model, path=path).notes == []


def test_a_study_keeps_its_english_model_when_a_gpu_turns_up(
    english, support, tmp_path, monkeypatch
):
    Study(support, path=tmp_path / "s.samekind")
    monkeypatch.setattr(encoders, "_has_gpu", lambda: True)
    monkeypatch.setattr(encoders, "GPU_FROM", 10)

    assert Study(support, path=tmp_path / "s.samekind").notes == []


def test_a_locked_study_is_not_called_damaged(support, tmp_path, monkeypatch):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    monkeypatch.setattr(storage, "LOCKED_SECONDS", 0.01)

    with closing(sqlite3.connect(study.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for use in (lambda: Study.open(study.path), lambda: study.rename(0, "Mine")):
            with pytest.raises(InputError, match="locked by another program"):
                use()


def test_a_pickled_study_goes_on_where_it_was(study):
    study.subscribe(lambda: None)
    study.answer(study.next_question(), False)

    copy = pickle.loads(pickle.dumps(study))

    pd.testing.assert_frame_equal(copy.to_frame(), study.to_frame())
    assert copy.next_question() == study.next_question()


def test_faiss_is_not_loaded_on_macos(monkeypatch):
    points = np.random.default_rng(0).normal(size=(graph.MIN_INDEXED, 4)).astype(np.float32)
    monkeypatch.setattr(graph, "EXACT_LIMIT", 10)
    monkeypatch.setattr(graph, "sys", type("Mac", (), {"platform": "darwin"}))
    monkeypatch.setitem(sys.modules, "faiss", None)

    assert graph.nearest(points, points, 1).ravel().tolist() == list(range(len(points)))


def test_a_codebook_is_exported_where_its_second_encoder_is_missing(
    english, second_english, support, tmp_path, monkeypatch
):
    path = tmp_path / "s.samekind"
    book = Study(support, path=path).add_codebook("Topics", sorted(set(support["label"])))
    book.code([0], [support["label"][0]])
    assert second_english in results(book).method["Model"]
    on_disk, load = hub.snapshot, encoders.load
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(hub, "snapshot", lambda n, r: on_disk(n, r) if n == english else None)
    monkeypatch.setattr(
        encoders, "load", lambda name: load(name if name == english else tmp_path.as_posix())
    )

    study = Study.open(path)
    rows = pd.read_csv(study.export(tmp_path / "out.csv"))

    assert (rows["Topics confirmed"].sum(), rows["Topics"][0]) == (1, support["label"][0])
    assert (rows["Topics"] == support["label"]).mean() > 0.5
    assert second_english not in results(study.codebook("Topics")).method["Model"]
    assert sum("does without it" in note for note in study.notes) == 1
