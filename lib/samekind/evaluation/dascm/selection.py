"""Pick from the results the runs that the tables and the claims speak of."""

from collections.abc import Sequence

import pandas as pd

from samekind.evaluation.summary import METRICS, of_methods

__all__ = ["METRICS", "PHASES", "completed", "runs_of"]

#: What the paper splits DASCM's cost into.
PHASES = ("representation", "selection", "answers", "clustering")


def completed(results: pd.DataFrame) -> pd.DataFrame:
    """Add, empty, the columns that only some of the methods fill."""
    some = ["b", "questions", "unasked ACC", "unasked ACC before"]
    some += [f"{phase} seconds" for phase in PHASES]
    return results.reindex(columns=list(dict.fromkeys([*results.columns, *some])))


def runs_of(results: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """Return the runs of these methods, in their order. Of DASCM, those at the largest b."""
    is_dascm = results["method"] == "DASCM"
    kept = results[~is_dascm | (results["b"] == results.loc[is_dascm, "b"].max())]
    return of_methods(kept, methods)
