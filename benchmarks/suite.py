"""Accuracy against questions on nine real data sets, at the defaults, with simulated answers.

    SAMEKIND_DATA=FOLDER python benchmarks/suite.py

docs/results.md gives the method and the figures.
"""

import warnings

import numpy as np
import pandas as pd

import runs
from runs import Run, suite_rows
from samekind import InputWarning, Study
from samekind.evaluation import LabelAnswerer, accuracy, scores

# Name: whether k is told, and the share of wrong answers.
CONDITIONS = {"told k": (True, 0.0), "told k, 10% wrong": (True, 0.1), "not told k": (False, 0.0)}
BUDGETS = (0, 10, 25, 50, 100, 200)
SHOWN = (0, 50, 200)


def measure(run: Run) -> list[dict[str, object]]:
    return scored(run, *CONDITIONS[run.condition], BUDGETS)


def scored(
    run: Run, told: bool, error_rate: float, budgets: tuple[int, ...], encoder: str = "auto"
) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    frame = suite_rows(run.dataset)
    texts, labels = frame["text"], frame["label"]
    k = labels.nunique() if told else None
    study = Study(texts, n_clusters=k, encoder=encoder, random_state=run.seed)
    answerer = LabelAnswerer(texts, labels, error_rate, run.seed)
    rows = []
    for budget in budgets:
        study.run(answerer, budget - len(study.answers))
        answers, groups = study.answers, study.labels
        unseen = ~texts.isin([*answers["left_text"], *answers["right_text"]])
        figures = scores(labels, groups)
        figures["unseen ACC"] = accuracy(labels[unseen], groups[unseen]) if unseen.any() else np.nan
        percent = {name: 100 * value for name, value in figures.items()}
        rows.append({"questions": budget, "groups": len(np.unique(groups))} | percent)
    return rows


def report(results: pd.DataFrame) -> str:
    by = ["condition", "questions"]
    is_noisy = results["condition"].str.contains("wrong")
    results = results[results["questions"].isin(SHOWN) & ~(is_noisy & (results["questions"] < 200))]
    table = results.pivot_table("ACC", "dataset", by, sort=False)
    means = results.groupby(by, sort=False)[["ACC", "NMI", "ARI", "unseen ACC"]].mean()
    table = table[means.index]
    for name in means:
        table.loc[f"Mean {name}"] = means[name]
    by_seed = results.groupby([*by, "seed"])["ACC"].mean()
    table.loc["SD of mean ACC over seeds"] = by_seed.groupby(by).std()
    return runs.markdown(table)


if __name__ == "__main__":
    print(report(runs.measured(measure, CONDITIONS, __doc__, seeds=3)))
