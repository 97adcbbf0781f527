"""The intervals of shares on real code frames.

    SAMEKIND_DATA=FOLDER python benchmarks/codebooks_held_out.py

docs/results.md gives the method and the figures.
"""

import warnings

import numpy as np
import pandas as pd

import codebook_tasks
import runs
from codebook_tasks import Task
from codebooks import BUDGETS, DEPENDS_ON, Coder
from runs import Run
from samekind import Codebook, InputWarning, Study

SETS = "anes_party:2000 hotels:en hotels:de"
N_AUDITS, AUDIT_SIZE = 20, 100
RARE = 0.05


def intervals(task: Task, study: Study, book: Codebook) -> dict[str, float]:
    """Audit the same model many times, undoing each audit before the next is drawn."""
    true, n_steps, covered, errors = task.truth.mean(), len(study.history), [], []
    uncorrected = book.counts(base="all")["share"][task.names]
    samples = set()
    for _ in range(N_AUDITS):
        book.audit(AUDIT_SIZE)
        rows = []
        while (item := book.next_text()).audit:
            book.code(item.row, task.truth.columns[task.truth.iloc[item.row]].tolist())
            rows.append(item.row)
        samples.add(frozenset(rows))
        counts = book.counts(base="all").loc[task.names]
        covered.append(true.between(counts["low"], counts["high"]))
        errors.append((counts["share"] - true).abs())
        for _ in range(len(study.history) - n_steps):
            study.undo()
    assert len(samples) == N_AUDITS, "An audit was drawn twice."
    coverage = pd.DataFrame(covered).mean()
    return {
        "Covered, common": 100 * coverage[true >= RARE].mean(),
        "Covered, rare": 100 * coverage[true < RARE].mean(),
        "Worst theme": 100 * coverage.min(),
        "Error": 100 * np.mean(errors),
        "Error before the audit": 100 * (uncorrected - true).abs().mean(),
    }


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    task = codebook_tasks.load(run.dataset, name_of=str)
    study = Study(task.texts, random_state=run.seed)
    book = study.add_codebook("Themes", task.names)
    book.run(Coder(task), BUDGETS[-1])
    return [intervals(task, study, book)]


if __name__ == "__main__":
    results = runs.measured(measure, ["names"], __doc__, 3, SETS, DEPENDS_ON)
    figures = results.drop(columns=["condition", "seed"])
    print(runs.markdown(figures.groupby("dataset", sort=False).mean()))
