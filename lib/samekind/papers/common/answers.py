"""The user's own answers, stored independently of any training."""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from samekind._util.arguments import expanded
from samekind.corpus import tidy
from samekind.corpus.texts import text_key
from samekind.deliver.export import write_table
from samekind.errors import InputError
from samekind.papers.common.lesson import BaseLesson
from samekind.study.answer_tables import COLUMNS, MEANINGS
from samekind.study.events.answers import WORDS

KEYS = ["left_key", "right_key"]


class HandAnswers:
    """The user's own answers, stored by text key so that they survive reordered rows.

    With a `file`, each is saved at once, in a table that `Study.import_answers` also reads.
    """

    def __init__(self) -> None:
        self.file: Path | None = None
        self._table = pd.DataFrame(columns=[*COLUMNS, *KEYS])

    def __len__(self) -> int:
        return len(self._read())

    def save_in(self, file: Path) -> None:
        """Use `file` for storage, and add any answers that were given so far."""
        given, self.file = self._table, file
        if len(given):
            self._write(pd.concat([self._read(), given]))

    def add(self, left: str, right: str, same: bool | None) -> None:
        row = [left, right, WORDS[same], *keys_of(left, right)]
        self._write(pd.concat([self._read(), pd.DataFrame([row], columns=[*COLUMNS, *KEYS])]))

    def remove(self, left: str, right: str) -> None:
        table = self._read()
        if (found := (table[KEYS] == keys_of(left, right)).all(axis=1)).any():
            self._write(table[~found])

    def clear(self) -> None:
        self._write(self._table.head(0))

    def about(self, texts: list[str]) -> list[tuple[int, int, bool | None]]:
        """Return the answers whose texts are both among these, by position."""
        if (table := self._read()).empty:
            return []
        rows = {key: row for row, key in reversed(list(enumerate(keys_of(*texts))))}
        return [
            (rows[left], rows[right], MEANINGS[word.casefold()])
            for left, right, word in table[[*KEYS, "answer"]].itertuples(index=False)
            if left in rows and right in rows and left != right
        ]

    def _read(self) -> pd.DataFrame:
        """Read the file afresh, since another notebook may have added to it."""
        if self.file is None or not self.file.exists():
            return self._table
        try:
            table = pd.read_csv(self.file, dtype=str, na_filter=False)[[*COLUMNS, *KEYS]]
            if odd := set(table["answer"].str.casefold()) - MEANINGS.keys():
                raise ValueError(f"{min(odd)!r:.40} is not an answer")
        except (OSError, ValueError, KeyError) as error:
            raise InputError(
                f"The saved answers in {self.file} cannot be read ({error}). Correct the file, or "
                "move it away."
            ) from error
        return table

    def _write(self, table: pd.DataFrame) -> None:
        table = table.drop_duplicates(KEYS, keep="last", ignore_index=True)
        if self.file is not None:
            write_table(table, self.file, lambda note: None)
        self._table = table


class AskingLesson(BaseLesson):
    """A lesson that stores the user's answers, separately for each collection."""

    def __init__(self, plan: Any, random_state: int = 0, mask: Any = False) -> None:
        super().__init__(plan, random_state, mask)
        self._by_hand: defaultdict[str, HandAnswers] = defaultdict(HandAnswers)
        self._folder: str | os.PathLike[str] | None = None

    def save_answers_in(self, folder: str | os.PathLike[str]) -> None:
        """Save the user's answers in `folder`, and load those that are already there."""
        with self._lock:
            self._folder = folder
            if self.ready:
                self._take_hand_answers()
        self._changed()

    @property
    def by_hand(self) -> HandAnswers:
        """The answers that the user has given about the data that are open."""
        answers = self._by_hand[stem := self.file_stem()]
        if answers.file is None and self._folder is not None:
            answers.save_in(expanded(self._folder) / f"{stem}_answers.csv")
        return answers

    def _take_hand_answers(self) -> None:
        """Bring the present run up to date with `by_hand`."""
        raise NotImplementedError


def keys_of(*texts: str) -> list[str]:
    return [text_key(tidy(text)) for text in texts]
