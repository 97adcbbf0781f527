"""Speed beside a peer in the same run: to the first question, between questions, and the map.

    pip install ".[peers]"
    SAMEKIND_DATA=FOLDER python benchmarks/speed.py [first] [next] [map]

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
OURS = f"{READ}; from samekind import Study; assert Study(texts).next_question()"
THEIRS = f"{READ}; from bertopic import BERTopic; BERTopic().fit_transform(texts)"
N_ANSWERS = 200
NEIGHBOURS = 10
#: By what was timed: our figure, and the peer's.
Figures = dict[str, tuple[float, float]]


def timed(work: Callable[[], object]) -> tuple[float, object]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def in_new_process(code: str, texts: pd.Series) -> float:
    with tempfile.TemporaryDirectory() as folder:
        texts.to_frame("text").to_parquet(file := Path(folder, "texts.parquet"))
        line = [sys.executable, "-W", "ignore", "-c", code, file]
        environment = os.environ | {"SAMEKIND_CACHE": folder}
        return timed(lambda: subprocess.run(line, env=environment, check=True))[0]


def in_turn(texts: pd.Series, n_times: int) -> tuple[float, float]:
    times = [[in_new_process(code, texts) for code in (OURS, THEIRS)] for _ in range(n_times)]
    ours, theirs = np.median(times, axis=0)
    return ours, theirs


def first_question(_: Path) -> Figures:
    for model in (encoders.ENGLISH, encoders.ENGLISH_ON_GPU):  # the second is BERTopic's too
        encoders.load(model)
    short = runs.suite_rows("stackoverflow")["text"]
    long = pd.concat([runs.suite_rows("20ng"), runs.suite_rows("bbc:1000")])["text"]
    # BERTopic's first start on a machine can take minutes longer, which a median leaves out.
    return {
        f"First result, {len(short):,} short texts, s": in_turn(short, 7),
        f"First result, {len(long):,} long texts, s": in_turn(long, 1),
    }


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
    parts, figures = {"first": first_question, "next": next_question, "map": the_map}, {}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            figures |= parts[name](Path(folder))
    table = pd.DataFrame(figures, index=["samekind", "Peer"]).T
    print(runs.markdown(table.assign(Ratio=table["Peer"] / table["samekind"])))


if __name__ == "__main__":
    main()
