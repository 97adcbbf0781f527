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
from samekind.deliver import shares
from samekind.deliver.results import Base
from samekind.errors import InputError, Message, count
from samekind.estimate import differences
from samekind.estimate.differences import FALSE_DISCOVERY_RATE

# A sentence lists this many of the values that were left out.
N_LISTED = 8
HIGHER, LOWER = "▲", "▼"
# A column whose effective base is smaller is flagged, and gets no mark.
LOW_BASE, LOW = 30, "*"
_MARKED = (
    f"{HIGHER} and {LOWER} mark a share that is higher or lower than {{}}, beyond {{}}, with the "
    f"false discovery rate of the whole table held to {FALSE_DISCOVERY_RATE:.0%}."
)
_UNLIKE = "The two had different open-ends, so nothing is marked. Compare them for one open-end."
_LOW = f"{LOW} marks a base under {LOW_BASE}, whose figures are too unsure to compare."
NO_SENTIMENT = Message(
    "The study has no codebook for sentiment.",
    "no_sentiment_book",
    way_out="study.add_sentiment() makes one.",
)


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Themes (rows) by the values of other columns. Each column is (its name, a value)."""

    #: Rows of the input, unweighted.
    counts: pd.DataFrame
    #: Of each column's base, from 0 to 1.
    shares: pd.DataFrame
    #: The ends of each share's interval; missing where `Codebook.counts` has none.
    low: pd.DataFrame
    high: pd.DataFrame
    #: "▲", "▼" or "".
    marks: pd.DataFrame
    #: Each column's respondents, the sum of their weights, and Kish's effective number of them.
    bases: "pd.Series[int]"
    weighted_bases: "pd.Series[float]"
    effective_bases: "pd.Series[float]"
    #: The base and the test, in words.
    about: str
    #: The columns whose values are periods.
    over_time: tuple[str, ...] = ()

    @property
    def is_low(self) -> "pd.Series[bool]":
        """Mask of the columns whose base is too small for a finding."""
        return self.effective_bases.round() < LOW_BASE

    @property
    def base_rows(self) -> pd.DataFrame:
        """The base of each column and, if there are weights, the weighted and effective one."""
        rows = {
            "Base": self.bases,
            "Weighted base": self.weighted_bases,
            "Effective base": self.effective_bases,
        }
        is_weighted = not np.allclose(self.weighted_bases, self.bases) or not np.allclose(
            self.effective_bases, self.bases
        )
        return pd.DataFrame(rows).T.iloc[: 3 if is_weighted else 1]

    def to_frame(self) -> pd.DataFrame:
        """Return the table as it is read, with cells such as "23.1% (45) ▲"."""
        cells = self.shares.map("{:.1%}".format) + self.counts.map(" ({:,}) ".format) + self.marks
        cells = cells.where(self.shares.notna(), "").map(str.strip)
        bases = self.base_rows.map("{:,.0f}".format).rename(lambda name: f"({name.lower()})")
        bases.iloc[-1] += np.where(self.is_low & (self.bases > 0), LOW, "")
        return pd.concat([bases, cells])

    def in_order(self, names: pd.Index) -> "Breakdown":
        """Return the table with these rows, in this order."""
        rows = {
            part: getattr(self, part).loc[names]
            for part in ("counts", "shares", "low", "high", "marks")
        }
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
        frame = shares.counts(self._base)[["rows", "share"]]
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
        counts, values, low, high, p_values, signs, sizes = map(np.vstack, zip(*parts, strict=True))
        index, is_low = pd.MultiIndex.from_tuples(labels), _is_low(sizes)
        said = [self._base.about, self._about_marks("in all others")]
        said += [_LOW] * bool((is_low & (sizes[:, 0] > 0)).any())
        for name, band in banded.items():
            said += _about_bands(variables[name], band)
        frame = partial(pd.DataFrame, index=self._base.results.names, columns=index)
        return Breakdown(
            counts=frame(counts.T),
            shares=frame(values.T),
            low=frame(low.T),
            high=frame(high.T),
            marks=frame(_marks(np.where(is_low[:, None], np.nan, p_values), signs).T),
            bases=pd.Series(sizes[:, 0].astype(int), index),
            weighted_bases=pd.Series(sizes[:, 1], index),
            effective_bases=pd.Series(sizes[:, 2], index),
            about=" ".join(said),
            over_time=over_time,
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
        base, groups = self._base, [one_hot(np.where(wave == own, 0, -1), 1) for own in filled[-2:]]
        before, after = (base.tally(self._by_respondent(own)) for own in groups)
        coding, sampling = shares.kinds_of_error(base)
        found = differences.change(before, after, coding=coding, sampling=sampling)
        ends = np.where(coding or sampling, [found.low[0], found.high[0]], np.nan)
        p_values, is_higher = differences.compare(after, before)
        sizes = np.vstack([self._sizes(own) for own in groups])
        is_low, asked = _is_low(sizes), base.respondents.open_ends_by_wave
        ours, theirs = (
            asked[base.respondents.wave[self._rows[wave == own]]].any(axis=0) for own in filled[-2:]
        )
        is_alike = np.array_equal(ours, theirs)
        columns = {"before": before.share[0], "after": after.share[0], "change": found.value[0]}
        marks = _marks(np.where(is_low.any() or not is_alike, np.nan, p_values[0]), is_higher[0])
        frame = pd.DataFrame(
            columns | {"low": ends[0], "high": ends[1], "mark": marks}, base.results.names
        )
        old, new = (
            f"{names[own]} ({count(int(size), base.respondents.noun)}{LOW * flag})"
            for own, size, flag in zip(filled[-2:], sizes[:, 0], is_low.tolist(), strict=True)
        )
        frame = frame.sort_values("change", ascending=False, kind="stable")
        said = _LOW if is_low.any() else self._about_marks("before") if is_alike else _UNLIKE
        frame.attrs |= {
            "between": f"from {names[filled[-2]]} to {names[filled[-1]]}",
            "is_low": bool(is_low.any()),
        }
        return self._stated(frame, f"From {old} to {new}. {left_out}{said}")

    def together(self) -> pd.DataFrame:
        """Return the pairs that share rows, most first. Lift is their share over that by chance."""
        leaves, base = np.flatnonzero(~self._base.results.is_parent), self._base
        holds = sparse.csr_array(self._base.results.holds[:, leaves]).astype(float)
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
        """Return the mean of a rating among each one's respondents, with its sampling interval.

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
        weights, holds = base.weights * rated, base.results.holds
        centre = np.average(values[rated], weights=weights[rated])
        found = differences.means(values, weights, holds, level=base.delivery.level)
        columns = {
            "rows": holds[rated].sum(axis=0),
            "mean": found.value,
            "low": found.low,
            "high": found.high,
        }
        n_rated = count(int(rated.sum()), base.respondents.noun)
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
        frame.columns, noun = pd.Index(list(frame.columns)), self._base.respondents.noun.title()
        frame.attrs["about"] = (
            f"{noun}s by the sentiment of the words that carry the theme, unweighted."
        )
        return frame

    def _stated(self, frame: pd.DataFrame, about: str = "") -> pd.DataFrame:
        frame.attrs["about"] = f"{self._base.about} {about}".strip()
        return frame

    @cached_property
    def _rows(self) -> Ints:
        """The rows in the base. The matrices of bands below have a row for each."""
        return np.flatnonzero(self._base.counted)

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

    def _by_respondent(self, in_band: sparse.csr_array) -> sparse.csr_array:
        """Return bands by all respondents, given the base's rows by bands."""
        found = sparse.coo_array(in_band)
        shape = (in_band.shape[1], len(self._base.counted))
        return sparse.csr_array((found.data, (found.col, self._rows[found.row])), shape)

    def _sizes(self, in_band: sparse.csr_array) -> Floats:
        """Return each band's base, weighted base and effective base."""
        n, total, squares = (
            self._base.weights[self._rows] ** power @ in_band for power in (0, 1, 2)
        )
        return np.column_stack([n, total, total**2 / np.maximum(squares, 1e-300)])

    def _compared(self, in_band: sparse.csr_array) -> tuple[np.ndarray, ...]:
        """Return each band's counts, shares, their intervals, p-values, signs and sizes.

        Bands may overlap. Each is tested against the rest of the base.
        """
        base, groups = self._base, self._by_respondent(in_band)
        inside, sizes = base.tally(groups), self._sizes(in_band)
        found, counts = shares.intervals(base, inside), groups.astype(np.int32) @ base.results.holds
        tests = differences.compare(inside, base.tally(groups, rest=True))
        return counts.astype(int), found.value, found.low, found.high, *tests, sizes

    def _about_marks(self, others: str) -> str:
        is_coded = self._base.results.kind != "group"
        return _MARKED.format(others, "sampling error" + " and the model's errors" * is_coded)


def _is_low(sizes: Floats) -> Flags:
    return sizes[:, 2].round() < LOW_BASE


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
