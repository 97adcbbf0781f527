"""Where a table has its responses: in one column, in a column for each open-end, or a row each."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
from msgspec.structs import replace

from samekind._util.saved import Saved
from samekind.corpus.columns import called, find_text_column, plain
from samekind.corpus.dictionary import described, descriptions, wording
from samekind.corpus.texts import text_key, tidy
from samekind.errors import InputError, Note, some

# In a long table, an id may recur under one open-end in this share of the rows.
MAX_REPEATED = 0.05
_ID_NAME = re.compile(
    r"(?i:(?<![a-z])(?:id|uuid|serial|respondent|participant)(?![a-z])|id$)|[a-z]I[dD]"
)


class OpenEnd(Saved, frozen=True):
    """A question with a text answer."""

    name: str
    #: The suffix of its texts' keys. It is empty where a study began with one column of texts.
    tag: str = ""
    wording: str = ""

    @classmethod
    def named(cls, name: str, wording: str = "") -> "OpenEnd":
        return cls(name, "." + text_key(plain(name))[:8], wording)


class Columns(NamedTuple):
    """The arguments of `Study` that name columns, as the user gave them."""

    text_column: Any = None
    open_ends: Any = None
    open_end_column: Any = None
    id_column: Any = None

    @property
    def first_text(self) -> Any:
        """A name that helps to find a file's header and sheet, or None."""
        return listed(self.text_column)[0] if self.open_ends is None else next(iter(self.worded))

    @property
    def worded(self) -> dict[Any, str]:
        """Each name in `open_ends`, with any wording that was given."""
        if isinstance(self.open_ends, Mapping):
            worded = {name: tidy(own) for name, own in self.open_ends.items()}
        else:
            is_one = not pd.api.types.is_list_like(self.open_ends)
            worded = dict.fromkeys([self.open_ends] if is_one else self.open_ends, "")
        if not worded:
            raise InputError("open_ends is empty. Name a column, or leave it out.", "bad_argument")
        return worded


class Layout(Saved, frozen=True):
    """The columns of a table that a study reads, by position."""

    #: For each response of a row, the columns that together hold its text. A wave that lacks an
    #: open-end has none for it.
    texts: tuple[tuple[int, ...], ...]
    #: The open-end of each of those, or those that a long table may name. It is empty for one
    #: column of texts.
    open_ends: tuple[OpenEnd, ...] = ()
    #: In a long table, the column that names each row's open-end.
    open_end_column: int | None = None
    #: Rows that have the same value here are one respondent's.
    id_column: int | None = None
    #: Open-ends that were removed from the study. They get their tags back if they return.
    former: tuple[OpenEnd, ...] = ()

    @classmethod
    def of(cls, frame: pd.DataFrame, given: Columns, note: Note = lambda _: None) -> "Layout":
        ids = None if given.id_column is None else find_text_column(frame, given.id_column)
        if given.open_ends is not None:
            if given.text_column is not None or given.open_end_column is not None:
                raise InputError(
                    "open_ends names the columns of a file with a row for each respondent. Leave "
                    "out text_column and open_end_column, which are for a row for each response.",
                    "bad_argument",
                )
            return replace(_wide(frame, given.worded), id_column=ids)
        if given.open_end_column is None:
            return cls((text_columns(frame, given.text_column),), id_column=ids)
        asked = find_text_column(frame, given.open_end_column)
        # Questions written out in full could be taken for the texts.
        others = [i for i in range(frame.shape[1]) if i not in (asked, ids)]
        texts = tuple(others[i] for i in text_columns(frame.iloc[:, others], given.text_column))
        return cls((texts,), (), asked, _found_ids(frame, asked, note) if ids is None else ids)

    def columns(self, frame: pd.DataFrame) -> Columns:
        """Return the arguments that read another table as this layout reads the frame."""
        asked, ids = (
            None if i is None else frame.columns[i] for i in (self.open_end_column, self.id_column)
        )
        if self.width == 1:
            return Columns([frame.columns[i] for i in self.texts[0]], None, asked, ids)
        return Columns(None, {own.name: own.wording for own in self.open_ends}, None, ids)

    @property
    def width(self) -> int:
        """The number of responses in a row."""
        return len(self.texts)


