"""A rating beside the themes: its means by theme, its score by segment, and its drivers."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Flags, Floats
from samekind.corpus.variables import Variable
from samekind.corpus.variables.bands import BLANK, OTHER
from samekind.corpus.variables.variable import one_hot
from samekind.deliver import banner
from samekind.deliver.banner import Banner
from samekind.deliver.results import Base
from samekind.deliver.shares import percent
from samekind.errors import InputError, count
from samekind.estimate import differences, drivers
from samekind.estimate.drivers import Terms

#: The classes of the Net Promoter Score: the lowest rating of each, and what it scores.
NPS_CLASSES = {"promoters": (9, 100), "passives": (7, 0), "detractors": (0, -100)}
TOTAL = "Total"
ASSOCIATION = "This is association: it does not show that a theme causes the rating."
_ASKS_FOR_NPS = re.compile(r"(?<![a-z])nps(?![a-z])|recommend|promoter", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Rating:
    """A variable of numbers, read as they are or as NPS."""

    base: Base
    variable: Variable
    is_nps: bool
    #: Whether it has whole numbers from 0 to 10, as NPS needs.
    may_be_nps: bool

    @classmethod
    def of(cls, base: Base, column: Any, nps: bool | None = None) -> "Rating":
        """Read a rating. If `nps` is None, the delivery decides, or else its name and values."""
        variable = base.respondents.variables_for([column])[column].checked()
        name, values = variable.name, variable.values
        if values["number"].isna().all():
            raise InputError(
                f"The column {name!r} holds no ratings. Name one of numbers.",
                "no_ratings",
                way_out=f"To score its values, list them in set_variable({name!r}, order=...).",
            )
        numbers = values["number"][~values["missing"]].dropna()
        fits = bool(numbers.isin(range(11)).all() and numbers.max() > 5)
        if nps is None and name == base.delivery.rating:
            nps = base.delivery.nps
        if nps and not fits:
            raise InputError(
                f"NPS needs whole ratings from 0 to 10, and {name!r} runs from {numbers.min():g} "
                f"to {numbers.max():g}.",
                "not_nps",
                way_out="Give nps=False, or declare its codes with set_variable(missing=...).",
            )
        wording = f"{name} {base.respondents.wording.get(name, '')}"
        is_asked = bool(_ASKS_FOR_NPS.search(wording)) and numbers.max() >= 9
        rating = cls(base, variable, bool(fits and is_asked if nps is None else nps), fits)
        if not base.weights[rating.is_given & base.answered].any():
            raise InputError(
                f"No respondent with a text has a number in the column {name!r}.", "nobody_rated"
            )
        return rating

    @cached_property
    def numbers(self) -> Floats:
        """Each respondent's rating; NaN where it is missing."""
        return self.variable.numbers(self.variable.values["missing"])

    @cached_property
    def is_given(self) -> Flags:
        return ~np.isnan(self.numbers)

    @cached_property
    def scores(self) -> Floats:
        """What each respondent adds to the score: their rating, or their class's points."""
        if not self.is_nps:
            return self.numbers
        lowest, points = zip(*NPS_CLASSES.values(), strict=True)
        return np.select([self.numbers >= own for own in lowest], list(points), np.nan)

    @property
    def title(self) -> str:
        return "NPS" if self.is_nps else f"mean of “{self.variable.name}”"

    def means(self) -> pd.DataFrame:
        base, rated = self.base, self.is_given & self.base.answered
        weights, holds, level = base.weights * rated, base.results.holds, base.delivery.level
        found = differences.means(self.numbers, weights, holds, level=level)
        columns = {"mean": found.value, "low": found.low, "high": found.high}
        frame = pd.DataFrame({"rows": holds[rated].sum(axis=0), **columns}, base.results.names)
        centre = np.average(self.numbers[rated], weights=weights[rated])
        frame.attrs["about"] = (
            f"{base.about} “{self.variable.name}” has a mean of {centre:.2f} in the "
            f"{count(int(rated.sum()), 'respondent')} who gave it and a text."
            f"{self._about_values(base.answered)} {self._about_sampling}"
        )
        return frame

    @cached_property
    def raters(self) -> Base:
        """The base of all who gave the rating. If some lack a weight, only those with a text."""
        base = self.base
        with suppress(InputError):
            base = Base.checked(base.results, base.delivery.changed({"base": "all"}))
        counted = base.counted & self.is_given
        return replace(base, counted=counted, weights=base.weights * counted)

    def score(self, columns: Banner | None) -> pd.DataFrame:
        """Return the score in total and in each column of a banner of `raters`."""
        base, groups = self.raters, sparse.csr_array(self.raters.counted[None], dtype=float)
        index = pd.MultiIndex.from_tuples([(TOTAL, TOTAL), *(columns.index if columns else [])])
        groups = sparse.vstack([groups, columns.groups], format="csr") if columns else groups
        frame = banner.sizes_of(groups, base.weights).set_axis(index)
        scale = (-100, 100) if self.is_nps else None
        found = differences.means(self.scores, base.weights, groups.T, scale, base.delivery.level)
        frame = frame.assign(
            score=found.value, low=found.low, high=found.high, mark="", letters="", letter=""
        )
        for name, (_, points) in NPS_CLASSES.items() if self.is_nps else ():
            frame[name] = groups @ (base.weights * (self.scores == points)) / frame["weighted"]
        said = [self._about_raters + self._about_values(base.selected), self._about_sampling]
        if columns:
            sums = self._sums(groups)
            total, inside = sums[:, :1], sums[:, 1:]
            marks = columns.marks(*differences.compare_means(inside, total - inside))
            letters = columns.letters(
                lambda one, other: differences.compare_means(inside[:, one], inside[:, other])
            )
            frame = frame.assign(
                mark=["", *marks[:, 0]],
                letters=["", *letters[:, 0]],
                letter=["", *columns.column_letters],
            )
            said.append(columns.about_tests("score", "sampling error"))
        frame.attrs["about"] = " ".join(said)
        return frame

    def change(self, times: Banner) -> pd.DataFrame | None:
        """Return the score in the last two of a banner's times, if it differs between them."""
        sizes = times.sizes.reset_index(drop=True)
        last = sizes.index[(sizes["respondents"] > 0) & ~times.index.isin([OTHER, BLANK], 1)][-2:]
        if len(last) < 2 or times.is_low[last].any():
            return None
        sums = self._sums(times.groups[last])
        p_value, _ = differences.compare_means(sums[:, :1], sums[:, 1:])
        return self.score(times).iloc[last + 1] if differences.discoveries(p_value).any() else None

    def _sums(self, groups: sparse.csr_array) -> Floats:
        scores = np.nan_to_num(self.scores)
        return differences.rating_sums(scores, self.raters.weights, groups)[..., None]

    def drivers(self) -> pd.DataFrame:
        """Return the effects. `attrs` has the score's name, the base's size and `jointly`."""
        base = self.base
        rated = np.flatnonzero(self.is_given & base.answered)
        (terms, index), weights = self._terms(), base.weights[rated]
        terms = replace(terms, holds=terms.holds[rated])
        # With one theme to a respondent, there are no others to hold fixed.
        jointly = bool(terms.holds.sum(axis=1).max() > 1)
        found, p_values = drivers.drivers(
            self.scores[rated], weights, terms, jointly, base.delivery.level
        )
        sizes = banner.sizes_of(terms.holds.T, weights)
        n_others = weights.sum() ** 2 / (weights @ weights) - sizes["effective"]
        is_low = banner.is_low(np.minimum(sizes["effective"], n_others))
        columns = {
            "effect": found.value,
            "low": found.low,
            "high": found.high,
            "share": sizes["weighted"].to_numpy() / weights.sum(),
            "rows": sizes["respondents"].to_numpy(),
            "mark": banner.marks(np.where(is_low, np.nan, p_values), found.value > 0),
            "is_low": is_low,
        }
        frame = pd.DataFrame(columns, index).query("rows > 0")
        frame = frame.sort_values("effect", ascending=False, kind="stable")
        others = "with the other themes held fixed" if jointly else "against all other respondents"
        name = "NPS" if self.is_nps else f"“{self.variable.name}”"
        about = (
            f"Base: {count(len(rated), 'respondent')} who gave “{self.variable.name}” and a "
            f"text{base.conditions}. An effect is the difference in {name} that goes with a "
            f"mention, {others}. {ASSOCIATION} Each {percent(base.delivery.level)} interval "
            f"allows for {base.errors_in_words}. {banner.HIGHER} and {banner.LOWER} mark an effect "
            "that passes the test, which allows for the number of effects."
        )
        frame.attrs = {"about": about, "of": name, "n": len(rated), "jointly": jointly}
        return frame

    def _terms(self) -> tuple[Terms, pd.Index]:
        """Return the innermost themes, by sentiment if the study codes it, and their names."""
        base, results = self.base, self.base.results
        themes = np.flatnonzero(~results.is_parent)
        noise, names = drivers.unreliability(base.tally())[themes], results.names[themes]
        if results.kind != "theme" or results.sentiments is None or results.tones is None:
            holds = sparse.csr_array(results.holds[:, themes], dtype=float)
            return Terms(holds, np.arange(len(themes)), noise, 0 * noise), names
        by_theme, tones = results.sentiments(), results.tones()
        sentiments = by_theme[names[0]].cat.categories
        holds = sparse.hstack(
            [one_hot(by_theme[name].cat.codes, len(sentiments)) for name in names], format="csr"
        )
        of_tones = drivers.unreliability(replace(base, results=tones).tally())
        theme, tone = np.divmod(np.arange(holds.shape[1]), len(sentiments))
        terms = Terms(
            holds, theme, noise[theme], of_tones[tones.names.get_indexer(sentiments)][tone]
        )
        return terms, pd.MultiIndex.from_product([names, sentiments], names=["theme", "sentiment"])

    @property
    def _about_raters(self) -> str:
        base = self.raters
        whom = f"{count(int(base.counted.sum()), 'respondent')} who gave “{self.variable.name}”"
        nps = " NPS is the percentage of promoters (9 or 10) less that of detractors (0 to 6)."
        text = " and a text" * (base.delivery.base != "all")
        return f"Base: {whom}{text}{base.conditions}.{nps * self.is_nps}"

    @property
    def _about_sampling(self) -> str:
        return f"Each {percent(self.base.delivery.level)} interval here is for sampling error."

    def _about_values(self, among: Flags) -> str:
        """Say which range of numbers a score covers, and which cells it leaves out."""
        rating = self.variable.take(np.flatnonzero(among))
        values = rating.values
        points = values[(rating.counts > 0) & ~values["missing"]].dropna(subset="number")
        ends = points.sort_values("number").iloc[[0, -1]][["label", "number"]].to_numpy()
        low, high = (
            f"{number:.10g}" + ("" if any(map(str.isdigit, label)) else f" ({label})")
            for label, number in ends
        )
        left_out = {"missing": values["missing"], "no number": rating.is_unread}
        said = {why: banner.listed(rating, own) for why, own in left_out.items()}
        return (
            f" Values from {low} to {high} were {'used' if self.is_nps else 'averaged'}."
            + "".join(f" Left out as {why}: {cells}." for why, cells in said.items() if cells)
        )
