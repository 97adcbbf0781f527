"""Whatever a person does, in whatever order, the study keeps its promises."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from helpers import blobs
from samekind import InputError, Study
from samekind.study import pipeline

TEXTS, VECTORS, _ = blobs([10, 10, 10], spread=1.5)
FIRST = [*range(0, 30, 2), 0, 0, 28]
numbers = st.integers(0, 99)
replies = st.sampled_from([True, False, None])


class AnyCourse(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.study = self.started()
        self.done, self.undone = [self.seen()], []

    def started(self):
        texts = [*(TEXTS[i] for i in FIRST), ""]
        path = Path(self.folder.name) / "s.samekind"
        return Study(texts, embeddings=VECTORS[[*FIRST, 0]], path=path)

    def teardown(self):
        self.folder.cleanup()

    def seen(self):
        return self.study.to_frame(), self.study.next_question()

    def take(self, step, *arguments, may_refuse=False):
        try:
            step(*arguments)
        except InputError:
            if not may_refuse:
                raise
        else:
            self.done, self.undone = [*self.done, self.seen()], []

    def group(self, number):
        groups = np.unique(self.study.labels[self.study.labels >= 0])
        return int(groups[number % len(groups)])

    def rows(self, chosen):
        filled = np.flatnonzero(self.study.labels != -1)
        return filled[np.array(chosen) % len(filled)]

    @rule(several=st.lists(replies, min_size=1, max_size=6))
    def answer(self, several):
        for same in several:
            if question := self.study.next_question():
                asked = self.study.answers[["left", "right"]].to_numpy().tolist()
                assert {question.left, question.right} not in list(map(set, asked))
                assert question.left_text != question.right_text
                self.take(self.study.answer, question, same)

    @rule(number=numbers)
    def choose(self, number):
        if choice := self.study.next_choice():
            options = [*choice.groups, "none", None]
            self.take(self.study.choose, choice, options[number % len(options)])

    @precondition(lambda self: self.study.n_answers)
    @rule(number=numbers, same=replies)
    def change_answer(self, number, same):
        steps = self.study.answers["step"].tolist()
        self.take(self.study.change_answer, steps[number % len(steps)], same)

    @rule(chosen=st.lists(numbers, min_size=1, max_size=8), to=st.none() | numbers)
    def move(self, chosen, to):
        rows, to = self.rows(chosen), None if to is None else self.group(to)
        self.take(self.study.move, rows, to)
        (group,) = set(self.study.labels[rows])
        assert to in (None, group)

    @rule(chosen=st.lists(numbers, min_size=1, max_size=3))
    def set_aside(self, chosen):
        self.take(self.study.set_aside, self.rows(chosen), may_refuse=True)

    @rule(one=numbers, other=numbers)
    def merge(self, one, other):
        if self.group(one) != self.group(other):
            self.take(self.study.merge, self.group(one), self.group(other))

    @rule(number=numbers)
    def split(self, number):
        self.take(self.study.split, self.group(number), may_refuse=True)

    @rule(number=numbers)
    def rename(self, number):
        group, name, before = self.group(number), f"name {len(self.done)}", self.study.labels
        self.take(self.study.rename, group, name)
        assert self.study.labels.tolist() == before.tolist()
        assert self.study.groups.set_index("group")["name"][group] == name

    @rule(n=st.none() | st.integers(1, 6))
    def resize(self, n):
        self.take(self.study.set_n_clusters, n, may_refuse=True)

    @rule()
    def audit(self):
        self.take(self.study.audit, 3)

    @rule(new=st.lists(st.integers(0, 29), min_size=1, max_size=4))
    def add(self, new):
        self.take(self.study.add, [TEXTS[i] for i in new], None, VECTORS[new])

    @rule()
    def undo(self):
        assert self.study.undo() == (len(self.done) > 1)
        if len(self.done) > 1:
            self.undone.append(self.done.pop())

    @rule()
    def redo(self):
        assert self.study.redo() == bool(self.undone)
        if self.undone:
            self.done.append(self.undone.pop())

    @rule(by_the_first_call=st.booleans())
    def reopen(self, by_the_first_call):
        self.study = self.started() if by_the_first_call else Study.open(self.study.path)

    @invariant()
    def the_study_is_as_the_last_step_that_stands_left_it(self):
        frame, question = self.seen()
        pd.testing.assert_frame_equal(frame, self.done[-1][0])
        assert question == self.done[-1][1]

    @invariant()
    def every_text_has_a_group_that_its_copies_share(self):
        frame = self.study.to_frame()
        assert ((frame["group"] == -1) == (frame["text"] == "")).all()
        assert (frame.groupby("text")["group"].nunique() == 1).all()
        assert (frame["group"] >= 0).any()


@pytest.mark.parametrize("working_sample", [100, 18, 12])
def test_any_course(working_sample, monkeypatch):
    """There are 15 texts at first and 30 at most: all, some or none of the added are worked on."""
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", working_sample)
    run_state_machine_as_test(AnyCourse, settings=settings(max_examples=12, stateful_step_count=20))
