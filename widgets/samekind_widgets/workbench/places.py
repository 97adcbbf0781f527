"""Identify a response by its row and open-end, and give open-ends their titles on screen."""

from typing import Any

from samekind import Study
from samekind.corpus.layout import OpenEnd

#: A label in the index of `Study.distinct`.
Place = int | tuple[int, str]


def place_of(study: Study, row: int, open_end: str) -> Place:
    return row if study.corpus.width == 1 else (row, open_end)


def from_page(sent: Any) -> Place:
    """Return a place that has been through JSON, which turns a pair into a list."""
    return (sent[0], sent[1]) if isinstance(sent, list | tuple) else int(sent)


def row_and_open_end(place: Place) -> tuple[int, str | None]:
    return place if isinstance(place, tuple) else (place, None)


def titles(study: Study) -> dict[str, str]:
    """Return the title of each open-end by its name, if the study has several."""
    open_ends = study.corpus.open_ends
    return {own.name: _title(study, own) for own in open_ends} if open_ends[1:] else {}


def question(study: Study, unit: int) -> str:
    """Return the title of a response's open-end; "" if that is just a column name, like "text"."""
    corpus = study.corpus
    title = _title(study, own := corpus.open_ends[corpus.open_end_of_unit[unit]])
    return title if corpus.open_ends[1:] or title != own.name or " " in title else ""


def _title(study: Study, open_end: OpenEnd) -> str:
    return open_end.wording or study.wording.get(open_end.name, open_end.name)
