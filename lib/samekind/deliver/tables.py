"""Tables of themes or groups: by other columns, with each other, and from wave to wave."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Ints
from samekind.corpus.variables.bands import BLANK, OTHER, Bands, bands
from samekind.corpus.variables.variable import one_hot
from samekind.deliver import banner, shares
from samekind.deliver.banner import ABOUT_LOW, LOW, Banner
from samekind.deliver.ratings import Rating
from samekind.deliver.results import Base
from samekind.errors import InputError, Message, count
from samekind.estimate import differences

_UNLIKE = "The waves had different open-ends, so nothing is marked. Compare them for one open-end."
NO_SENTIMENT = Message(
    "The study has no codebook for sentiment.",
    "no_sentiment_book",
    way_out="study.add_sentiment() makes one.",
)


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Themes (rows) by the values of other columns. Each column is (its name, a value)."""

    #: Respondents, unweighted.
    counts: pd.DataFrame
    #: Of each column's base, from 0 to 1.
    shares: pd.DataFrame
    #: The ends of each share's interval; missing where `Codebook.counts` has none.
    low: pd.DataFrame
    high: pd.DataFrame
    #: "▲", "▼" or "".
    marks: pd.DataFrame
    #: The letters of the same variable's columns that each share is higher than, as in "A C".
    letters: pd.DataFrame
    #: Each column's own letter; "" where a variable's columns overlap, or are more than 16.
    column_letters: "pd.Series[str]"
    #: Each column's respondents, the sum of their weights, and Kish's effective number of them.
    bases: "pd.Series[int]"
    weighted_bases: "pd.Series[float]"
    effective_bases: "pd.Series[float]"
    #: The base and the test, in words.
    about: str
    #: The columns whose values are periods.
    over_time: tuple[str, ...] = ()

    @classmethod
    def of(cls, columns: Banner) -> "Breakdown":
        """Count a base's categories. Each column is tested against the rest, and in pairs."""
        base, groups, sizes = columns.base, columns.groups, columns.sizes
        inside = base.tally(groups)
        found = shares.intervals(base, inside)
        marks = columns.marks(*differences.compare(inside, base.tally(groups, rest=True)))
        letters = columns.letters(
            lambda one, other: differences.compare(inside.of_groups(one), inside.of_groups(other))
        )
        said = columns.about_tests("share", base.errors_in_words)
        if banner.WAVE in columns.over_time and not _are_alike(base, groups):
            marks[:], letters[:], said = "", "", _UNLIKE
        frame = partial(pd.DataFrame, index=base.results.names, columns=columns.index)
        return cls(
            counts=frame((groups.astype(np.int32) @ base.results.holds).astype(int).T),
            shares=frame(found.value.T),
            low=frame(found.low.T),
            high=frame(found.high.T),
            marks=frame(marks.T),
            letters=frame(letters.T),
            column_letters=columns.column_letters,
            bases=sizes["respondents"].rename(None),
            weighted_bases=sizes["weighted"].rename(None),
            effective_bases=sizes["effective"].rename(None),
            about=f"{base.about} {said}",
            over_time=columns.over_time,
        )

    @property
    def is_low(self) -> "pd.Series[bool]":
        """Mask of the columns whose base is too small for a finding."""
        return pd.Series(banner.is_low(self.effective_bases), self.bases.index)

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
            for part in ("counts", "shares", "low", "high", "marks", "letters")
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
        return Breakdown.of(Banner.of(self._base, columns, period))

    def changes(self, by: Any = None, period: str | None = None) -> pd.DataFrame:
        """Return what rose and fell between the last two waves, the greatest rise first.

        The waves are the tables that were added to the study, or the values or periods of `by`.
        """
        base, (wave, names, left_out) = self._base, self._waves(by, period)
        last_two = np.unique(wave[wave >= 0])[-2:]
        if len(last_two) < 2:
            raise _one_wave(names, last_two, by is None)
        position = pd.Index(last_two).get_indexer(pd.Index(wave))
        both = Bands([names[own] for own in last_two], one_hot(position, 2), None)
        columns = Banner(base, {"": both})
        before, after = (base.tally(columns.groups[[own]]) for own in (0, 1))
        coding, sampling = shares.kinds_of_error(base)
        found = differences.change(before, after, coding=coding, sampling=sampling)
        low, high = np.where(coding or sampling, [found.low[0], found.high[0]], np.nan)
        p_values, is_higher = differences.compare(after, before)
        is_low, is_alike = bool(columns.is_low.any()), _are_alike(base, columns.groups)
        marks = banner.marks(np.where(is_low or not is_alike, np.nan, p_values), is_higher)[0]
        figures = {"before": before.share[0], "after": after.share[0], "change": found.value[0]}
        frame = pd.DataFrame(
            figures | {"low": low, "high": high, "mark": marks}, base.results.names
        )
        frame = frame.sort_values("change", ascending=False, kind="stable")
        old, new = (
            f"{name} ({count(n, 'respondent')}{LOW * flag})"
            for name, n, flag in zip(
                both.names, columns.sizes["respondents"], columns.is_low.tolist(), strict=True
            )
        )
        said = banner.about_marks("share", "before", base.errors_in_words) if is_alike else _UNLIKE
        frame.attrs |= {"waves": tuple(both.names), "bases": f"{old} and {new}", "is_low": is_low}
        return self._stated(
            frame, f"From {old} to {new}. {left_out}{ABOUT_LOW if is_low else said}"
        )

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
        return Rating.of(self._base, column, nps=False).means()

    def score(
        self, rating: Any, by: Any = None, period: str | None = None, *, nps: bool | None = None
    ) -> pd.DataFrame:
        """Return a rating's mean or NPS, with its sampling interval, in total and by columns.

        It counts all who gave the rating, with or without a text. For NPS it also has the shares
        of promoters, passives and detractors. `nps` overrides `Delivery.nps`.
        """
        own = Rating.of(self._base, rating, nps)
        return own.score(None if by is None else Banner.of(own.raters, by, period))

    def drivers(self, rating: Any, *, nps: bool | None = None) -> pd.DataFrame:
        """Return each theme's effect on a rating or on NPS, with the other themes held fixed.

        If the study codes sentiment, a theme has a row for each. An effect is an association. Its
        interval, from low to high, allows for sampling error and the model's errors. `share` and
        `rows` say how often the theme is mentioned, and `is_low` that this is too seldom to tell.
        """
        return Rating.of(self._base, rating, nps).drivers()

    def sentiment(self, *, shares: bool = False) -> pd.DataFrame:
        """Return how many respondents have each theme with each sentiment.

        With `shares`, return their weighted shares of the theme's respondents instead.
        """
        if self._base.results.kind == "group":
            raise InputError(
                "Sentiment is by theme.",
                "sentiment_needs_codebook",
                way_out="Make the groups a codebook, with from_groups=True.",
            )
        if self._base.results.sentiments is None:
            raise InputError(NO_SENTIMENT)
        base = self._base
        weights = pd.Series(base.weights if shares else base.counted.astype(int))
        tones = self._base.results.sentiments().items()
        sums = {name: weights.groupby(own, observed=False).sum() for name, own in tones}
        frame = pd.DataFrame(sums).T.rename_axis("theme")
        frame.columns, words = pd.Index(list(frame.columns)), "the words that carry the theme"
        if not shares:
            frame.attrs["about"] = f"Respondents by the sentiment of {words}, unweighted."
            return frame
        about = f"Each theme's respondents, by the sentiment of {words}."
        return self._stated(frame.div(frame.sum(axis=1), axis=0), about)

    def _stated(self, frame: pd.DataFrame, about: str = "") -> pd.DataFrame:
        frame.attrs["about"] = f"{self._base.about} {about}".strip()
        return frame

    def _waves(self, by: Any, period: str | None) -> tuple[Ints, list[str], str]:
        """Return the wave or -1 of each in the base, the waves' names, and what is in none."""
        if by is None:
            respondents = self._base.respondents
            return respondents.wave[self._base.counted], respondents.waves, ""
        variable = banner.variable_in(self._base, by, period)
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
        left_out = banner.listed(variable.take(np.flatnonzero(wave < 0)), True)
        return wave, names, left_out and f"In no wave: {left_out}. "


def _are_alike(base: Base, groups: sparse.csr_array) -> bool:
    """Return whether the waves of each group of respondents had the same open-ends."""
    respondents = base.respondents
    asked = groups @ respondents.open_ends_by_wave[respondents.wave] > 0
    return bool((asked == asked[0]).all())


def _one_wave(names: list[str], filled: Ints, are_added: bool) -> InputError:
    if are_added and names[1:]:
        return InputError(
            f"Only the wave {names[filled[0]]!r} has respondents in the base. In the others, "
            "nobody gave a real answer or passes the filter.",
            "one_wave_in_base",
        )
    return InputError("There is only one wave. Add the next, or name a column of dates or waves.")
