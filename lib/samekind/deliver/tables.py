"""Tables of themes or groups: by other columns, with each other, and from wave to wave."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints
from samekind.corpus.binning import BLANK, OTHER, as_numbers, as_words, bands
from samekind.corpus.dictionary import value_labels
from samekind.deliver.results import Base
from samekind.errors import InputError, Message, count
from samekind.estimate import differences
from samekind.estimate.differences import FALSE_DISCOVERY_RATE

# A table shows a column's commonest values, up to this many.
MAX_VALUES = 30
NO_RATING_CODES = (66, 77, 88, 96, 97, 98, 99, 997, 998, 999, 9999)
LONGEST_SCALE = 11
HIGHER, LOWER = "▲", "▼"
_MARKED = (
    f"{HIGHER} and {LOWER} mark a share that is higher or lower than {{}} (Fisher's exact test, "
    f"with the false discovery rate of the whole table held to {FALSE_DISCOVERY_RATE:.0%})."
)
NO_SENTIMENT = Message(
    "The study has no codebook for sentiment.",
    "no_sentiment_book",
    way_out="study.add_sentiment() makes one.",
)
_AS_CODED = "It counts the rows as they are coded, without an audit's correction."


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Themes (rows) by the values of other columns. Each column is (its name, a value)."""

    #: Rows of the input, unweighted.
    counts: pd.DataFrame
    #: Of each column's base, from 0 to 1.
    shares: pd.DataFrame
    #: "▲", "▼" or "".
    marks: pd.DataFrame
    #: The number of rows in each column.
    bases: "pd.Series[int]"
    #: The base and the test, in words.
    about: str
    #: The columns whose values are periods.
    over_time: tuple[str, ...] = ()

    def to_frame(self) -> pd.DataFrame:
        """Return the table as it is read, with cells such as "23.1% (45) ▲"."""
        cells = self.shares.map("{:.1%}".format) + self.counts.map(" ({:,}) ".format) + self.marks
        cells = cells.where(self.shares.notna(), "").map(str.strip)
        return pd.concat([self.bases.map("{:,}".format).to_frame("(base)").T, cells])

    def in_order(self, names: pd.Index) -> "Breakdown":
        """Return the table with these rows, in this order."""
        rows = {part: getattr(self, part).loc[names] for part in ("counts", "shares", "marks")}
        return replace(self, **rows)

    def __repr__(self) -> str:
        return f"{self.to_frame()}\n{self.about}"


