"""The workbench's Python side. tests/browser drives the page."""

import threading

import pandas as pd
import pytest

from helpers import answerer, blob_study
from samekind import InputError, Study
from samekind_widgets import Workbench


def send(part, action, *buffers, **fields):
    part._handle_custom_msg({"action": action, **fields}, list(buffers))


def press(bench, same=None, action="answer", asked=None):
    fields = {"id": asked or bench.card.card.get("id"), "same": same} if action == "answer" else {}
    send(bench.card, action, **fields)


@pytest.mark.parametrize("background", [False, True])
def test_an_answer_moves_the_card_the_chart_and_the_line_on_the_map(study, background):
    bench = Workbench(study, background=background)
    bench.wait()

    for same in (True, False):
        press(bench, same)
        bench.wait()

    question = study.next_question()
    ends = study.distinct.index.get_indexer([question.left, question.right])
    assert study.answers["answer"].tolist() == [True, False]
    assert bench.card.card["left"] == question.left_text
    assert list(bench.chart.figure.data[1].y) == study.answers["moved"].tolist()
    assert list(bench.map.figure.data[3].x) == study.positions()[ends, 0].tolist()


def test_a_stale_answer_is_ignored_and_undo_brings_its_question_back(study):
    bench = Workbench(study, background=False)
    first = bench.card.card["id"]

    press(bench, True)
    press(bench, False, asked=first)
    assert study.answers["answer"].tolist() == [True]

    press(bench, action="undo")
    assert (bench.card.card["id"], bench.card.card["answers"]) == (first, 0)


def test_answers_given_from_code_are_shown_with_their_scores(study, support):
    bench = Workbench(study, labels=support["label"], background=False)

    study.run(answerer(support), 25)

    assert bench.card.card["answers"] == 25
    assert [trace.name[:3] for trace in bench.chart.figure.data] == ["ACC", "NMI", "ARI"]
    assert {row["name"] for row in bench.table.table["rows"]} == set(study.groups["name"])


def test_the_card_does_not_wait_for_the_map(study, monkeypatch):
    release, positions = threading.Event(), study.positions
    monkeypatch.setattr(
        study, "positions", lambda quick=False, **_: (quick or release.wait()) and positions(True)
    )
    bench = Workbench(study, background=True)
    try:
        press(bench, True, asked=study.next_question().id)
        bench._acting.wait()

        assert bench.card.card["answers"] == 1
    finally:
        release.set()
        bench.wait()


def test_export_writes_the_file_and_an_error_goes_to_the_status_line(study, tmp_path):
    bench = Workbench(study, background=True)

    for name, said in [("<b>.doc", "Cannot export to &#x27;&lt;b&gt;.doc"), ("a.csv", "Exported")]:
        bench.export_bar.file_name.value = str(tmp_path / name)
        bench.export_bar.button.click()
        bench.wait()
        assert said in bench.status.value

    assert "Cannot" not in bench.status.value
    assert pd.read_csv(tmp_path / "a.csv")["group"].tolist() == study.labels.tolist()


def test_without_threads_an_error_is_raised(study, monkeypatch):
    def fail(*_, **__):
        raise InputError("no map")

    monkeypatch.setattr(study, "positions", fail)

    with pytest.raises(InputError, match="no map"):
        Workbench(study, background=False)


def test_a_study_without_questions_is_shown():
    bench = Workbench(Study(["same"] * 3, encoder="tfidf"), background=False)

    assert "id" not in bench.card.card
    assert len(bench.table.table["rows"]) == 1


def test_an_unticked_text_stays_where_it_is():
    study = blob_study([60, 32], n_clusters=2)[0]
    bench, before = Workbench(study, background=False), study.labels
    bench._actions.lasso(pd.Index(range(60, 92)))

    serial = bench.texts.listing["serial"]
    send(bench.texts, "move", serial=serial, everything=True, toggled=[60, 61], to="New")

    assert (study.labels != before).nonzero()[0].tolist() == list(range(62, 92))


def test_an_audits_corrections_are_offered_once_it_is_over(study, support):
    bench = Workbench(study, background=False)
    assert bench.quality.apply.layout.display == "none"
    bench.quality.button.click()
    study.run(answerer(support), 40)
    assert bench.quality.apply.layout.display != "none"

    bench.quality.apply.click()

    assert study.last_step.startswith("Learnt from")
    assert bench.quality.apply.layout.display == "none"
