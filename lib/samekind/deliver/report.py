"""A report in one HTML file, which has no script and loads nothing from anywhere."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from jinja2.runtime import Context

from samekind._util.display import cut
from samekind.deliver import charts, grids, headlines
from samekind.deliver.banner import LOW_BASE
from samekind.deliver.document import Chapter, Document
from samekind.deliver.grids import Grid

N_PAIRS = 5
# The map shows at most this many texts, a random sample, and names this many groups.
N_POINTS = 4_000
N_LABELS = 12
MAP_SIZE = (900, 560)


def html(document: Document, positions: Any) -> str:
    """Return the report. `positions` are those of the groups' map, if they are known already."""
    return _rendered("report.html", document, document.sections, positions)


def fragment(document: Document, *sections: str) -> str:
    """Return those of these sections that the report has, for another page to show.

    It begins with its style sheet, so it belongs in a shadow root. The page sets the colours.
    """
    return _rendered("fragment.html", document, list(filter(document.has, sections)), None)


@cache
def _environment() -> jinja2.Environment:
    """Return the environment, which compiles each template only once."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_masked,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["along"] = _along
    environment.tests["known"] = lambda number: not np.isnan(number)
    environment.globals |= {"charts": charts, "grids": grids, "low_base": LOW_BASE}
    return environment


@jinja2.pass_context
def _masked(context: Context, value: Any) -> Any:
    """Mask every string that a template writes. Markup is made of such strings already."""
    is_text = isinstance(value, str) and not hasattr(value, "__html__")
    return context["mask"](value) if is_text else value


def _rendered(template: str, document: Document, sections: Sequence[str], positions: Any) -> str:
    maps = (_map(own, positions) for own in document.whole if "map" in sections)
    tables = ((own, _tables(document, own)) for own in document.chapters if "tables" in sections)
    page = _environment().get_template(template)
    return page.render(
        document=document,
        mask=document.mask.for_labels(),
        sections=sections,
        topics=headlines.topics(document) if "findings" in sections else [],
        has_score="score" in sections and document.score is not None,
        has_chapters=not set(sections).isdisjoint(["shares", "quotes", "trends", "drivers"]),
        tables={chapter: found for chapter, found in tables if found},
        map=next(filter(None, maps), None),
    )


def _tables(document: Document, chapter: Chapter) -> list[Grid]:
    """Return a chapter's banner tables and, once for each codebook, its others."""
    banners = filter(None, [chapter.findings.breakdown, chapter.findings.by_wave])
    found: list[Grid | None] = [grids.banner_table(chapter, own) for own in banners]
    if chapter in document.whole and chapter.findings.results.kind != "sentiment":
        found += [grids.sentiment(chapter), grids.means(chapter), grids.together(chapter, N_PAIRS)]
    return list(filter(None, found))


def _along(number: float, ticks: list[float], start: float = 0, end: float = 100) -> float:
    """Return where a number lies between `start` and `end`, on an axis with these ticks."""
    return round(start + (end - start) * (number - ticks[0]) / (ticks[-1] - ticks[0] or 1), 1)


def _map(chapter: Chapter, positions: Any) -> dict[str, Any] | None:
    """Return the points and the labels of a map, in the picture's units."""
    if (results := chapter.findings.results).map is None:
        return None
    places, labels = results.map(positions)
    n_texts, step = len(labels), -(-len(labels) // N_POINTS)
    places, labels = places[::step] - places[::step].min(axis=0), labels[::step]
    places = (0.04 + 0.92 * places / np.maximum(places.max(axis=0), 1e-9)) * MAP_SIZE
    names = list(map(chapter.name, results.names))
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
