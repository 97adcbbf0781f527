"""The tables that a report, a workbook or a screen shows of one `Results`."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from samekind.corpus.variables.bands import BLANK, OTHER
from samekind.deliver import banner, shares
from samekind.deliver.banner import Banner
from samekind.deliver.delivery import Delivery
from samekind.deliver.ratings import Rating
from samekind.deliver.results import Base, Results
from samekind.deliver.rows import WAVE_COLUMN
from samekind.deliver.tables import Breakdown, Tables
from samekind.errors import InputError


@dataclass(frozen=True, eq=False)
class Findings:
    """The tables of one `Results`. Each is computed on first use, or is None if it cannot apply."""

    results: Results
    delivery: Delivery

    @cached_property
    def base(self) -> Base:
        return Base.checked(self.results, self.delivery)

    @property
    def interval(self) -> str:
        """The heading of a column of intervals."""
        return f"{shares.percent(self.delivery.level)} interval"

    @property
    def about_intervals(self) -> str:
        return shares.about_intervals(self.base)

    @cached_property
    def is_low(self) -> bool:
        """Whether the whole base is too small for a finding."""
        sizes = banner.sizes_of(self.base.counted[None], self.base.weights)
        return bool(banner.is_low(sizes["effective"][0]))

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.base)

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Rows, share, low and high: the largest first, and each parent before its themes."""
        counts = shares.counts(self.base)
        rank = counts["share"].rank(method="first", ascending=False).to_numpy()
        paths = [rank[[*own.parents, i]].tolist() for i, own in enumerate(self.results.categories)]
        return counts.iloc[sorted(range(len(paths)), key=paths.__getitem__)]

    @cached_property
    def only_parents(self) -> set[str]:
        """The headings with one theme and no other text, which would repeat its figures."""
        categories, rows = self.results.categories, self.shares["rows"]
        children: dict[int, list[str]] = {}
        for own in categories:
            if own.parents and categories[own.parents[-1]].is_heading:
                children.setdefault(own.parents[-1], []).append(own.name)
        lone = {categories[i].name: names[0] for i, names in children.items() if not names[1:]}
        return {parent for parent, child in lone.items() if rows[parent] == rows[child]}

    @cached_property
    def outline(self) -> pd.DataFrame:
        """`shares` as a reader sees it: without `only_parents`, and with how each is shown.

        `short` is a name without the parents that are listed above it, and `depth` counts those.
        """
        categories, rows = self.results.categories, {}
        for own in categories:
            listed = [categories[i].name for i in own.parents]
            listed = [name for name in listed if name not in self.only_parents]
            short = own.name.removeprefix(listed[-1] + " > " if listed else "")
            rows[own.name] = (short, len(listed), own.colour, own.about)
        shown = pd.DataFrame.from_dict(rows, "index", None, ["short", "depth", "colour", "about"])
        return self.shares.drop(list(self.only_parents)).join(shown)

    @cached_property
    def breakdown(self) -> Breakdown | None:
        if not self.delivery.by:
            return None
        table = self.tables.by(list(self.delivery.by), self.delivery.period)
        return table.in_order(self.shares.index)

    @cached_property
    def segments(self) -> list[tuple[str, str]]:
        """The columns of `breakdown` that are neither periods nor leftovers."""
        if (table := self.breakdown) is None:
            return []
        times = (*table.over_time, *[WAVE_COLUMN] * self._has_waves_in_banner)
        columns = (own for own in table.bases.index if own[0] not in times)
        return [own for own in columns if own[1] not in (OTHER, BLANK)]

    @cached_property
    def by_wave(self) -> Breakdown | None:
        waves = Banner.of_waves(self.base)
        return (
            Breakdown.of(waves) if len(waves.index) > 1 and not self._has_waves_in_banner else None
        )

    @property
    def _has_waves_in_banner(self) -> bool:
        return WAVE_COLUMN in self.delivery.by and len(self.results.respondents.waves) > 1

    @cached_property
    def trends(self) -> list[Breakdown]:
        """A table for the waves and for each column of dates, whose intervals have sampling error.

        Without that, a reader would take chance for movement.
        """
        base = replace(self.base, delivery=self.delivery.changed({"sampling_error": True}))
        dates = self.breakdown.over_time if self.breakdown else ()
        banners = [Banner.of(base, [name], self.delivery.period) for name in dates]
        about = f"{base.about} {shares.about_intervals(base)}"
        return [
            replace(Breakdown.of(own), about=about)
            for own in [Banner.of_waves(base), *banners]
            if sum(~own.is_low & ~own.index.isin([OTHER, BLANK], 1)) > 1
        ]

    @cached_property
    def changes(self) -> pd.DataFrame | None:
        """Between the last two waves or, with only one, the last two periods of the table."""
        try:
            return self.tables.changes(*self._time)
        except InputError:  # there is only one wave
            return None

    @cached_property
    def _time(self) -> tuple[str | None, str | None]:
        """The column of dates and the period that changes compare; None to compare waves."""
        has_waves = len(self.results.respondents.waves) > 1 and self.delivery.wave is None
        over_time = self.breakdown.over_time if self.breakdown and not has_waves else ()
        return (over_time[0], self.delivery.period) if over_time else (None, None)

    @cached_property
    def together(self) -> pd.DataFrame | None:
        pairs = self.tables.together()
        return pairs if len(pairs) else None

    @cached_property
    def rating(self) -> Rating | None:
        """The chosen rating, if anyone with a text gave it."""
        if self.delivery.rating is None:
            return None
        try:
            return Rating.of(self.base, self.delivery.rating)
        except InputError as error:
            if error.code == "nobody_rated" and self.results.respondents.corpus.open_ends[1:]:
                return None  # another open-end may have raters
            raise

    @cached_property
    def means(self) -> pd.DataFrame | None:
        return self.rating.means().loc[self.shares.index] if self.rating else None

    @cached_property
    def drivers(self) -> pd.DataFrame | None:
        return self.rating.drivers() if self.rating and self.results.kind != "sentiment" else None

    @cached_property
    def score(self) -> pd.DataFrame | None:
        """The rating's score in total, by the chosen columns other than itself, and by wave."""
        if (rating := self.rating) is None:
            return None
        names = [name for name in self.delivery.by if name != rating.variable.name]
        columns = Banner.of(rating.raters, names, self.delivery.period) if names else None
        waves = Banner.of_waves(rating.raters)
        if len(waves.index) > 1 and not self._has_waves_in_banner:
            columns = columns.beside(waves) if columns else waves
        return rating.score(columns)

    @cached_property
    def score_change(self) -> pd.DataFrame | None:
        """The score in the last two waves or periods, if their difference passes the test."""
        if self.rating is None:
            return None
        (column, period), raters = self._time, self.rating.raters
        columns = Banner.of(raters, [column], period) if column else Banner.of_waves(raters)
        return self.rating.change(columns)

    @cached_property
    def sentiment(self) -> pd.DataFrame | None:
        """Each theme's respondents by sentiment, as weighted shares."""
        is_coded = self.results.sentiments is not None and self.results.kind == "theme"
        return self.tables.sentiment(shares=True) if is_coded else None

    @cached_property
    def accuracy(self) -> pd.DataFrame | None:
        if not self.base.n_audited:
            return None
        return shares.accuracy(self.base).loc[self.shares.index]

    @cached_property
    def method(self) -> dict[str, str]:
        """The method behind the figures, in sentences by heading."""
        base = self.base.description
        own = self.results.method
        method = {"Base": f"{base[0].upper()}{base[1:]}.", **own}
        method["Audit"] = own.get("Audit") or shares.about_audit(self.base)
        return dict(sorted(method.items(), key=lambda item: item[0] == "Model"))
