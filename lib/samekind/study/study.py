"""`Study`: the public face of a corpus, its groups and the answers that shape them."""

import numbers
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from samekind.arrays import Floats, Ints
from samekind.corpus import Corpus, Source, tidy
from samekind.corpus.columns import find_text_column
from samekind.errors import InputError, count, tell
from samekind.features import projection
from samekind.study import export, prediction, resume
from samekind.study.basis import Basis, Settings
from samekind.study.course import Course
from samekind.study.grouping import EMPTY
from samekind.study.log import answers_frame
from samekind.study.question import Question
from samekind.study.storage import StudyFile

#: Takes two texts and says whether they are of the same kind: True, False, or None for can't tell.
Answerer = Callable[[str, str], bool | None]


class Study:
    """Texts sorted into groups, which answers to "same kind?" questions make your own.

    The same texts, settings and answers give the same groups and questions, in whatever order
    the rows come. Input that cannot be used raises `InputError`. A study may be used from several
    threads.

    Args:
        source: The path of a table, a text file or a folder; a DataFrame; a Series; or a list.
        text_column: The column of texts. Found when there is one clear candidate.
        n_clusters: The number of groups to start from, and the most there will be. Left out, it
            is found from the texts and then from the answers.
        embeddings: Your own vectors, dense or sparse, one row per input row.
        links: Pairs of row positions that are related, such as citations or replies.
        encoder: "auto" (a model chosen by language), "tfidf" (no download), or the name or
            folder of a sentence-transformers model. Not used with `embeddings`.
        random_state: The seed.
        path: The study file, where each answer is saved at once. An existing study is resumed.
        sheet: The sheet of a workbook. Found when there is one clear candidate.
    """

    def __init__(
        self,
        source: Source,
        text_column: Any = None,
        n_clusters: int | None = None,
        embeddings: Any = None,
        links: Any = None,
        encoder: str | os.PathLike[str] = "auto",
        random_state: int = 0,
        path: str | os.PathLike[str] | None = None,
        *,
        sheet: str | None = None,
    ) -> None:
        self._prepare()
        corpus = Corpus.read(source, text_column, sheet, self._note)
        settings = Settings.checked(
            corpus, n_clusters, encoder if embeddings is None else None, random_state
        )
        file = None if path is None else StudyFile(path)
        saved = None if file is None else file.read()
        if file is not None and saved is not None:
            resume.check_same_corpus(saved, corpus, file.path)
        earlier = None if saved is None else saved.basis
        basis = Basis.build(corpus, settings, (embeddings, links), earlier, self._note)
        self._course = Course.begin(basis, file, saved, self._note)
        n_groups = len(np.unique(self._course.labels()))
        if n_groups < (n_clusters or 0) and not self._course.answers:
            self._note(
                f"Only {count(n_groups, 'group')} of the {n_clusters} asked for could be formed: "
                "the other texts cannot be told apart from these."
            )

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Study":
        """Open a study file, with the groups as they were last seen. It needs no other file."""
        file = StudyFile(path)
        if (saved := file.read()) is None:
            raise InputError(
                f"There is no study at {file.path}. Check the path, or start one with "
                "Study(texts, path=...)."
            )
        study = cls.__new__(cls)
        study._prepare()
        study._course = Course.reopen(saved, file)
        return study

    def _prepare(self) -> None:
        #: What there is to know about how the input was read or an export written. Each note is
        #: also issued as an `InputWarning`.
        self.notes: list[str] = []
        self._lock = threading.RLock()
        self._listeners: dict[object, Callable[[], None]] = {}

    def _note(self, message: str) -> None:
        self.notes.append(message)
        tell(message)

    def __repr__(self) -> str:
        with self._lock:
            rows, groups = len(self._corpus.frame), len(np.unique(self._course.labels()))
            answers = len(self._course.answers)
        return (
            f"<Study: {count(rows, 'row')}, {count(groups, 'group')}, {count(answers, 'answer')}>"
        )

    # Questions and answers

    def next_question(self) -> Question | None:
        """Return the most useful question, the same until it is answered; None if none is left."""
        with self._lock:
            pair = self._course.question()
        return None if pair is None else Question.about(pair, self._corpus)

    def answer(self, question: Question | str, same: bool | None) -> None:
        """Answer the open question, given itself or by its id. None means "can't tell"."""
        self._answer(question, same)
        self._changed()

    def _answer(self, question: Question | str, same: Any) -> None:
        if same is not None and not (isinstance(same, np.bool_ | int) and same in (0, 1)):
            raise InputError(f"An answer is True, False or None (can't tell), not {same!r:.80}.")
        with self._lock:
            pair = self._course.question()
            asked = question.id if isinstance(question, Question) else question
            if pair is None or asked != Question.about(pair, self._corpus).id:
                raise InputError(
                    "That is not the open question: it may have been answered already. Answer "
                    "the one that next_question() returns."
                )
            self._course.answer(pair, None if same is None else bool(same))

    def run(self, answerer: Answerer, budget: int = 200) -> int:
        """Put up to `budget` questions to `answerer(left_text, right_text)`; return how many."""
        if not isinstance(budget, numbers.Integral) or budget < 0:
            raise InputError(f"budget is {budget!r}. Give a whole number of questions, from 0 up.")
        n_asked = 0
        try:
            with tqdm(total=budget, desc="Asking", unit="question", delay=2, leave=False) as bar:
                while n_asked < budget and (question := self.next_question()) is not None:
                    self._answer(question, answerer(question.left_text, question.right_text))
                    n_asked += 1
                    bar.update()
        finally:
            self._changed()
        return n_asked

    def undo(self) -> bool:
        """Take back the last answer, whose question comes again. Return False if there is none."""
        with self._lock:
            undone = self._course.undo()
        self._changed()
        return undone

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], object]:
        """Have `listener` called after each answer, undo and run. Return what ends that."""
        ticket = object()
        self._listeners[ticket] = listener
        return lambda: self._listeners.pop(ticket, None)

    def held(self) -> AbstractContextManager[Any]:
        """Return a context in which no other thread changes the study."""
        return self._lock

    def _changed(self) -> None:
        for listener in list(self._listeners.values()):
            listener()

    # Results

    @property
    def labels(self) -> Ints:
        """Each input row's group, after every answer so far; -1 where its text is empty."""
        with self._lock:
            return self._corpus.by_row(self._course.labels(), EMPTY)

    def labels_after(self, n_answers: int) -> Ints:
        """Return `labels` as they were after the first `n_answers` answers that stand."""
        with self._lock:
            n_standing = len(self._course.answers)
            if not 0 <= n_answers <= n_standing:
                raise InputError(f"n_answers is {n_answers}. Give one from 0 to {n_standing}.")
            labels = self._course.labels(None if n_answers == n_standing else n_answers)
        return self._corpus.by_row(labels, EMPTY)

    @property
    def groups(self) -> pd.DataFrame:
        """One row per group: group, name, size, keywords, typical_text, doubtful_text."""
        with self._lock:
            return self._course.grouping.groups_frame(self._corpus)

    @property
    def answers(self) -> pd.DataFrame:
        """One row per answer that stands, with the rows it moved and the mean confidence after."""
        return answers_frame(self._course.answers, self._corpus)

    @property
    def n_answers(self) -> int:
        return len(self._course.answers)

    @property
    def distinct(self) -> pd.DataFrame:
        """One row per distinct text, indexed by its first row, with the map's marks."""
        with self._lock:
            return self._course.grouping.texts_frame(self._corpus)

    def positions(self, quick: bool = False) -> Floats:
        """Return x and y for each row of `distinct`: by t-SNE or, if `quick`, by projection."""
        basis = self._course.basis
        with self._lock:
            points = basis.geometry.blend
        if quick:
            return projection.principal_map(points)
        return projection.tsne_map(points, basis.settings.random_state)

    def to_frame(self) -> pd.DataFrame:
        """Return the input's rows and index, with group, group_name and confidence added."""
        with self._lock:
            return self._course.grouping.rows_frame(self._corpus)

    def predict(self, texts: str | Iterable[Any], embeddings: Any = None) -> Ints:
        """Return the group of each text, without changing the study. A bare string is one text.

        A study made from your own vectors needs `embeddings` for texts that it has not seen.
        """
        if isinstance(texts, pd.DataFrame):
            texts = texts.iloc[:, find_text_column(texts, self.text_column)]
        elif isinstance(texts, str) or not isinstance(texts, Iterable):
            texts = [texts]
        tidied = [tidy(text) for text in texts]
        with self._lock:
            return prediction.predict(self._course.basis, self._course.grouping, tidied, embeddings)

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write `to_frame()` as .xlsx, .csv, .tsv or .parquet, and return the path."""
        target = export.checked_target(path, protected=[self._corpus.origin, self.path])
        export.write_table(self.to_frame(), target, self._note)
        return target

    # The input

    @property
    def path(self) -> Path | None:
        """The study file, if there is one."""
        return None if self._course.file is None else self._course.file.path

    @property
    def text_column(self) -> Any:
        """The name of the column that holds the texts."""
        return self._corpus.frame.columns[self._corpus.column]

    def column(self, name: Any) -> "pd.Series[Any]":
        """Return a column of the input."""
        return self._corpus.frame.iloc[:, find_text_column(self._corpus.frame, name)].copy()

    @property
    def _corpus(self) -> Corpus:
        return self._course.basis.corpus
