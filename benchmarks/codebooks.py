"""Codebooks against the number of codes on real data sets, at the defaults, with simulated codes.

    SAMEKIND_DATA=FOLDER python benchmarks/codebooks.py

docs/results.md gives the method and the figures.
"""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import codebook_tasks
import runs
from codebook_tasks import KIND_OF, Task
from runs import Run
from samekind import InputWarning, Study

BUDGETS = (0, 50, 200)
NAMES, WRONG, NOTHING, SENTIMENT = "names", "10% wrong", "from nothing", "sentiment"
WRONG_SHARE = 0.1
# These sets have a sentiment for each theme of a text.
WITH_SENTIMENTS = ("restaurants", "fabsa")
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


def sentiment(task: Task, study: Study) -> list[dict[str, object]]:
    """Score the ready codebook, and the sentiments of the themes that 200 codes find rightly."""
    book = study.add_codebook("Themes", task.names, several=True)
    book.run(Coder(task), BUDGETS[-1])
    overall = task.frame["sentiment"]
    tone, coder = study.add_sentiment(), Coder(Task(task.frame, pd.get_dummies(overall), False))
    pairs = task.frame[["themes", "sentiments", "sentiment"]].explode(["themes", "sentiments"])
    pairs = pairs.dropna()
    columns = [task.names.index(codebook_tasks.theme_name(label)) for label in pairs["themes"]]
    rows = []
    for budget in BUDGETS:
        tone.run(coder, budget - int(coder.shown.sum()))
        whole = tone.table.idxmax(axis=1).str.lower()
        by_theme = book.sentiments[task.names].to_numpy()[pairs.index, columns]
        scored = pairs.assign(by_theme=by_theme, whole=whole).dropna()
        mixed = scored[scored["sentiment"] == "mixed"]
        figures = {
            "text, ACC": (whole == overall).mean(),
            "text, macro F1": f1_score(overall, whole, average="macro"),
            "theme": (scored["by_theme"] == scored["sentiments"]).mean(),
            "theme, as its text": (scored["whole"] == scored["sentiments"]).mean(),
            "theme in mixed texts": (mixed["by_theme"] == mixed["sentiments"]).mean(),
            "the same, as its text": (mixed["whole"] == mixed["sentiments"]).mean(),
        }
        rows.append({"codes": budget} | {name: 100 * value for name, value in figures.items()})
    return rows


def measure(run: Run) -> list[dict[str, object]]:
    """All but the main condition are measured at the first seed only."""
    warnings.simplefilter("ignore", InputWarning)
    if run.seed and run.condition != NAMES:
        return []
    if run.condition == SENTIMENT and run.dataset not in WITH_SENTIMENTS:
        return []
    if run.condition != NAMES and KIND_OF.get(run.dataset) == "Held out":
        return []
    task = codebook_tasks.load(run.dataset)
    study = Study(task.texts, random_state=run.seed)
    return sentiment(task, study) if run.condition == SENTIMENT else learning(run, task, study)


def report(results: pd.DataFrame) -> str:
    is_sentiment = results["condition"] == SENTIMENT
    learnt, named = results[~is_sentiment], results[results["condition"] == NAMES]
    tables = [codebook_tasks.by_kind(learnt, "score", ["condition", "codes"])]
    others = {
        name: codebook_tasks.by_kind(named, name, "codes") for name in ("macro F1", "never shown")
    }
    tables.append(pd.concat(others, axis=1))
    by_seed = named.groupby([named["dataset"].map(KIND_OF), "codes", "seed"])["score"].mean()
    tables.append(by_seed.groupby(level=[0, 1]).std().unstack().add_prefix("SD over seeds: "))
    tones = (
        results[is_sentiment]
        .dropna(axis=1, how="all")
        .drop(columns=["condition", "seed"], errors="ignore")
    )
    if len(tones):
        tables.append(tones.set_index(["dataset", "codes"]))
    return "\n\n".join(map(runs.markdown, tables))


if __name__ == "__main__":
    conditions = (NAMES, WRONG, NOTHING, SENTIMENT)
    print(report(runs.measured(measure, conditions, __doc__, 3, " ".join(KIND_OF), DEPENDS_ON)))
