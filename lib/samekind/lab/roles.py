"""The columns that say who answered, with what weight, when, and with what rating."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from samekind.corpus.dictionary import wording
from samekind.corpus.layout import is_id_name
from samekind.corpus.texts import identifier
from samekind.corpus.variables import Variable, Variables
from samekind.study import Study

_WEIGHT = re.compile(r"(?i)weight|wgt|wght|(?<![a-z])wt(?![a-z])|gewicht|poids|ponder|权重")
_RATING = re.compile(r"(?i)nps|csat|recommend|satisf|rating|score|stars|评分")
# Survey weights are scaled to a mean near 1, which a parcel's or a person's weight is not.
MEAN_WEIGHTS = (0.5, 2.0)
MAX_RATING = 10
# A column is offered as the id if this share of its rows have a value of their own, at least.
MIN_DISTINCT = 0.1


@dataclass(frozen=True)
class Role:
    """The columns that could serve, and the one that clearly does."""

    offered: list[str]
    found: str | None


def roles(frame: pd.DataFrame, left_out: Iterable[Any]) -> dict[str, Role]:
    """Return the roles "id", "weight", "date" and "rating". `left_out` are columns of texts."""
    whole, questions = Variables(frame), wording(frame)
    sample = [whole.sampled()[name] for name in whole.names_beside(left_out)]
    ids = [
        own.name for own in sample if len(own.values) >= max(3, MIN_DISTINCT * len(own.is_blank))
    ]
    named_ids = [name for name in ids if is_id_name(name)]
    others = [own for own in sample if own.name not in named_ids]
    weights = [own.name for own in others if own.type in ("number", "scale")]
    dates = [own.name for own in others if own.type == "date" and not own.problem]
    ratings = [own.name for own in others if _is_rating(own)]
    clear_weights = [name for name in weights if _WEIGHT.search(name) and _weighs(whole[name])]
    clear_ratings = [name for name in ratings if _RATING.search(f"{name} {questions.get(name)}")]
    return {
        "id": Role(ids, next((name for name in named_ids if _is_unique(frame, name)), None)),
        "weight": Role(weights, clear_weights[0] if len(clear_weights) == 1 else None),
        "date": Role(dates, next(iter(dates), None)),
        "rating": Role(ratings, next(iter(clear_ratings), None)),
    }


def delivery_choices(study: Study, chosen: Mapping[str, str | None]) -> dict[str, Any]:
    """Return the arguments of `set_delivery` that give a study these roles."""
    choices: dict[str, Any] = {own: chosen[own] for own in ("weight", "rating") if own in chosen}
    if "date" in chosen:
        banner = [name for name in study.delivery.by if _stays(study, name)]
        choices["by"] = [*banner, *filter(None, [chosen["date"]])]
    return choices


def _stays(study: Study, name: str) -> bool:
    return name in study.typed_columns and study.typed_columns[name].type != "date"


def _is_unique(frame: pd.DataFrame, name: str) -> bool:
    ids = list(map(identifier, frame.iloc[:, list(map(str, frame.columns)).index(name)]))
    return all(ids) and len(set(ids)) == len(ids)


def _weighs(variable: Variable) -> bool:
    weights = variable.numbers(variable.values["missing"] & ~variable.values["guessed"])
    return bool(np.all(weights >= 0) and MEAN_WEIGHTS[0] <= weights.mean() <= MEAN_WEIGHTS[1])


def _is_rating(variable: Variable) -> bool:
    numbers = variable.values["number"][~variable.values["missing"]].dropna()
    is_scale = (numbers % 0.5 == 0).all() and (numbers.abs() <= MAX_RATING).all()
    return variable.type != "date" and len(numbers) > 1 and bool(is_scale)
