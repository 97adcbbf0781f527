"""The wait from a code to the next text, beside that after a pair answer on the same study.

    SAMEKIND_DATA=FOLDER python benchmarks/codebook_speed.py

The study has the 20,000 titles of stackoverflow and is saved after every step. Its 50 themes are
the 20 tags and the 30 commonest keywords, which hold where a title has the word. Pair answers and
codes take turns, so that both meet the same load on the machine.
"""

import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

import runs
from samekind import InputWarning, Study, datasets
from samekind.evaluation import LabelAnswerer

N_THEMES = 50
# The rows that are coded beforehand, and the number of steps that are then timed.
STAGES = {0: 200, 2_000: 100}


def true_themes(frame: pd.DataFrame, several: bool) -> pd.Series:
    tags = sorted(set(frame["label"]))
    counter = CountVectorizer(stop_words="english", token_pattern=r"[a-z]{4,}", binary=True)
    counts, words = counter.fit_transform(frame["text"]), counter.get_feature_names_out()
    ranked = np.argsort(-counts.sum(axis=0).A1, kind="stable")
    common = [i for i in ranked if words[i] not in tags][: N_THEMES - len(tags)]
    has = counts[:, common].toarray() > 0
    themes = [[*words[common][row], tag] for row, tag in zip(has, frame["label"], strict=True)]
    return pd.Series([own if several else own[:1] for own in themes])


def timed(step: Callable[[], None]) -> float:
    started = time.perf_counter()
    step()
    return 1000 * (time.perf_counter() - started)


def waits(frame: pd.DataFrame, several: bool, file: Path) -> dict[str, dict[str, float]]:
    study, themes = Study(frame["text"], path=file), true_themes(frame, several)
    book = study.add_codebook("Themes", sorted(set(themes.explode())), several=several)
    answerer, question, item = LabelAnswerer(frame["text"], frame["label"]), None, None

    def answer() -> None:
        nonlocal question
        study.answer(question, answerer(question.left_text, question.right_text))
        question = study.next_question()

    def code() -> None:
        nonlocal item
        book.code(item.row, themes[item.row])
        item = book.next_text()

    figures = {}
    for n_coded, n_steps in STAGES.items():
        before = themes.sample(n_coded, random_state=0).map(tuple)
        for names, rows in before.groupby(before).groups.items():
            book.code(list(rows), names)
        question, item = study.next_question(), book.next_text()
        times = np.array([[timed(code), timed(answer)] for _ in range(n_steps)])
        (median, _), (ours, pairs) = np.percentile(times, [50, 95], axis=0)
        figures[f"{'Several themes' if several else 'One theme'}, from {n_coded:,} coded"] = {
            "Code: median, ms": median,
            "Code: 95th percentile, ms": ours,
            "Pair answer: 95th percentile, ms": pairs,
            "Ratio": ours / pairs,
        }
    return figures


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    titles = datasets.load("stackoverflow").frame
    with tempfile.TemporaryDirectory() as folder:
        found = [waits(titles, s, Path(folder) / f"{s}.samekind") for s in (False, True)]
    print(runs.markdown(pd.DataFrame(found[0] | found[1]).T))
