"""How time and memory grow with a survey's open-ends, variables and waves. The data is simulated.

    python benchmarks/scale_survey.py

Times are CPU seconds. Each size runs in a new process, and is given as a ratio to the smallest
in the same run. docs/results.md gives the method and the figures.
"""

import multiprocessing
import resource
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

import runs
from samekind import Study

RESPONDENTS_PER_WAVE = 50
#: Open-ends, variables and waves. The first is the reference.
SIZES = [(5, 125, 8), (20, 125, 8), (5, 500, 8), (5, 125, 30), (20, 500, 30)]
SUBJECTS = {
    "Price": "price fee fare cost cheap dear",
    "Staff": "staff driver clerk rude kind helpful",
    "Time": "late delay wait punctual timetable slow",
    "Comfort": "seat room clean warm crowded noisy",
}


def wave(number: int, n_open_ends: int, n_variables: int) -> pd.DataFrame:
    random, n = np.random.default_rng(number), RESPONDENTS_PER_WAVE
    words = np.array([own.split() for own in SUBJECTS.values()])
    columns = {"id": number * n + np.arange(n)}
    for i in range(n_open_ends):
        picked = words[random.integers(len(words), size=(n, 1)), random.integers(6, size=(n, 6))]
        columns[f"Q{i}"] = [" ".join(own) for own in picked]
    for i in range(n_variables):  # a blank makes the types differ between waves
        columns[f"v{i}"] = np.where(random.random(n) < 0.005, None, random.integers(1, 6, n))
    return pd.DataFrame(columns)


def measure(size: tuple[int, int, int]) -> dict[str, float]:
    warnings.simplefilter("ignore")
    n_open_ends, n_variables, n_waves = size
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name) / f"{n}.csv" for n in range(n_waves)]
        for n, file in enumerate(files):
            wave(n, n_open_ends, n_variables).to_csv(file, index=False)
        Study(files[0], "Q0", encoder="tfidf").add_codebook("T", SUBJECTS).counts()  # the imports
        memory, times = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, [time.process_time()]
        open_ends, path = [f"Q{i}" for i in range(n_open_ends)], Path(name) / "s.samekind"
        study = Study(files[0], open_ends=open_ends, encoder="tfidf", path=path)
        study.add_codebook("Topics", SUBJECTS)
        for file in files[1:]:
            last = time.process_time()
            study.add(file)
        times.append(time.process_time())
        study = Study.open(path)
        for open_end in [None, *open_ends]:
            study.codebook("Topics").tables(open_end=open_end).by(["v0", "v1"])
        study.export(Path(name) / "out.parquet")
        times.append(time.process_time())
    return {
        "Responses": n_open_ends * n_waves,
        "Cells": (n_open_ends + n_variables) * n_waves,
        "All waves": times[1] - times[0],
        "The last wave": times[1] - last,
        "Reopen, tables, export": times[2] - times[1],
        "Added memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory,
    }


if __name__ == "__main__":
    context = multiprocessing.get_context("spawn")
    found = {}
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for size, figures in zip(SIZES, pool.map(measure, SIZES), strict=True):
            found[", ".join(map(str, size))] = figures
            print(size, {name: round(figure, 1) for name, figure in figures.items()}, flush=True)
    results = pd.DataFrame(found).T
    print(runs.markdown(results / results.iloc[0]))
