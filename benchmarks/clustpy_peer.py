"""DEC and IDEC beside ClustPy's on BBC: the same rows, layers, epochs and batch size.

    pip install ".[peers]"
    SAMEKIND_DATA=FOLDER OMP_NUM_THREADS=1 python benchmarks/clustpy_peer.py

docs/models.md gives the figures.
"""

import io
import time
from contextlib import redirect_stderr, redirect_stdout
from importlib.metadata import version

import clustpy.deep
import numpy as np
import pandas as pd
import torch
from clustpy.deep.neural_networks import FeedforwardAutoencoder

from samekind import models
from samekind.models.blocks.rows import scaled
from samekind.papers.common.collection import Collection
from samekind.papers.common.findings import written

LAYERS = (500, 500, 2000, 10)
COMMON = {"n_clusters": 5, "batch_size": 256, "device": "cpu"}
PRETRAIN_EPOCHS = 30
# ClustPy has no test of convergence, so ours is switched off. On BBC it would end about here.
CLUSTERING_EPOCHS = 10
N_SEEDS = 3


def ours(method: str, data: Collection, seed: int, epochs: tuple[int, int]) -> np.ndarray:
    own = {"layers": LAYERS, "pretrain_epochs": epochs[0], "max_epochs": epochs[1], "tol": 0}
    return getattr(models, method)(random_state=seed, **COMMON, **own).fit_predict(data.matrix)


def theirs(method: str, data: Collection, seed: int, epochs: tuple[int, int]) -> np.ndarray:
    rows = scaled(data.matrix).toarray()
    network = (FeedforwardAutoencoder, {"layers": [rows.shape[1], *LAYERS]})
    own = {"neural_network": network, "pretrain_epochs": epochs[0], "clustering_epochs": epochs[1]}
    model = getattr(clustpy.deep, method)(random_state=seed, **COMMON, **own)
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        return model.fit(rows).labels_


def main() -> None:
    data, rows = Collection.named("bbc"), []
    sides = {"samekind": ours, "ClustPy": theirs}
    for fit in sides.values():
        fit("IDEC", data, 0, (1, 1))  # so that neither pays for torch's first call
    for seed in range(N_SEEDS):
        for method in ("DEC", "IDEC"):
            row = {"method": method}
            for side, fit in sides.items():
                started = time.process_time()
                labels = fit(method, data, seed, (PRETRAIN_EPOCHS, CLUSTERING_EPOCHS))
                row[f"{side} seconds"] = time.process_time() - started
                row[f"{side} ACC"] = 100 * data.scores(labels)["ACC"]
            rows.append(row | {"times as fast": row["ClustPy seconds"] / row["samekind seconds"]})
    print(f"ClustPy {version('clustpy')}, torch {torch.__version__}")
    print(f"Threads: {torch.get_num_threads()}")
    print(pd.DataFrame(rows).groupby("method").agg(lambda runs: written(runs, 2)).T.to_string())


if __name__ == "__main__":
    main()
