"""Find the rows of a new table that the study has already.

Equal texts prove little, since different people give the same answers. So rows are matched only
where a wave and the table are shown to overlap: by ids, by their order, or by all their cells.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object

from samekind._util.arrays import Flags, Ints
from samekind.corpus.columns import plain
from samekind.corpus.corpus import Corpus
from samekind.corpus.layout import is_id_name
from samekind.errors import count

# The share that counts as "nearly all", in each of the rules below.
MOST = 0.9
# Whatever its name, a column may hold ids if nearly all its values differ in this many rows.
MIN_ROWS_FOR_IDS = 10
# A text of this many bytes that occurs once is taken to be one person's. This many such texts show
# that two tables overlap.
LONG, MIN_LONG = 25, 3
# Rows with one id are compared by the share of their texts that differ, of those that would differ
# by chance. Up to the first share they are the same responses, and from the second they are not.
MAX_CHANGED, MIN_CHANGED = 0.1, 0.5
# That share is not used unless this many texts would differ by chance.
MIN_EXPECTED = 5
# Stands for the column of ids that the user named, whatever each table calls it.
GIVEN = ""


class Matches(NamedTuple):
    """The rows of a new table that the study has already."""

    #: For each row of the table, the matching row of the study, or -1.
    known: Ints
    #: The same for uncertain matches, and why they are uncertain.
    likely: Ints
    doubt: str
    #: For a long table, the wave that has the same respondents but other open-ends.
    wave: str | None = None


class _Pairs(NamedTuple):
    """Matching rows of a wave and of the new table, by their positions in each."""

    old: Ints
    new: Ints
    #: Empty if the match is certain. Otherwise a clause that follows the wave's name.
    doubt: str = ""


def match(
    corpus: Corpus, table: Corpus, ids_only: bool = False, is_overlap: bool = False
) -> Matches:
    """Match a table's rows with those of each wave of the corpus.

    With `ids_only`, the rows' order and cells are not compared. `is_overlap` means that the user
    says the table has known rows, so equal ids are a likely match whatever their texts are.
    """
    corpus, table = corpus.whole, table.whole
    ours, theirs = _Side.of(corpus, corpus, table), _Side.of(table, corpus, table)
    known, likely, doubts = np.full(len(table.rows), -1), np.full(len(table.rows), -1), []
    waves, names, named = corpus.rows.wave, corpus.rows.waves, table.tables[0].wave
    is_named = [named is not None and plain(name) == plain(named) for name in names]
    by_id, late, new = np.full(len(known), -1), None, theirs
    for wave in np.argsort(np.logical_not(is_named), kind="stable").tolist():
        if not len(free := np.flatnonzero(known < 0)):
            break
        old = ours.only(np.flatnonzero(waves == wave))
        new = new if len(free) == len(new.rows) else theirs.only(free)  # it keeps its caches
        both = _Comparison(old, new, overlaps=len(free) < len(known))
        if (pairs := both.pairs(ids_only, is_named[wave])) is not None:
            (likely if pairs.doubt else known)[free[pairs.new]] = old.rows[pairs.old]
            doubts += [(free[pairs.new], f"“{names[wave]}” {pairs.doubt}")] if pairs.doubt else []
        elif is_overlap:
            pairs = both.same_ids()
            by_id[free[pairs.new]] = old.rows[pairs.old]
        late = names[wave] if named is None and both.has_other_open_ends() else late
    if np.all(np.maximum(known, likely) < 0):
        likely = by_id
        if late is not None:
            return Matches(known, likely, f"“{late}” has these ids, with other open-ends.", late)
    likely[known >= 0] = -1
    return Matches(known, likely, next((why for rows, why in doubts if any(likely[rows] >= 0)), ""))


def changed_cells(old: pd.DataFrame, new: pd.DataFrame, skipped: Iterable[Any]) -> pd.DataFrame:
    """Return the mask of the cells of `new` that differ from `old`, row by row."""
    ours, left_out = _by_name(old), set(map(plain, skipped))
    return pd.DataFrame(
        {
            new.columns[i]: _words(new.iloc[:, i]) != was
            for name, i in _by_name(new).items()
            if name not in left_out
            for was in [_words(old.iloc[:, ours[name]]) if name in ours else ""]
        },
        pd.RangeIndex(len(new)),
    )


@dataclass(frozen=True, eq=False)
class _Side:
    """Some rows of the study or of the new table."""

    corpus: Corpus
    rows: Ints
    #: Rows by the table's open-ends: each text's position in the study, more if it is new, or -1.
    texts: Ints
    #: Mask of the long texts, by those numbers, with a last entry for -1.
    is_long: Flags
    #: The other columns, by their plain names.
    columns: dict[str, int]
    #: Cache of those columns as strings, for all rows.
    _strings: dict[str, np.ndarray]

    @classmethod
    def of(cls, corpus: Corpus, study: Corpus, table: Corpus) -> "_Side":
        numbers = [study.position.get(key, len(study) + i) for i, key in enumerate(corpus.keys)]
        texts = corpus.by_unit(np.array(numbers), -1).reshape(len(corpus.rows), -1)
        if table.layout.open_end_column is None:  # an update may add or remove open-ends
            tags = pd.Index([own.tag for own in corpus.open_ends])
            columns_of_tags = tags.get_indexer(pd.Index([own.tag for own in table.open_ends]))
            texts = np.where(columns_of_tags < 0, -1, texts[:, columns_of_tags])
        is_long = np.zeros(len(study) + len(corpus) + 1, dtype=bool)
        is_long[numbers] = [len(text.encode()) >= LONG for text in corpus.texts]
        read = {i for own in corpus.layout.texts for i in own}
        columns = {name: i for name, i in _by_name(corpus.frame).items() if name and i not in read}
        if (given := corpus.layout.id_column) is None and table.layout.id_column is not None:
            given = columns.get(plain(table.frame.columns[table.layout.id_column]))
        if given is not None:
            columns = {name: i for name, i in columns.items() if i != given} | {GIVEN: given}
        return cls(corpus, np.arange(len(texts)), texts, is_long, columns, {})

    def only(self, places: Ints) -> "_Side":
        return replace(self, rows=self.rows[places], texts=self.texts[places])

    def words(self, name: str) -> np.ndarray:
        if name not in self._strings:
            self._strings[name] = _words(self.corpus.frame.iloc[:, self.columns[name]])
        return self._strings[name][self.rows]

    def ids(self, name: str) -> np.ndarray:
        """Return a column as ids. In a long table a row is known by its id and its open-end."""
        # A workbook drops the zeros that a number begins with.
        ids, corpus = (
            np.array([id.lstrip("0") or id[:1] for id in self.words(name)], object),
            self.corpus,
        )
        if corpus.layout.open_end_column is None:
            return ids
        tags = np.array([*(own.tag for own in corpus.open_ends), ""], dtype=object)
        return np.where(ids == "", "", ids + tags[corpus.open_end_of_unit[self.rows]])

    def distinct_share(self, name: str) -> float:
        """Return the number of a column's distinct ids, as a share of the rows."""
        if name not in self._shares:
            self._shares[name] = len(set(self.ids(name)) - {""}) / len(self.rows)
        return self._shares[name]

    @cached_property
    def _shares(self) -> dict[str, float]:
        return {}

    def digests(self, names: list[str], responses: Flags) -> np.ndarray:
        """Return a hash of each row's texts and cells. Decimals, often weights, are left out."""
        cells = pd.DataFrame({i: self.words(name) for i, name in enumerate(names)}, dtype=str)
        cells = cells.replace(r"^\d*[.,]\d+$", "", regex=True)
        both = pd.concat([pd.DataFrame(self.texts[:, responses]), cells], axis=1, ignore_index=True)
        return hash_pandas_object(both, index=False).to_numpy()

    @cached_property
    def long(self) -> dict[int, int]:
        """The place of each long text that occurs once."""
        texts, first, n = np.unique(self.texts, return_index=True, return_counts=True)
        kept = self.is_long[texts] & (n == 1)
        return dict(
            zip(texts[kept].tolist(), (first[kept] // self.texts.shape[1]).tolist(), strict=True)
        )


@dataclass(frozen=True, eq=False)
class _Comparison:
    """A wave, and those rows of the new table that no earlier wave has."""

    old: _Side
    new: _Side
    #: Whether the table is known to have rows of an earlier wave.
    overlaps: bool

    def pairs(self, ids_only: bool, is_same_wave: bool) -> _Pairs | None:
        if is_same_wave and self._named == [GIVEN]:
            return self._with_blank_ids(GIVEN, self.same_ids())
        if not (self._named or np.intersect1d(self.old.texts, self.new.texts).max(initial=-1) >= 0):
            return None
        doubted = None
        others = (
            name for name in self._shared if self._named != [GIVEN] and self._may_be_ids(name)
        )
        for name in chain(self._named, others):
            if (pairs := self._by_id(name)) is not None and not pairs.doubt:
                return self._with_blank_ids(name, pairs)
            doubted = doubted or (pairs if name in self._named else None)
        if doubted or ids_only or (self._named and len(self._shared_long) < MIN_LONG):
            return doubted
        pairs = self._by_order() or self._by_cells()
        if pairs is not None and self._named:
            n_rows = count(len(pairs.new), "row")
            return pairs._replace(doubt=f"has the texts of {n_rows}, under other ids.")
        return pairs

    def same_ids(self) -> _Pairs:
        sides = (self.old, self.new)
        return _paired(*(own.ids(self._named[0]) if self._named else own.rows[:0] for own in sides))

    def has_other_open_ends(self) -> bool:
        """Return whether a long table has responses of the wave's respondents that it lacks."""
        if self.new.corpus.layout.open_end_column is None or self._named != [GIVEN]:
            return False
        is_known = np.isin(self.new.words(GIVEN), list(set(self.old.words(GIVEN)) - {""}))
        return bool(is_known.any()) and not len(self.same_ids().new)

    @cached_property
    def _named(self) -> list[str]:
        """The column of ids that was given, or else those that are named like one."""
        if GIVEN in self._shared and any(self.old.words(GIVEN) != ""):
            return [GIVEN]
        named = (name for name in self._shared if is_id_name(self._title(name)))
        return [name for name in named if self._differ(name, MOST)]

    @cached_property
    def _shared(self) -> list[str]:
        return [name for name in self.new.columns if name in self.old.columns]

    @cached_property
    def _asked(self) -> Flags:
        """Mask of the open-ends that both have answers to."""
        return (self.old.texts.max(axis=0) >= 0) & (self.new.texts.max(axis=0) >= 0)

    @cached_property
    def _shared_long(self) -> list[int]:
        return [text for text in self.new.long if text in self.old.long]

    def _title(self, name: str) -> str:
        return str(self.new.corpus.frame.columns[self.new.columns[name]])

    def _may_be_ids(self, name: str) -> bool:
        is_large = max(len(self.old.rows), len(self.new.rows)) >= MIN_ROWS_FOR_IDS
        return is_large and name not in self._named and self._differ(name, 1)

    def _differ(self, name: str, share: float) -> bool:
        """Return whether, on both sides, this share of the rows have distinct values."""
        return all(side.distinct_share(name) >= share for side in (self.new, self.old))

    def _by_id(self, name: str) -> _Pairs | None:
        """Match the rows that have the same id, unless the ids were only used again.

        Each wave may number its rows from 1, or ask the same panel. Then the texts agree no more
        than by chance.
        """
        pairs, is_given = _paired(self.old.ids(name), self.new.ids(name)), name == GIVEN
        if not len(pairs.new):
            return None
        was, now = self.old.texts[pairs.old], self.new.texts[pairs.new]
        compared = (was >= 0) & self._asked
        shares = pd.Series(self.new.texts.ravel()).value_counts() / len(self.new.rows)
        n_expected = (1 - pd.Series(was[compared]).map(shares).fillna(0)).sum()
        n_changed, is_informative = (was != now)[compared].sum(), n_expected >= MIN_EXPECTED
        if is_informative and n_changed >= MIN_CHANGED * n_expected:
            return None
        if name not in self._named:  # such as a duration, which two people can have alike
            agrees = ((was == now) | ~compared).all(axis=1) & compared.any(axis=1)
            pairs = _Pairs(pairs.old[agrees], pairs.new[agrees])
        is_part = self.overlaps or 2 * len(was) < min(len(self.old.rows), len(self.new.rows))
        if n_changed <= MAX_CHANGED * n_expected and len(pairs.new):
            n_long = sum(text in self.old.long for text in now[was == now].tolist())
            is_few = compared.any() and (is_part or 2 * len(was) < len(self.old.rows))
            if (is_given and (is_informative or is_few)) or n_long >= min(MIN_LONG, len(was)):
                return pairs
            if (is_given or is_informative or is_part) and self._have_same_cells(
                pairs
            ).mean() > 0.5:
                return pairs
        elif not (
            is_given or is_informative or self._have_same_cells(pairs, with_texts=False).any()
        ):
            return None
        rows, title = count(len(was), "row"), self._title(name)
        return pairs._replace(doubt=f"has the {title!r} of {rows}, but not all their other cells.")

    def _with_blank_ids(self, name: str, pairs: _Pairs) -> _Pairs:
        """Add the rows without an id that are alike in all their cells."""
        sides = (self.old, self.new)
        if not (len(pairs.new) and all("" in side.ids(name) for side in sides)):
            return pairs
        digests = (own.digests(self._shared, self._asked).astype(object) for own in sides)
        rest = _paired(
            *(np.where(own.ids(name) == "", d, "") for own, d in zip(sides, digests, strict=True))
        )
        return _Pairs(np.r_[pairs.old, rest.old], np.r_[pairs.new, rest.new])

    def _by_order(self) -> _Pairs | None:
        """Match a run of consecutive rows, such as the old part of an export that has grown."""
        n_old, doubted = len(self.old.rows), None
        for pairs in self._runs():
            was, now = self.old.texts[pairs.old], self.new.texts[pairs.new]
            is_same = (was == now)[:, self._asked].all(axis=1)
            n_long = sum(text in self.old.long for text in now[was == now].tolist())
            if n_long >= MIN_LONG and is_same.mean() >= MOST:
                return pairs
            is_varied = n_long or len(np.unique(was, axis=0)) >= MIN_LONG
            if len(was) == n_old and is_same.all():
                if self._have_same_cells(pairs).all():
                    if is_varied or self.overlaps or n_old == len(self.new.rows):
                        return pairs
                elif is_varied:
                    doubt = f"has the texts of {count(n_old, 'row')}, in the same order."
                    doubted = pairs._replace(doubt=doubt)
        return doubted

    def _runs(self) -> Iterator[_Pairs]:
        """Yield alignments of the rows: at the start, at the end, and by shared long texts."""
        n_old, n_new = len(self.old.rows), len(self.new.rows)
        shifts = pd.Series([self.new.long[t] - self.old.long[t] for t in self._shared_long])
        for shift in dict.fromkeys([0, n_new - n_old, *shifts.mode()[:1]]):
            old = np.arange(max(0, -shift), min(n_old, n_new - shift))
            yield _Pairs(old, old + shift)

    def _by_cells(self) -> _Pairs | None:
        """Match rows in any order, where many long texts recur.

        That is sure only if nearly all the wave's long texts do, with the same other cells.
        """
        n_long = len(self._shared_long)
        if n_long < max(MIN_LONG, (1 - MOST) * min(len(self.old.long), len(self.new.long))):
            return None
        sides = (self.old, self.new)
        names = [name for name in self._shared if name not in self._named]
        same = _paired(*(side.digests(names, self._asked) for side in sides))
        has_all = n_long >= MOST * len(self.old.long)
        texts = [side.digests([], self._asked).astype(object) for side in sides]
        for own, side, matched in zip(texts, sides, same[:2], strict=True):
            own[matched] = ""
            own[~(has_all | side.is_long[side.texts].any(axis=1))] = ""
        rest = _paired(*texts)
        pairs = _Pairs(np.r_[same.old, rest.old], np.r_[same.new, rest.new])
        if has_all and names and len(same.new) >= MOST * len(pairs.new):
            return pairs
        return pairs._replace(doubt=f"has {n_long:,} of its long texts already.")

    def _have_same_cells(self, pairs: _Pairs, with_texts: bool = True) -> Flags:
        old, new = self.old.only(pairs.old), self.new.only(pairs.new)
        names = [name for name in self._shared if any(self.old.words(name) != "")]
        responses = self._asked & with_texts
        return old.digests(names, responses) == new.digests(names, responses)


def _by_name(frame: pd.DataFrame) -> dict[str, int]:
    found: dict[str, int] = {}
    for i, name in enumerate(frame.columns):
        found.setdefault(plain(name), i)
    return found


def _words(column: "pd.Series[Any]") -> np.ndarray:
    """Return cells as a CSV file spells them: 7 for 7.0, and a date without its midnight."""
    words = column.astype(str).where(column.notna(), "").str.strip()
    return words.str.removesuffix(".0").str.removesuffix(" 00:00:00").to_numpy(object)


def _paired(old: np.ndarray, new: np.ndarray) -> _Pairs:
    """Pair places that have equal keys, each at most once. "" is no key."""
    waiting: dict[Any, deque[int]] = defaultdict(deque)
    for place, key in enumerate(old.tolist()):
        waiting[key].append(place)
    waiting.pop("", None)
    found = [(waiting[key].popleft(), i) for i, key in enumerate(new.tolist()) if waiting.get(key)]
    return _Pairs(*np.array(found, dtype=np.intp).reshape(-1, 2).T)
