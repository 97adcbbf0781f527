"""Speed beside a peer in the same run: to the first question, on reopening, and the map.

    pip install ".[peers]"
    SAMEKIND_DATA=FOLDER python benchmarks/speed.py [first] [reopen] [next] [map]

Run it on an idle machine. docs/results.md gives the method and the figures.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE

import runs
from samekind import InputWarning, Study, datasets
from samekind.corpus import tidy
from samekind.evaluation import LabelAnswerer
from samekind.features import encoders, projection
from samekind.features.graph import nearest
from samekind.features.vectors import sentence_vectors

READ = "import sys, pandas; texts = pandas.read_parquet(sys.argv[1])['text'].tolist()"
# Each program prints a line at each point that is timed.
OURS = f"""{READ}
from samekind import Study
study = Study(texts, path=sys.argv[1] + ".samekind")
print(study.next_question().id)
"""
WHOLE = f"{OURS}print(len(study.groups))"
THEIRS = f"""{READ}
from bertopic import BERTopic
print(len(BERTopic(language=sys.argv[2]).fit_transform(texts)))
"""
N_TURNS = 3
N_ANSWERS = 200
N_BEFORE_REOPENING = 400
NEIGHBOURS = 10
#: By what was timed: our figure, and the peer's.
Figures = dict[str, tuple[float, float]]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def in_new_process(code: str, texts: pd.Series, language: str = "english") -> list[float]:
    """Return the seconds from the start to each line that the program prints."""
    with tempfile.TemporaryDirectory() as folder:
        texts.to_frame("text").to_parquet(file := Path(folder, "texts.parquet"))
        line = [sys.executable, "-u", "-W", "ignore", "-c", code, file, language]
        environment = os.environ | {"SAMEKIND_CACHE": folder, "TQDM_DISABLE": "1"}
        started = time.perf_counter()
        with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE) as process:
            times = [time.perf_counter() - started for _ in process.stdout or ()]
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)
    return times


def first_question(_: Path) -> Figures:
    # The second is BERTopic's. It takes the same multilingual one as we do.
    for model in (encoders.ENGLISH, encoders.ENGLISH_ON_GPU, encoders.MULTILINGUAL):
        encoders.load(model)
    figures = {}
    for name, language in {"stackoverflow": "english", "zh_titles": "multilingual"}.items():
        texts = runs.suite_rows(name)["text"]
        turns = [
            [*in_new_process(WHOLE, texts), *in_new_process(THEIRS, texts, language)]
            for _ in range(N_TURNS)
        ]
        # BERTopic's first start on a machine can take minutes longer, which a median leaves out.
        question, groups, theirs = np.median(turns, axis=0)
        figures[f"First question, {name}, s"] = (question, theirs)
        figures[f"All texts in groups, {name}, s"] = (groups, theirs)
    names = ("stackoverflow", "clinc150", "banking77", "trec")
    pool = pd.concat([datasets.load(name).frame["text"] for name in names]).drop_duplicates()
    samples = [pool.sample(n, random_state=0) for n in (50_000, 5_000)]
    turns = [[in_new_process(OURS, texts)[0] for texts in samples] for _ in range(N_TURNS)]
    many, few = np.median(turns, axis=0)
    return figures | {"First question, 50,000 texts beside 5,000, s": (many, few)}


def reopening(folder: Path) -> Figures:
    """Beside a new study whose texts are in the cache of vectors, up to its first groups."""
    frame = runs.suite_rows("stackoverflow")
    answerer = LabelAnswerer(frame["text"], frame["label"])
    Study(frame["text"], path=folder / "old.samekind").run(answerer, N_BEFORE_REOPENING)
    new = timed(lambda: Study(frame["text"], path=folder / "new.samekind").groups)[0]
    opened, study = timed(lambda: Study.open(folder / "old.samekind"))
    asked = opened + timed(study.next_question)[0]
    answered = asked + timed(lambda: (study.run(answerer, 1), study.next_question()))[0]
    return {"Reopening, to the question, s": (asked, new), "To the one after, s": (answered, new)}


def many_texts() -> tuple[pd.DataFrame, np.ndarray]:
    frame = datasets.load("stackoverflow").frame
    vectors = sentence_vectors([tidy(text) for text in frame["text"]], encoders.ENGLISH).vectors
    return frame, vectors.astype(np.float32)


def next_question(folder: Path) -> Figures:
    frame, vectors = many_texts()
    study = Study(frame["text"], path=folder / "timed.samekind")
    answerer, question, times = (
        LabelAnswerer(frame["text"], frame["label"]),
        study.next_question(),
        [],
    )
    for _ in range(N_ANSWERS):
        same, started = answerer(question.left_text, question.right_text), time.perf_counter()
        study.answer(question, same)
        question = study.next_question()
        times.append(time.perf_counter() - started)
    refit = timed(lambda: KMeans(20, n_init=10, random_state=0).fit(vectors))[0]
    return {
        f"Next question, percentile {p}, ms": (1000 * np.percentile(times, p), 1000 * refit)
        for p in (50, 95)
    }


def the_map(folder: Path) -> Figures:
    vectors = many_texts()[1]
    near = nearest(vectors, vectors, NEIGHBOURS + 1)[:, 1:]

    def kept(positions: np.ndarray) -> float:
        drawn = nearest(positions, positions, NEIGHBOURS + 1)[:, 1:]
        return 100 * (near[:, :, None] == drawn[:, None]).any(axis=2).mean()

    os.environ["SAMEKIND_CACHE"] = str(folder)
    ours = timed(lambda: projection.tsne_map(vectors, 0))
    theirs = timed(lambda: TSNE(random_state=0, n_jobs=-1).fit_transform(vectors))
    return {"Map, s": (ours[0], theirs[0]), "Neighbours kept, %": (kept(ours[1]), kept(theirs[1]))}


def main() -> None:
    warnings.simplefilter("ignore", InputWarning)
    parts = {"first": first_question, "reopen": reopening, "next": next_question, "map": the_map}
    figures: Figures = {}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            figures |= parts[name](Path(folder))
    table = pd.DataFrame(figures, index=["samekind", "Peer"]).T
    print(runs.markdown(table.assign(Ratio=table["Peer"] / table["samekind"])))


if __name__ == "__main__":
    main()
