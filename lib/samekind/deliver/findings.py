"""The tables that a report, a workbook or a screen shows of one `Results`."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from samekind.deliver import shares
from samekind.deliver.delivery import Delivery
from samekind.deliver.results import Base, Results
from samekind.deliver.tables import Breakdown, Tables
from samekind.errors import InputError


@dataclass(frozen=True, eq=False)
class Findings:
    """Each table is computed on first use. One that does not apply is None."""

    results: Results
    delivery: Delivery

    @cached_property
    def base(self) -> Base:
        return Base.checked(self.results, self.delivery)

    @property
    def interval(self) -> str:
        """The heading of a column of intervals."""
        return f"{shares.percent(self.delivery.level)} interval"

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
    def changes(self) -> pd.DataFrame | None:
        """Between the last two waves or, with only one, the last two periods of the table."""
        has_waves = len(self.results.respondents.waves) > 1 and self.delivery.wave is None
        over_time = self.breakdown.over_time if self.breakdown and not has_waves else ()
        try:
            return self.tables.changes(
                next(iter(over_time), None), self.delivery.period if over_time else None
            )
        except InputError:  # there is only one wave
            return None

    @cached_property
    def together(self) -> pd.DataFrame | None:
        pairs = self.tables.together()
        return pairs if len(pairs) else None

    @cached_property
    def means(self) -> pd.DataFrame | None:
        if self.delivery.rating is None:
            return None
        return self.tables.means(self.delivery.rating).loc[self.shares.index]

    @cached_property
    def sentiment(self) -> pd.DataFrame | None:
        is_coded = self.results.sentiments is not None and self.results.kind == "theme"
        return self.tables.sentiment() if is_coded else None

    @cached_property
    def accuracy(self) -> pd.DataFrame | None:
        if not self.base.n_audited:
            return None
        return shares.accuracy(self.base).loc[self.shares.index]

    @cached_property
    def method(self) -> dict[str, str]:
        """How the figures came about, in sentences by heading."""
        base = self.base.description
        method = {"Base": f"{base[0].upper()}{base[1:]}.", **self.results.method}
        if "Audit" not in method:
            method["Audit"] = shares.about_audit(self.base)
        return method
