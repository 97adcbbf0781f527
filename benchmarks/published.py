"""Four baselines on the 0/1 rows of ACM and Citeseer, which their published figures are from.

    SAMEKIND_DATA=FOLDER python benchmarks/published.py

The DASCM paper's experiments weight the rows by TF-IDF instead. docs/dascm.md gives the figures.
"""

from dataclasses import replace
from typing import Any

import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from samekind import models
from samekind._util.arrays import Matrix
from samekind.models.blocks.graph import document_graph
from samekind.models.blocks.model import Job
from samekind.models.blocks.rows import SparseRows, checked_matrix
from samekind.papers.common.collection import Collection
from samekind.papers.common.experiments import cell, percent_scores
from samekind.papers.common.findings import by_data_set
from samekind.papers.common.grid import Row, Trial, run_grid
from samekind.papers.dascm import Plan, run_experiments
from samekind.papers.dcisr.experiments import SDCN_SLOW_SETS

N_SEEDS = 3


class AuthorsSDCN(models.SDCN):
    """As in its authors' code: the rows are not scaled, and each row of the graph sums to 1."""

    def _rows_of(self, X: Any) -> Matrix:
        return checked_matrix(X)

    def _adjacency(self, job: Job) -> SparseRows:
        graph = document_graph(job.rows, job.links, self.n_neighbours)
        looped = graph + sparse.eye_array(graph.shape[0])
        return SparseRows(sparse.csr_array(normalize(looped, "l1")), job.trainer.device)


def run_alone(model: AuthorsSDCN, trial: Trial[Collection]) -> list[Row]:
    """The other methods' shared autoencoder has learnt scaled rows."""
    model.fit(trial.data.matrix, links=trial.data.links)
    return [percent_scores(trial.data, model.labels_)]


def results_on(name: str) -> pd.DataFrame:
    weighted = Collection.named(name)
    data = replace(weighted, matrix=weighted.counts)
    plan = Plan(methods=("AE", "DEC", "IDEC", "GAE"), n_seeds=N_SEEDS)
    rate = 1e-4 if name in SDCN_SLOW_SETS else 1e-3
    model = AuthorsSDCN(n_clusters=data.n_classes, learning_rate=rate, epochs=200)
    sdcn = cell("Authors' SDCN", model, run_alone)
    alone = run_grid([data], lambda _: [sdcn], range(N_SEEDS))
    return pd.concat([run_experiments(plan, data), alone])


def main() -> None:
    results = pd.concat(map(results_on, ("acm", "citeseer")))
    print(by_data_set(results, ["method"], "ACC").T.to_string())


if __name__ == "__main__":
    main()
