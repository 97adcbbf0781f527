"""Codebooks against the number of codes on real data sets, at the defaults, with simulated codes.

    SAMEKIND_DATA=FOLDER python benchmarks/codebooks.py

docs/results.md gives the method and the figures.
"""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd

import codebook_tasks
import runs
from codebook_tasks import KIND_OF, Task
from runs import Run
from samekind import InputWarning, Study

BUDGETS = (0, 50, 200)
NAMES, WRONG, NOTHING = "names", "10% wrong", "from nothing"
WRONG_SHARE = 0.1
DEPENDS_ON = (*runs.DEPENDS_ON, "codebooks", "coding")


class Coder:
    """Gives a text its true themes or, in a slip, those of a random text that has other ones."""

    def __init__(self, task: Task, wrong_share: float = 0.0, seed: int = 0) -> None:
        self._task, self._wrong_share = task, wrong_share
        self._rows = {text: row for row, text in enumerate(task.texts)}
        self._generator = np.random.default_rng(seed)
        self.shown = np.zeros(len(task.frame), bool)

    def __call__(self, text: str) -> list[str]:
        truth, row = self._task.truth.to_numpy(), self._rows[text]
        self.shown[row] = True
        if self._generator.random() < self._wrong_share:
            row = self._generator.choice(np.flatnonzero((truth != truth[row]).any(axis=1)))
        return self._task.truth.columns[truth[row]].tolist()


def making_themes(book, coder: Coder) -> Callable[[int], None]:
    """Return what codes so many texts, and adds each theme when it is first met."""
    met: set[str] = set()

    def code(budget: int) -> None:
        for _ in range(budget):
            item = book.next_text()
            themes = coder(item.text)
            for name in sorted(set(themes) - met):
                book.add_theme(name)
            met.update(themes)
            book.code(item.row, themes)

    return code


def learning(run: Run, task: Task, study: Study) -> list[dict[str, object]]:
    coder = Coder(task, WRONG_SHARE * (run.condition == WRONG), run.seed)
    named = run.condition != NOTHING
    book = study.add_codebook("Themes", task.names if named else [], several=task.several)
    code = (lambda budget: book.run(coder, budget)) if named else making_themes(book, coder)
    rows = []
    for budget in BUDGETS if run.condition == NAMES else BUDGETS[1:]:
        code(budget - int(coder.shown.sum()))
        found = book.table.reindex(columns=task.names, fill_value=False).to_numpy(bool)
        rows.append({"codes": budget} | task.scores(found, coder.shown))
    return rows


def measure(run: Run) -> list[dict[str, object]]:
    """All but the main condition are measured at the first seed only."""
    warnings.simplefilter("ignore", InputWarning)
    if run.seed and run.condition != NAMES:
        return []
    if run.condition != NAMES and KIND_OF.get(run.dataset) == "Held out":
        return []
    task = codebook_tasks.load(run.dataset)
    study = Study(task.texts, random_state=run.seed)
    return learning(run, task, study)


def report(results: pd.DataFrame) -> str:
    named = results[results["condition"] == NAMES]
    tables = [codebook_tasks.by_kind(results, "score", ["condition", "codes"])]
    others = {
        name: codebook_tasks.by_kind(named, name, "codes") for name in ("macro F1", "never shown")
    }
    tables.append(pd.concat(others, axis=1))
    by_seed = named.groupby([named["dataset"].map(KIND_OF), "codes", "seed"])["score"].mean()
    tables.append(by_seed.groupby(level=[0, 1]).std().unstack().add_prefix("SD over seeds: "))
    return "\n\n".join(map(runs.markdown, tables))


if __name__ == "__main__":
    conditions = (NAMES, WRONG, NOTHING)
    print(report(runs.measured(measure, conditions, __doc__, 3, " ".join(KIND_OF), DEPENDS_ON)))
