"""A study's figures against the number of answers given."""

from collections.abc import Iterable
from itertools import compress, takewhile
from typing import Any

import numpy as np
import pandas as pd

from samekind.evaluation.metrics import one_each, scores
from samekind.groups.grouping import EMPTY
from samekind.study import Study

# After a long run or on reopening, at most this many earlier states are scored.
CATCH_UP = 40


class Progress:
    """ACC, NMI and ARI where `labels` are given; else mean confidence and the rows moved.

    `labels` are one per input row, or the name of an input column. They never reach the study.
    Rows with several labels, as in "Price; Staff", are not scored.
    """

    def __init__(self, study: Study, labels: str | Iterable[Any] | None = None) -> None:
        self._study = study
        self._column = labels if isinstance(labels, str) else None
        if isinstance(labels, str):
            labels = study.column(labels)
        self._labels = None if labels is None else list(labels)
        self._answers: list[tuple[Any, ...]] = []
        self._scores: dict[int, dict[str, float]] = {}
        if self._labels is not None:
            scores(self._labels, study.labels)  # refuses labels that do not fit, at once

    def frame(self) -> pd.DataFrame:
        """Return the figures up to now, indexed by the number of answers."""
        with self._study.held():
            answers = self._study.answers
            figures = self._unlabelled(answers) if self._labels is None else self._scored(answers)
        return figures.rename_axis("answers")

    def _unlabelled(self, answers: pd.DataFrame) -> pd.DataFrame:
        if answers.empty:
            texts = self._study.distinct
            confidence = np.average(texts["confidence"], weights=texts["copies"])
            return pd.DataFrame({"confidence": [confidence], "moved": [0]})
        return answers[["confidence", "moved"]].bfill().set_axis(answers.index + 1)

    def _scored(self, frame: pd.DataFrame) -> pd.DataFrame:
        assert self._labels is not None
        answers = list(zip(frame["left"], frame["right"], frame["answer"], strict=True))
        pairs = zip(self._answers, answers, strict=False)
        n_unchanged = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        self._answers = answers
        # Edits since the last unchanged answer may have come or gone.
        self._scores = {n: row for n, row in self._scores.items() if n < n_unchanged}
        labels = self._labels if self._column is None else list(self._study.column(self._column))
        steps = np.linspace(max(self._scores, default=0), len(answers), CATCH_UP + 1).round()
        for n in sorted(set(map(int, steps)) - set(self._scores)):
            groups = self._study.labels_after(n)[: len(labels)]
            known = (groups != EMPTY) | (self._study.labels[: len(labels)] == EMPTY)
            self._scores[n] = scores(compress(one_each(labels), known), groups[known])
        return pd.DataFrame.from_dict(self._scores, orient="index")
