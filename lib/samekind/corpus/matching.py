"""Find the rows of a new table that an earlier table has already.

Equal texts prove little, since different people give the same short answers. So rows are matched
only where the two tables are shown to overlap: by ids, by their order, or by long texts.
"""

from collections import defaultdict, deque
from typing import Any

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object

from samekind._util.arrays import Ints
from samekind.corpus.columns import named
from samekind.corpus.corpus import Corpus
from samekind.errors import Note, count

# The share that counts as "nearly all", in each of the rules below.
MOST = 0.9
# A column holds ids if nearly all its values differ, in a table of at least this many rows.
MIN_ROWS_FOR_IDS = 10
# A text of this many bytes that occurs once is taken to be one person's. This many such texts show
# that two tables overlap.
LONG, MIN_LONG = 25, 3
# Rows with one id are one response if few of their texts differ: this share of those that would
# differ by chance, of which there must be this many.
MAX_CHANGED, MIN_EXPECTED = 0.2, 5

#: The old row for each new row that has one.
Matches = dict[int, int]


def known_rows(corpus: Corpus, new: Corpus) -> Ints:
    """Return where each row of a new table is in the corpus already; -1 for a row that is not."""
    found, start = np.full(len(new.whole.text_of_row), -1), 0
    for old in corpus.whole.parts():
        matches = _matches(old, new.whole, np.flatnonzero(found < 0))
        found[list(matches)] = [start + row for row in matches.values()]
        start += len(old.text_of_row)
    # With passages, a row's nth passage is the nth of the row that it matches.
    rows, theirs = new.whole_row, found[new.whole_row]
    nth = np.arange(len(rows)) - np.searchsorted(rows, rows)
    first, end = (np.searchsorted(corpus.whole_row, theirs, side) for side in ("left", "right"))
    return np.where(theirs < 0, -1, np.minimum(first + nth, end - 1))


def tell_doubts(corpus: Corpus, new: Corpus, known: Ints, note: Note) -> None:
    """Tell of known rows whose text has changed, and of unmatched rows that look like repeats."""
    texts = new.by_row(np.array([corpus.position.get(key, -2) for key in new.keys]), -1)
    if n_rows := int(np.sum((known >= 0) & (texts != corpus.text_of_row[known]))):
        note(f"The study keeps its own text for {count(n_rows, 'known row')} that changed.")
    again = np.unique(texts[(known < 0) & (texts >= 0)])
    n_long = sum(_is_long(corpus.texts[t]) for t in again[corpus.copies[again] == 1])
    if n_long >= max(MIN_LONG, (1 - MOST) * len(new)):
        note(
            f"The study has {n_long:,} of the new rows' long texts already. If the files overlap, "
            "those rows now count twice: undo this, and give both files a column of ids."
        )


class _Rows:
    """Some rows of a table. Each attribute is indexed by row."""

    def __init__(self, corpus: Corpus, names: list[Any], rows: Ints) -> None:
        frame, texts = corpus.frame, corpus.text_of_row[rows]
        #: The text's key, and the cells of the columns that both tables have, as strings.
        self.cells = pd.DataFrame({"text": np.array([*corpus.keys, ""], dtype=object)[texts]}, rows)
        for i, name in enumerate(names):
            column = frame.iloc[rows, named(frame, name)[0]]
            words = column.astype(str).where(column.notna(), "").str.strip()
            # As a CSV file has them: pandas has 7.0 beside a gap, and a time for a workbook's date.
            words = words.str.removesuffix(".0").str.removesuffix(" 00:00:00")
            # Weights are computed anew for each export, so decimals are not compared.
            self.cells[i] = words.mask(words.str.fullmatch(r"\d*[.,]\d+"), "").to_numpy()
        self.texts = self.cells["text"]
        self.digests = hash_pandas_object(self.cells, index=False)
        is_long = np.array([_is_long(text) for text in [*corpus.texts, ""]])[texts]
        self.long = set(self.texts[is_long & ~self.texts.duplicated(keep=False)])


