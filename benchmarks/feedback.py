"""The first look at real feedback: groups and sub-groups with no k and no answers.

    SAMEKIND_DATA=FOLDER python benchmarks/feedback.py

docs/results.md gives the method and the figures.
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import runs
from runs import Run
from samekind import InputWarning, Study

CONDITIONS = {"texts": False, "passages": True}


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    frame = runs.suite_rows(run.dataset)
    truth = frame["themes"].str.join("|").str.get_dummies().to_numpy()
    study = Study(frame[["text"]], random_state=run.seed, passages=CONDITIONS[run.condition])
    units, figures = study.passages, dict[str, object]()
    for level, column in {"Groups": "group", "Sub-groups": "subgroup"}.items():
        holds = pd.crosstab(units["row"], units[column]).to_numpy() > 0
        figures[level] = holds.shape[1]
        figures[f"{level}: largest, %"] = 100 * holds.mean(axis=0).max()
        figures[f"{level}: F1"] = 100 * micro_f1(holds, truth)
    return [figures]


def micro_f1(holds: np.ndarray, truth: np.ndarray) -> float:
    """Give each part the theme whose share in it is furthest above its share in all rows."""
    excess = holds.T @ truth / holds.sum(axis=0)[:, None] - truth.mean(axis=0)
    found = holds @ np.eye(truth.shape[1])[excess.argmax(axis=1)] > 0
    return float(f1_score(truth, found, average="micro"))


if __name__ == "__main__":
    results = runs.measured(measure, CONDITIONS, __doc__, seeds=3, sets="fabsa restaurants")
    means = results.drop(columns="seed").groupby(["dataset", "condition"], sort=False).mean()
    print(runs.markdown(means))
    print(f"\nThe largest sub-group of any run: {results['Sub-groups: largest, %'].max():.1f}%")
