"""The DASCM estimator, with step-by-step methods for interactive use."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from scipy.spatial.distance import cdist
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from samekind._util.arguments import checked_answer
from samekind._util.arrays import Floats, Ints, Matrix, membership
from samekind.errors import InputError
from samekind.models.blocks.model import Job
from samekind.models.blocks.phases import place_centres
from samekind.models.blocks.rows import RowAnswerer, as_array
from samekind.models.blocks.settings import (
    check_settings,
    check_whole,
    choice,
    is_whole,
    number,
    whole,
    widths,
)
from samekind.models.blocks.training import Callback, Trainer
from samekind.models.dascm import equations, guidance
from samekind.models.dascm.centres import Answer, Centres, Kinds, candidates, pairs_answered
from samekind.models.dascm.interview import EdgeQuestion, Interview, centre_checks, corrected_share
from samekind.models.dec import DEC

#: The settings that leave out our additions to the paper's method.
PLAIN = {"start": "codes", "check_centres": False, "keep_answers": False, "retrain_on": "target"}


@dataclass(eq=False, repr=False, kw_only=True)
class DASCM(DEC):
    """Deep active semi-supervised clustering (Fu, Huang, Xue, Ren, Chen and Lin, 2024).

    `fit(X, answerer=...)` runs the whole method. `fit(X)` stops before the questions, which is
    the ablation -a; go on from there with `next_question` and `answer`, or `ask`, then `retrain`.
    It has the settings of `DEC`, and these. docs/dascm.md says which defaults are not the paper's.

    Args:
        n_pairs: The paper's b: how many yes pairs `fit` collects from its answerer.
        n_rounds: How many rounds of asking and retraining they are spread over.
        selection: "entropy" asks about edge texts; "random", the ablation -r, about any.
        centre_by: A centre text is the nearest to its cluster's mean by "words", or by "code".
        target: "sum" is the paper's Y = MX + X; "mean" scales the rows of M to sum to 1 first.
        restart: True retrains from random weights and k-means, as the paper reads. False goes on
            from the pretrained autoencoder and the clusters so far.
        retrain_epochs: Passes of retraining, when not restarting.
        max_similarity: Pass over an edge text whose cosine to an earlier one is above this.
        min_corrected: Stop asking once less than this share of the last 50 yes pairs has
            corrected the clusters.
        start: "codes" starts DEC from k-means on the codes, as the paper does. "words" settles
            those clusters by their words first, so that they depend little on the seed.
        check_centres: Between the edge texts, ask whether the centre texts differ. A duplicate is
            replaced. Two clusters whose central texts are all of one kind are merged, and the next
            text that differs from every centre text founds a cluster in the place that is left.
        keep_answers: Each yes holds in `labels_` at once, and a no keeps its text out of that
            centre text's cluster. False leaves the answers to the network.
        retrain_on: "target" is the paper's way: the autoencoder learns Y, then DEC runs again.
            "answers" trains the encoder on the answers themselves. "auto" is "answers", unless
            `restart` or `target="sum"` asks for the paper's way.

    Attributes:
        assignment_: The network's soft assignment Q, rows by clusters, after its last training.
        centre_texts_: The row of each cluster's centre text. A cluster that was merged into
            another is empty, and shows its former one.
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
    start: str = choice("words", "codes")
    check_centres: bool = choice(True, False)
    keep_answers: bool = choice(True, False)
    retrain_on: str = choice("auto", "answers", "target")

    takes = frozenset({"pretrained", "answerer"})

    def _fit(self, job: Job) -> None:
        self._rows = job.rows
        self._answers: list[Answer] = []
        self.n_rounds_ = 0
        self._pretrain_codes(job)
        # DEC trains the encoder alone, after which the decoder no longer fits it.
        self._pretrained = as_array(parameters_to_vector(self.network_.parameters()))
        if self.start == "words":
            self._start_from_words(job.trainer)
        else:
            self._start_centres(job.trainer, job.rows)
        self._sharpen(job.trainer, job.rows)
        self._read_out(job.trainer, new_centres=True)
        if job.answerer is not None:
            self._run(job.trainer, job.answerer)

    def _start_from_words(self, trainer: Trainer) -> None:
        with trainer.timing("clustering"):
            codes, random = self._codes(trainer, self._rows), trainer.random("k-means")
            labels = guidance.steady_clusters(codes, self._rows, self.n_clusters, random)
        self._centre_on(trainer, labels)
        epochs = min(guidance.TEACHING_EPOCHS, self.max_epochs)
        schedule = self._schedule("clustering", self.optimiser, epochs)
        guidance.teach_clusters(trainer, schedule, self.network_, self._rows, labels)

    def _centre_on(self, trainer: Trainer, labels: Ints) -> None:
        with trainer.timing("clustering"):
            sums = membership(labels, self.n_clusters) @ self._codes(trainer, self._rows)
        sizes = np.bincount(labels, minlength=self.n_clusters)
        place_centres(self.network_, sums / np.maximum(sizes, 1)[:, None])

    def _read_out(self, trainer: Trainer, new_centres: bool) -> None:
        """Store the network's new assignment, and apply the answers to it."""
        with trainer.timing("selection"):
            codes, centres = self.embedding_, self.cluster_centers_
            self.assignment_ = self._soft_assignment()
            if new_centres:
                if self.centre_by == "words":
                    similarity = equations.word_similarity(self._rows, self.labels_, len(centres))
                else:
                    similarity = -cdist(centres, codes)
                self._candidates = candidates(similarity)
                self._sizes = np.bincount(self.labels_, minlength=self.n_clusters)
            self._learnt = self._candidates[:, 0] if new_centres else self._centres().texts
            self._write_answers()

    def _centres(self) -> Centres:
        kinds = Kinds.of(self._answers, len(self.labels_))
        if not self.check_centres:
            return Centres.unchecked(self._candidates[:, 0], kinds)
        asked = (answer.left for answer in self._answers)
        return Centres.checked(self._candidates, self._sizes, kinds, asked)

    def _write_answers(self) -> None:
        centres = self._centres()
        self.centre_texts_ = centres.texts
        if self.keep_answers:
            labels = centres.labels(centres.merged(self.assignment_, self._learnt))
        else:
            labels = self._nearest(self.embedding_)
        self._keep(self.embedding_, labels)

    # Questions

    def _interview(self) -> Interview:
        self._check_fitted()
        check_settings(self)
        centres = self._centres()
        assignment = centres.merged(self.assignment_, self._learnt)
        if self.selection == "random":
            order: Ints = np.random.default_rng(self._seed).permutation(len(self.labels_))
        else:
            order = equations.edge_texts(assignment)
        checks = centre_checks(centres, assignment, self._answers) if self.check_centres else []
        return Interview(self._rows, assignment, order, centres, checks, self.max_similarity)

    def edge_texts(self, n_texts: int) -> Ints:
        """Return the rows of the next `n_texts` edge texts, the most doubtful first."""
        check_whole("n_texts", n_texts)
        rows: dict[int, None] = {}
        for question in replace(self._interview(), checks=[]).questions(self._answers):
            if len(rows) == n_texts:
                break
            rows[question.left] = None
        return np.array(list(rows), dtype=np.intp)

    def questions(self, n_questions: int) -> list[EdgeQuestion]:
        """List the next questions. A yes to one drops the others about its left text."""
        check_whole("n_questions", n_questions)
        return list(islice(self._interview().questions(self._answers), n_questions))

    def next_question(self) -> EdgeQuestion | None:
        """Return the next question, the same until it is answered; None if none is left."""
        return next(self._interview().questions(self._answers), None)

    # Answers

    def answer(self, question: tuple[int, int], same: bool | None) -> None:
        """Record an answer to any listed question. `labels_` follows it at once."""
        interview = self._interview()
        if not self._may_be_answered(question, interview):
            raise InputError(
                f"{question!r:.60} is not an open question: it may have been answered already. "
                "Answer one that next_question() or questions() returns."
            )
        self._record(interview, EdgeQuestion(*map(int, question)), same)
        self._write_answers()

    def _may_be_answered(self, question: Any, interview: Interview) -> bool:
        if not isinstance(question, tuple) or len(question) != 2:
            return False
        edge, centre = question
        if not (is_whole(edge, 0) and is_whole(centre, 0) and edge < len(self.labels_)):
            return False
        # A question that was listed before its centre text was replaced is still a fair one.
        centres = {*interview.centres.texts.tolist(), *(a.right for a in self._answers)}
        centres |= {a.left for a in self._answers if a.left in self._candidates}
        if {edge, centre} <= centres:
            return edge != centre and all({*a[:2]} != {edge, centre} for a in self._answers)
        settled = any(a.left == edge and (a.same or a.right == centre) for a in self._answers)
        return not settled and centre in centres

    def _record(self, interview: Interview, question: EdgeQuestion, said: Any) -> None:
        self._answers.append(interview.answer(question, checked_answer(said), self.n_rounds_))

    def add_answers(self, answers: Iterable[tuple[int, int, bool | None]]) -> int:
        """Record answers about any rows, as (left, right, same), and return how many were new.

        This is for answers from an earlier training, whose centre texts may have been others. A
        pair that has an answer keeps it.
        """
        interview, n_before = self._interview(), self.n_questions_
        given = [_checked_triple(answer, len(self.labels_)) for answer in answers]
        known = {frozenset(answer[:2]) for answer in self._answers}
        for question, same in given:
            if frozenset(question) not in known:
                known.add(frozenset(question))
                self._record(interview, question, same)
        self._write_answers()
        return self.n_questions_ - n_before

    def undo(self) -> bool:
        """Take back the last answer. Return False if there is none."""
        self._check_fitted()
        if not self._answers:
            return False
        self._answers.pop()
        self._write_answers()
        return True

    def ask(
        self, answerer: RowAnswerer, *, n_pairs: int | None = None, n_questions: int | None = None
    ) -> int:
        """Ask `answerer(edge_row, centre_row)` questions, and return how many were asked.

        It ends at `n_pairs` more yes pairs or `n_questions` more questions, whichever comes first.
        """
        self._check_fitted()
        if n_pairs is None and n_questions is None:
            raise InputError("Say how much to ask: give n_pairs, n_questions or both.")
        for name, limit in [("n_pairs", n_pairs), ("n_questions", n_questions)]:
            check_whole(name, limit or 0)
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
            try:
                for interview, question in self._live_questions():
                    if n_yes == n_pairs or n_asked == n_questions or self.saturated_:
                        break
                    with trainer.timing("answers"):
                        same = answerer(*question)
                    self._record(interview, question, same)
                    n_yes, n_asked = n_yes + bool(same), n_asked + 1
            finally:  # the answers given before an error hold too
                self._write_answers()
        return n_asked

    def _live_questions(self) -> Iterator[tuple[Interview, EdgeQuestion]]:
        """Yield questions to be answered in turn, starting anew when the centre texts change."""
        while True:
            interview = self._interview()
            for question in interview.questions(self._answers):
                yield interview, question
                if interview.is_outdated(self._answers):
                    break
            else:
                return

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
        return len(pairs_answered(self._answers, True))

    @property
    def saturated_(self) -> bool:
        """Whether the answers have stopped helping, by the measure of `min_corrected`."""
        if self.min_corrected is None:
            return False
        share = corrected_share(self._answers)
        return share is not None and share < self.min_corrected

    # Retraining

    @property
    def rows_(self) -> Matrix:
        """X, scaled as the network reads it."""
        return self._rows

    def reconstruction_target(self) -> Matrix:
        """Return Y, the autoencoder's target given the answers so far."""
        self._check_fitted()
        pairs = equations.pair_matrix(pairs_answered(self._answers, True), len(self.labels_))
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
        as_in_paper = self.restart or self.target == "sum"
        if self.retrain_on == "answers" and as_in_paper:
            raise InputError(
                'restart=True and target="sum" are about Y, which retrain_on="answers" does not '
                "use. Leave one or the other out."
            )
        on_target = self.retrain_on == "target" or as_in_paper
        before, centres = self.network_, self._centres()
        labels = centres.labels(centres.merged(self.assignment_, self._learnt))
        try:
            self.network_ = copy.deepcopy(before).to(trainer.device)
            if on_target:
                self._learn_target(trainer, labels)
            elif self.retrain_epochs:
                self._learn_answers(trainer, labels, centres)
        except BaseException:  # an interrupted kernel too: the network must match labels_
            self.network_ = before
            raise
        # The answers refer to the centre texts, so these are kept while any setting depends on
        # them.
        if on_target or self.retrain_epochs:
            self._read_out(trainer, self.restart or not (self.check_centres or self.keep_answers))
        self.n_rounds_ += 1

    def _learn_target(self, trainer: Trainer, labels: Ints) -> None:
        targets = self.reconstruction_target()
        if self.restart:
            self.network_ = self._network(trainer.random("weights")).to(trainer.device)
            self._learn_codes(trainer, self._rows, targets, self.pretrain_epochs)
            self._start_centres(trainer, self._rows)
        else:
            weights = torch.tensor(self._pretrained, device=trainer.device)
            vector_to_parameters(weights, self.network_.parameters())
            self._learn_codes(trainer, self._rows, targets, self.retrain_epochs)
            self._centre_on(trainer, labels)
        self._sharpen(trainer, self._rows)

    def _learn_answers(self, trainer: Trainer, labels: Ints, centres: Centres) -> None:
        if (centres.texts != self._learnt).any():
            self._centre_on(trainer, labels)
        schedule = self._schedule("clustering", self.optimiser, self.retrain_epochs)
        guidance.teach_clusters(trainer, schedule, self.network_, self._rows, labels, centres)
        self._settle(trainer, self._rows)

    def restore(self, state: dict[str, Any], weights: dict[str, Floats]) -> Self:
        answers = [Answer(*answer) for answer in state["_answers"]]
        return super().restore(state | {"_answers": answers}, weights)


def _checked_triple(answer: Any, n_rows: int) -> tuple[EdgeQuestion, bool | None]:
    rows = answer[:2] if isinstance(answer, tuple | list) and len(answer) == 3 else ()
    if not (rows and all(is_whole(row, 0) and row < n_rows for row in rows)) or rows[0] == rows[1]:
        raise InputError(
            f"{answer!r:.60} is not an answer. Give two different rows, from 0 to {n_rows - 1}, "
            "then True, False or None."
        )
    return EdgeQuestion(*map(int, rows)), checked_answer(answer[2])
