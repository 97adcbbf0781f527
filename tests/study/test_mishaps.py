"""Kills, interrupts, a full disk and a read-only folder lose no answer."""

import inspect
import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

import samekind
from helpers import answerer
from kills import one_kill
from samekind import InputError, Study

resource = pytest.importorskip("resource", reason="needs POSIX limits and signals")
NOBODY = 65534


@pytest.fixture
def saved(support):
    folder = Path(tempfile.mkdtemp())  # pytest's own is closed to other users
    study = Study(support, encoder="tfidf", path=folder / "s.samekind")
    study.run(answerer(support), 4)
    study.export(folder / "out.csv")
    yield study
    shutil.rmtree(folder)


def assert_agrees_with_its_file(study):
    opened = Study.open(study.path)
    pd.testing.assert_frame_equal(study.to_frame(), opened.to_frame())
    pd.testing.assert_frame_equal(study.history, opened.history)
    assert study.next_question() == opened.next_question()


@pytest.mark.parametrize("seed", range(10))
def test_a_kill_at_a_random_moment_loses_nothing(tmp_path, seed):
    assert one_kill(tmp_path, seed)[1] == []


@contextmanager
def full_disk(folder):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(folder):
    user = os.geteuid()
    folder.chmod(0o555)
    os.seteuid(user or NOBODY)  # root may write anywhere
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


@pytest.mark.parametrize("mishap", [full_disk, read_only])
@pytest.mark.parametrize(
    "step",
    [
        lambda study: study.answer(study.next_question(), True),
        lambda study: study.add(["a late parcel"]),
        lambda study: study.undo(),
        lambda study: study.export(study.path.with_name("out.csv")),
        lambda study: study.export(study.path.with_name("out.xlsx")),
    ],
    ids=["answer", "add", "undo", "csv", "xlsx"],
)
def test_a_step_that_cannot_be_written_is_not_taken_and_can_be_tried_again(saved, mishap, step):
    before, export = saved.to_frame(), saved.path.with_name("out.csv").read_bytes()

    with pytest.raises(InputError, match="could not be written"), mishap(saved.path.parent):
        step(saved)

    pd.testing.assert_frame_equal(saved.to_frame(), before)
    assert_agrees_with_its_file(saved)
    assert saved.path.with_name("out.csv").read_bytes() == export
    step(saved)
    assert_agrees_with_its_file(saved)


def interrupted(step, at_call):
    """Press Ctrl-C as the library enters its so-manieth function. Return how many it entered."""
    library, n_calls = str(Path(samekind.__file__).parent), 0

    def trace(frame, event, _):
        nonlocal n_calls
        code = frame.f_code
        if code.co_filename.startswith(library) and not code.co_flags & inspect.CO_GENERATOR:
            n_calls += 1
            if n_calls == at_call:
                raise KeyboardInterrupt

    sys.settrace(trace)
    try:
        step()
    except KeyboardInterrupt:
        pass
    finally:
        sys.settrace(None)
    return n_calls


def test_an_interrupt_anywhere_in_an_answer_leaves_a_usable_study(saved, support):
    def answer():
        saved.run(answerer(support), 1)

    n_calls, n_taken = interrupted(answer, None), []
    for at_call in range(1, 2 * n_calls, n_calls // 20):
        before = saved.n_answers
        interrupted(answer, at_call)
        assert_agrees_with_its_file(saved)
        n_taken.append(saved.n_answers - before)

    assert set(n_taken) == {0, 1}
