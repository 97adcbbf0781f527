"""Time and memory of the papers' models at size, on synthetic data, and two checks on digits.

    OMP_NUM_THREADS=1 python benchmarks/papers.py [dcisr] [starts] [full] [casc] [cjwle] [digits]

Each size runs in a process of its own, whose peak memory is read as Linux reports it. Each
paper's page in docs/ gives the figures.
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations

import networkx
import numpy as np
import pandas as pd
from scipy import sparse

import runs
from samekind import datasets, models
from samekind.evaluation import accuracy, scores
from samekind.features.graph import link_graph
from samekind.models.blocks.click_maps import ClickMaps
from samekind.models.blocks.training import Epoch
from samekind.papers.common.collection import Collection

Row = dict[str, float]


def peak_gb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def apart(measure: Callable[[int], Row], sizes: tuple[int, ...]) -> pd.DataFrame:
    """Return a row for each size and, of two, a row of their ratios."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        table = pd.DataFrame(pool.map(measure, sizes), index=[f"{n:,}" for n in sizes])
    if len(sizes) == 2:
        table.loc["ratio"] = table.iloc[1] / table.iloc[0]
    return table


def dcisr(n: int) -> Row:
    """At the paper's layers, with 40 of 2,000 words and two random links for each document."""
    random = np.random.default_rng(0)
    matrix = sparse.random_array((n, 2000), density=0.02, format="csr", rng=random)
    before, ends = peak_gb(), []
    models.DCISR(7, start="autoencoder", pretrain_epochs=0, epochs=3).fit(
        matrix,
        links=random.integers(n, size=(2 * n, 2)),
        callback=lambda _: ends.append(time.process_time()),
    )
    return {
        "CPU seconds an iteration": np.diff(ends).mean(),
        "Memory added, GB": peak_gb() - before,
    }


def dcisr_starts() -> pd.DataFrame:
    """DCISR's clusters before any step, from each start, at a quarter of the paper's widths.

    Agreement is the mean ARI between two seeds' clusters, and modularity is that of the clusters
    on the links. Neither reads the labels. With `k-means only`, the seeds share one autoencoder.
    """
    rows, layers = {}, (128, 128, 512, 10)
    for name in ("cora", "citeseer", "acm", "scipy"):
        data = Collection.named(name)
        graph = networkx.Graph(link_graph(data.links, len(data)))
        shared = models.AEKMeans(data.n_classes, layers=layers).fit(data.matrix)
        for row, start, pretrained in (
            ("autoencoder", "autoencoder", None),
            ("k-means only", "autoencoder", shared),
            ("projection", "projection", None),
        ):
            model = models.DCISR(data.n_classes, layers=layers, epochs=0, start=start)
            found = [
                model.set_params(random_state=seed).fit_predict(
                    data.matrix, links=data.links, pretrained=pretrained
                )
                for seed in range(5)
            ]
            groups = ([np.flatnonzero(one == k) for k in set(one)] for one in found)
            rows[f"{name}, {row}"] = {
                "agreement": np.mean([scores(a, b)["ARI"] for a, b in combinations(found, 2)]),
                "modularity": np.mean([networkx.community.modularity(graph, g) for g in groups]),
                "ACC": np.mean([data.scores(one)["ACC"] for one in found]),
            }
    return 100 * pd.DataFrame(rows).T


def dcisr_in_full() -> pd.DataFrame:
    """One run on Cora at the paper's layers and 3,000 steps of Ranger, scored along the way."""
    data, rows = Collection.named("cora"), {}

    def score(epoch: Epoch) -> None:
        if (steps := epoch.number - 1) in {0, 100, 300, 1000, 2000}:  # its labels precede its step
            rows[f"{steps:,} steps"] = data.scores(epoch.labels)

    model = models.DCISR(data.n_classes).fit(data.matrix, links=data.links, callback=score)
    rows[f"{model.epochs:,} steps"] = data.scores(model.labels_)
    print(f"{sum(model.cpu_seconds_.values()) / 60:.0f} CPU minutes")
    return 100 * pd.DataFrame(rows)


def casc(n: int) -> Row:
    """As the paper's corpus: 341 words a document from about 95,000, in 8 classes.

    The sizes are the defaults, with one epoch each of skip-gram and of the autoencoder: more take
    longer, and no more memory.
    """
    random, topics = np.random.default_rng(0), np.arange(n) % 8
    words = np.array([f"w{i}" for i in range(95_334)], dtype=object)
    chances = np.cumsum(1 / np.arange(10, 10 + len(words)))
    texts = []
    for topic in topics:
        ranks = np.searchsorted(chances, random.random(341) * chances[-1])
        own = ranks - ranks % 8 + topic
        texts.append(" ".join(words[np.where(random.random(341) < 0.3, own, ranks) % len(words)]))
    model = models.CASC(8, word_epochs=1, steps=1).fit(texts)
    return {
        "Peak memory, GB": peak_gb(),
        "All the matrices would take, GB": n * model.n_words * model.dimensions * 4 / 1e9,
        "CPU seconds": sum(model.cpu_seconds_.values()),
        "ACC": 100 * accuracy(topics, model.labels_),
    }


def cjwle(n: int) -> Row:
    """n queries of ten clicks on 10,000 items in 20 classes; NI = 30, K = 500 and 16 filters."""
    random, classes = np.random.default_rng(0), np.arange(10_000) % 20
    features = (random.normal(size=(20, 128))[classes] + random.normal(size=(10_000, 128))).astype(
        "f4"
    )
    queries = np.repeat(np.arange(n), 10)
    items = 20 * random.integers(500, size=10 * n) + queries % 20
    clicks = sparse.csr_array((np.ones(10 * n, "f4"), (queries, items)), (n, 10_000))
    started = time.process_time()
    maps = ClickMaps.of(clicks, classes, features)
    for start in range(0, n, 1000):
        maps[start : start + 1000]
    mapped = time.process_time() - started
    model = models.CJWLE(500, filters=16, rounds=1, epochs=1).fit(maps)
    return {
        "All the maps, CPU seconds": mapped,
        "One epoch, CPU seconds": model.cpu_seconds_["representation"],
        "The whole round, CPU seconds": sum(model.cpu_seconds_.values()),
        "Peak memory, GB": peak_gb(),
    }


def digits() -> pd.DataFrame:
    """NMI on scikit-learn's 1,797 real digits, by seed."""
    data = datasets.load("digits")
    methods = {
        "JULE": models.JULE(10, epochs=3),
        "DEPICT": models.DEPICT(10, pretrain_epochs=30, epochs=15),
    }
    return pd.DataFrame(
        {
            f"seed {seed}": {
                name: 100
                * scores(data.labels, m.set_params(random_state=seed).fit_predict(data.features))[
                    "NMI"
                ]
                for name, m in methods.items()
            }
            for seed in range(3)
        }
    )


PARTS = {
    "dcisr": lambda: apart(dcisr, (3_000, 30_000)),
    "starts": dcisr_starts,
    "full": dcisr_in_full,
    "casc": lambda: apart(casc, (11_530,)),
    "cjwle": lambda: apart(cjwle, (10_000, 100_000)),
    "digits": digits,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print(runs.markdown(PARTS[name]()), end="\n\n", flush=True)
