"""The kernel's work for each action in the grid of responses, beside one word search in pandas.

    python benchmarks/scale_grid.py [N_ROWS]

The texts and their vectors are synthetic. docs/results.md gives the figures.
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd

import runs
from samekind import InputWarning, Study
from samekind_widgets import Workbench
from samekind_widgets.workbench.map_layout import MapLayout
from scale_coding import THEMES, synthetic, themes_of

N_CODES = 50


def seconds(action: Callable[[], object]) -> float:
    began = time.process_time()
    action()
    return time.process_time() - began


def main(n: int) -> None:
    rows, random = synthetic(n), np.random.default_rng(0)
    held = rows["text"].str.extract(r"theme(\d+) theme(\d+)").astype(int).to_numpy()
    vectors = np.eye(len(THEMES), dtype=np.float32)[held].sum(axis=1)
    study = Study(rows, embeddings=vectors + random.normal(0, 0.1, vectors.shape))
    study.add_codebook("Topics", THEMES).run(themes_of, N_CODES)
    with patch.object(MapLayout, "lay_out"):
        bench = Workbench(study, background=False)
    bench.turn_to("Code")
    screen = bench.screens["Code"]
    grid = screen.grid

    def act(action: str, **fields: object) -> Callable[[], None]:
        return partial(grid.receive, action=action, **fields)

    def code() -> None:
        unit = grid.state["rows"][0]["unit"]
        act("code", listing=grid.state["listing"], unit=unit, themes=THEMES[:1])()

    actions = {
        "Open it": partial(screen.visit, view="All responses"),
        "Turn a page": act("page", start=50),
        "Show a variable": act("variables", names=["date"]),
        "Sort by it": act("sort", key=":date"),
        "Search by a word": act("filter", key="text", value="word7"),
        "List all again": act("all"),
        "Filter by a theme": act("filter", key="themes", value=THEMES[3]),
        "Code a row": code,
    }
    table = pd.DataFrame({"CPU seconds": {name: seconds(own) for name, own in actions.items()}})
    peer = seconds(lambda: rows["text"].astype(object).str.contains(r"\bword7\b", case=False))
    print(runs.markdown(table.assign(**{"Beside pandas' search": table["CPU seconds"] / peer})))


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    main(int(*sys.argv[1:] or [1_000_000]))
