"""The runs behind the five papers' pages, in about nine hours of one core.

    SAMEKIND_DATA=FOLDER OMP_NUM_THREADS=1 python benchmarks/paper_runs.py [PAPER ...]

Each paper's runs are written to docs/results/PAPER.csv. `make tables` then fills in its page.
They have fewer sets, seeds or steps than a paper's whole protocol, which
`samekind reproduce PAPER --preset paper` runs.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from samekind import models
from samekind.papers import casc, cjwle, dascm, dcisr, self_clustering
from samekind.papers.common.grid import write_results

RESULTS = Path(__file__).parents[1] / "docs" / "results"
N_SEEDS = 3
# For a `paper` preset whose ten would take too long.
FEWER_SEEDS = 5


def dascm_runs() -> Iterator[pd.DataFrame]:
    """The baselines start from DASCM's autoencoder, so that no lead comes from its layers."""
    layers = {"all": {"layers": models.DASCM().layers}, "GAE": {"layers": models.GAE().layers}}
    plan = dascm.Plan.of("paper", data_sets="bbc,acm,citeseer", settings=layers)
    yield dascm.run_experiments(plan)
    plan = replace(plan, data_sets=("abstract_arxiv", "reuters_r4_test"), n_seeds=FEWER_SEEDS)
    methods = ("DASCM-a", "DASCM-written", "DASCM")
    yield dascm.run_experiments(replace(plan, methods=methods, budgets=(500,)))


def dcisr_runs() -> Iterator[pd.DataFrame]:
    """Cora and the abstracts have ten seeds, since the baselines vary widely there."""
    settings = {name: {"epochs": 100} for name in ("DCISR", "SDCN", "AGCN", "SDCMS")}
    plan = dcisr.Plan.of("quick", n_seeds=10, settings=settings | {"all": {"max_epochs": 10}})
    compared = (*dcisr.experiments.BASELINES, "DCISR", "DCISR-untrained")
    ablated = (*compared, "Study", *dcisr.experiments.ABLATED, "AE-unit")
    for changes in (
        {"data_sets": ("cora",), "methods": (*compared, "Study"), "wrong_links": (50,)},
        {"data_sets": ("citeseer",), "methods": ablated, "n_seeds": N_SEEDS},
        {"data_sets": ("bbc",), "methods": compared, "n_seeds": N_SEEDS},
        {"data_sets": ("abstract_arxiv",), "methods": compared},
    ):
        yield dcisr.run_experiments(replace(plan, **changes))


def cjwle_runs() -> Iterator[pd.DataFrame]:
    """Accuracy is at its ceiling on the last two logs, so they get fewer methods."""
    settings = {"all": {"filters": 8}, "C-JWLE": {"rounds": 4}, "split": {"visual": "pixels"}}
    plan = cjwle.Plan.of("quick", n_seeds=N_SEEDS, settings=settings)
    plain = ("V", "VP", "M", "G", "raw", "SVD")
    every = tuple(name for name in plan.methods if name != "sentences")
    weighing = ("C-JWLE", "C-JWLE-unweighted")
    for changes in (
        {
            "data_sets": ("clicks_movielens",),
            "methods": every,
            "sweeps": ("NI", "rho", "grid", "T"),
        },
        {"data_sets": ("simulated",), "methods": (*plain, *weighing)},
        {"data_sets": ("clicks_manynames_zh",), "methods": plain},
    ):
        yield cjwle.run_experiments(replace(plan, **changes))
    yield cjwle_at_size()


def cjwle_at_size() -> pd.DataFrame:
    """All 10,000 queries of the largest simulated log, at the paper's K, NI and K'."""
    short = {"rounds": 4, "epochs": 1}
    settings = {"all": {"filters": 8}, "C-JWLE": short, "split": {"visual": "pixels"}}
    methods = "V,VP,M,G,raw,SVD,C-JWLE,C-JWLE-unweighted"
    changes = {"data_sets": "simulated_mnist", "n_seeds": N_SEEDS, "sweeps": ()}
    return cjwle.Plan.of("paper", methods=methods, settings=settings, **changes).run()


def self_clustering_runs() -> Iterator[pd.DataFrame]:
    settings = {"SelfClustering": {"n_jobs": 1}}
    plan = self_clustering.Plan.of("paper", n_seeds=FEWER_SEEDS, settings=settings)
    yield replace(plan, methods=tuple(name for name in plan.methods if name != "Study")).run()


def casc_runs() -> Iterator[pd.DataFrame]:
    """The Chinese news, which is nearest to the paper's data, has the paper's 10,000 steps."""
    for name, settings in {"zh_news": {}, "bbc": {"CASC": {"steps": 300}}}.items():
        plan = casc.Plan.of("paper", data_sets=name, n_seeds=FEWER_SEEDS, settings=settings)
        yield replace(plan, methods=tuple(one for one in plan.methods if one != "Study")).run()


PAPERS = {
    "dascm": dascm_runs,
    "dcisr": dcisr_runs,
    "cjwle": cjwle_runs,
    "self-clustering": self_clustering_runs,
    "casc": casc_runs,
}

if __name__ == "__main__":
    RESULTS.mkdir(exist_ok=True)
    for paper in sys.argv[1:] or PAPERS:
        write_results(pd.concat(PAPERS[paper](), ignore_index=True), RESULTS / f"{paper}.csv")
