"""What reading a long text in pieces gains over reading its beginning, and what it costs.

    SAMEKIND_DATA=FOLDER python benchmarks/long_texts.py

docs/results.md gives the method and the figures.
"""

import os
import tempfile
import time
from unittest.mock import patch

import runs
import suite
from runs import Run
from samekind.features import encoders, long_texts

CONDITIONS = {"beginning": 1, "pieces": long_texts.MAX_PIECES}
N_TIMED = 100


def measure(run: Run) -> list[dict[str, object]]:
    with patch.object(long_texts, "MAX_PIECES", CONDITIONS[run.condition]):
        return suite.scored(run, True, 0.0, (0, 200))


def reading_time(name: str, most: int) -> float:
    texts = runs.suite_rows(f"{name}:{N_TIMED}")["text"].tolist()
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, SAMEKIND_CACHE=cache):
        started = time.process_time()
        long_texts.text_vectors(texts, encoders.ENGLISH, most)
        return time.process_time() - started


if __name__ == "__main__":
    results = runs.measured(measure, CONDITIONS, __doc__, seeds=3, sets="bbc 20ng")
    table = results.pivot_table("ACC", "dataset", ["condition", "questions"], sort=False)
    encoders.load(encoders.ENGLISH)
    times = ([reading_time(name, most) for most in CONDITIONS.values()] for name in table.index)
    table["pieces", "times as long"] = [pieces / beginning for beginning, pieces in times]
    print(runs.markdown(table))