def listed(text_column: Any) -> list[Any]:
    """Return one name, or a list of them, as a list. A tuple is a name in a header of two rows."""
    if isinstance(text_column, list) and not text_column:
        raise InputError("text_column is []. Name a column, or leave it out.", "bad_argument")
    return text_column if isinstance(text_column, list) else [text_column]


def text_columns(frame: pd.DataFrame, text_column: Any) -> tuple[int, ...]:
    """Return the positions of a name, of a list of names or, for None, of the clear candidate."""
    return tuple(dict.fromkeys(find_text_column(frame, name) for name in listed(text_column)))


def columns_of(frame: pd.DataFrame, open_ends: Sequence[OpenEnd]) -> tuple[tuple[int, ...], ...]:
    """Return each open-end's column in a later wave, if it has one.

    Wordings are matched before names, since questions are often renumbered.
    """
    questions = wording(frame)
    worded = [plain(questions.get(str(name), name)) for name in frame.columns]
    found: list[tuple[int, ...]] = []
    for own in open_ends:
        same = [i for i, title in enumerate(worded) if own.wording and title == plain(own.wording)]
        found.append(tuple(same) if len(same) == 1 and tuple(same) not in found else ())
    for n, own in enumerate(open_ends):
        if not found[n] and len(same := called(frame, own.name)) == 1 and tuple(same) not in found:
            found[n] = tuple(same)
    return tuple(found)


def find_open_end(open_ends: Sequence[OpenEnd], name: Any) -> int:
    """Return the position of the open-end that has this name or wording."""
    for titles in ([own.name for own in open_ends], [own.wording for own in open_ends]):
        if len(found := [i for i, own in enumerate(titles) if plain(own) == plain(name)]) == 1:
            return found[0]
    known = some((repr(own.name) for own in open_ends), 20)
    raise InputError(f"There is no open-end {name!r:.80}. Choose one of these: {known}.")


def renamed(frame: pd.DataFrame, names: Mapping[int, Any]) -> pd.DataFrame:
    """Return the frame with other names, but the same labels, for the columns at some places."""
    titles, known = (
        [names.get(i, name) for i, name in enumerate(frame.columns)],
        descriptions(frame),
    )
    moved = {
        str(new): known.get(str(old), {}) for old, new in zip(frame.columns, titles, strict=True)
    }
    return described(frame.set_axis(titles, axis=1), known | moved) if names else frame


def is_id_name(name: Any) -> bool:
    return bool(_ID_NAME.search(str(name)))


def _wide(frame: pd.DataFrame, worded: dict[Any, str]) -> Layout:
    found, questions = {}, wording(frame)
    for name, own in worded.items():
        title = str(frame.columns[column := find_text_column(frame, name)])
        found[column] = OpenEnd.named(title, own or questions.get(title, ""))
    open_ends = tuple(found.values())
    if len({own.tag for own in open_ends}) < len(open_ends):
        raise InputError("Two open-ends have names that differ only in case. Rename one.")
    if len(open_ends) == 1:
        open_ends = (replace(open_ends[0], tag=""),)
    return Layout(tuple((column,) for column in found), open_ends)


def _found_ids(frame: pd.DataFrame, asked: int, note: Note) -> int | None:
    """Return the one column that is named like an id, and recurs under different open-ends."""
    found = [
        i
        for i, name in enumerate(frame.columns)
        if i != asked and is_id_name(name)
        for pairs in [frame.iloc[:, [i, asked]].astype(str).set_axis([0, 1], axis=1)]
        if pairs[0].duplicated().sum() > pairs.duplicated().sum()
        and pairs.duplicated().mean() <= MAX_REPEATED
    ]
    if len(found) == 1:
        note(f"Rows with the same {frame.columns[found[0]]!r} count as one respondent.")
        return found[0]
    note(
        "Each row counts as one respondent. If a respondent has several rows, name the column of "
        "their ids with id_column (--id-column)."
    )
    return None
