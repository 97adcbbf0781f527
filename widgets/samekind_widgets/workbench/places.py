"""Where a text is in a study: its row or, if a row has several responses, its open-end too."""

from typing import Any

from samekind import Study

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
    """Return the wording of each open-end, or else its name. A study of only one needs none."""
    open_ends = study.corpus.open_ends
    return {own.name: own.wording or own.name for own in open_ends} if open_ends[1:] else {}
