"""Self-clustering as an estimator."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from torch import nn

from samekind._util.arrays import Floats, Matrix, normalise
from samekind.errors import InputError, count, tell
from samekind.features.projection import USUAL, beside, tsne_map
from samekind.models.blocks.layers import CentredAutoencoder
from samekind.models.blocks.model import Estimator, Job
from samekind.models.blocks.phases import learn_codes
from samekind.models.blocks.rows import as_array
from samekind.models.blocks.settings import (
    check_settings,
    is_whole,
    number,
    optional,
    several,
    whole,
    widths,
    workers,
)
from samekind.models.blocks.training import Epoch, Trainer, epochs_for
from samekind.models.self_clustering.criteria import CRITERIA, mixture, one_repeat
from samekind.models.self_clustering.reduction import comparable, leading_components, n_kept
from samekind.models.self_clustering.rule import Curves
from samekind.models.self_clustering.structure import LEAST_STRUCTURE, structure

# A mixture's component needs this many points for a covariance.
ROWS_PER_CLUSTER = 3
LEAST_ROWS = 4 * ROWS_PER_CLUSTER
FINAL_STARTS = 5
# Training takes at least one epoch for this many of `steps`, however many rows there are.
STEPS_PER_EPOCH = 20


@dataclass(eq=False, repr=False, kw_only=True)
class SelfClustering(Estimator):
    """Self-clustering based on deep learning (Nie, Jiang and Cheng). It finds the number itself.

    An autoencoder's codes are laid out by t-SNE, and Gaussian mixtures of each size are fitted to
    that map again and again. Four criteria choose one size. X may also be an array of images.

    Args:
        min_clusters, max_clusters: The sizes to try. The rule finds a knee between the two, so
            make `max_clusters` at least twice the number that you expect.
        criteria: Those that choose: any of "BIC", "AIC", "silhouette" and "Calinski-Harabasz".
        n_repeats: How often each size is fitted.
        n_jobs: The processes that share the repeats. -1: one for each core.
        n_components: Ours. X is first projected on this many singular vectors, unless None.
        layers: The encoder's widths after the input, the last being the code's.
        steps: Steps of Adam, rounded up to whole epochs. A large X gets an epoch for each 20.
        batch_size: The most rows in a batch.
        learning_rate: Adam's rate.
        map_size: t-SNE lays out at most this many rows. Others are placed by their neighbours.

    Attributes:
        n_clusters_: The number of clusters.
        confidence_: The share of resamplings of the repeats that choose it. It says how steady the
            choice is on this map, and not whether the map shows the classes that you have in mind.
        structure_: Ours. The share by which the clusters scatter less than those that k-means
            cuts from evenly spread points. Up to 0.02 they are not clear, and `fit` warns.
        curves_: Each criterion by k, in `.frame()`. `.deciding(criteria)` is the curve whose peak
            is `.choice(criteria)`, and `.shares(criteria)` how often each k is chosen.
        positions_: Each row's place on the map.
        means_, covariances_: The final mixture's components.
        assignment_: Its probabilities, rows by clusters.
    """

    min_clusters: int = whole(2, least=2)
    max_clusters: int = whole(30, least=3)
    criteria: tuple[str, ...] = several(*CRITERIA)
    n_repeats: int = whole(20)
    n_jobs: int = workers()
    n_components: int | None = optional(whole(30))
    layers: tuple[int, ...] = widths(128, 64, 10)
    steps: int = whole(500, least=0)
    batch_size: int = whole(128)
    learning_rate: float = number(1e-3)
    map_size: int = whole(10_000, least=100)

    def _rows_of(self, X: Any) -> Matrix:
        return comparable(X)

    def _check_size(self, n_rows: int) -> None:
        if self.min_clusters >= self.max_clusters:
            raise InputError(f"max_clusters is {self.max_clusters}. Give more than min_clusters.")
        if n_rows < (least := max(LEAST_ROWS, ROWS_PER_CLUSTER * (self.min_clusters + 1))):
            raise InputError(
                f"X has {count(n_rows, 'row')} (n_samples={n_rows}), too few to count clusters "
                f"in. Give at least {least}."
            )

    def _note_shape(self, rows: Matrix) -> None:
        super()._note_shape(rows)
        self._width = n_kept(rows, self.n_components)

    def _network(self, random: np.random.Generator) -> nn.Module:
        return CentredAutoencoder((self._width, *self.layers), 0, random)

    def _fit(self, job: Job) -> None:
        trainer = job.trainer
        with trainer.timing("representation"):
            reduced = leading_components(job.rows, self.n_components, self._seed)
        self.embedding_, self._structure = self._codes(trainer, reduced), None
        with trainer.timing("map"):
            sample = trainer.random("map").permutation(len(self.embedding_))[: self.map_size]
            laid_out = tsne_map(self.embedding_[sample], self._seed, schedule=USUAL)
            self.positions_ = beside(self.embedding_[sample], laid_out, self.embedding_)
            self.positions_[sample] = laid_out
        with trainer.timing("mixtures"):
            self._repeat(trainer, laid_out)
            self._structure = structure(reduced[sample], laid_out, self._candidates, self._seed)
            self._settle(self.curves_.choice(self.criteria))
        if doubts := self._doubts():
            tell(" ".join(doubts))

    def _doubts(self) -> list[str]:
        """Return warnings about the choice. A range that is too narrow can cause both at once."""
        doubts = []
        if self.n_clusters_ in self._candidates[[0, -1]]:
            doubts.append(
                f"The choice, {self.n_clusters_} clusters, is at an end of the range that was "
                "tried. Try a wider range: the true number may be another."
            )
        if self.structure_ <= LEAST_STRUCTURE:
            doubts.append(
                f"The data show no clear clusters: the {self.n_clusters_} that were found are "
                "hardly tighter than those cut from evenly spread points. Do not rely on that "
                "number. Other features may show the groups."
            )
        return doubts

    def _codes(self, trainer: Trainer, reduced: Floats) -> Floats:
        epochs = epochs_for(self.steps, len(reduced), self.batch_size)
        epochs = max(epochs, self.steps // STEPS_PER_EPOCH)
        schedule = self._schedule("representation", "adam", epochs)
        learn_codes(trainer, schedule, self.network_, reduced, reduced)
        return normalise(as_array(trainer.encode(self.network_.encoder, reduced)))

    def _repeat(self, trainer: Trainer, positions: Floats) -> None:
        """Run the Monte Carlo repeats. A stopped training still runs one, to choose k by."""
        most = min(self.max_clusters, len(positions) // ROWS_PER_CLUSTER)
        self._candidates = np.arange(self.min_clusters, most + 1)
        seeds = trainer.random("repeats").integers(2**31, size=self.n_repeats)
        seeds = seeds[:1] if trainer.stopped else seeds
        jobs = (delayed(one_repeat)(positions, self._candidates, int(seed)) for seed in seeds)
        found = []
        repeats = Parallel(self.n_jobs if len(seeds) > 1 else 1, return_as="generator")(jobs)
        for values in repeats:
            found.append(values)
            self._values = np.array(found)
            if not trainer.stopped:
                trainer.report(Epoch("mixtures", len(found), self.n_repeats, {}))
            if trainer.stopped:
                break
        with warnings.catch_warnings(action="ignore"):  # joblib warns of cancelled jobs
            repeats.close()

    @property
    def curves_(self) -> Curves:
        return Curves(self._candidates, self._values, self._structure)

    @property
    def structure_(self) -> float:
        by_k = pd.Series(self.curves_.structure, self._candidates, float)
        return float(by_k.get(self.n_clusters_, np.nan))

    def recluster(self, n_clusters: int | None = None) -> Self:
        """Fit the final mixture again, with this many clusters or as `criteria` now choose."""
        self._check_fitted()
        check_settings(self)
        if n_clusters is None:
            n_clusters = self.curves_.choice(self.criteria)
        if not is_whole(n_clusters, 1) or n_clusters > len(self.positions_):
            raise InputError(f"n_clusters is {n_clusters!r}. Give 1 to {len(self.positions_):,}.")
        self._settle(n_clusters)
        return self

    def _settle(self, n_clusters: int) -> None:
        sample = np.random.default_rng(self._seed).permutation(self.positions_)[: self.map_size]
        final = mixture(sample, n_clusters, self._seed, FINAL_STARTS)
        self.n_clusters_ = n_clusters
        self.means_, self.covariances_ = final.means, final.covariances
        self.confidence_ = float(self.curves_.shares(self.criteria).get(n_clusters, 0.0))
        self.assignment_ = final.assign(self.positions_)[0].T.astype(np.float32)
        self._keep(self.embedding_, self.assignment_.argmax(axis=1))
