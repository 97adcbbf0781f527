"""Compute the texts' positions on the map, which all screens share."""

from collections.abc import Callable

import pandas as pd

from samekind import Study
from samekind._util.arrays import Floats
from samekind_widgets.base.status import TaskBar
from samekind_widgets.base.worker import Worker


class MapLayout:
    """Lays the map out on `worker`, and then calls `on_change`."""

    def __init__(self, study: Study, worker: Worker, on_change: Callable[[], None]) -> None:
        self._study, self._worker, self._on_change = study, worker, on_change
        self._laid_out: tuple[pd.Series[str], Floats] | None = None
        self._learnt = False
        #: The study's view when the map was last laid out.
        self._view: dict[str, float] = {}
        self.method = "t-SNE"
        #: False while a quick projection stands in for the map.
        self.is_final = False
        self.task = TaskBar()

    def lay_out(self, method: str | None = None, learnt: bool = False) -> None:
        """With `learnt`, each group's texts are drawn together, starting from the present map."""
        self.method, self._learnt = method or self.method, learnt
        self._worker.submit(self._lay_out)

    def positions(self, texts: pd.DataFrame) -> Floats | None:
        """Return the map of `Study.distinct`, with added texts put in; None before there is one.

        If the groups have been formed anew in another view, or the input has changed, a new map
        is laid out meanwhile.
        """
        if self._laid_out is None:
            return None
        if self.is_final and self._view != self._study.view:
            self._view = self._study.view
            self.lay_out(learnt=self._learnt)
        known, positions = self._laid_out
        n = min(len(known), len(texts))
        differs = known.to_numpy()[:n] != texts["text"].to_numpy()[:n]
        n = int(differs.argmax()) if differs.any() else n
        if n < len(texts):
            positions = self._study.positions(quick=True, start=positions[:n] if n else None)
            self._laid_out = (texts["text"], positions)
        if differs.any():
            self.lay_out(learnt=self._learnt)
        return positions[: len(texts)]

    def _lay_out(self) -> None:
        method, learnt = self.method, self._learnt
        with self.task.watching():
            self._study.wait_until_read()
            with self._study.held():
                texts, self._view = self._study.distinct, self._study.view
                start = self.positions(texts) if learnt else None
                if self._laid_out is None:
                    self._laid_out = (texts["text"], self._study.positions(quick=True))
                    self._on_change()
            positions = self._study.positions(method=method, learnt=learnt, start=start)
            n = min(len(texts), len(positions))  # rows may have come or gone meanwhile
            self._laid_out = (texts["text"].iloc[:n], positions[:n])
            self.is_final = True
        self._on_change()