@dataclass(frozen=True, eq=False, repr=False)
class Tables:
    """Tables on one base, of a codebook or of the groups as they were when this was made.

    Each DataFrame that it returns states its base in `attrs["about"]`.
    """

    _base: Base

    def totals(self) -> pd.DataFrame:
        """Return each one's rows, and their share of the base."""
        counts, shares, _, _ = self._tallied(np.zeros(len(self._base.counted), np.intp), 1)
        frame = pd.DataFrame(
            {"rows": counts[:, 0], "share": shares[:, 0]}, self._base.results.names
        )
        return self._stated(frame)

    def by(self, columns: Any, period: str | None = None) -> Breakdown:
        """Return counts and column percentages by one column, or by several side by side.

        Dates go by `period`: "day", "week", "month", "quarter" or "year". Left out, it is chosen.
        """
        names = list(columns) if isinstance(columns, list) else [columns]
        if not names:
            raise InputError("Name at least one column to make a table by.")
        banded = {(band := self._bands(name, period)).name: band for name in names}
        labels = [(name, value) for name, band in banded.items() for value in band.cat.categories]
        over_time = tuple(str(name) for name, band in banded.items() if band.attrs.get("period"))
        if period is not None and not over_time:
            raise InputError(f"A table by {period} needs dates, and {names[0]!r} holds none.")
        parts = [
            self._compared(b.cat.codes.to_numpy(), len(b.cat.categories)) for b in banded.values()
        ]
        counts, shares, p_values, signs, bases = (
            np.hstack(part) for part in zip(*parts, strict=True)
        )
        index = pd.MultiIndex.from_tuples(labels)
        said = [self._base.about, _MARKED.format("in all other rows"), _AS_CODED]
        for name, band in banded.items():
            if n_other := int((band == OTHER).sum()):
                said.append(
                    f"Under “{name}”, {OTHER} has {count(n_other, 'row')} with rare or odd values."
                )
        frame = partial(pd.DataFrame, index=self._base.results.names, columns=index)
        marks, about = frame(_marks(p_values, signs)), " ".join(said)
        return Breakdown(
            frame(counts), frame(shares), marks, pd.Series(bases, index), about, over_time
        )

    def changes(self, by: Any = None, period: str | None = None) -> pd.DataFrame:
        """Return what rose and fell between the last two waves, the greatest rise first.

        The waves are the tables that were added to the study, or the values or periods of `by`.
        """
        wave, names = self._waves(by, period)
        filled = np.unique(wave[self._base.counted & (wave >= 0)])
        if len(filled) < 2:
            raise InputError(
                "There is only one wave. Add the next, or name a column of dates or waves."
            )
        codes = np.select([wave == filled[-2], wave == filled[-1]], [0, 1], -1)
        _, shares, p_values, signs, bases = self._compared(codes, 2)
        before, after = shares.T
        columns = {"before": before, "after": after, "change": after - before}
        frame = pd.DataFrame(
            columns | {"mark": _marks(p_values[:, 1], signs[:, 1])}, self._base.results.names
        )
        old, new = (
            f"{names[own]} ({count(n, 'row')})" for own, n in zip(filled[-2:], bases, strict=True)
        )
        about = f"From {old} to {new}. {_MARKED.format('before')} {_AS_CODED}"
        return self._stated(frame.sort_values("change", ascending=False, kind="stable"), about)

    def together(self) -> pd.DataFrame:
        """Return the pairs that share rows, most first. Lift is their share over that by chance."""
        leaves, base = np.flatnonzero(~self._base.results.is_parent), self._base
        holds = self._base.results.holds[:, leaves]
        names, total = self._base.results.names[leaves], base.weights.sum()
        rows, weighted = (
            (holds.T @ sparse.diags_array(weights) @ holds).toarray()
            for weights in (base.counted.astype(float), base.weights / total)
        )
        one, other = np.nonzero(np.triu(rows, 1))
        by_chance = weighted[one, one] * weighted[other, other]
        columns = {"theme": names[one], "other": names[other], "rows": rows[one, other].astype(int)}
        frame = pd.DataFrame(columns).assign(share=weighted[one, other])
        frame["lift"] = frame["share"] / by_chance
        return self._stated(
            frame.sort_values("rows", ascending=False, kind="stable", ignore_index=True)
        )

    def means(self, column: Any) -> pd.DataFrame:
        """Return the mean of a rating among each one's rows, with a 90% interval."""
        base, name = self._base, self._base.results.variables.name_of(column)
        values = _ratings(base, column)
        rated = base.answered & ~np.isnan(values)
        weights, values = base.weights * rated, np.where(rated, values, 0)
        centre, holds = np.average(values, weights=weights), self._base.results.holds
        mean, half = differences.means(values, weights, holds)
        n_rows = (rated @ holds).astype(int)
        columns = {"rows": n_rows, "mean": mean, "low": mean - half, "high": mean + half}
        n_rated = count(int(rated.sum()), "row")
        about = f"“{name}” has a mean of {centre:.2f} in the {n_rated} that give it and a text."
        return self._stated(pd.DataFrame(columns, self._base.results.names), about)

    def sentiment(self) -> pd.DataFrame:
        """Return how many rows have each theme with each sentiment."""
        if self._base.results.kind == "group":
            raise InputError(
                "Sentiment is by theme.",
                "sentiment_needs_codebook",
                way_out="Make the groups a codebook, with from_groups=True.",
            )
        if self._base.results.sentiments is None:
            raise InputError(NO_SENTIMENT)
        tones = self._base.results.sentiments()[self._base.selected]
        counts = {name: own.value_counts(sort=False) for name, own in tones.items()}
        frame = pd.DataFrame(counts).T.rename_axis("theme")
        frame.columns = pd.Index(list(frame.columns))
        frame.attrs["about"] = (
            "Rows by the sentiment of the words that carry the theme, unweighted."
        )
        return frame

    def _stated(self, frame: pd.DataFrame, about: str = "") -> pd.DataFrame:
        frame.attrs["about"] = f"{self._base.about} {about}".strip()
        return frame

    def _bands(self, name: Any, period: str | None) -> "pd.Series[Any]":
        """Return each row's band, of the rows in the base; missing for the others."""
        column, counted = (
            self._base.results.variables.column(name),
            np.flatnonzero(self._base.counted),
        )
        band = bands(column[counted], period, MAX_VALUES)
        return band.set_axis(counted).reindex(column.index)

    def _waves(self, by: Any, period: str | None) -> tuple[Ints, list[str]]:
        """Return each row's wave, -1 for none, and the waves' names in their order."""
        if by is None:
            tables = self._base.corpus.tables
            names = [t.origin.name if t.origin else f"table {n}" for n, t in enumerate(tables, 1)]
            return np.repeat(np.arange(len(tables)), [len(t.frame) for t in tables]), names
        band = self._bands(by, period)
        names = [name for name in band.cat.categories if name not in (OTHER, BLANK)]
        names = names if band.cat.ordered else _in_order(names, band.name)
        return band.cat.set_categories(names).cat.codes.to_numpy(), names

    def _tallied(self, codes: Ints, n_bands: int) -> tuple[Ints, Floats, Ints, list[Floats]]:
        """Return each band's counts, shares and rows, and its summed weights and squares."""
        rows = np.flatnonzero(self._base.counted & (codes >= 0))
        at, shape, weights = (codes[rows], rows), (n_bands, len(codes)), self._base.weights[rows]
        counts, weighted = (
            (sparse.csr_array((own, at), shape) @ self._base.results.holds).toarray().T
            for own in (np.ones(len(rows)), weights)
        )
        sums = [np.bincount(at[0], weights**power, n_bands).astype(float) for power in (1, 2)]
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = weighted / sums[0]
        return counts.astype(int), shares, np.bincount(at[0], minlength=n_bands), sums

    def _compared(self, codes: Ints, n_bands: int) -> tuple[np.ndarray, ...]:
        """Return counts, shares, p-values and signs against all other bands, and each's rows."""
        counts, shares, bases, sums = self._tallied(codes, n_bands)
        return counts, shares, *differences.against_the_rest(shares, *sums), bases


