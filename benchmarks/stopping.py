"""Does the audit's interval hold the truth, and does the advice to stop come at a good time?

    SAMEKIND_DATA=FOLDER python benchmarks/stopping.py

The sets are those of the suite, with simulated answers. docs/results.md gives the method.
"""

import warnings

import numpy as np
import pandas as pd

import runs
from runs import Run, suite_rows
from samekind import InputWarning, Study
from samekind.evaluation import LabelAnswerer, accuracy

CONDITIONS = ["told k", "not told k"]
MOST_QUESTIONS = 1000
FURTHER = 200
AUDITS_AT = (0, 50, 200)


def in_right_group(labels: pd.Series, groups: np.ndarray) -> float:
    """The share of texts whose label is the commonest of their group, which is called purity."""
    return pd.crosstab(groups, labels).max(axis=1).sum() / len(labels)


def audited(study: Study, answerer: LabelAnswerer, labels: pd.Series) -> dict[str, object]:
    """Audit the study, and then undo the audit."""
    n_steps = len(study.history)
    truth = {"purity": in_right_group(labels, study.labels), "ACC": accuracy(labels, study.labels)}
    study.audit()
    while (question := study.next_question()) and question.move == "audit":
        study.run(answerer, 1)
    estimate = study.estimate
    for _ in range(len(study.history) - n_steps):
        study.undo()
    return truth | {"share": estimate.share, "low": estimate.low, "high": estimate.high}


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    frame = suite_rows(run.dataset)
    texts, labels = frame["text"], frame["label"]
    k = labels.nunique() if run.condition == "told k" else None
    study = Study(texts, n_clusters=k, random_state=run.seed)
    answerer, rows, advised_at = LabelAnswerer(texts, labels), [], None
    for n in range(MOST_QUESTIONS + FURTHER + 1):
        if n in AUDITS_AT:
            rows.append({"audit at": n} | audited(study, answerer, labels))
        if advised_at is None and (study.advice.stop or n == MOST_QUESTIONS):
            advised_at, then = n, accuracy(labels, study.labels)
        if advised_at is not None and n == advised_at + FURTHER:
            break
        study.run(answerer, 1)
    added = accuracy(labels, study.labels) - then
    return [*rows, {"advised at": advised_at, "ACC then": 100 * then, "ACC added": 100 * added}]


def main() -> None:
    results = runs.measured(measure, CONDITIONS, __doc__, seeds=1)
    audits = results.dropna(subset="audit at")
    for truth in ("purity", "ACC"):
        audits[f"covers {truth}, %"] = 100 * audits[truth].between(audits["low"], audits["high"])
    audits["error, points"] = 100 * (audits["share"] - audits["purity"])
    audits["width, points"] = 100 * (audits["high"] - audits["low"])
    coverage = audits.groupby(["condition", "audit at"], sort=False)[audits.columns[-4:]].mean()
    coverage.loc[(f"All {len(audits)}", ""), :] = coverage.mean()
    advice = results.pivot_table(
        ["advised at", "ACC then", "ACC added"], "dataset", "condition", sort=False
    )
    advice.loc["Mean"] = advice.mean()
    print(runs.markdown(coverage), runs.markdown(advice), sep="\n\n")


if __name__ == "__main__":
    main()
