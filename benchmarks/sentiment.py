"""The sentiment of texts and of their themes, in several languages, with simulated codes.

    SAMEKIND_DATA=FOLDER python benchmarks/sentiment.py

docs/results.md gives the method and the figures.
"""

import warnings
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import codebook_tasks
import runs
from codebook_tasks import Task
from codebooks import BUDGETS, DEPENDS_ON, Coder
from runs import Run
from samekind import Codebook, InputWarning, Study

LANGUAGES = ["hotels:en", "hotels:de", "hotels:zh", "phones_vi:2000"]
ENGLISH = ["restaurants", "fabsa"]
# Nothing was tuned on these.
HELD_OUT = ["hotels:es", "hotels:ar", "hotels:tr"]
POLAR = ["positive", "negative"]
N_CORRECTIONS, N_JOINED = 80, 150


def mentions(task: Task) -> pd.DataFrame:
    """Return a row for each true theme of each text, with its true sentiment."""
    labels = sorted({label for own in task.frame["themes"] for label in own})
    pairs = task.frame[["themes", "sentiments"]].explode(["themes", "sentiments"]).dropna()
    true = pairs["sentiments"].replace("conflict", "mixed")
    has_both = true.where(true.isin(POLAR)).groupby(level=0).nunique() > 1
    themes = pairs["themes"].map(dict(zip(labels, task.names, strict=True)))
    return pd.DataFrame({"theme": themes, "true": true}).assign(has_both=has_both)


def with_found(pairs: pd.DataFrame, book: Codebook) -> pd.DataFrame:
    """Add the sentiment that each theme got, which is missing if the theme was not found."""
    table = book.sentiments
    found = table.to_numpy()[pairs.index, table.columns.get_indexer(pairs["theme"])]
    return pairs.assign(found=found, is_right=found == pairs["true"])


def scores(
    pairs: pd.DataFrame, book: Codebook, tone: Codebook, whole: pd.Series
) -> dict[str, float]:
    pairs = with_found(pairs, book).dropna()
    polar = pairs[pairs["true"].isin(POLAR)]
    both, commonest = polar[polar["has_both"]], polar["true"].mode()[0]
    texts = tone.table.idxmax(axis=1)[whole.index]
    return {
        "All": polar["is_right"].mean(),
        "All: commonest": (polar["true"] == commonest).mean(),
        "Mixed texts": both["is_right"].mean(),
        "Mixed texts: commonest": (both["true"] == commonest).mean(),
        "Negative themes": polar["is_right"][polar["true"] == "negative"].mean(),
        "Four classes": pairs["is_right"].mean(),
        "Texts": (texts == whole).mean(),
        "Texts, macro F1": f1_score(whole, texts, average="macro"),
    }


def gain_by_corrections(pairs: pd.DataFrame, book: Codebook, seed: int) -> float:
    """Correct the first errors in texts of random order. Score the texts that come after them."""
    place = np.random.default_rng(seed).permutation(len(book.table))
    before = with_found(pairs, book).dropna().assign(place=lambda own: place[own.index])
    errors = before[~before["is_right"]].nsmallest(N_CORRECTIONS, "place")
    for row, own in errors.iterrows():
        book.set_sentiment(own["theme"], row, own["true"])
    later = before[before["place"] > errors["place"].max()]
    after = with_found(later.assign(was_right=later["is_right"]), book).dropna()
    for _ in range(len(errors)):
        book.study.undo()
    return after["is_right"].mean() - after["was_right"].mean()


def right_clauses(task: Task, book: Codebook, seed: int) -> float:
    """Join texts of one theme each. Return how often a theme's clause is from its own text."""
    lone = task.truth[task.truth.sum(axis=1) == 1].idxmax(axis=1)
    rows = np.random.default_rng(seed).permutation(lone.index)
    pairs = [
        own for own in zip(rows[::2], rows[1::2], strict=False) if lone[own[0]] != lone[own[1]]
    ]
    pairs, texts = pairs[:N_JOINED], task.texts
    book.study.add([f"{texts[left]}; {texts[right]}" for left, right in pairs])
    for row, pair in enumerate(pairs, len(texts)):
        book.code(row, lone[list(pair)].tolist())
    found = [book.clauses(row) for row in range(len(texts), len(texts) + len(pairs))]
    marked = zip(found, pairs, strict=True)
    return np.mean(
        [own[lone[row]].strip("; ") in texts[row] for own, pair in marked for row in pair]
    )


def measure(run: Run) -> list[dict[str, object]]:
    """What comes after the first scores is measured at the first seed, on the tuning sets."""
    warnings.simplefilter("ignore", InputWarning)
    name_of = codebook_tasks.theme_name if run.dataset in ENGLISH else str
    task = codebook_tasks.load(run.dataset, name_of)
    study, pairs = Study(task.texts, random_state=run.seed), mentions(task)
    book = study.add_codebook("Themes", task.names)
    book.run(Coder(task), BUDGETS[-1])
    whole = (
        pairs["true"]
        .groupby(level=0)
        .agg(lambda own: "mixed" if own.nunique() > 1 else own.iloc[0])
    )
    tone, answers = study.add_sentiment(), {task.texts[row]: [own] for row, own in whole.items()}

    figures = {0: scores(pairs, book, tone, whole)}
    if not run.seed and run.dataset not in HELD_OUT:
        figures[0]["Gain by corrections"] = gain_by_corrections(pairs, book, run.seed)
        for done, budget in pairwise(BUDGETS):
            tone.run(answers.get, budget - done)
            figures[budget] = scores(pairs, book, tone, whole)
        figures[0]["Right clause"] = right_clauses(task, book, run.seed)
    return [
        {"codes": codes, "figure": figure, "value": 100 * value}
        for codes, own in figures.items()
        for figure, value in own.items()
    ]


def report(results: pd.DataFrame) -> str:
    table = results.pivot_table("value", "dataset", ["codes", "figure"], sort=False)
    parts = []
    for name, sets in [("Mean", LANGUAGES), ("", ENGLISH), ("Held out", HELD_OUT)]:
        own = table.reindex(sets)
        parts += [own, *[own.mean(skipna=False).to_frame(f"**{name}**").T] * bool(name)]
    table = pd.concat(parts).dropna(how="all")
    return "\n\n".join(
        f"{n} codes\n\n{runs.markdown(table[n].dropna(axis=1, how='all'))}"
        for n in table.columns.unique("codes")
    )


if __name__ == "__main__":
    sets = " ".join([*LANGUAGES, *ENGLISH, *HELD_OUT])
    print(report(runs.measured(measure, ["names"], __doc__, 3, sets, DEPENDS_ON)))
