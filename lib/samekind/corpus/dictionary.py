"""What a survey file says about its columns: the questions' wording, ids and value labels.

It is kept in the frame's `attrs`, so it goes wherever the frame goes. It is one JSON string there,
because pandas copies `attrs` deeply at every step, and a survey may have thousands of labels.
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
    #: Whether the format itself says that this column holds the texts.
    is_text: bool


def descriptions(frame: pd.DataFrame) -> dict[str, Description]:
    """Return what is known of each column, by its name."""
    return json.loads(frame.attrs.get(ATTRIBUTE, "{}"))


def described(frame: pd.DataFrame, known: Mapping[str, Description]) -> pd.DataFrame:
    """Attach `known` to the frame, and return it."""
    if known := {name: variable for name, variable in known.items() if variable}:
        frame.attrs[ATTRIBUTE] = json.dumps(known, default=str)
    return frame


def wording(frame: pd.DataFrame) -> dict[str, str]:
    """Return the question of each column that has one apart from its name."""
    return {name: v["wording"] for name, v in descriptions(frame).items() if "wording" in v}


def value_labels(frame: pd.DataFrame) -> dict[str, dict[Any, str]]:
    """Return the label of each code, for each column that has such labels."""
    known = descriptions(frame).items()
    return {name: dict(v["value_labels"]) for name, v in known if "value_labels" in v}
