"""How near a drafted code frame comes to the true one, beside the groups and sub-groups.

    SAMEKIND_DATA=FOLDER python benchmarks/drafts.py

docs/results.md gives the method and the figures.
"""

import time
import warnings

import numpy as np
import pandas as pd

import codebook_tasks
import runs
from runs import Run
from samekind import InputWarning, Study

SETS = "fabsa restaurants anes_problems:3000 hotels:en hotels:de"
DEPENDS_ON = ("active", "codebooks", "coding", "features", "groups")
# Rarer true themes are not looked for.
LEAST_SHARE = 0.03


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore", InputWarning)
    task = codebook_tasks.load(run.dataset, name_of=str)
    truth = task.truth.loc[:, task.truth.mean() >= LEAST_SHARE].to_numpy()
    study = Study(task.texts, random_state=run.seed)
    rows = study.to_frame()
    groups = np.hstack([pd.get_dummies(rows[column]) for column in ("group", "subgroup")])
    began = time.process_time()
    draft = study.propose_codebook()
    drafted = time.process_time()
    table = study.add_codebook("Draft", draft).table
    seconds = time.process_time() - drafted
    parents = table.T.groupby(lambda name: name.partition(" > ")[0]).any().T
    n_parents = draft["name"].str.extract("(.*) > ")[0].nunique()
    return [
        {
            "Groups": rows["group"].nunique(),
            "Groups and sub-groups": groups.shape[1],
            "Their F1": best_f1(truth, groups),
            "Themes and parents": len(draft) + n_parents,
            "Draft's F1": best_f1(truth, np.hstack([table, parents])),
            "Covered, %": 100 * draft.attrs["coverage"],
            "Time / codebook's": (drafted - began) / seconds,
        }
    ]


def best_f1(truth: np.ndarray, found: np.ndarray) -> float:
    """Return the mean, over the true themes, of the best F1 of any found one."""
    both = truth.T.astype(float) @ found
    return float(100 * (2 * both / np.add.outer(truth.sum(0), found.sum(0))).max(axis=1).mean())


if __name__ == "__main__":
    results = runs.measured(measure, ["defaults"], __doc__, 3, SETS, DEPENDS_ON)
    print(runs.markdown(results.drop(columns=["seed", "condition"]).groupby("dataset").mean()))
