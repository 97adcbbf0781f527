"""Whatever a person does, in whatever order, the study keeps its promises."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from helpers import blobs
from samekind import InputError, Study
from samekind.embedding import pipeline

# Set SAMEKIND_COURSES to try more than CI has time for.
N_COURSES = int(os.environ.get("SAMEKIND_COURSES", "8"))
TEXTS, VECTORS, _ = blobs([10, 10, 10], spread=1.5)
EMPTY = -1
numbers = st.integers(0, 99)
replies = st.sampled_from([True, False, None])


class AnyCourse(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        #: The source, as positions in TEXTS, and its number of groups.
        self.source, self.k = [*range(0, 30, 2), 0, 0, 28, EMPTY], None
        self.study = self.started()
        self.n_names = 0
        #: For each step that stands: the rows, the next question, and the texts that she has put
        #: in named groups, with those names.
        self.done, self.undone = [self.seen({})], []

    def started(self):
        texts = ["" if i == EMPTY else TEXTS[i] for i in self.source]
        path = Path(self.folder.name) / "s.samekind"
        return Study(texts, n_clusters=self.k, embeddings=VECTORS[self.source], path=path)

    def teardown(self):
        self.folder.cleanup()

    def seen(self, put):
        return self.study.to_frame(), self.study.next_question(), put

    def take(self, step, *arguments, may_refuse=False, put=None, unnames=None):
        """Take a step. `put` changes which texts she has put in named groups."""
        n_notes = len(self.study.notes)
        try:
            step(*arguments)
        except InputError:
            if not may_refuse:
                raise
        else:
            self.stands(self.study.notes[n_notes:], put, unnames)

    def stands(self, notes, put=None, unnames=None):
        before, _, was_put = self.done[-1]
        names = set(before["group_name"]) - set(self.study.groups["name"]) - {unnames}
        lost = {name for name in names if name.startswith("name ")}
        for name in lost:
            assert [note for note in notes if f"“{name}”" in note], f"{name} went without a note"
        kept = {t: name for t, name in (was_put | (put or {})).items() if str(name) not in lost}
        self.done, self.undone = [*self.done, self.seen(kept)], []

    def group(self, number):
        groups = np.unique(self.study.labels[self.study.labels >= 0])
        return int(groups[number % len(groups)])

    def name_of(self, group):
        return self.study.groups.set_index("group")["name"][group]

    def rows(self, chosen):
        filled = np.flatnonzero(self.study.labels != -1)
        return filled[np.array(chosen) % len(filled)]

    def new_name(self):
        self.n_names += 1
        return f"name {self.n_names}"

    def put_in(self, name):
        return [text for text, own in self.done[-1][2].items() if own == name]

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

    @rule(
        chosen=st.lists(numbers, min_size=1, max_size=8),
        to=st.sampled_from([None, "new"]) | numbers,
        followers=st.booleans(),
    )
    def move(self, chosen, to, followers):
        rows = self.rows(chosen)
        to = to if to is None else self.new_name() if to == "new" else self.group(to)
        name = self.name_of(to) if isinstance(to, int) else to
        put = dict.fromkeys(self.study.column("text")[rows], name)
        self.take(lambda: self.study.move(rows, to, followers=followers), put=put)
        (group,) = set(self.study.labels[rows])
        assert to in (None, group, self.name_of(group))

    @rule(chosen=st.lists(numbers, min_size=1, max_size=3))
    def set_aside(self, chosen):
        put = dict.fromkeys(self.study.column("text")[self.rows(chosen)], "(set aside)")
        self.take(self.study.set_aside, self.rows(chosen), may_refuse=True, put=put)

    @rule(one=numbers, other=numbers)
    def merge(self, one, other):
        if self.group(one) != self.group(other):
            self.take(self.study.merge, self.group(one), self.group(other))

    @rule(number=numbers)
    def split(self, number):
        group = self.group(number)
        with_their_halves = dict.fromkeys(self.put_in(self.name_of(group)))
        self.take(self.study.split, group, may_refuse=True, put=with_their_halves)

    @rule(number=numbers)
    def rename(self, number):
        group, name, (before, question, _) = self.group(number), self.new_name(), self.done[-1]
        old = self.name_of(group)
        put = dict.fromkeys(self.put_in(old), name)
        self.take(self.study.rename, group, name, put=put, unnames=old)
        assert self.study.labels.tolist() == before["group"].tolist()
        assert self.study.next_question() == question
        assert self.name_of(group) == name

    @rule(number=numbers, several=st.lists(st.booleans(), min_size=4, max_size=4))
    def a_rename_changes_no_later_question(self, number, several):
        courses = []
        for renames in (True, False):
            if renames:
                self.study.rename(self.group(number), "a trial name")
            script = iter(several)
            n_asked = self.study.run(lambda left, right, script=script: next(script), 4)
            courses.append(self.study.answers[["left", "right", "move"]].to_numpy().tolist())
            for _ in range(n_asked + renames):
                self.study.undo()
        assert courses[0] == courses[1]
        self.take(self.study.audit, 0)  # ends the redoing

    @rule(n=st.none() | st.integers(1, 6))
    def resize(self, n):
        self.take(self.study.set_n_clusters, n, may_refuse=True)

    @rule()
    def audit(self):
        before = self.study.labels
        self.take(self.study.audit, 3)
        self.answer([False, True][: bool(self.study.next_question().move == "audit")])
        assert self.study.labels.tolist() == before.tolist()

    @rule()
    def apply_audit(self):
        self.take(self.study.apply_audit, may_refuse=True)

    @rule(new=st.lists(st.integers(0, 29), min_size=1, max_size=4))
    def add(self, new):
        arguments = ([TEXTS[i] for i in new], None, VECTORS[new])
        assigned = self.study.assign(*arguments)["group"].tolist()
        self.take(self.study.add, *arguments)
        assert self.study.labels[-len(new) :].tolist() == assigned

    @rule(
        change=st.sampled_from(["lose", "edit", "gain", "reorder", "k"]),
        number=numbers,
    )
    def change_the_source(self, change, number):
        row = number % len(self.source)
        if change == "k":
            self.k = number % 5 or None
        elif change == "reorder":
            self.source = self.source[row:] + self.source[:row]
        elif len(set(self.source)) > 12 or change == "gain":
            lost, gained = {"lose": (1, 0), "edit": (1, 1), "gain": (0, 1)}[change]
            self.source[row : row + lost] = [number % 30] * gained
        self.study = self.started()
        if "The input has changed" in str(self.study.notes):
            self.stands(self.study.notes)
            self.done = self.done[-1:]

    @rule(lost=st.integers(0, 1), number=numbers, k=st.none() | st.integers(2, 4))
    def update(self, lost, number, k):
        """The first call keeps its source, so reopening by it must leave the update standing."""
        source = [*self.source[lost:], number % 30]
        texts = ["" if i == EMPTY else TEXTS[i] for i in source]
        revision, n_notes = self.study.revision, len(self.study.notes)
        self.study.update(texts, embeddings=VECTORS[source], n_clusters=k)
        if self.study.revision > revision:
            self.stands(self.study.notes[n_notes:])

    @rule(number=numbers, same=replies)
    def another_kernel_answers_first(self, number, same):
        question, other = self.study.next_question(), Study.open(self.study.path)
        if question is None:
            return
        n_answers, mine, self.study = self.study.n_answers, self.study, other
        self.take(other.answer, question, True)
        self.move([number], "new", followers=True)
        self.study = mine
        if same is False:
            self.take(mine.answer, question, same)
        else:
            mine.answer(question, same)
        assert mine.n_answers == n_answers + 1

    @precondition(lambda self: len(self.done) > 1)
    @rule()
    def undo(self):
        assert self.study.undo()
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
        pd.testing.assert_frame_equal(self.study.to_frame(), self.done[-1][0])
        assert self.study.next_question() == self.done[-1][1]

    @invariant()
    def every_text_has_a_group_that_its_copies_share(self):
        frame = self.study.to_frame()
        assert ((frame["group"] == -1) == (frame["text"] == "")).all()
        assert (frame.groupby("text")["group"].nunique() == 1).all()
        assert self.study.groups["name"].is_unique

    @invariant()
    def a_text_moved_to_a_named_group_is_in_it_and_only_those_set_aside_are(self):
        frame, _, put = self.done[-1]
        for text, name in zip(frame["text"], frame["group_name"], strict=True):
            if str(put.get(text)).startswith(("name ", "(set aside)")) or name == "(set aside)":
                assert name == put.get(text)


class AnyCoding(AnyCourse):
    """The same with a codebook, whose columns the rows then have too."""

    @property
    def book(self):
        return self.study.codebook("Topics")

    def theme(self, number):
        themes = self.book.counts().index
        return themes[number % len(themes)]

    def her_codes(self):
        """The themes that she gave, where she gave any, by text."""
        return self.done[-1][2].get("codes", {})

    def take_coding(self, step, *arguments, codes=None, may_refuse=False):
        put = {"codes": self.her_codes() if codes is None else codes}
        self.take(step, *arguments, put=put, may_refuse=may_refuse)

    @initialize(several=st.booleans())
    def begin(self, several):
        self.take(self.study.add_codebook, "Topics", ["P > a", "P > b", "c"], several)
        self.done = self.done[-1:]

    @rule(chosen=st.lists(numbers, min_size=1, max_size=3), themes=st.lists(numbers, max_size=2))
    def code(self, chosen, themes):
        rows = self.rows(chosen)
        themes = {self.theme(number) for number in themes[: 1 + self.book.several]}
        codes = self.her_codes() | dict.fromkeys(self.study.column("text")[rows], themes)
        self.take_coding(self.book.code, rows, themes, codes=codes)

    @rule(number=numbers)
    def code_the_next_text(self, number):
        if item := self.book.next_text():
            assert set(item.suggested) <= set(self.book.counts().index)
            self.code([int(np.sum(self.study.labels[: item.row] != -1))], [number])

    @rule(number=numbers, doubtful=st.booleans())
    def review(self, number, doubtful):
        if len(rows := self.book.review(theme := self.theme(number), doubtful=doubtful, n=2).index):
            self.take_coding(self.book.mark, theme, rows[:1], rows[1:])
            if theme in self.book.table:
                assert self.book.table[theme][rows].tolist() == [True, False][: len(rows)]

    @rule(
        edit=st.sampled_from(["add", "rename", "move", "split", "merge", "remove"]), number=numbers
    )
    def edit_the_themes(self, edit, number):
        book, new = self.book, self.new_name().replace("name", "theme")
        theme, other = self.theme(number), self.theme(number // 7)
        if edit in ("merge", "remove") and len(book.themes) < 3:
            return
        step, *arguments = {
            "add": (book.add_theme, f"{theme} > {new}" if number % 2 else new),
            "rename": (book.rename_theme, theme, new),
            "move": (book.move_theme, theme, other if number % 2 else None),
            "split": (book.split_theme, theme, [f"{new} x", f"{new} y"]),
            "merge": (book.merge_themes, theme, other),
            "remove": (book.remove_theme, theme),
        }[edit]
        # Their names may change, so from here on it is only known that these texts have a theme.
        kept = {text: {None} for text, themes in self.her_codes().items() if themes}
        codes = {"remove": {}, "add": None, "split": None}.get(edit, kept)
        self.take_coding(step, *arguments, codes=codes, may_refuse=edit in ("move", "merge"))

    @rule(n=st.integers(0, 4))
    def audit_the_codes(self, n):
        self.take_coding(self.book.audit, n, may_refuse=True)

    @invariant()
    def what_she_coded_stands_and_the_counts_are_those_of_the_rows(self):
        frame, counts = self.done[-1][0], self.book.counts()
        for text, listed in zip(frame["text"], frame["Topics"], strict=True):
            for theme in self.her_codes().get(text, ()):
                assert any(own.startswith(theme or "") for own in filter(None, listed.split("; ")))
            assert self.book.several or ";" not in listed
        for theme, column in self.book.table.items():
            assert counts["rows"][theme] == column.sum() == frame[f"Topics: {theme}"].sum()
        assert counts["share"].between(0, 1).all()


class AnySurvey(RuleBasedStateMachine):
    """Two open-ends over several waves, beside a plain record of the answers and the codes."""

    OPEN_ENDS = ("Q1", "Q2")
    ANSWERS = (
        "",
        "good",
        "bad",
        *(f"{a} {b}" for a in ("bus", "tram") for b in ("late", "dirty", "new")),
    )

    def __init__(self):
        super().__init__()
        self.folder, self.n_ids = tempfile.TemporaryDirectory(), 0

    def teardown(self):
        self.folder.cleanup()

    @initialize(is_long=st.booleans(), several=st.booleans())
    def begin(self, is_long, several):
        self.is_long, self.source = is_long, self.people([(n, 3 * n + 1) for n in range(1, 13)])
        self.study = self.started()
        self.study.add_codebook("T", ["a", "b"], several)
        #: For each step that stands: the respondents, and the themes by open-end and text.
        self.done, self.undone = [(self.source.assign(wave="first"), {})], []

    def people(self, answers):
        rows = [[self.ANSWERS[n % len(self.ANSWERS)] for n in own] for own in answers]
        ids, self.n_ids = self.n_ids + np.arange(len(rows)), self.n_ids + len(rows)
        return pd.DataFrame(rows, columns=list(self.OPEN_ENDS)).assign(id=ids, w=1)

    def shaped(self, people):
        return (
            people.melt(["id", "w"], list(self.OPEN_ENDS), "question", "text")
            if self.is_long
            else people
        )

    def started(self):
        shape = (
            {"text_column": "text", "open_end_column": "question"}
            if self.is_long
            else {"open_ends": self.OPEN_ENDS}
        )
        path = Path(self.folder.name) / "s.samekind"
        return Study(
            self.shaped(self.source),
            encoder="tfidf",
            path=path,
            id_column="id",
            wave="first",
            **shape,
        )

    def stands(self, people=None, codes=None):
        was = self.done[-1]
        self.done.append((was[0] if people is None else people, was[1] | (codes or {})))
        self.undone = []

    @rule(themes=st.sampled_from([[], ["a"], ["b"]]))
    def code(self, themes):
        if item := self.study.codebook("T").next_text():
            self.study.codebook("T").code(item.row, themes, open_end=item.open_end)
            self.stands(codes={(item.open_end, item.text): themes})

    @rule(n=st.integers(0, 4))
    def audit(self, n):
        with suppress(InputError):
            self.study.codebook("T").audit(n)
            self.stands()

    @rule(same=replies)
    def answer(self, same):
        if question := self.study.next_question():
            self.study.answer(question, same)
            self.stands()

    @rule(
        answers=st.lists(st.tuples(st.integers(1, 8), numbers), max_size=3),
        known=st.lists(numbers, max_size=2),
    )
    def add_a_wave_that_may_correct_earlier_ones(self, answers, known):
        people, name = self.done[-1][0].copy(), f"wave {self.n_ids}"
        again = people.index[np.unique(np.array(known, dtype=int) % len(people))]
        people.loc[again, "w"] += 1
        people.loc[again, "Q2"] = people.loc[again, "Q2"].replace("", "late at last")
        new = self.people(answers).assign(wave=name) if answers else people[:0]
        table = pd.concat([people.loc[again], new], ignore_index=True).drop(columns="wave")
        if len(table):
            self.study.add(self.shaped(table), wave=name, overlap=True)
            self.stands(pd.concat([people, new], ignore_index=True))

    @precondition(lambda self: len(self.done) > 1)
    @rule()
    def undo(self):
        assert self.study.undo()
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
    def the_export_has_each_respondent_once_and_the_counts_are_its_own(self):
        (people, codes), out, book = self.done[-1], self.study.to_frame(), self.study.codebook("T")
        out = out if "wave" in out else out.assign(wave="first")
        if self.is_long:
            wide = out.pivot(index=["id", "w", "wave"], columns="question", values=["text", "T: a"])
            out = wide["text"].join(wide["T: a"].add_suffix(" T: a")).reset_index()
        pd.testing.assert_frame_equal(
            out[people.columns].astype(str), people.astype(str), check_names=False
        )
        has = out[[f"{name} T: a" for name in self.OPEN_ENDS]].astype("Float64")
        assert (has.isna().to_numpy() == (people[list(self.OPEN_ENDS)] == "").to_numpy()).all()
        for (open_end, text), themes in codes.items():
            assert (has[f"{open_end} T: a"][people[open_end] == text] == ("a" in themes)).all()
        for wave, own in has.groupby(people["wave"]):
            assert book.counts(wave=wave)["rows"]["a"] == own.max(axis=1).sum()
        assert book.counts(open_end="Q2")["rows"]["a"] == has["Q2 T: a"].sum()


def test_any_survey():
    few = settings(max_examples=N_COURSES, stateful_step_count=16, phases=[Phase.generate])
    run_state_machine_as_test(AnySurvey, settings=few)


@pytest.mark.parametrize("course", [AnyCourse, AnyCoding])
@pytest.mark.parametrize("working_sample", [100, 18, 12])
def test_any_course(course, working_sample, monkeypatch):
    """There are 15 texts at first and 30 at most: all, some or none of the added are worked on."""
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", working_sample)
    # Shrinking a course takes minutes, and one of 20 steps can be read as it is.
    few = settings(max_examples=N_COURSES, stateful_step_count=20, phases=[Phase.generate])
    run_state_machine_as_test(course, settings=few)
