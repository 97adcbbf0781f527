"""The DASCM paper's claims, each as a rule that the results pass or fail on each data set."""

from functools import partial

import numpy as np
import pandas as pd

from samekind.evaluation.claims import FAILS, HOLDS, UNCHECKED, Finding, Rule, beats, judged
from samekind.evaluation.dascm.plan import BASELINES
from samekind.evaluation.dascm.selection import METRICS, PHASES, runs_of
from samekind.evaluation.summary import mean

__all__ = ["CLAIMS", "FAILS", "HOLDS", "UNCHECKED", "Finding", "Rule", "verdicts"]

# The paper's leads in NMI over its best baseline at b = 1,000, on the data that can be had.
PUBLISHED_LEADS = {"bbc": 12.3, "acm": 10.65, "citeseer": 4.68, "rcv1_10k": 5.77}
PUBLISHED_B = 1000
# Our reading of "a small share" of the time, in percent.
SMALL_SHARE = 5


def verdicts(results: pd.DataFrame) -> pd.DataFrame:
    """One row per claim. It holds if it does on every data set on which it can be checked."""
    return judged(results, CLAIMS)


def _score(runs: pd.DataFrame, method: str, metric: str) -> float:
    return mean(runs_of(runs, [method])[metric])


def _lead(runs: pd.DataFrame) -> float:
    """NaN unless DASCM and every baseline were run."""
    best = np.max([_score(runs, name, "NMI") for name in BASELINES])
    return _score(runs, "DASCM", "NMI") - best


def _leads(runs: pd.DataFrame) -> Finding | None:
    return None if np.isnan(lead := _lead(runs)) else Finding(lead > 0, f"{lead:+.1f}")


def _leads_as_published(runs: pd.DataFrame) -> Finding | None:
    published, lead = PUBLISHED_LEADS.get(runs["data"].iloc[0]), _lead(runs)
    if published is None or np.isnan(lead) or runs["b"].max() != PUBLISHED_B:
        return None
    return Finding(lead >= published, f"{lead:+.1f} for {published:+g}")


def _beats(better: str, worse: str, runs: pd.DataFrame) -> Finding | None:
    return beats([better], [worse], METRICS, runs_of(runs, [better, worse]))


def _curve(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["method"] == "DASCM"].groupby("b")[list(METRICS)].agg(mean)


def _rises(runs: pd.DataFrame) -> Finding | None:
    if len(curve := _curve(runs)) < 2:
        return None
    least = np.diff(curve.to_numpy(), axis=0).min()
    return Finding(bool(least > 0), f"{least:+.1f}")


def _levels_off(runs: pd.DataFrame) -> Finding | None:
    if len(curve := _curve(runs)) < 3:
        return None
    first, *_, last = 100 * np.diff(curve["NMI"].to_numpy()) / np.diff(curve.index)
    return Finding(bool(last < first), f"{first:+.1f}, then {last:+.1f}")


def _selection_is_cheap(runs: pd.DataFrame) -> Finding | None:
    if (dascm := runs_of(runs, ["DASCM"])).empty:
        return None
    total = dascm[[f"{phase} seconds" for phase in PHASES]].sum(axis=1)
    share = mean(100 * dascm["selection seconds"] / total)
    return Finding(share < SMALL_SHARE, f"{share:.1f}%")


CLAIMS: dict[str, Rule] = {
    "NMI is above every baseline's (lead)": _leads,
    "The lead is as large as published": _leads_as_published,
    "DASCM beats SDEC (least gain in ACC, NMI, ARI)": partial(_beats, "DASCM", "SDEC"),
    "ADC does poorly: DEC beats it (least gain)": partial(_beats, "DEC", "ADC"),
    "Scores rise with b (least step)": _rises,
    "They level off (NMI per 100 pairs)": _levels_off,
    "DASCM beats -a (least gain)": partial(_beats, "DASCM", "DASCM-a"),
    "DASCM beats -r (least gain)": partial(_beats, "DASCM", "DASCM-r"),
    f"Selection takes little time (under {SMALL_SHARE}%)": _selection_is_cheap,
}
