"""Inspect a file for the start page, before a study is made of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from samekind._util.arrays import Flags
from samekind._util.bundled import bundled
from samekind.corpus import Columns, Corpus, Table, read_table
from samekind.corpus.cleaning import SAMPLE, Cleaning
from samekind.corpus.columns import find_text_column, has_sentences
from samekind.corpus.dictionary import wording
from samekind.corpus.layout import Layout
from samekind.corpus.non_answers import are_exceptions, much_repeated, say_nothing
from samekind.corpus.readers.files import ARCHIVES, options_used
from samekind.corpus.readers.sheets import sheet_names
from samekind.corpus.texts import as_words
from samekind.errors import InputError, Message
from samekind.features import clauses, coverage, encoders, language
from samekind.lab.roles import Role, question_role, roles
from samekind.study import Study

N_EXAMPLES = 3
# A column of sentences with fewer distinct ones than this share of its cells lists options.
MIN_DISTINCT = 0.2


def example_file() -> Path:
    """Return the built-in survey that has one column of texts, with its labels beside it."""
    return bundled("data") / "grocery_survey.csv"


def reading_options(file: Path) -> tuple[list[str], list[str]]:
    """Return a file's sheets, and which of "header" and "encoding" apply to it."""
    is_mixed = not file.suffix or file.is_dir() or file.suffix.lower() in ARCHIVES
    used = [name for name in ("header", "encoding") if is_mixed or name in options_used(file)]
    return sheet_names(file), used


@dataclass(frozen=True)
class Column:
    name: str
    #: Its question, where a survey's file gives one apart from the name.
    wording: str
    n_filled: int
    example: str
    #: Whether people wrote in it freely.
    is_open: bool


class Intake:
    """A file that has been read, with the `sheet`, `header` and `encoding` of `Study`."""

    def __init__(
        self,
        file: Path,
        text_column: Any = None,
        sheet: str | None = None,
        open_end_column: Any = None,
        **reading: Any,
    ) -> None:
        self.file, self._text_column = file, text_column
        self.notes: list[str] = []
        self.frame = frame = read_table(file, text_column, sheet, self.notes.append, **reading)
        self._question = question_role(frame)
        if open_end_column is not None:
            name = str(frame.columns[find_text_column(frame, open_end_column)])
            self._question = Role(list(dict.fromkeys([*self._question.offered, name])), name)

    @cached_property
    def chosen(self) -> list[int]:
        """The positions of the columns that were named, or of one that clearly holds the texts."""
        with suppress(InputError):
            given = Columns(self._text_column, open_end_column=self._question.found)
            return list(Layout.of(self.frame, given).texts[0])
        return []

    @cached_property
    def columns(self) -> list[Column]:
        questions, found = wording(self.frame), []
        for i, name in enumerate(map(str, self.frame.columns)):
            cells = self.frame.iloc[:, i].dropna()
            cells = cells[[not isinstance(cell, str) or bool(cell.strip()) for cell in cells]]
            head = [as_words(cell) for cell in cells.head(SAMPLE).astype(object)]
            is_varied = len(set(head)) >= MIN_DISTINCT * len(head)
            is_open = i in self.chosen or (has_sentences(cells) and is_varied)
            example = sorted(head[:9], key=len)[len(head[:9]) // 2] if head else ""
            found.append(Column(name, questions.get(name, ""), len(cells), example, is_open))
        return found

    @cached_property
    def roles(self) -> dict[str, Role]:
        texts = (column.name for column in self.columns if column.is_open)
        return roles(self.frame, texts) | {"question": self._question}

    def findings(
        self, positions: Sequence[int], joins: bool = False, question: str | None = None
    ) -> "Findings":
        """Inspect the texts of some columns: each an open-end, or with `joins` read as one.

        `question` names each row's open-end. It applies only where a row has one response.
        """
        layout, names = Layout((tuple(positions),)), [self.frame.columns[i] for i in positions]
        if positions[1:] and not joins:
            layout = Layout.of(self.frame, Columns(open_ends=names))
        elif question is not None and question not in map(str, names):
            layout = Layout.of(self.frame, Columns(names, open_end_column=question))
        corpus = Corpus.of(Table.as_read(self.frame, layout, self.file.resolve()), lambda _: None)
        name, n_open = self.columns[positions[0]].name, sum(own.is_open for own in self.columns)
        is_named = n_open > 1 and not positions[1:] and name.lower() != "text"
        return Findings(corpus, name if is_named else "")


@dataclass(frozen=True, eq=False)
class Findings:
    corpus: Corpus
    #: The column's name, for the study's file name, if the file has several open questions.
    column: str

    @property
    def id_column(self) -> str | None:
        """The id that recurs under different questions, in a file with a row for each response."""
        position = self.corpus.layout.id_column
        return None if position is None else str(self.corpus.frame.columns[position])

    @property
    def n_empty(self) -> int:
        return int(np.count_nonzero(self.corpus.by_row().sizes == 0))

    @cached_property
    def cleaning(self) -> Cleaning:
        return Cleaning.of(self.corpus)

    @cached_property
    def languages(self) -> list[str]:
        return language.languages(self.corpus.texts, self.cleaning)

    @property
    def is_unlearnt(self) -> bool:
        """Whether the default model was not trained on the texts' language."""
        return bool(coverage.note(encoders.choose("auto", self.languages), self.languages))

    @cached_property
    def non_answers(self) -> Flags:
        marked = say_nothing(self.corpus.texts)
        return marked & are_exceptions(marked)

    @cached_property
    def repeated(self) -> Flags:
        return much_repeated(self.corpus.copies) & ~self.non_answers

    @cached_property
    def share_in_passages(self) -> float:
        """The share of the texts that have several sentences or clauses."""
        texts = self.cleaning(self.corpus.texts[:SAMPLE])
        return float(np.mean([len(clauses.passages(text)) > 1 for text in texts]))

    def rows_and_examples(self, marked: Flags) -> tuple[int, list[str]]:
        """Count the rows of the marked texts, and return the commonest of these."""
        texts, copies = np.flatnonzero(marked), self.corpus.copies
        ranked = texts[np.argsort(-copies[texts], kind="stable")]
        commonest = dict.fromkeys(self.corpus.texts[text] for text in ranked)
        return int(copies[texts].sum()), list(commonest)[:N_EXAMPLES]

    def set_repeats_aside(self, study: Study) -> None:
        """Set the much-repeated texts aside in a study that has these texts."""
        repeated = set(compress(self.corpus.texts, self.repeated))
        corpus = study.corpus
        is_repeated = np.array([text in repeated for text in corpus.whole.texts])
        texts = np.unique(corpus.text_of_unit[is_repeated[corpus.whole_text]])
        if len(texts := texts[texts >= 0]):
            study.set_aside(corpus.index(texts))

    def covers(self, note: str) -> bool:
        """Return whether a new study's note only repeats what the start page showed."""
        return Message.of(note).code in ("cleaned", "non_answers_found", "repeated_texts")
