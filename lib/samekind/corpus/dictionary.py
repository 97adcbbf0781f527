"""What a survey file says about its columns: the questions' wording, ids, labels and formats.

It is kept in the frame's `attrs`, so it goes wherever the frame goes. It is one JSON string there,
because pandas copies `attrs` deeply at every step, and a survey may have thousands of labels.

The cells of a labelled column are its codes or their labels. `codes_by_label` leads back to the
codes, so nothing that the file held is lost.
"""

import json
from collections.abc import Mapping
from typing import Any, TypedDict

import pandas as pd

ATTRIBUTE = "samekind:variables"


class Description(TypedDict, total=False):
    #: The question as it was asked.
    wording: str
    #: The survey tool's own id, where it is not the column's name.
    id: str
    #: Pairs of a code and its label.
    value_labels: list[tuple[Any, str]]
    #: Pairs of a code and another label that cells have for it: a later wave's, or one that was
    #: made distinct because two codes share a label.
    other_labels: list[tuple[Any, str]]
    #: The first and last code of each range that is declared missing.
    missing: list[tuple[Any, Any]]
    #: Whether the format itself says that this column holds the texts.
    is_text: bool
    #: SPSS's format, level of measurement and display width.
    format: str
    measure: str
    width: int
    #: The label and the multiple-response sets of an SPSS file. Its first column has them.
    file_label: str
    sets: dict[str, dict[str, Any]]


def descriptions(frame: pd.DataFrame) -> dict[str, Description]:
    """Return what is known of each column, by its name."""
    return json.loads(frame.attrs.get(ATTRIBUTE, "{}"))


def described(frame: pd.DataFrame, known: Mapping[str, Description]) -> pd.DataFrame:
    """Attach `known` to the frame, and return it."""
    if known := {name: about for name, about in known.items() if about}:
        frame.attrs[ATTRIBUTE] = json.dumps(known, default=str)
    return frame


def wording(frame: pd.DataFrame) -> dict[str, str]:
    """Return the question of each column that has one apart from its name."""
    asked = {name: about.get("wording", name) for name, about in descriptions(frame).items()}
    return {name: question for name, question in asked.items() if question != name}


def value_labels(frame: pd.DataFrame) -> dict[str, dict[Any, str]]:
    """Return the label of each code, for each column that has such labels."""
    known = descriptions(frame).items()
    return {name: dict(v["value_labels"]) for name, v in known if "value_labels" in v}


def labels_by_code(about: Description) -> dict[Any, str]:
    """Return the label that stands for each code in the cells of one file."""
    return dict([*about.get("value_labels", []), *about.get("other_labels", [])])


def codes_by_label(about: Description) -> dict[str, Any]:
    """Return the code that each label stands for. If it has had several, the first wins."""
    pairs = [*about.get("value_labels", []), *about.get("other_labels", [])]
    return {label: code for code, label in reversed(pairs)}


def declared_missing(about: Description, code: Any) -> bool:
    is_comparable = isinstance(code, str | int | float)
    return is_comparable and any(
        isinstance(code, str) == isinstance(first, str) and first <= code <= last
        for first, last in about.get("missing", [])
    )


def without_missing(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with empty cells in place of the values that are declared missing."""
    known, shown = descriptions(frame), frame.copy(deep=False)
    for i, name in enumerate(frame.columns):
        if "missing" in (about := known.get(str(name), {})):
            column, codes = frame.iloc[:, i], codes_by_label(about)
            cells = column.dropna().drop_duplicates().tolist()
            gone = [cell for cell in cells if declared_missing(about, codes.get(cell, cell))]
            if gone:
                column = column.astype("Int64") if column.dtype.kind == "i" else column
                shown.isetitem(i, column.mask(column.isin(gone)).array)
    return shown
