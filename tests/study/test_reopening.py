"""What a file keeps so that it reopens quickly. None of it may change a result."""

import sqlite3
from contextlib import closing

import pytest

from helpers import blob_study
from samekind import Study
from samekind.active import Engine
from samekind.embedding import pipeline
from samekind.evaluation import LabelAnswerer
from samekind.study import checkpoints

SIZES = [40] * 6


@pytest.fixture
def worked(tmp_path):
    study, texts, blob = blob_study(SIZES, spread=1.6, path=tmp_path / "s.samekind")
    study.ask = LabelAnswerer(texts, blob, error_rate=0.1)
    study.run(study.ask, 10)
    study.move([0, 1, 2], "Mine")
    study.set_aside([50])
    assert study.run(study.ask, 55) == 55
    return study


@pytest.fixture
def taken(monkeypatch):
    """The steps that any engine takes from now on."""
    steps, take = [], Engine._take
    monkeypatch.setattr(Engine, "_take", lambda *given: steps.append(given[2]) or take(*given))
    return steps


def reopened(study, tmp_path, with_checkpoints=True):
    copy = study.save_copy(tmp_path / f"{with_checkpoints}.samekind")
    if not with_checkpoints:
        with closing(sqlite3.connect(copy)) as database, database:
            assert database.execute("DELETE FROM parts WHERE name LIKE 'checkpoint%'").rowcount
    return Study.open(copy)


def test_the_open_question_needs_no_engine(worked, monkeypatch):
    monkeypatch.delattr("samekind.study.session.SampledEngine")

    assert Study.open(worked.path).next_question() == worked.next_question()


def test_the_next_answer_replays_only_the_last_steps(worked, taken):
    Study.open(worked.path).run(worked.ask, 1)

    assert 0 < len(taken) <= checkpoints.INTERVAL


def test_checkpoints_change_nothing_that_comes_later(worked, tmp_path):
    studies = [worked, reopened(worked, tmp_path), reopened(worked, tmp_path, False)]

    def course(study):
        study.run(lambda left, right: left[-1] == right[-1], 8)
        seen = [study.to_frame(), study.history.drop(columns="time"), study.labels_after(30)]
        for _ in range(30):
            study.undo()
        return repr([part.tolist() if part.ndim == 1 else part.to_dict() for part in seen]), (
            study.labels.tolist(),
            study.next_question(),
        )

    first, *others = map(course, studies)
    assert others == [first, first]


def test_a_checkpoint_of_other_steps_or_other_code_is_passed_over(worked, taken, monkeypatch):
    worked.change_answer(1, None)
    assert Study.open(worked.path).labels_after(45).tolist() == worked.labels_after(45).tolist()

    monkeypatch.setattr(checkpoints, "source_digest", lambda: "a later release")
    taken.clear()
    Study.open(worked.path).run(worked.ask, 1)
    assert len(taken) > 65


def test_no_texts_neighbours_are_sought_again(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", 100)
    study, texts, blob = blob_study(SIZES, spread=1.6, path=tmp_path / "s.samekind")
    again = reopened(study, tmp_path)
    monkeypatch.delattr(pipeline.TextGraph, "voters_of")
    monkeypatch.delattr(pipeline, "neighbour_graph")

    for own in (study, again):
        own.run(LabelAnswerer(texts, blob), 10)

    assert again.to_frame().equals(study.to_frame())
