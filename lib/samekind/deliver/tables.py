"""Tables of themes or groups: by other columns, with each other, and from wave to wave."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Flags, Floats, Ints
from samekind._util.display import cut
from samekind.corpus.variables import Variable
from samekind.corpus.variables.bands import BLANK, OTHER, Bands, bands
from samekind.corpus.variables.variable import one_hot
from samekind.deliver.results import Base
from samekind.errors import InputError, Message, count
from samekind.estimate import differences
from samekind.estimate.differences import FALSE_DISCOVERY_RATE

# A sentence lists this many of the values that were left out.
N_LISTED = 8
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
        counts, shares, _, _ = self._tallied(self._everyone)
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
        variables = {(own := self._variable(name, period)).name: own for name in names}
        banded = {name: bands(own, period) for name, own in variables.items()}
        labels = [(name, value) for name, band in banded.items() for value in band.names]
        over_time = tuple(name for name, band in banded.items() if band.period)
        if period is not None and not over_time:
            raise InputError(f"A table by {period} needs dates, and {names[0]!r} holds none.")
        parts = [self._compared(band.holds) for band in banded.values()]
        counts, shares, p_values, signs, bases = (
            np.hstack(part) for part in zip(*parts, strict=True)
        )
        index = pd.MultiIndex.from_tuples(labels)
        said = [self._base.about, _MARKED.format("in all other rows"), _AS_CODED]
        for name, band in banded.items():
            said += _about_bands(variables[name], band)
        frame = partial(pd.DataFrame, index=self._base.results.names, columns=index)
        marks, about = frame(_marks(p_values, signs)), " ".join(said)
        return Breakdown(
            frame(counts), frame(shares), marks, pd.Series(bases, index), about, over_time
        )

    def changes(self, by: Any = None, period: str | None = None) -> pd.DataFrame:
        """Return what rose and fell between the last two waves, the greatest rise first.

        The waves are the tables that were added to the study, or the values or periods of `by`.
        """
        wave, names, left_out = self._waves(by, period)
        filled = np.unique(wave[wave >= 0])
        if len(filled) < 2:
            raise InputError(
                "There is only one wave. Add the next, or name a column of dates or waves."
            )
        codes = np.select([wave == filled[-2], wave == filled[-1]], [0, 1], -1)
        _, shares, p_values, signs, bases = self._compared(one_hot(codes, 2))
        before, after = shares.T
        columns = {"before": before, "after": after, "change": after - before}
        frame = pd.DataFrame(
            columns | {"mark": _marks(p_values[:, 1], signs[:, 1])}, self._base.results.names
        )
        old, new = (
            f"{names[own]} ({count(n, self._base.respondents.noun)})"
            for own, n in zip(filled[-2:], bases, strict=True)
        )
        about = f"From {old} to {new}. {left_out}{_MARKED.format('before')} {_AS_CODED}"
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
        """Return the mean of a rating among each one's rows, with a 90% interval.

        Missing codes, such as "Don't know", are left out. `attrs["about"]` lists them.
        """
        base, rating = self._base, self._base.respondents.variables_for([column])[column].checked()
        name, values = rating.name, rating.numbers(rating.values["missing"])
        if rating.values["number"].isna().all():
            raise InputError(
                f"The column {name!r} holds no ratings. Name one of numbers.",
                "no_ratings",
                way_out=f"To score its values, list them in set_variable({name!r}, order=...).",
            )
        rated = base.answered & ~np.isnan(values)
        if not base.weights[rated].any():
            raise InputError(f"No row with a text has a number in the column {name!r}.")
        weights, values = base.weights * rated, np.where(rated, values, 0)
        centre, holds = np.average(values, weights=weights), self._base.results.holds
        mean, half = differences.means(values, weights, holds)
        n_rows = (rated @ holds).astype(int)
        columns = {"rows": n_rows, "mean": mean, "low": mean - half, "high": mean + half}
        n_rated = count(int(rated.sum()), "row")
        about = f"“{name}” has a mean of {centre:.2f} in the {n_rated} that give it and a text."
        about += _about_rating(rating.take(np.flatnonzero(base.answered)))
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

    @cached_property
    def _rows(self) -> Ints:
        """The rows in the base. The matrices of bands below have a row for each."""
        return np.flatnonzero(self._base.counted)

    @property
    def _everyone(self) -> sparse.csr_array:
        return one_hot(np.zeros(len(self._rows)), 1)

    def _variable(self, name: Any, period: str | None) -> Variable:
        variables = self._base.respondents.variables_for([name])
        return (variables.as_dates(name) if period else variables[name]).take(self._rows)

    def _waves(self, by: Any, period: str | None) -> tuple[Ints, list[str], str]:
        """Return each base row's wave or -1, the waves' names in order, and what is in none."""
        if by is None:
            return self._base.respondents.wave[self._rows], self._base.respondents.waves, ""
        variable = self._variable(by, period)
        band, values = bands(variable, period, None), variable.values
        if not band.period and variable.type != "ordered choice" and values["number"].isna().all():
            raise InputError(
                f"The values of {variable.name!r} have no order. Name a column of dates or of "
                "numbered waves.",
                "no_order",
                way_out=f"Or list them in set_variable({variable.name!r}, order=...).",
            )
        # A wave 9 after waves 1 to 3 is no code.
        is_odd = (values["missing"] & ~values["guessed"]) | variable.is_unread
        no_waves = {OTHER, BLANK, *values["label"][is_odd]}
        names = [name for name in band.names if name not in no_waves]
        wave = pd.Index(names, dtype=object).get_indexer(pd.Index(band.by_row(), dtype=object))
        left_out = _cells(variable.take(np.flatnonzero(wave < 0)), True)
        return wave, names, left_out and f"In no wave: {left_out}. "

    def _tallied(self, in_band: sparse.csr_array) -> tuple[Ints, Floats, Ints, Floats]:
        """Return each band's counts, shares and rows, and its summed weights and squares."""
        holds, weights = self._base.results.holds[self._rows], self._base.weights[self._rows]
        counts, weighted = (
            (in_band.T @ sparse.diags_array(own) @ holds).toarray().T
            for own in (np.ones(len(weights)), weights)
        )
        sizes, *sums = (weights**power @ in_band for power in (0, 1, 2))
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = weighted / sums[0]
        return counts.astype(int), shares, sizes.astype(int), np.array(sums)

    def _compared(self, in_band: sparse.csr_array) -> tuple[np.ndarray, ...]:
        """Return counts, shares, p-values, signs and rows. Bands may overlap.

        Each band is tested against the rows that are in another band and not in it.
        """
        counts, shares, bases, sums = self._tallied(in_band)
        in_any = one_hot(np.where(in_band.sum(axis=1) > 0, 0, -1), 1)
        _, all_shares, n_all, all_sums = self._tallied(in_any)
        rest_sums = np.where(bases < n_all, all_sums - sums, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            rest = (all_shares * all_sums[0] - np.nan_to_num(shares) * sums[0]) / rest_sums[0]
            tests = [
                differences.against_the_rest(
                    np.c_[shares[:, i], rest[:, i].clip(0, 1)], *np.c_[sums[:, i], rest_sums[:, i]]
                )
                for i in range(len(bases))
            ]
        p_values, signs = (np.array(part)[:, :, 0].T for part in zip(*tests, strict=True))
        return counts, shares, p_values, signs, bases


def _marks(p_values: Floats, is_higher: Flags) -> np.ndarray:
    signs = np.where(is_higher, HIGHER, LOWER)
    return np.where(differences.discoveries(p_values), signs, "").astype(object)


def _cells(variable: Variable, among: Any) -> str:
    """List the values of a mask that some row has, as in: “Refused” (3 rows)."""
    counts = pd.Series(variable.counts, variable.values["label"])
    found = counts[(variable.counts > 0) & np.asarray(among)]
    listed = [
        f"“{cut(str(label), 40)}” ({count(n, 'row')})" for label, n in found[:N_LISTED].items()
    ]
    if n_more := int(found[N_LISTED:].sum()):
        listed.append(f"others ({count(n_more, 'row')})")
    return ", ".join(listed)


def _about_bands(variable: Variable, band: Bands) -> list[str]:
    said, name = [], variable.name
    if variable.type == "multiple choice":
        said.append(f"Under “{name}”, the columns overlap: each has all who chose its option.")
    if OTHER in band.names:
        n_other = count(int(band.holds.sum(axis=0)[band.names.index(OTHER)]), "row")
        said.append(f"Under “{name}”, {OTHER} has {n_other} with rare or odd values.")
    if band.period and (unread := _cells(variable, variable.is_unread)):
        said.append(f"Not read as dates: {unread}.")
    return said


def _about_rating(rating: Variable) -> str:
    """Say which range of numbers a mean covers, and which cells it leaves out."""
    values = rating.values
    points = values[(rating.counts > 0) & ~values["missing"]].dropna(subset="number")
    low, high = (
        f"{number:.10g}" + ("" if any(map(str.isdigit, label)) else f" ({label})")
        for label, number in points.sort_values("number").iloc[[0, -1]][["label", "number"]].values
    )
    left_out = {"missing": values["missing"], "no number": rating.is_unread}
    said = {why: _cells(rating, among) for why, among in left_out.items()}
    return f" Values from {low} to {high} were averaged." + "".join(
        f" Left out as {why}: {cells}." for why, cells in said.items() if cells
    )