def _marks(p_values: Floats, is_higher: Flags) -> np.ndarray:
    signs = np.where(is_higher, HIGHER, LOWER)
    return np.where(differences.discoveries(p_values), signs, "").astype(object)


def _in_order(waves: list[str], column: Any) -> list[str]:
    """Sort names such as "Wave 9" and "Wave 10", or "Q4 25" and "Q1 26", by year first."""
    numbers = {name: [int(number) for number in re.findall(r"\d+", name)] for name in waves}
    sizes = {len(own) for own in numbers.values()}
    is_alike = len({re.sub(r"\d+", "", name) for name in waves}) <= 1
    if is_alike and sizes <= {1}:
        return sorted(waves, key=numbers.__getitem__)
    if is_alike and sizes == {2}:
        for year in (0, 1):
            others = (own[1 - year] for own in numbers.values())
            if min(own[year] for own in numbers.values()) > max(12, *others):
                return sorted(waves, key=lambda name: numbers[name][:: 1 - 2 * year])
    raise InputError(
        f"The values of {column!r} have no order. Name a column of dates or of numbered waves."
    )


def _ratings(base: Base, name: Any) -> Floats:
    """Return each row's number: as it is, by its value label, or as in "4 stars".

    Beside a short scale, a code such as 99 stands for "don't know", and is no number.
    """
    column = base.results.variables.column(name)
    codes = {
        label: code
        for code, label in value_labels(base.corpus.frame).get(str(column.name), {}).items()
    }
    if not pd.api.types.is_numeric_dtype(column):
        words = column.astype(object).map(lambda cell: as_words(codes.get(as_words(cell), cell)))
        column = words.astype(str).str.extract(r"^(-?\d+(?:[.,]\d+)?)(?:$|[\s:=/–)]|-\D)")[0]
        if column.count() <= (words != "").sum() / 2:
            raise InputError(f"The column {name!r} holds no ratings. Name one of numbers.")
    values = as_numbers(column)
    is_code = np.isin(np.abs(values), NO_RATING_CODES)
    if np.all(np.nan_to_num(np.abs(values[~is_code])) <= LONGEST_SCALE):
        values[is_code] = np.nan
    if not base.weights[base.answered & ~np.isnan(values)].any():
        raise InputError(f"No row with a text has a number in the column {name!r}.")
    return values
