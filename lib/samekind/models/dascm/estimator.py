"""DASCM as an estimator, in steps that a person can drive."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import torch
from scipy.spatial.distance import cdist
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from samekind._util.arguments import checked_answer
from samekind._util.arrays import Floats, Ints, Matrix, membership
from samekind.errors import InputError
from samekind.models.blocks.assignment import soft_assignment
from samekind.models.blocks.inputs import RowAnswerer
from samekind.models.blocks.model import Job
from samekind.models.blocks.phases import place_centres
from samekind.models.blocks.rows import as_array
from samekind.models.blocks.settings import check_settings, choice, is_whole, number, whole, widths
from samekind.models.blocks.training import Callback, Trainer
from samekind.models.dascm import equations
from samekind.models.dascm.interview import Answer, EdgeQuestion, Interview, corrected_share
from samekind.models.dec import DEC


@dataclass(eq=False, repr=False, kw_only=True)
class DASCM(DEC):
    """Deep active semi-supervised clustering (Fu, Huang, Xue, Ren, Chen and Lin, 2024).

    `fit(X, answerer=...)` runs the whole method. `fit(X)` stops before the questions, which is
    the ablation -a; go on from there with `next_question` and `answer`, or `ask`, then `retrain`.
    It has the settings of `DEC`, and these.

    Args:
        n_pairs: The paper's b: how many yes pairs `fit` collects from its answerer.
        n_rounds: How many rounds of asking and retraining they are spread over.
        selection: "entropy" asks about edge texts; "random", the ablation -r, about any.
        centre_by: A centre text is the nearest to its cluster's mean by "words", or by "code".
        target: "sum" is the paper's Y = MX + X; "mean" scales the rows of M to sum to 1 first.
        restart: True retrains from random weights and k-means, as the paper reads. False goes on
            from the pretrained autoencoder and the clusters so far.
        retrain_epochs: Passes over Y, when not restarting.
        max_similarity: Pass over an edge text whose cosine to an earlier one is above this.
        min_corrected: Stop asking once less than this share of the last 50 yes pairs has
            corrected the clusters.

    Attributes:
        assignment_: The soft assignment Q, rows by clusters.
        centre_texts_: The row of each cluster's centre text.
        n_rounds_: How often the model has been retrained.
    """

    layers: tuple[int, ...] = widths(500, 500, 500, 10)
    n_pairs: int = whole(1000, least=0)
    n_rounds: int = whole(1)
    selection: str = choice("entropy", "random")
    centre_by: str = choice("words", "code")
    target: str = choice("mean", "sum")
    restart: bool = choice(False, True)
    retrain_epochs: int = whole(15, least=0)
    max_similarity: float | None = number(None, below=1)
    min_corrected: float | None = number(None, below=1)

    takes: ClassVar[frozenset[str]] = frozenset({"pretrained", "answerer"})

    def _fit(self, job: Job) -> None:
        self._rows = job.rows
        self._answers: list[Answer] = []
        self.n_rounds_ = 0
        self._pretrain(job)
        # DEC trains the encoder alone, after which the decoder no longer fits it.
        self._pretrained = as_array(parameters_to_vector(self.network_.parameters()))
        self._sharpen(job.trainer, job.rows)
        if job.answerer is not None:
            self._run(job.trainer, job.answerer)

    def _settle(self, trainer: Trainer, rows: Matrix) -> None:
        super()._settle(trainer, rows)
        with trainer.timing("selection"):
            codes, centres = self.embedding_, self.cluster_centers_
            self.assignment_ = as_array(soft_assignment(torch.tensor(codes), torch.tensor(centres)))
            if self.centre_by == "words":
                similarity = equations.word_similarity(rows, self.labels_, self.n_clusters)
            else:
                similarity = -cdist(centres, codes)
            self.centre_texts_ = equations.centre_texts(similarity)

    # Questions

    def _open_questions(self) -> Iterator[EdgeQuestion]:
        self._check_fitted()
        check_settings(self)
        if self.selection == "random":
            order: Ints = np.random.default_rng(self._seed).permutation(len(self.labels_))
        else:
            order = equations.edge_texts(self.assignment_)
        centres = self.centre_texts_
        interview = Interview(self._rows, self.assignment_, order, centres, self.max_similarity)
        return interview.questions(self._answers)

    def edge_texts(self, n_texts: int) -> Ints:
        """Return the rows of the next `n_texts` edge texts, the most doubtful first."""
        _check_count("n_texts", n_texts)
        rows: dict[int, None] = {}
        for question in self._open_questions():
            if len(rows) == n_texts:
                break
            rows[question.left] = None
        return np.array(list(rows), dtype=np.intp)

    def questions(self, n_questions: int) -> list[EdgeQuestion]:
        """List the next questions. A yes to one drops the others about its edge text."""
        _check_count("n_questions", n_questions)
        return list(islice(self._open_questions(), n_questions))

    def next_question(self) -> EdgeQuestion | None:
        """Return the next question, the same until it is answered; None if none is left."""
        return next(self._open_questions(), None)

    # Answers

    def answer(self, question: tuple[int, int], same: bool | None) -> None:
        """Record an answer to any listed question. The clusters change at the next `retrain`."""
        self._check_fitted()
        if not self._may_be_answered(question):
            raise InputError(
                f"{question!r:.60} is not an open question: it may have been answered already. "
                "Answer one that next_question() or questions() returns."
            )
        self._record(EdgeQuestion(*map(int, question)), same)

    def _may_be_answered(self, question: Any) -> bool:
        if not isinstance(question, tuple) or len(question) != 2:
            return False
        edge, centre = question
        if not (is_whole(edge, 0) and is_whole(centre, 0) and edge < len(self.labels_)):
            return False
        settled = any(a.left == edge and (a.same or a.right == centre) for a in self._answers)
        return not settled and centre in self.centre_texts_ and edge not in self.centre_texts_

    def _record(self, question: EdgeQuestion, said: Any) -> None:
        same = checked_answer(said)
        corrects = bool(same and self.labels_[question.left] != self.labels_[question.right])
        self._answers.append(Answer(*question, same, self.n_rounds_, corrects))

    def undo(self) -> bool:
        """Take back the last answer. Return False if there is none."""
        self._check_fitted()
        return bool(self._answers and self._answers.pop())

    def ask(
        self, answerer: RowAnswerer, *, n_pairs: int | None = None, n_questions: int | None = None
    ) -> int:
        """Put questions to `answerer(edge_row, centre_row)`, and return how many were put.

        It ends at `n_pairs` more yes pairs or `n_questions` more questions, whichever comes first.
        """
        self._check_fitted()
        if n_pairs is None and n_questions is None:
            raise InputError("Say how much to ask: give n_pairs, n_questions or both.")
        for name, limit in [("n_pairs", n_pairs), ("n_questions", n_questions)]:
            _check_count(name, limit or 0)
        trainer = Trainer(self._seed, "cpu", None)
        trainer.cpu_seconds = self.cpu_seconds_
        return self._ask(trainer, answerer, n_pairs, n_questions)

    def _ask(
        self, trainer: Trainer, answerer: RowAnswerer, n_pairs: int | None, n_questions: int | None
    ) -> int:
        if not callable(answerer):
            raise InputError(f"answerer is {answerer!r:.60}. Give a function of two row positions.")
        n_yes = n_asked = 0
        with trainer.timing("selection"):
            for question in self._open_questions():
                if n_yes == n_pairs or n_asked == n_questions or self.saturated_:
                    break
                with trainer.timing("answers"):
                    same = answerer(*question)
                self._record(question, same)
                n_yes, n_asked = n_yes + bool(same), n_asked + 1
        return n_asked

    @property
    def answers_(self) -> pd.DataFrame:
        """One row per question: left, right, same, round, and whether it corrects the clusters."""
        return pd.DataFrame(self._answers, columns=Answer._fields)

    @property
    def n_questions_(self) -> int:
        return len(self._answers)

    @property
    def n_pairs_(self) -> int:
        """The number of yes pairs."""
        return len(self._yes_pairs())

    @property
    def saturated_(self) -> bool:
        """Whether the answers have stopped helping, by the measure of `min_corrected`."""
        if self.min_corrected is None:
            return False
        share = corrected_share(self._answers)
        return share is not None and share < self.min_corrected

    def _yes_pairs(self) -> Ints:
        pairs = [(answer.left, answer.right) for answer in self._answers if answer.same]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2)

    # Retraining

    @property
    def rows_(self) -> Matrix:
        """X, scaled as the network reads it."""
        return self._rows

    def reconstruction_target(self) -> Matrix:
        """Return Y, what the autoencoder is to rebuild given the answers so far."""
        self._check_fitted()
        pairs = equations.pair_matrix(self._yes_pairs(), len(self.labels_))
        return equations.reconstruction_target(self._rows, pairs, self.target == "mean")

    def retrain(self, callback: Callback | None = None) -> Self:
        """Learn from all the answers so far. New questions follow from the new clusters."""
        self._check_fitted()
        check_settings(self)
        with self._training(callback) as trainer:
            self._retrain(trainer)
        return self

    def run(self, answerer: RowAnswerer, callback: Callback | None = None) -> Self:
        """Ask and retrain, `n_rounds` times, until there are `n_pairs` yes pairs in all."""
        self._check_fitted()
        check_settings(self)
        with self._training(callback) as trainer:
            self._run(trainer, answerer)
        return self

    def _run(self, trainer: Trainer, answerer: RowAnswerer) -> None:
        for n_rounds_left in range(self.n_rounds, 0, -1):
            wanted = -((self.n_pairs_ - self.n_pairs) // n_rounds_left)  # rounded up
            if trainer.stopped or wanted <= 0 or not self._ask(trainer, answerer, wanted, None):
                break
            self._retrain(trainer)

    def _retrain(self, trainer: Trainer) -> None:
        before = self.network_
        targets = self.reconstruction_target()
        try:
            if self.restart:
                self.network_ = self._network(trainer.random("weights")).to(trainer.device)
                self._learn_codes(trainer, self._rows, targets, self.pretrain_epochs)
                self._start_centres(trainer, self._rows)
            else:
                self.network_ = copy.deepcopy(before).to(trainer.device)
                weights = torch.tensor(self._pretrained, device=trainer.device)
                vector_to_parameters(weights, self.network_.parameters())
                self._learn_codes(trainer, self._rows, targets, self.retrain_epochs)
                with trainer.timing("clustering"):
                    codes = self._codes(trainer, self._rows)
                    place_centres(self.network_, self._corrected_centres(codes))
            self._sharpen(trainer, self._rows)
        except BaseException:  # an interrupted kernel too: the network must match labels_
            self.network_ = before
            raise
        self.n_rounds_ += 1

    def _corrected_centres(self, codes: Floats) -> Floats:
        """The means of the clusters so far, with each answered text moved to its centre's."""
        labels = self.labels_.copy()
        edges, centres = self._yes_pairs().T
        labels[edges] = self.labels_[centres]
        labels[self.centre_texts_] = np.arange(self.n_clusters)  # so that no cluster is empty
        return membership(labels, self.n_clusters) @ codes / np.bincount(labels)[:, None]

    @classmethod
    def _restored(cls, content: dict[str, Any], device: str) -> Self:
        model = super()._restored(content, device)
        model._answers = [Answer(*answer) for answer in model._answers]
        return model


def _check_count(name: str, value: Any) -> None:
    if not is_whole(value, 0):
        raise InputError(f"{name} is {value!r:.60}. Give a whole number from 0 up.")
