"""The DCISR paper's experiments: the presets, and what is measured in each run."""

import time
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from samekind import models
from samekind.errors import InputError
from samekind.models.blocks.assignment import KMEANS_RESTARTS, kmeans
from samekind.models.blocks.graph import document_graph
from samekind.models.blocks.settings import is_whole
from samekind.models.dcisr.estimator import ABLATIONS
from samekind.papers.common.collection import Collection
from samekind.papers.common.experiments import (
    TINY,
    BasePlan,
    Settings,
    cell,
    percent_scores,
    run_model,
    study_cell,
)
from samekind.papers.common.grid import Method, Row, Trial

PLAIN = ("k-means", "AE", "DEC", "IDEC")
STRUCTURAL = ("GAE", "SDCN", "AGCN", "SDCMS")
BASELINES = (*PLAIN, *STRUCTURAL)
ABLATED = tuple(f"DCISR-{name}" for name in ABLATIONS)
#: Ours: what DCISR's start gives before any step, and what its unit-length codes give alone.
UNTRAINED, UNIT_CODES = "DCISR-untrained", "AE-unit"
VARIANTS: Settings = {f"DCISR-{name}": {"without": name} for name in ABLATIONS} | {
    "DCISR-autoencoder": {"start": "autoencoder"},
    "DCISR-projection": {"start": "projection"},
    UNTRAINED: {"epochs": 0},
    UNIT_CODES: {"epochs": 0, "without": "S", "start": "autoencoder"},
}
KNOWN = (*BASELINES, "DCISR", *VARIANTS, "Study")
#: Those that are run again with wrong links: a graph network fed by words, and the reverse.
ON_WRONG_LINKS = ("SDCN", "DCISR")
#: SDCN's authors give these sets a lower learning rate.
SDCN_SLOW_SETS = ("citeseer", "reuters_r4", "reuters_r4_test", "rcv1_10k")


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    methods: tuple[str, ...] = tuple(name for name in KNOWN if name != "DCISR-projection")
    #: The numbers of simulated answers at which the question engine is scored.
    questions: tuple[int, ...] = (0, 200)
    #: Percentages of the links to make wrong, on the first data set.
    wrong_links: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        self._check(KNOWN, models.METHODS)
        if not all(is_whole(n, 1) and n <= 100 for n in self.wrong_links):
            raise InputError(f"wrong_links is {self.wrong_links!r}. Give percentages, 1 to 100.")

    def model(self, method: str, data: Collection) -> Any:
        """Return the unfitted estimator that stands for a method on these data."""
        family = "DCISR" if method in VARIANTS else method.partition("-")[0]
        model = getattr(models, "AEKMeans" if method == "AE" else family)(data.n_classes)
        if isinstance(model, models.SDCN):  # as their authors' code runs them
            rate = 1e-4 if data.name in SDCN_SLOW_SETS else 1e-3
            model.set_params(epochs=200, learning_rate=rate)
        return self._configured(model, method, family, VARIANTS.get(method))

    def _cells(self, data: Collection) -> list[Method[Collection]]:
        others = {
            "k-means": Method("k-means", {"restarts": KMEANS_RESTARTS}, _run_kmeans),
            "Study": study_cell(self.questions, reads="words"),
        }
        cells = [others.get(m) or cell(m, self.model(m, data), run_model) for m in self.methods]
        if self.data_sets and data.name != self.data_sets[0]:
            return cells
        return cells + [
            cell(on_wrong_links(name, n), self.model(name, data), partial(_run_misled, n))
            for n in self.wrong_links
            for name in self.methods
            if name in ON_WRONG_LINKS
        ]


def on_wrong_links(method: str, percent: int) -> str:
    """Return the name of a method's runs with wrong links."""
    return f"{method}, {percent}% wrong links"


def _narrowed(steps: int, **common: Any) -> Settings:
    """Return settings for a short run. SDCN and its variants need a rate of 0.001 for that."""
    baseline = {"epochs": steps, "learning_rate": 1e-3}
    return {
        "all": common,
        "GAE": {"layers": models.GAE().layers},
        "DCISR": {"epochs": steps, "optimiser": "adam"},
    } | dict.fromkeys(("SDCN", "AGCN", "SDCMS"), baseline)


Plan.presets = {
    "smoke": Plan(
        settings=_narrowed(10, **TINY),
        questions=(0, 20),
    ),
    "quick": Plan(settings=_narrowed(200, layers=(128, 128, 512, 10))),
    "paper": Plan(("cora", "citeseer", "abstract_arxiv", "bbc"), n_seeds=10, wrong_links=(25, 50)),
}


def with_wrong_links(
    data: Collection, share: float, seed: int = 0, n_neighbours: int = models.DCISR.n_neighbours
) -> Collection:
    """Return the data with one end of this share of the links moved to a random document.

    Noisy links are the paper's motive, but this test of them is ours. Data without links get each
    document's `n_neighbours` nearest first, as in the models. Under one seed, a larger share keeps
    the wrong links of a smaller one. A moved link can still join two documents of one class.
    """
    if not isinstance(share, Real) or not 0 <= share <= 1:
        raise InputError(f"The share of wrong links is {share!r}. Give a number from 0 to 1.")
    graph = document_graph(data.matrix, data.links, n_neighbours)
    random = np.random.default_rng(seed)
    links = random.permutation(np.column_stack(sparse.triu(graph).nonzero()).astype(np.intp))
    links = random.permuted(links, axis=1)  # or the end that stays would be the earlier document
    others = (links[:, 0] + random.integers(1, len(data), size=len(links))) % len(data)
    n_wrong = round(share * len(links))
    links[:n_wrong, 1] = others[:n_wrong]
    return replace(data, links=links)


def _run_misled(percent: int, model: Any, trial: Trial[Collection]) -> list[Row]:
    links = with_wrong_links(trial.data, percent / 100, trial.seed, model.n_neighbours).links
    return [row | {"wrong links": percent} for row in run_model(model, trial, links)]


def _run_kmeans(trial: Trial[Collection]) -> list[Row]:
    data, started = trial.data, time.process_time()
    assert data.n_classes is not None
    found = kmeans(normalize(data.matrix), data.n_classes, np.random.default_rng(trial.seed))
    return [percent_scores(data, found.labels_) | {"CPU seconds": time.process_time() - started}]
