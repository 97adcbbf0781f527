"""The answers that a reader gave by hand, kept apart from any one training."""

from pathlib import Path

import pandas as pd

from samekind.corpus import tidy
from samekind.corpus.texts import text_key
from samekind.deliver.export import write_table
from samekind.errors import InputError
from samekind.study.answer_tables import COLUMNS, MEANINGS
from samekind.study.events.answers import WORDS

KEYS = ["left_key", "right_key"]


class HandAnswers:
    """The reader's own answers, stored by text key so that they survive reordered rows.

    With a `file`, each is saved at once, in a table that `Study.import_answers` also reads.
    """

    def __init__(self) -> None:
        self.file: Path | None = None
        self._table = pd.DataFrame(columns=[*COLUMNS, *KEYS])

    def __len__(self) -> int:
        return len(self._read())

    def save_in(self, file: Path) -> None:
        """Go on from the answers in a file, and add any that were given so far."""
        given, self.file = self._table, file
        if len(given):
            self._write(pd.concat([self._read(), given]))

    def add(self, left: str, right: str, same: bool | None) -> None:
        row = [left, right, WORDS[same], *_keys(left, right)]
        self._write(pd.concat([self._read(), pd.DataFrame([row], columns=[*COLUMNS, *KEYS])]))

    def remove(self, left: str, right: str) -> None:
        table = self._read()
        if (found := (table[KEYS] == _keys(left, right)).all(axis=1)).any():
            self._write(table[~found])

    def clear(self) -> None:
        self._write(self._table.head(0))

    def about(self, texts: list[str]) -> list[tuple[int, int, bool | None]]:
        """Return the answers whose texts are both among these, by position."""
        if (table := self._read()).empty:
            return []
        rows = {key: row for row, key in reversed(list(enumerate(_keys(*texts))))}
        return [
            (rows[left], rows[right], MEANINGS[word.casefold()])
            for left, right, word in table[[*KEYS, "answer"]].itertuples(index=False)
            if left in rows and right in rows and left != right
        ]

    def _read(self) -> pd.DataFrame:
        """The file is read each time, since another notebook may have added to it."""
        if self.file is None or not self.file.exists():
            return self._table
        try:
            table = pd.read_csv(self.file, dtype=str, na_filter=False)[[*COLUMNS, *KEYS]]
            if odd := set(table["answer"].str.casefold()) - MEANINGS.keys():
                raise ValueError(f"{min(odd)!r:.40} is no answer")
        except (OSError, ValueError, KeyError) as error:
            raise InputError(
                f"The saved answers in {self.file} cannot be read ({error}). Mend the file, or "
                "move it away."
            ) from error
        return table

    def _write(self, table: pd.DataFrame) -> None:
        table = table.drop_duplicates(KEYS, keep="last", ignore_index=True)
        if self.file is not None:
            write_table(table, self.file, lambda note: None)
        self._table = table


def _keys(*texts: str) -> list[str]:
    return [text_key(tidy(text)) for text in texts]
