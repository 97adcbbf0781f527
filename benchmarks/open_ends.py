"""One study of four open-ends beside four studies, for the same number of simulated codes.

    SAMEKIND_DATA=FOLDER python benchmarks/open_ends.py

docs/results.md gives the method and the figures.
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import runs
from codebooks import DEPENDS_ON
from runs import Run
from samekind import InputWarning, Study

SETS = "anes_party anes_problems"
N_CODES = 200
TOGETHER, APART, ONE_COLUMN = "One study", "Four studies", "One study, not told the open-ends"


def coded(rows: pd.DataFrame, truth: pd.DataFrame, n_codes: int, seed: int, **columns: str):
    """Return each row's themes after so many codes, each of which is the offered row's labels."""
    study = Study(rows[["respondent", "question", "text"]], "text", random_state=seed, **columns)
    book = study.add_codebook("Themes", list(truth))
    for _ in range(n_codes):
        row = book.next_text().row
        book.code(row, truth.columns[truth.loc[rows.index[row]]].tolist())
    return book.table[list(truth)]


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    rows = runs.suite_rows(run.dataset)
    truth = rows["themes"].str.join("|").str.get_dummies().astype(bool)
    if run.condition == APART:
        parts = [own for _, own in rows.groupby("question")]
        found = pd.concat([coded(own, truth, N_CODES // len(parts), run.seed) for own in parts])
    else:
        long = {"open_end_column": "question", "id_column": "respondent"}
        found = coded(rows, truth, N_CODES, run.seed, **long if run.condition == TOGETHER else {})
    found = found.loc[rows.index].to_numpy(np.bool_)
    return [{"F1": 100 * f1_score(truth, found, average="micro")}]


if __name__ == "__main__":
    results = runs.measured(measure, [APART, ONE_COLUMN, TOGETHER], __doc__, 3, SETS, DEPENDS_ON)
    for how in ("mean", "std"):
        print(runs.markdown(results.pivot_table("F1", "dataset", "condition", how, sort=False)))
