"""The base classes of the published methods: scikit-learn estimators that can be saved."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

import numpy as np
import torch
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import NotFittedError

from samekind._util.arguments import expanded
from samekind._util.arrays import Floats, Ints
from samekind.corpus.links import checked_links
from samekind.errors import InputError, count
from samekind.models.blocks import archive
from samekind.models.blocks.rows import RowAnswerer, as_array, checked_matrix, scaled
from samekind.models.blocks.settings import check_settings, seed, whole
from samekind.models.blocks.training import Callback, Epoch, Schedule, Trainer, repeatable


class UnfittedError(InputError, NotFittedError):  # type: ignore[misc]
    """An `InputError` that is also scikit-learn's `NotFittedError`."""


@dataclass(frozen=True)
class Job:
    """The validated arguments of one call of `fit`."""

    trainer: Trainer
    #: X as `_rows_of` returned it.
    rows: Any
    links: Ints | None
    answerer: RowAnswerer | None
    pretrained: Any


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Base class. A subclass declares its settings, builds a network and trains it in `_fit`.

    Its other attributes are saved with it, so they must be arrays, sparse matrices or
    JSON's types.

    Args:
        random_state: The seed. On one machine and number of threads, it fixes the result.
        device: "auto" (a CUDA GPU if there is one), or a torch device such as "cpu".

    Attributes:
        labels_: The cluster of each row.
        embedding_: The learnt vector of each row.
        history_: One dict per epoch: its phase, its number and its losses.
        cpu_seconds_: Process time by phase.
        stopped_: Whether the callback ended the last training early.
    """

    random_state: int | None = seed()
    device: str = "auto"

    #: Which of `links`, `answerer` and `pretrained` the method's `fit` takes.
    takes: ClassVar[frozenset[str]] = frozenset()
    #: What X is: a "matrix", "texts" or "maps".
    reads: ClassVar[str] = "matrix"

    def _network(self, random: np.random.Generator) -> torch.nn.Module:
        raise NotImplementedError

    def _fit(self, job: Job) -> None:
        """Train `network_`, and call `_keep` with the result."""
        raise NotImplementedError

    def fit(
        self,
        X: Any,
        y: None = None,
        *,
        links: Any = None,
        answerer: RowAnswerer | None = None,
        pretrained: "Model | None" = None,
        callback: Callback | None = None,
    ) -> Self:
        """Cluster the rows of X, a sparse or dense matrix.

        Args:
            y: Never read. It is there for scikit-learn's pipelines.
            links: For a graph method: pairs of row positions, a sparse adjacency matrix or a
                NetworkX graph.
            answerer: For a method that asks: `answerer(row, other_row)` says True, False or None.
            pretrained: For a method that pretrains: an `AEKMeans` fitted to X, to start from.
            callback: Called with an `Epoch` after each one. If it returns True, training ends and
                the model clusters with what it has learnt.
        """
        check_settings(self)
        given = {"links": links, "answerer": answerer, "pretrained": pretrained}
        for name in sorted(given.keys() - self.takes):
            if given[name] is not None:
                raise InputError(f"{type(self).__name__} has no use for {name}. Leave it out.")
        rows = self._rows_of(X)
        self._check_size(rows.shape[0])
        pairs = None if links is None else checked_links(links, rows.shape[0])

        if self.__sklearn_is_fitted__():
            delattr(self, "labels_")  # so that a failed fit leaves the model unfitted
        self._note_shape(rows)
        fresh = int(np.random.default_rng().integers(2**31))
        self._seed = fresh if self.random_state is None else int(self.random_state)
        self.history_: list[dict[str, Any]] = []
        self.cpu_seconds_: dict[str, float] = {}
        with self._training(callback) as trainer:
            self.network_ = self._network(trainer.random("weights")).to(trainer.device)
            self._fit(Job(trainer, rows, pairs, answerer, pretrained))
        return self

    def _rows_of(self, X: Any) -> Any:
        return scaled(checked_matrix(X))

    def _check_size(self, n_rows: int) -> None:
        raise NotImplementedError

    def _note_shape(self, rows: Any) -> None:
        """Store the input dimensions that `_network` needs."""
        self.n_features_in_: int = rows.shape[1]

    @contextmanager
    def _training(self, callback: Callback | None) -> Iterator[Trainer]:
        def record(epoch: Epoch) -> bool | None:
            self.history_.append(epoch.as_row())
            return None if callback is None else callback(epoch)

        trainer = Trainer(self._seed, self.device, record)
        trainer.cpu_seconds = self.cpu_seconds_
        with repeatable(trainer.device):
            yield trainer
        self.stopped_ = trainer.stopped

    def _schedule(self, phase: str, optimiser: str, epochs: int) -> Schedule:
        """Return a phase's schedule, at the method's `learning_rate` and `batch_size`."""
        return Schedule(phase, optimiser, self.learning_rate, epochs, self.batch_size)

    def _keep(self, embedding: Floats, labels: Ints) -> None:
        self.embedding_, self.labels_ = embedding, labels.astype(np.int64)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.two_d_array = self.reads == "matrix"
        tags.input_tags.string = self.reads == "texts"
        tags.input_tags.three_d_array = self.reads == "maps"
        return tags

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise UnfittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one file, without pickle. `samekind.models.load` reads it."""
        self._check_fitted()
        settings = self.get_params()
        state = cast("dict[str, Any]", self.__getstate__())
        state = {name: value for name, value in state.items() if name not in settings}
        weights = {name: as_array(w) for name, w in state.pop("network_").state_dict().items()}
        content = {"settings": settings, "state": state, "weights": weights}
        archive.write(expanded(path), {"method": type(self).__name__} | content)

    def restore(self, state: dict[str, Any], weights: dict[str, Floats]) -> Self:
        """Restore the fitted state and the network's weights that `save` wrote."""
        self.__setstate__(state)
        self.network_ = self._network(np.random.default_rng(0))
        self.network_.load_state_dict({name: torch.as_tensor(w) for name, w in weights.items()})
        return self


@dataclass(eq=False, repr=False)
class Model(Estimator):
    """An estimator that is given the number of clusters.

    Args:
        n_clusters: The number of clusters.
    """

    n_clusters: int = whole(8)

    def _check_size(self, n_rows: int) -> None:
        if n_rows < max(2, self.n_clusters):
            raise InputError(
                f"X has {count(n_rows, 'row')} (n_samples={n_rows}), too few for n_clusters="
                f"{self.n_clusters}. Give more rows, at least two, or ask for fewer clusters."
            )
