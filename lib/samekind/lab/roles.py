"""Detect the columns with a survey's ids, weights, dates, ratings and questions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samekind.corpus.dictionary import value_labels, wording
from samekind.corpus.layout import is_id_name
from samekind.corpus.texts import identifier
from samekind.corpus.variables import Variable, Variables
from samekind.study import Study

NAMES_A_WEIGHT = re.compile(r"(?i)weight|wgt|wght|(?<![a-z])wt(?![a-z])|gewicht|poids|ponder|权重")
_RATING = re.compile(r"(?i)nps|csat|recommend|satisf|rating|score|stars|评分")
_QUESTION = re.compile(r"(?i)(survey.?)?(question|open.?end|frage).?(id|name|text|no|number|code)?")
# Survey weights are scaled to a mean near 1, which a parcel's or a person's weight is not.
MEAN_WEIGHTS = (0.5, 2.0)
MAX_RATING = 10
# A column of numbers with more values than this is not offered as the rating.
MAX_POINTS = 15
# A column is offered as the id if at least this share of its values are distinct.
MIN_DISTINCT = 0.1
# A column of questions has at most this many, each with this many rows on average.
MAX_QUESTIONS, ROWS_PER_QUESTION = 50, 5


@dataclass(frozen=True)
class Role:
    """The candidate columns for a role, and the one that was detected."""

    offered: list[str]
    found: str | None


def roles(frame: pd.DataFrame, left_out: Iterable[Any]) -> dict[str, Role]:
    """Return the roles "id", "weight", "date" and "rating". `left_out` are columns of texts."""
    whole, questions, labelled = Variables(frame), wording(frame), value_labels(frame)
    few, texts = whole.sampled(), set(map(str, left_out))
    cells = {str(name): own.dropna() for name, own in few.frame.items() if str(name) not in texts}
    n_values = {name: own.astype(str).nunique() for name, own in cells.items()}
    ids = [name for name in cells if n_values[name] >= max(3, MIN_DISTINCT * len(few))]
    ids = [name for name in ids if is_id_name(name) or " " not in "".join(map(str, cells[name]))]
    named_ids = list(filter(is_id_name, ids))
    # Reading a variable is slow and a survey may have a thousand, so `_type` avoids it.
    types = {name: _type(few, name, own) for name, own in cells.items() if name not in named_ids}
    weights = [name for name, own in types.items() if own in ("number", "scale")]
    dates = [name for name, own in types.items() if own == "date"]
    scales = [name for name in types if name in labelled or name in weights]
    clear_weights = [
        name for name in weights if NAMES_A_WEIGHT.search(name) and _weighs(whole[name])
    ]
    asked = (name for name in types if _RATING.search(f"{name} {questions.get(name, '')}"))
    rating = next((name for name in asked if is_rating(few[name])), None)
    ratings = [n for n in types if n == rating or (n in scales and 1 < n_values[n] <= MAX_POINTS)]
    return {
        "id": Role(ids, next((name for name in named_ids if _is_unique(frame, name)), None)),
        "weight": Role(weights, clear_weights[0] if len(clear_weights) == 1 else None),
        "date": Role(dates, next(iter(dates), None)),
        "rating": Role(ratings, rating),
    }


def question_role(frame: pd.DataFrame) -> Role:
    """Return the candidates for `open_end_column`, in a file with a row for each response."""
    most = min(MAX_QUESTIONS, len(frame) // ROWS_PER_QUESTION)
    few = Variables(frame).sampled().frame
    offered = [
        str(name) for name, own in few.items() if 1 < own.dropna().astype(str).nunique() <= most
    ]
    named = (name for name in offered if _QUESTION.fullmatch(name) and all(_cells(frame, name)))
    return Role(offered, next(named, None))


def delivery_choices(study: Study, chosen: Mapping[str, str | None]) -> dict[str, Any]:
    """Return the arguments of `set_delivery` that give a study these roles."""
    choices: dict[str, Any] = {own: chosen[own] for own in ("weight", "rating") if own in chosen}
    if "date" in chosen:
        banner = [name for name in study.delivery.by if _stays(study, name)]
        choices["by"] = [*banner, *filter(None, [chosen["date"]])]
    return choices


def _stays(study: Study, name: str) -> bool:
    return name in study.typed_columns and study.typed_columns[name].type != "date"


def _type(variables: Variables, name: str, cells: "pd.Series[Any]") -> str | None:
    """Return the type of a column that has digits, unless it is unclear how to read them."""
    if cells.empty or not cells.astype(str).str.contains(r"\d").any():
        return None
    if pd.api.types.is_numeric_dtype(cells):
        return "number"
    return None if variables[name].problem else variables[name].type


def _cells(frame: pd.DataFrame, name: str) -> list[str]:
    return list(map(identifier, frame.iloc[:, list(map(str, frame.columns)).index(name)]))


def _is_unique(frame: pd.DataFrame, name: str) -> bool:
    return all(ids := _cells(frame, name)) and len(set(ids)) == len(ids)


def _weighs(variable: Variable) -> bool:
    weights = variable.numbers(variable.values["missing"] & ~variable.values["guessed"])
    return bool(np.all(weights >= 0) and MEAN_WEIGHTS[0] <= weights.mean() <= MEAN_WEIGHTS[1])


def is_rating(variable: Variable) -> bool:
    """Return whether it is a scale or has small numbers, unlike ages, ids and region codes."""
    numbers = variable.values["number"][~variable.values["missing"]].dropna()
    is_short = (numbers % 0.5 == 0).all() and (numbers.abs() <= MAX_RATING).all()
    is_scale = variable.type in ("scale", "ordered choice") or (
        variable.type == "number" and is_short
    )
    return len(numbers) > 1 and bool(is_scale)
