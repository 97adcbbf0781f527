"""How often the intervals of shares cover the truth, over many audits of three real data sets.

    SAMEKIND_DATA=FOLDER python benchmarks/shares.py

docs/results.md gives the method and the figures.
"""

import warnings

import numpy as np
import pandas as pd

import codebook_tasks
import runs
from codebook_tasks import KINDS
from codebooks import DEPENDS_ON, Coder
from runs import Run
from samekind import InputWarning, Study
from samekind.estimate.shares import Sample, shares

N_AUDITS = 1_000
# The numbers of codes, and the sizes of the audits after each.
AUDITS = {0: (100,), 50: (100,), 200: (50, 100, 300)}
RARE = 0.05


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    task, generator = codebook_tasks.load(run.dataset), np.random.default_rng([run.seed, 1])
    study = Study(task.texts, random_state=run.seed)
    book, coder = study.add_codebook("Themes", task.names), Coder(task)
    rows = []
    for n_codes, sizes in AUDITS.items():
        book.run(coder, n_codes - int(coder.shown.sum()))
        # So many audits go to the estimator itself, with the chances that `counts` gives it.
        with book.reading() as coded:
            chances = coded.all.probabilities[coded.embedded.corpus.text_of_unit]
        truth, n = task.truth.to_numpy(), len(chances)
        true = truth.mean(axis=0)
        for size in sizes:
            drawn = [generator.choice(n, size, replace=False) for _ in range(N_AUDITS)]
            audits = [Sample(texts, truth[texts].astype(np.int8), n) for texts in drawn]
            found = [shares(chances, np.ones(n), audit) for audit in audits]
            figures = {
                "share": true,
                "covered": np.mean([(f.low <= true) & (true <= f.high) for f in found], axis=0),
                "error": np.mean([abs(f.value - true) for f in found], axis=0),
                "alone": np.mean([abs(a.marks.mean(axis=0) - true) for a in audits], axis=0),
            }
            rows += pd.DataFrame(figures).assign(codes=n_codes, audited=size).to_dict("records")
    return rows


def summary(themes: pd.DataFrame) -> pd.Series:
    rare, errors = themes["share"] < RARE, themes.groupby("dataset")[["error", "alone"]].mean()
    figures = {
        "Covered, common": themes["covered"][~rare].mean(),
        "Covered, rare": themes["covered"][rare].mean(),
        "Worst theme": themes["covered"].min(),
        "Error": themes["error"].mean(),
    }
    gains = (1 - errors["error"] / errors["alone"]).add_prefix("Less error: ")
    return 100 * pd.concat([pd.Series(figures), gains])


if __name__ == "__main__":
    sets = " ".join(KINDS["Several themes"])
    results = runs.measured(measure, ["names"], __doc__, 1, sets, DEPENDS_ON)
    print(runs.markdown(results.groupby(["codes", "audited"]).apply(summary)))