def _matches(before: Corpus, after: Corpus, free: Ints) -> Matches:
    if not len(free) or after.position.keys().isdisjoint(before.keys):
        return {}
    texts = before.tables[0].text_columns
    names = [name for name in before.frame if name not in texts and named(after.frame, name)]
    old, new = _Rows(before, names, np.arange(len(before.frame))), _Rows(after, names, free)
    id_columns = [i for i in range(len(names)) if _are_ids(old.cells[i], new.cells[i])]
    overlaps = len(free) < len(after.frame)
    for column in id_columns:
        if matches := _by_id(old, new, column, overlaps):
            return matches
    if any(not new.cells[i].isin(old.cells[i]).any() for i in id_columns):
        return {}
    return _by_order(old, new, overlaps) or _by_long_texts(old, new)


def _by_id(old: _Rows, new: _Rows, column: int, overlaps: bool) -> Matches:
    """Match the rows that have the same id, unless the ids were only used again.

    Each wave may number its rows from 1, or ask the same panel. Then the texts agree no more than
    by chance or, where answers are short, the other cells differ.
    """
    pairs = _paired(*(own.cells[column][own.cells[column] != ""] for own in (old, new)))
    ours, theirs = (np.array(list(rows), dtype=np.intp) for rows in (pairs.values(), pairs))
    was, now = old.texts[ours].to_numpy(), new.texts[theirs].to_numpy()
    if not (had_text := was != "").any():
        return {}
    by_chance = pd.Series(was[had_text]).map(new.texts.value_counts(normalize=True)).fillna(0)
    n_expected, n_changed = (1 - by_chance).sum(), (was != now)[had_text].sum()
    is_part = overlaps or 2 * len(pairs) < min(len(old.texts), len(new.texts))
    have_same_cells = new.digests[theirs].to_numpy() == old.digests[ours].to_numpy()
    are_alike = have_same_cells[had_text].mean() > 0.5
    shown_by_cells = are_alike and (is_part or n_expected >= MIN_EXPECTED)
    shown_by_texts = sum(text in old.long for text in now[was == now]) >= min(MIN_LONG, len(pairs))
    if n_changed > MAX_CHANGED * n_expected or not (shown_by_texts or shown_by_cells):
        return {}
    # An answer in a row that had none is new.
    return {row: pairs[row] for row in theirs[had_text | (now == "")].tolist()}


def _by_order(old: _Rows, new: _Rows, overlaps: bool) -> Matches:
    """Match a table that the new rows begin or end with, cell for cell."""
    n = len(old.digests)
    if overlaps or old.long or old.digests.nunique() >= MIN_LONG or n == len(new.digests):
        for own in (new.digests.iloc[:n], new.digests.iloc[-n:]):
            if np.array_equal(own, old.digests):
                return dict(zip(own.index, range(n), strict=True))
    return {}


def _by_long_texts(old: _Rows, new: _Rows) -> Matches:
    """Match a table whose long texts are nearly all there again: by all cells, then by text."""
    if len(old.long & new.long) < max(MIN_LONG, MOST * len(old.long)):
        return {}
    matches = _paired(old.digests, new.digests)
    return matches | _paired(old.texts.drop([*matches.values()]), new.texts.drop([*matches]))


def _paired(old: "pd.Series[Any]", new: "pd.Series[Any]") -> Matches:
    """Pair rows that have equal keys, each row at most once."""
    waiting: dict[Any, deque[int]] = defaultdict(deque)
    for row, key in zip(old.index, old, strict=True):
        waiting[key].append(row)
    keys = zip(new.index, new, strict=True)
    return {row: waiting[key].popleft() for row, key in keys if waiting.get(key)}


def _is_long(text: str) -> bool:
    return len(text.encode()) >= LONG


def _are_ids(*columns: "pd.Series[Any]") -> bool:
    return max(map(len, columns)) >= MIN_ROWS_FOR_IDS and all(
        own[own != ""].nunique() >= MOST * len(own) for own in columns
    )
