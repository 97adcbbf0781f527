"""First cards do not wait for all texts, and a reopened study does not repeat its work."""

import threading

import numpy as np
import pytest

from helpers import blobs, until
from samekind import InputWarning, Study
from samekind.codebooks import learners
from samekind.coding import SampleFeatures
from samekind.coding.learner import ThemeViews
from samekind.embedding import pipeline
from samekind.features import encoders
from samekind.groups.names import Namer
from samekind_widgets import Workbench

N_EARLY, SAMPLE = 6, 24


@pytest.fixture
def gate(second_english, monkeypatch, tmp_path):
    """The 96 texts count as many, and the background reading begins only once this is set."""
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path))
    monkeypatch.setattr(learners, "EARLY_SAMPLE", SAMPLE)
    monkeypatch.setattr(learners, "TEXTS_PER_CARD", 96 // N_EARLY)
    gate, encode = threading.Event(), SampleFeatures.encode_ahead
    monkeypatch.setattr(SampleFeatures, "encode_ahead", lambda own: gate.wait(60) and encode(own))
    yield gate
    gate.set()


@pytest.fixture
def encoded(monkeypatch):
    """The strings that the models have been given, from when this list was last cleared."""
    strings, encode = [], encoders.OnnxModel.encode
    monkeypatch.setattr(
        encoders.OnnxModel, "encode", lambda own, texts: strings.extend(texts) or encode(own, texts)
    )
    return strings


def coded_rows(book, support, n):
    rows = []
    for _ in range(n):
        rows.append(book.next_text().row)
        book.code(rows[-1], [support["label"][rows[-1]]])
    return rows


def test_the_first_cards_come_while_the_texts_are_read_and_do_not_depend_on_that(
    gate, encoded, support
):
    def new_book():
        return Study(support).add_codebook("Topics", sorted(set(support["label"])))

    book = new_book()
    encoded.clear()
    rows = coded_rows(book, support, N_EARLY - 1)
    assert len(set(encoded) & set(support["text"])) <= SAMPLE

    job = book.pending
    gate.set()
    job.result()
    assert book.pending is None
    assert set(encoded) >= set(support["text"])
    encoded.clear()
    rows += coded_rows(book, support, 4)
    assert not [string for string in encoded if " " in string]  # no text or clause was left
    assert coded_rows(new_book(), support, len(rows)) == rows


def test_the_workbench_shows_a_card_and_the_themes_at_once_and_their_counts_later(gate, support):
    study = Study(support)
    study.add_codebook("Topics", sorted(set(support["label"])))
    bench = Workbench(study, background=True)
    bench.turn_to("Code")
    screen = lambda: bench.screens["Code"]  # noqa: E731

    until(lambda: "Code" in bench.screens and screen().tree.state.get("rows"))
    assert screen().card.state["card"]
    assert not any("rows" in theme for theme in screen().tree.state["rows"])

    gate.set()
    until(lambda: all(theme.get("rows") for theme in screen().tree.state["rows"]))
    bench.close()


def test_results_come_from_all_texts_even_while_the_cards_do_not(gate, support, monkeypatch):
    gate.set()
    themes = sorted(set(support["label"]))
    book = Study(support).add_codebook("Topics", themes)
    book.next_text()
    table = book.table

    monkeypatch.setattr(learners, "TEXTS_PER_CARD", 1_000)
    assert Study(support).add_codebook("Topics", themes).table.equals(table)


def test_a_reopened_study_codes_its_texts_again_only_if_the_model_has_changed(
    monkeypatch, tmp_path
):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path))
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", 40)
    texts, vectors, blob = blobs([40, 40, 40], spread=2)
    study = Study(texts, embeddings=vectors, path=tmp_path / "s.samekind")
    book = study.add_codebook("Kind", ["A", "B", "C"], several=False)
    for row in range(0, 120, 8):
        book.code(row, "ABC"[blob[row]])
    table = book.table
    read, n_read = ThemeViews.read, []
    monkeypatch.setattr(ThemeViews, "read", lambda own, t: n_read.append(len(t)) or read(own, t))

    reopened = Study.open(study.path).codebook("Kind")
    assert reopened.table.equals(table)
    assert sum(n_read) <= 15  # the coded texts

    reopened.code(np.flatnonzero(blob == 0)[:20], "B")
    assert reopened.table["B"][20:40].sum() > table["B"][20:40].sum() + 10


def test_a_reopened_study_names_its_groups_again_only_if_a_name_can_have_changed(
    support, tmp_path, monkeypatch
):
    names = Study(support, encoder="tfidf", path=tmp_path / "s.samekind").groups["name"].tolist()
    choices, named = Namer.choices, []
    monkeypatch.setattr(Namer, "choices", lambda *own: named.append(own) or choices(*own))

    study = Study.open(tmp_path / "s.samekind")
    study.answer(study.next_question(), None)
    assert (study.groups["name"].tolist(), named) == (names, [])

    study.merge(0, 1)
    assert named
    study.undo()
    assert study.groups["name"].tolist() == names


def test_more_copies_of_a_text_rename_its_group_at_the_next_step(support, tmp_path):
    texts, given = support["text"].tolist(), {"encoder": "tfidf", "path": tmp_path / "s.samekind"}
    Study(texts, **given)
    with pytest.warns(InputWarning):
        study = Study(texts + texts[:1] * 60, **given)

    study.answer(study.next_question(), None)

    assert any(name.startswith(texts[0][:20]) for name in study.groups["name"])
