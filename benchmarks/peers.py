"""The peers on the suite, on the same sentence vectors and with the same simulated answers.

    pip install ".[peers]"
    SAMEKIND_DATA=FOLDER python benchmarks/peers.py

It also runs suite.py's conditions, and draws benchmarks/results/curves.png.
"""

import itertools
import warnings
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

import runs
import suite
from runs import Run, suite_rows
from samekind.corpus import tidy
from samekind.evaluation import accuracy
from samekind.features import encoders, language
from samekind.features.vectors import sentence_vectors

BUDGET = 200
CURVES = runs.RESULTS / "curves.png"
#: A method's name, the questions it has asked, and its groups.
Found = Iterator[tuple[str, int, np.ndarray]]


def kmeans(texts: list[str], vectors: np.ndarray, labels: np.ndarray, seed: int) -> Found:
    yield "k-means", 0, KMeans(labels.max() + 1, n_init=10, random_state=seed).fit_predict(vectors)


def bertopic(texts: list[str], vectors: np.ndarray, labels: np.ndarray, seed: int) -> Found:
    """At its defaults, with the outliers as one group; and with k-means on its UMAP's output."""
    from bertopic import BERTopic

    model = BERTopic(language="multilingual")
    model.umap_model.set_params(random_state=seed)
    yield "BERTopic (not told k)", 0, np.array(model.fit_transform(texts, vectors)[0])
    for _, _, groups in kmeans(texts, model.umap_model.embedding_, labels, seed):
        yield "BERTopic with k-means", 0, groups


def cobras(texts: list[str], vectors: np.ndarray, labels: np.ndarray, seed: int) -> Found:
    vars(np)["int"] = int  # gone from NumPy, and still used by cobras_ts
    from cobras_ts.cobras_kmeans import COBRAS_kmeans

    # The package's own queriers import plotting libraries that it does not install.
    querier = SimpleNamespace(
        query_points=lambda one, other: labels[one] == labels[other],
        update_clustering=lambda _: None,
        continue_cluster_process=lambda: True,
    )
    after_each = COBRAS_kmeans(vectors, querier, BUDGET).cluster()[1]
    for n in (10, 25, 50, 100, BUDGET):
        yield "COBRAS (not told k)", n, np.array(after_each[:n][-1])


def pckmeans(texts: list[str], vectors: np.ndarray, labels: np.ndarray, seed: int) -> Found:
    """With the pairs that Explore and Consolidate asks for. A fit that fails is begun again."""
    from active_semi_clustering import PCKMeans
    from active_semi_clustering.active.pairwise_constraints import ExampleOracle, ExploreConsolidate
    from active_semi_clustering.exceptions import EmptyClustersException

    class Faster(PCKMeans):
        """The package's own steps, but for the texts in no pair, which are assigned at once."""

        def _assign_clusters(self, X, centres, ml, cl, w):
            order, found = list(range(len(X))), np.full(len(X), -1)
            np.random.shuffle(order)  # noqa: NPY002
            for i in (i for i in order if ml[i] or cl[i]):
                cost = partial(self._objective_function, X, i, centres)
                found[i] = np.argmin([cost(c, found, ml, cl, w) for c in range(len(centres))])
            found = np.where(found < 0, pairwise_distances_argmin(X, centres), found)
            if len(set(found)) < len(centres):
                raise EmptyClustersException
            return found

    k = labels.max() + 1
    selector = ExploreConsolidate(k).fit(vectors, ExampleOracle(labels, BUDGET))
    same, different = selector.pairwise_constraints_
    for attempt in itertools.count(1):
        try:
            yield "PCK-means", BUDGET, Faster(k).fit(vectors, ml=same, cl=different).labels_
            return
        except EmptyClustersException:
            if attempt == 20:
                raise


PEERS = {peer.__name__: peer for peer in (kmeans, bertopic, cobras, pckmeans)}


def measure(run: Run) -> list[dict[str, object]]:
    warnings.simplefilter("ignore")
    frame = suite_rows(run.dataset)
    texts, labels = [tidy(text) for text in frame["text"]], pd.factorize(frame["label"])[0]
    model = encoders.choose("auto", language.languages(texts))
    vectors = sentence_vectors(texts, model).vectors.astype(np.float32)
    np.random.seed(run.seed)  # noqa: NPY002 (two of the peers take no seed)
    with np.errstate():  # importing PCK-means makes every underflow an error
        return [
            {"condition": name, "questions": n, "ACC": 100 * accuracy(labels, groups)}
            for name, n, groups in PEERS[run.condition](texts, vectors, labels, run.seed)
        ]


def draw(results: pd.DataFrame) -> None:
    from matplotlib.figure import Figure

    figure = Figure((11, 8.5), layout="constrained")
    by_set = results.groupby("dataset", sort=False)
    for axes, (name, rows) in zip(figure.subplots(3, 3, sharex=True).flat, by_set, strict=False):
        for (method, own), marker in zip(
            rows.groupby("condition", sort=False), "...sv^xD", strict=True
        ):
            curve = own.groupby("questions")["ACC"].mean()
            is_ours = method in suite.CONDITIONS
            style = {"marker": marker, "linestyle": "-" if is_ours else ":"}
            axes.plot(curve, label=f"samekind, {method}" if is_ours else method, **style)
        axes.set_xscale("symlog", linthresh=10, linscale=0.4)
        axes.set_xticks([0, 10, 50, 200], ["0", "10", "50", "200"])
        axes.set_title(name)
    figure.supxlabel("Questions")
    figure.supylabel("ACC, %")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.savefig(CURVES, dpi=90)


def main() -> None:
    theirs = runs.measured(measure, PEERS, __doc__, seeds=1, depends_on=())
    ours = runs.measured(suite.measure, suite.CONDITIONS, __doc__, seeds=3)
    results = pd.concat([ours, theirs])
    shown = results[(results["questions"] == BUDGET) | (results["questions"] == 0)]
    table = shown.pivot_table("ACC", "dataset", ["condition", "questions"], sort=False)
    table.loc["Mean"] = table.mean()
    print(runs.markdown(table))
    draw(results)


if __name__ == "__main__":
    main()
