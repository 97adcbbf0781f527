"""The three steps in the browser on a million texts, new and resumed, with the kernel's memory.

    SAMEKIND_DATA=FOLDER python benchmarks/scale_workbench.py [N_TEXTS]

Each text is two of banking77's queries. The encoders would take hours over them, so the cache of
vectors is filled beforehand with the mean of the two queries' vectors. It reads peak memory as
Linux reports it. docs/results.md gives the figures.
"""

import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect

import runs
from samekind import datasets
from samekind._util.arrays import unit
from samekind._util.cache import digest
from samekind.corpus import tidy
from samekind.features import encoders
from samekind.features.vectors import sentence_vectors, vector_cache

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser.lab_page import LabPage, open_lab

N_THEMES, N_STEPS = 12, 10
PATIENCE = 3_600_000  # milliseconds
Figures = dict[str, dict[str, float]]


def prepared(n: int, file: Path) -> list[str]:
    """Write the texts and their vectors, and return the themes' names."""
    frame = datasets.load("banking77").frame
    themes = frame["label"].value_counts().index[:N_THEMES]
    queries = frame["text"][frame["label"].isin(themes)].map(tidy).str.rstrip(".?! ") + "?"
    queries = queries.drop_duplicates().to_numpy()
    drawn = np.random.default_rng(0).choice(len(queries) ** 2, n, replace=False)
    pairs = np.column_stack(np.divmod(drawn, len(queries)))
    texts = queries[pairs[:, 0]] + " " + queries[pairs[:, 1]]
    pd.DataFrame({"text": texts}).to_parquet(file)
    keys = np.array([digest(text.encode()) for text in texts])
    for model in (encoders.ENGLISH, encoders.SECOND_ENGLISH):
        vectors = sentence_vectors(queries.tolist(), model).vectors.astype(np.float32)
        with vector_cache(model, encoders.weights(model)) as cache, cache:
            for block in np.array_split(keys.argsort(), 100):
                means = map(bytes, unit(vectors[pairs[block]].sum(axis=1)).astype("<f2"))
                rows = zip(keys[block].tolist(), means, strict=True)
                cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, 0)", rows)
    return [str(theme).replace("_", " ") for theme in themes]


def peak_memory(app: LabPage) -> float:
    """Return the most that the server's largest kernel has held, in GB."""
    kernels = psutil.Process(app.server.pid).children()
    status = "".join(Path(f"/proc/{kernel.pid}/status").read_text() for kernel in kernels)
    return max(map(int, re.findall(r"VmHWM:\s*(\d+)", status))) * 1024 / 1e9


@contextmanager
def served(folder: Path, file: str, figures: Figures) -> Iterator[tuple[LabPage, Callable]]:
    """Yield the app, and what notes the seconds that have passed since the last note."""
    with open_lab(folder, file, command="app") as app:
        app.page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        since = time.perf_counter()

        def note(step: str, times: int = 1) -> None:
            nonlocal since
            seconds, since = (time.perf_counter() - since) / times, time.perf_counter()
            figures[step] = {"Seconds": seconds, "Peak memory so far, GB": peak_memory(app)}
            print(step, figures[step], file=sys.stderr)

        yield app, note


def answer(app: LabPage, n: int) -> None:
    saved = int(app.card.get_attribute("data-saved") or 0)
    for number in range(1, n + 1):
        app.card.press("n" if number % 2 else "y")
        expect(app.card).to_have_attribute("data-saved", str(saved + number))


def new_study(app: LabPage, note: Callable, themes: list[str]) -> None:
    app.click("Start")
    note("New: the start page")
    app.page.locator(".samekind-card[data-question*='-']").wait_for()
    note("New: the first question")
    answer(app, 31)
    note("New: all texts in groups")
    app.page.wait_for_function("map => map.drawn?.final", arg=app.map.element_handle(), polling=500)
    note("New: the map")
    answer(app, N_STEPS)
    note("An answer, until it is saved", N_STEPS)
    app.open_step("Code")
    app.page.get_by_label("Themes, one to a line").fill("\n".join(themes))
    app.click("Begin with these themes")
    app.page.locator(".samekind-themes-line").first.wait_for()
    note("The codebook, with its counts")
    app.text_card.focus()
    for _ in range(N_STEPS):
        app.code()
    expect(app.text_card).to_have_attribute("data-saved", str(N_STEPS))
    note("A code, until it is saved", N_STEPS)


def resumed_study(app: LabPage, note: Callable) -> None:
    app.page.locator(".samekind-card[data-question*='-']").wait_for()
    note("Resumed: the question")
    answer(app, 1)
    note("Resumed: its answer, until it is saved")
    app.open_step("Code")
    app.page.locator(".samekind-themes-line").first.wait_for()
    note("Resumed: the codebook, with its counts")
    app.open_step("Deliver")
    app.page.get_by_text("These shares count the model's mistakes").first.wait_for()
    note("Resumed: Deliver's shares")


def main() -> None:
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["SAMEKIND_CACHE"] = name
        themes = prepared(int(*sys.argv[1:] or [1_000_000]), folder / "texts.parquet")
        with served(folder, "texts.parquet", figures) as (app, note):
            new_study(app, note, themes)
        with served(folder, str(next(folder.rglob("*.samekind"))), figures) as (app, note):
            resumed_study(app, note)
    print(runs.markdown(pd.DataFrame(figures).T))


if __name__ == "__main__":
    main()
