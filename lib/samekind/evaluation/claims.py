"""A paper's claims as rules that the results pass or fail on each data set."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from samekind.evaluation.summary import mean

HOLDS, FAILS, UNCHECKED = "holds", "does not hold", "cannot be checked"


class Finding(NamedTuple):
    holds: bool
    #: The figure that decides it.
    evidence: str


#: Takes the runs on one data set. Returns None if they lack what it needs.
Rule = Callable[[pd.DataFrame], Finding | None]


def judged(results: pd.DataFrame, claims: Mapping[str, Rule]) -> pd.DataFrame:
    """One row per claim. It holds if it does on every data set on which it can be checked."""
    rows = {}
    for claim, rule in claims.items():
        found = {name: rule(runs) for name, runs in results.groupby("data", sort=False)}
        passed = [finding.holds for finding in found.values() if finding is not None]
        verdict = UNCHECKED if not passed else HOLDS if all(passed) else FAILS
        cells = {name: _cell(finding) for name, finding in found.items()}
        rows[claim] = {"verdict": verdict} | cells
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("claim")


def _cell(finding: Finding | None) -> str:
    if finding is None:
        return UNCHECKED
    return f"{'yes' if finding.holds else 'no'}: {finding.evidence}"


def score(runs: pd.DataFrame, method: str, figure: str) -> float:
    """The mean over the seeds. NaN if the method was not run."""
    return mean(runs.loc[runs["method"] == method, figure]) if figure in runs else np.nan


def beats(
    better: Sequence[str], worse: Sequence[str], figures: Sequence[str], runs: pd.DataFrame
) -> Finding | None:
    """Whether each of `better` is above each of `worse` in every figure, on the seeds of both."""
    gaps = []
    for high in better:
        for low in worse:
            seeds = [set(runs.loc[runs["method"] == name, "seed"]) for name in (high, low)]
            both = runs[runs["seed"].isin(seeds[0] & seeds[1])]
            gaps += [score(both, high, name) - score(both, low, name) for name in figures]
    least = np.min(gaps)
    return None if np.isnan(least) else Finding(bool(least > 0), f"{least:+.1f}")
