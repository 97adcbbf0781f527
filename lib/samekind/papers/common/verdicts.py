"""A paper's claims, judged on its own data sets against the spread over seeds."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

METRICS = ("ACC", "NMI", "ARI")
HOLDS, FAILS, CLOSE, UNTESTED = "holds", "does not hold", "too close to call", "not tested"
#: From the worst for a claim to the best, each with the word that opens a data set's cell.
SHORT = {FAILS: "no: ", UNTESTED: "", CLOSE: "close: ", HOLDS: "yes: "}
#: Of the interval around a mean gain: a paired t-test at 5% on either side.
CONFIDENCE = 0.9
#: In points. A gain this small is not robust, even if all seeds agree on it.
NEGLIGIBLE = 0.5
SUBSTITUTE = "†"
CLAIMS_TITLE = "The paper's claims"
LEGEND = (
    "A cell has the gain that decides the claim, with its 90% interval over the seeds. A verdict "
    f"needs at least two seeds. {SUBSTITUTE} marks data that are not the paper's own."
)


class Finding(NamedTuple):
    """The verdict on one claim for one data set."""

    verdict: str
    #: The mean gain that decides it, and that gain as it is shown.
    gain: float
    evidence: str


#: Takes the runs on one data set. Returns None if they lack what it needs.
Rule = Callable[[pd.DataFrame], Finding | None]


def by_seed(runs: pd.DataFrame, method: str, figure: str) -> "pd.Series[Any]":
    """Return a method's figure under each seed. Subtracting two of these pairs them by seed."""
    own = runs[runs["method"] == method].reindex(columns=["seed", figure])
    return own.groupby("seed")[figure].mean().dropna().astype(float)


def above_zero(*gains: "pd.Series[Any]", negligible: float = NEGLIGIBLE) -> Finding | None:
    """Judge whether each gain, given by seed, is above zero. The weakest one decides.

    Return None if any gain has no runs.
    """
    known = [gain.dropna() for gain in gains]
    if any(gain.empty for gain in known):
        return None
    return _weakest(_t_test(gain, negligible) for gain in known)


def _t_test(gains: "pd.Series[Any]", negligible: float) -> Finding:
    gain = float(gains.mean())
    if len(gains) == 1:
        return Finding(UNTESTED, gain, f"{gain:+.1f} at one seed")
    margin = stats.t.ppf((1 + CONFIDENCE) / 2, len(gains) - 1) * gains.sem()
    verdict = CLOSE if abs(gain) <= max(margin, negligible) else HOLDS if gain > 0 else FAILS
    return Finding(verdict, gain, f"{gain:+.1f} ± {margin:.1f}")


def _weakest(parts: Iterable[Finding]) -> Finding | None:
    return min(parts, key=lambda part: (list(SHORT).index(part.verdict), part.gain), default=None)


def beats(better: str | Sequence[str], *worse: str, by: Sequence[str] = METRICS) -> Rule:
    """Return the rule that each of `better` is above each of `worse` in every figure."""
    parts = list(product([better] if isinstance(better, str) else better, worse, by))
    return lambda runs: above_zero(
        *(by_seed(runs, high, figure) - by_seed(runs, low, figure) for high, low, figure in parts)
    )


def best_of(runs: pd.DataFrame, methods: Sequence[str], figure: str) -> "pd.Series[Any]":
    """Return the scores, by seed, of the method with the highest mean. Empty unless all ran."""
    each = [by_seed(runs, method, figure) for method in methods]
    return max(each, key=lambda scores: np.inf if scores.empty else scores.mean())


def of_our_formula(rule: Rule) -> Rule:
    """Show a rule's figure without a verdict, since it depends on a formula of ours."""

    def shown(runs: pd.DataFrame) -> Finding | None:
        if (found := rule(runs)) is None:
            return None
        return Finding(UNTESTED, found.gain, f"ours: {found.evidence}")

    return shown


def judged(results: pd.DataFrame, claims: Mapping[str, Rule], own: Collection[str]) -> pd.DataFrame:
    """Return a table with a row for each claim.

    The columns are the verdict on the paper's `own` sets, that on other sets, and one for each set.
    """
    names = sorted(results["data"].unique(), key=lambda name: name not in own)
    runs = dict(iter(results.groupby("data")))
    rows = {}
    for claim, rule in claims.items():
        found = {name: rule(runs[name]) for name in names}
        row = {"verdict": _on_all(found[name] for name in names if name in own)}
        if others := [found[name] for name in names if name not in own]:
            row["on substitutes"] = _on_all(others)
        rows[claim] = row | {marked(name, own): _cell(found[name]) for name in names}
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("claim")
    table.attrs["legend"] = LEGEND
    return table


def marked(name: str, own: Collection[str]) -> str:
    """Return a data set's name, with a mark if it is not one of the paper's own."""
    return name if name in own else name + SUBSTITUTE


def _on_all(found: Iterable[Finding | None]) -> str:
    decisive = _weakest(one for one in found if one is not None and one.verdict != UNTESTED)
    return UNTESTED if decisive is None else decisive.verdict


def _cell(found: Finding | None) -> str:
    return "" if found is None else SHORT[found.verdict] + found.evidence
