"""Time and memory from 10,000 to 1,000,000 synthetic texts, and what the working sample costs.

    SAMEKIND_DATA=FOLDER python benchmarks/scale.py [growth] [sample]

It reads peak memory as Linux reports it. docs/results.md gives the method and the figures.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import runs
from samekind import InputWarning, Study, datasets
from samekind.embedding import pipeline
from samekind.evaluation import LabelAnswerer, accuracy

SIZES = (10_000, 100_000, 1_000_000)
N_KINDS, N_THEMES, WIDTH, N_WORDS = 20, 400, 384, 5_000
N_ANSWERS = 100


def synthetic(n: int) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Twelve random words a text; vectors scattered round themes, and themes round kinds."""
    random = np.random.default_rng(0)
    kinds, themes = (random.standard_normal((k, WIDTH), np.float32) for k in (N_KINDS, N_THEMES))
    theme, vectors = random.integers(N_THEMES, size=n), np.empty((n, WIDTH), np.float32)
    for block in np.array_split(np.arange(n), 100):
        noise = 3 * random.standard_normal((len(block), WIDTH), np.float32)
        vectors[block] = kinds[theme[block] % N_KINDS] + themes[theme[block]] + noise
    words = np.array([f"word{i}" for i in range(N_WORDS)], dtype=object)
    texts = [" ".join(words[row]) for row in random.integers(N_WORDS, size=(n, 12))]
    return texts, vectors, theme % N_KINDS


def one_size(n: int) -> dict[str, float]:
    texts, vectors, labels = synthetic(n)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        study = Study(
            texts, n_clusters=N_KINDS, embeddings=vectors, path=Path(folder, "s.samekind")
        )
        question, times = study.next_question(), []
        first = time.perf_counter() - started
        for _ in range(N_ANSWERS):
            started = time.perf_counter()
            study.answer(question, labels[question.left] == labels[question.right])
            question = study.next_question()
            times.append(1000 * (time.perf_counter() - started))
        study.export(Path(folder, "out.parquet"))
        score, path = 100 * accuracy(labels, study.labels), study.path
        del study, vectors
        started = time.perf_counter()
        study = Study.open(path)
        question, reopened = study.next_question(), time.perf_counter() - started
        study.answer(question, True)
        answered = time.perf_counter() - started
    return {
        "First question, s": first,
        "Next, median ms": np.median(times),
        "Next, 95th percentile ms": np.percentile(times, 95),
        "Reopened: question, % of first": 100 * reopened / first,
        "The one after, %": 100 * answered / first,
        "Peak memory, GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9,
        "ACC": score,
    }


def growth() -> pd.DataFrame:
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        return pd.DataFrame(pool.map(one_size, SIZES), index=[f"{n:,}" for n in SIZES])


def sample() -> pd.DataFrame:
    """On 20,000 real texts, with the working sample cut down."""
    frame, rows = datasets.load("stackoverflow").frame, {}
    texts, labels = frame["text"], frame["label"]
    for size in (20_000, 5_000, 1_000):
        with patch.object(pipeline, "WORKING_SAMPLE", size):
            study = Study(texts, n_clusters=labels.nunique())
            before = accuracy(labels, study.labels)
            study.run(LabelAnswerer(texts, labels), 200)
            rows[f"{size:,}"] = {"ACC at 0": before, "ACC at 200": accuracy(labels, study.labels)}
    return 100 * pd.DataFrame(rows).T


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    for name in sys.argv[1:] or ["growth", "sample"]:
        print(runs.markdown({"growth": growth, "sample": sample}[name]()), end="\n\n")
