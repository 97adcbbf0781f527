"""What the state behind every paper's notebook has: listeners, a lock, and a time of training."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pandas as pd

from samekind._util.arrays import Floats
from samekind.errors import InputError, InputWarning
from samekind.features.projection import tsne_map
from samekind.models.blocks.settings import check_settings
from samekind.papers.common.collection import Collection
from samekind.papers.common.picture import Picture, row_at
from samekind.study import Study


class BaseLesson:
    """Any thread may call it. While it trains it refuses to do anything else."""

    def __init__(self, random_state: int) -> None:
        self.random_state = random_state
        self.training = False
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], None]] = []

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` after each change. Return the function that ends this."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @property
    def trained(self) -> bool:
        raise NotImplementedError

    @property
    def ready(self) -> bool:
        """Whether there are clusters to ask about."""
        return self.trained and not self.training

    def _counted(self, model: Any, data: Collection, n_clusters: int | None) -> Any:
        """Give a model the lesson's seed, and the reader's number of clusters if there is one."""
        if n_clusters is None and data.n_classes is None:
            raise InputError(
                f"{data.name} has no labels to count its classes by. Give the number of clusters."
            )
        model.set_params(random_state=self.random_state)
        check_settings(model if n_clusters is None else model.set_params(n_clusters=n_clusters))
        return model

    def _check_open(self) -> None:
        if not hasattr(self, "data"):
            raise InputError("No data are open. Open a data set or a file first.")

    @contextmanager
    def _changing(self, trained: bool = False) -> Iterator[None]:
        try:
            with self._lock:
                if self.training:
                    raise InputError("The model is training. Wait for it, or press Stop.")
                if trained and not self.trained:
                    raise InputError("The model is not trained yet. Train it first.")
                yield
        finally:
            self._changed()

    def _changed(self) -> None:
        for listener in list(self._listeners):
            listener()


class MappedLesson(BaseLesson):
    """A lesson whose training ends in one map, and then in the workbench."""

    data: Any

    def __init__(self, random_state: int) -> None:
        super().__init__(random_state)
        #: The row that the reader is looking at.
        self.chosen = 0
        self._picture: Picture | None = None

    @property
    def trained(self) -> bool:
        return self._picture is not None

    def texts(self) -> pd.DataFrame | None:
        """The map of what was learnt. Like all that the reader sees, None until there is one."""
        return None if (picture := self._picture) is None else picture.frame()

    def study(self, **more: Any) -> Study:
        """Return a study on the learnt vectors. `more` is for `Study`, such as `path`."""
        raise NotImplementedError

    def known_labels(self) -> Sequence[Any] | None:
        """One for each text of the study, if any are known."""
        return self.data.known_labels

    def choose_at(self, x: float, y: float) -> None:
        """Choose the row that is at this place on the map."""
        if (texts := self.texts()) is not None:
            self._choose(row_at(texts, x, y), len(texts))

    def _choose(self, row: int, n_rows: int) -> None:
        if not 0 <= row < n_rows:
            raise InputError(f"There is no document {row}. Give 0 to {n_rows - 1:,}.")
        self.chosen = row
        self._changed()

    @contextmanager
    def _training(self) -> Iterator[None]:
        with self._changing():
            self._check_open()
            self.training, self._picture = True, None
        try:
            yield
        finally:
            self.training = False
            self._changed()

    def _lay_out(self) -> None:
        """Put t-SNE's positions in place of the quick ones."""
        if (picture := self._picture) is not None:
            positions = tsne_map(picture.embedding, self.random_state)
            with self._lock:
                if self._picture is picture:
                    self._picture = replace(picture, positions=positions)
            self._changed()

    def _study(self, texts: Sequence[str], vectors: Floats, k: int | None, **more: Any) -> Study:
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            seed = self.random_state
            return Study(texts, n_clusters=k, embeddings=vectors, random_state=seed, **more)
