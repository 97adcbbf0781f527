"""The variables that Deliver offers for each use."""

from typing import NamedTuple

from samekind import Study
from samekind.corpus.variables import Variable
from samekind.lab.roles import NAMES_A_WEIGHT, is_rating


class Columns(NamedTuple):
    """A chosen variable stays on offer even if it no longer fits, so that it can be taken out."""

    banner: list[str]
    dates: list[str]
    weights: list[str]
    ratings: list[str]

    @classmethod
    def of(cls, study: Study) -> "Columns":
        chosen, corpus, sample = study.delivery, study.corpus, study.typed_columns.sampled()
        keys = (corpus.layout.id_column, corpus.layout.open_end_column)
        taken = [*study.text_columns, *(corpus.frame.columns[i] for i in keys if i is not None)]
        variables = [sample[name] for name in sample.names_beside(taken)]
        variables = [own for own in variables if own.type != "text" and own.counts.any()]
        weights = [own for own in variables if own.name != chosen.rating and _is_weight(own)]
        ratings = [own for own in variables if own.name != chosen.weight and is_rating(own)]
        return cls(
            _names(variables, *chosen.by),
            _names([own for own in variables if own.type == "date"]),
            _names(weights, chosen.weight),
            _names(ratings, chosen.rating),
        )


def _is_weight(variable: Variable) -> bool:
    """A few small whole numbers are offered as weights only under such a name."""
    is_named = bool(NAMES_A_WEIGHT.search(variable.name))
    return variable.type == "number" or (variable.type == "scale" and is_named)


def _names(variables: list[Variable], *chosen: str | None) -> list[str]:
    return list(filter(None, dict.fromkeys([*(own.name for own in variables), *chosen])))
