"""A report in one HTML file, which has no script and loads nothing from anywhere."""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2
import numpy as np
import pandas as pd

from samekind._util.display import cut
from samekind.deliver.findings import Findings
from samekind.deliver.masking import Mask
from samekind.deliver.results import Results

# By the kind of category: how many quotes each has, and from how many they are chosen.
N_QUOTES = {"theme": (3, 20), "group": (5, 5), "sentiment": (0, 0)}
# A theme is quoted with each sentiment that has this share of its texts.
COMMON = 0.2
QUOTE_CHARACTERS = 400
# The map shows at most this many texts, a random sample, and names this many groups.
N_POINTS = 4_000
N_LABELS = 12
MAP_SIZE = (900, 560)


class Entry(NamedTuple):
    """A theme or a group, as the report shows it."""

    anchor: str
    name: str
    #: Without its parents.
    short_name: str
    #: Its row of `Findings.outline`.
    figures: "pd.Series[Any]"
    colour: str | None
    #: Its description or its keywords.
    about: str
    #: Each as pieces of text, and whether each carries the theme.
    quotes: list[list[tuple[str, bool]]]


@dataclass(frozen=True, eq=False)
class Report:
    findings: list[Findings]
    title: str
    mask: Mask
    #: Whether no text is shown but the starred quotes.
    only_starred: bool
    #: The texts that must not be quoted.
    vetoed: list[str]
    #: Of the map, if they are known already.
    positions: Any

    def html(self) -> str:
        source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
        environment = jinja2.Environment(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, finalize=self._masked
        )
        environment.filters |= {
            "shown": self._shown,
            "percent": _percent,
            "points": lambda change: f"{100 * change:+z.1f}",
            "number": "{:,.0f}".format,
        }
        sections = [(own, self._entries(own, n)) for n, own in enumerate(self.findings)]
        tones = (own.results for own in self.findings if own.results.kind == "sentiment")
        maps = (self._map(own.results) for own in self.findings)
        return environment.from_string(source).render(
            report=self,
            tone_colours={own.name: own.colour for results in tones for own in results.categories},
            label_mask=self.mask.for_labels(),
            sections=sections,
            map=next(filter(None, maps), None),
        )

    def _entries(self, findings: Findings, section: int) -> list[Entry]:
        results, entries, quoted = findings.results, [], set[int]()
        parents = results.names[results.is_parent]
        for n, (name, own) in enumerate(findings.outline.iterrows()):
            # A parent's texts are quoted under its themes.
            n_offered = 0 if self.only_starred or name in parents else N_QUOTES[results.kind][1]
            found = results.quotes(str(name), n_offered)
            found = found[findings.base.selected[results.respondents.at(found.index)]]
            found = _to_show(found[found["starred"] | ~found.index.isin(quoted)], findings, name)
            quoted.update(found.index)
            # A group's `about` has its keywords, which are the texts' own words.
            about = "" if self.only_starred and results.kind == "group" else own["about"]
            quotes = [self._quoted(*quote) for quote in found[["text", "clause"]].to_numpy()]
            names = map(self._shown, (name, own["short"]))
            colour = own["colour"] if results.map else None
            entries.append(
                Entry(f"s{section}-{n}", next(names), next(names), own, colour, about, quotes)
            )
        return entries

    def _quoted(self, text: str, clause: str) -> list[tuple[str, bool]]:
        """Return a masked text, cut around its clause. A clause that is all of it is not marked."""
        if len(clause.strip(" .!?。！？")) >= len(text.strip(" .!?。！？")):
            clause = ""
        before, inside, after = self.mask.pieces(text, clause)
        inside = cut(inside, QUOTE_CHARACTERS)
        room = max(40, QUOTE_CHARACTERS - len(inside))
        before = cut(before[::-1], max(room // 2, room - len(after)))[::-1]
        return [(before, False), (inside, True), (cut(after, max(20, room - len(before))), False)]

    def _masked(self, value: Any) -> Any:
        """Mask every string that the template writes. Markup is made of such strings already."""
        return (
            self.mask(value) if isinstance(value, str) and not hasattr(value, "__html__") else value
        )

    def _shown(self, name: Any) -> str:
        """Replace each part of a name that would quote a text which must not be shown."""
        if name in self._stand_ins:
            return self._stand_ins[name]
        return " > ".join(self._stand_ins.get(part, part) for part in str(name).split(" > "))

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        vetoed = "\n".join(self.vetoed).casefold()
        return {
            name: stand_in
            for own in self.findings[::-1]
            for name, stand_in in own.results.revealing_names().items()
            if self.only_starred or name.partition(" (general)")[0].rstrip("…").casefold() in vetoed
        }

    def _map(self, results: Results) -> dict[str, Any] | None:
        """Return the points and the labels of a map, in the picture's units."""
        if results.map is None:
            return None
        places, labels = results.map(self.positions)
        n_texts, step = len(labels), -(-len(labels) // N_POINTS)
        places, labels = places[::step] - places[::step].min(axis=0), labels[::step]
        places = (0.04 + 0.92 * places / np.maximum(places.max(axis=0), 1e-9)) * MAP_SIZE
        names = [self.mask(self._shown(name)) for name in results.names]
        points = [
            (x, y, results.categories[label].colour, names[label])
            for (x, y), label in zip(places.round().astype(int).tolist(), labels, strict=True)
        ]
        shown: list[tuple[float, float, str]] = []
        for label in pd.Series(labels).value_counts().index[:N_LABELS]:
            x, y = np.median(places[labels == label], axis=0).clip(
                (110, 12), (MAP_SIZE[0] - 110, MAP_SIZE[1])
            )
            if all(abs(x - other[0]) > 190 or abs(y - other[1]) > 18 for other in shown):
                shown.append((round(x), round(y), cut(names[label], 30)))
        return {"size": MAP_SIZE, "points": points, "labels": shown, "n_texts": n_texts}


def _to_show(found: pd.DataFrame, findings: Findings, name: Any) -> pd.DataFrame:
    """Keep the starred quotes, then one for each sentiment that is common, then the best."""
    results, wanted = findings.results, np.zeros(len(found), dtype=bool)
    if "sentiment" in found and findings.sentiment is not None and name in findings.sentiment.index:
        n_rows, own = findings.sentiment.T[name], found["sentiment"]
        common = np.flatnonzero(n_rows >= COMMON * n_rows.sum())
        wanted = (~own.duplicated() & own.isin(common)).to_numpy()
    first = np.lexsort([~wanted, ~found["starred"].to_numpy()])
    return found.iloc[first[: max(N_QUOTES[results.kind][0], found["starred"].sum())]]


def _percent(share: float, digits: int = 1) -> str:
    return "–" if np.isnan(share) else f"{share:.{digits}%}"
