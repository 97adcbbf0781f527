"""How coding, tables and reports grow with the rows, and coding Parquet on Dask's workers.

    python benchmarks/scale_coding.py [growth] [resumed] [workers]

The texts are synthetic. It reads peak memory as Linux reports it. docs/results.md gives the method
and the figures.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

import runs
from samekind import InputWarning, Study, batch

SIZES = (10_000, 30_000, 100_000)
N_THEMES, N_WORDS = 20, 2_000
N_CODES, N_AUDITED = 50, 50
N_RESUMED = 200_000
N_ROWS, ROW_GROUP = 1_000_000, 25_000
THEMES = [f"theme{i}" for i in range(N_THEMES)]


def synthetic(n: int, seed: int = 0) -> pd.DataFrame:
    """Each text has the names of two themes among eight random words, a region and a date."""
    random = np.random.default_rng(seed)
    words = np.array([f"word{i}" for i in range(N_WORDS)], dtype=object)
    cells = np.hstack([random.choice(THEMES, (n, 2)), random.choice(words, (n, 8))])
    return pd.DataFrame(
        {
            "text": [" ".join(row) for row in cells],
            "region": random.choice(["North", "South", "East", "West"], n),
            "date": pd.Timestamp("2026-01-01") + pd.to_timedelta(random.integers(365, size=n), "D"),
        }
    )


def themes_of(text: str) -> list[str]:
    return sorted(set(text.split()[:2]))


def one_size(n: int) -> dict[str, float]:
    warnings.simplefilter("ignore", InputWarning)
    with tempfile.TemporaryDirectory() as folder:
        study = Study(synthetic(n), encoder="tfidf", path=Path(folder, "s.samekind"))
        book, figures = study.add_codebook("Topics", THEMES), {}
        steps = {
            "Coding": lambda: (book.run(themes_of, N_CODES), book.table),
            "Audit": lambda: (book.audit(N_AUDITED), book.run(themes_of, N_AUDITED), book.counts()),
            "Tables": lambda: book.tables().by(["region", "date"]),
            "Report": lambda: study.report(Path(folder, "report.html"), by="date"),
            "Workbook": lambda: study.export(Path(folder, "out.xlsx"), by="date"),
        }
        for name, step in steps.items():
            started = time.perf_counter()
            step()
            figures[f"{name}, s"] = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return figures | {"Peak memory, GB": peak}


def growth() -> pd.DataFrame:
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        table = pd.DataFrame(pool.map(one_size, SIZES), index=[f"{n:,}" for n in SIZES])
    table.loc["Last over first"] = table.iloc[-1] / table.iloc[0]
    return table


def resumed() -> pd.DataFrame:
    """Return the CPU seconds from opening a large study to its shares, twice over."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SAMEKIND_CACHE"], path = folder, Path(folder, "s.samekind")
        study = Study(synthetic(N_RESUMED), encoder="tfidf", path=path)
        study.add_codebook("Topics", THEMES).run(themes_of, N_CODES)
        for turn in ("The first time", "Resumed"):
            started = time.process_time()
            book = Study.open(path).codebook("Topics")
            book.next_text()
            opened = time.process_time()
            book.counts()
            seconds[turn] = {
                "To the card": opened - started,
                "Shares": time.process_time() - opened,
            }
    return pd.DataFrame(seconds).T


def workers() -> pd.DataFrame:
    from distributed import Client

    seconds = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        study = Study(synthetic(5_000), encoder="tfidf", path=folder / "s.samekind")
        study.add_codebook("Topics", THEMES).run(themes_of, N_CODES)
        synthetic(N_ROWS, seed=1).to_parquet(folder / "in.parquet", row_group_size=ROW_GROUP)
        for n in (1, 2):
            with Client(n_workers=n, threads_per_worker=1, dashboard_address=None) as client:
                started = time.perf_counter()
                batch.predict(study.path, folder / "in.parquet", folder / f"{n}", client=client)
                seconds[f"{n}"] = time.perf_counter() - started
    table = pd.DataFrame({"Seconds": seconds})
    return table.assign(**{"Times as fast as one worker": seconds["1"] / table["Seconds"]})


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    parts = {"growth": growth, "resumed": resumed, "workers": workers}
    for part in sys.argv[1:] or parts:
        print(runs.markdown(parts[part]()), end="\n\n")
