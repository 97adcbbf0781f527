"""The state of the notebook that compares methods: their clusters, the answers and the winner."""

import time
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from samekind import tasks
from samekind._util.arguments import checked_answer, checked_count
from samekind._util.arrays import Floats, Ints
from samekind.errors import InputError, count
from samekind.features import encoders
from samekind.features.graph import nearest
from samekind.features.language import languages
from samekind.features.projection import leading, tsne_map
from samekind.features.vectors import sentence_vectors
from samekind.models.blocks.training import Callback, Epoch
from samekind.papers.casc.experiments import texts_of
from samekind.papers.common.answers import AskingLesson, keys_of
from samekind.papers.common.collection import Collection
from samekind.papers.common.findings import Findings
from samekind.papers.common.lesson import when_ready
from samekind.papers.common.runs import Picture, Run, cluster_names, renumbered
from samekind.papers.which_method import judging
from samekind.papers.which_method.methods import SENTENCES, WORDS, Plan, Sample
from samekind.study import Question

DISPUTED_TEXTS = 6
WHY = "Same kind: you would put both in one group. Some methods do, and others do not."


class Lesson(AskingLesson):
    """Open texts, run every method, and answer about pairs. `run` is the winner so far.

    Attributes:
        failures: By method, why it could not cluster these texts.
    """

    paper = "which_method"

    plan: Plan
    data: Collection

    def __init__(self, plan: Plan, random_state: int = 0, mask: Any = False) -> None:
        super().__init__(plan, random_state, mask)
        self.failures: dict[str, str] = {}
        self._agreement = pd.DataFrame()
        self._pairs: list[tuple[int, int]] = []
        self._simulated: dict[tuple[int, int], bool | None] = {}

    def open(self, data: Collection, n_clusters: int | None = None) -> None:
        """Start again on these texts. With no `n_clusters` and no labels, the engine chooses."""
        texts_of(data := data.masked(self._mask))
        # It only carries the number of clusters.
        model = KMeans(n_clusters or data.n_classes)
        if n_clusters is not None:
            checked_count(n_clusters, "n_clusters", least=2)
        if (model.n_clusters or 0) > min(len(data), self.plan.max_texts):
            raise InputError(
                f"There are too few texts for {model.n_clusters:,} clusters. Give fewer."
            )
        with self._changing():
            self.model = model
            self._start_on(data)

    def train(self, callback: Callback | None = None) -> None:
        """Run each method that has no run yet. Stopping keeps those that have finished."""
        with self._training():
            self.failures, self._simulated, self.n_trainings = {}, {}, 1
            waiting = {n: how for n, how in self.plan.candidates().items() if not self.runs.get(n)}
            if waiting:
                self._run_methods(waiting, callback)
            if not self._clusterings():
                raise InputError(" ".join(["No method has finished.", *self.failures.values()]))
            self._agreement = judging.agreement(self._clusterings())
            # Answers are kept by text, so only the first of a text's copies is asked about.
            first = ~pd.Series(keys_of(*self.data.shown)).duplicated().to_numpy()
            pairs = judging.disputed_pairs(self._clusterings(), self._first_seed)
            self._pairs = [pair for pair in pairs if first[list(pair)].all()]
            self._pick_winner()

    # Answers

    @when_ready
    def next_question(self) -> Question | None:
        answered = self._answers()
        if (pair := next((pair for pair in self._pairs if pair not in answered), None)) is None:
            return None
        left, right = (self.data.shown[row] for row in pair)
        return Question("-".join(map(str, pair)), *pair, left, right, "place", WHY)

    def answer(self, question_id: str, same: bool | None) -> None:
        """Answer the open question. An answer to any other is a late key press, and is dropped."""
        with self._changing(trained=True):
            if (question := self.next_question()) is not None and question.id == question_id:
                self.by_hand.add(question.left_text, question.right_text, checked_answer(same))
                self._pick_winner()

    def undo(self) -> None:
        with self._changing(trained=True):
            for pair in list(self._answers())[-1:]:
                self._simulated.pop(pair, None)
                self.by_hand.remove(*(self.data.shown[row] for row in pair))
            self._pick_winner()

    def simulate(self, n_questions: int) -> None:
        """Have the labels answer the next questions. These answers are not saved."""
        checked_count(n_questions, "n_questions", least=0)
        with self._changing(trained=True):
            answerer, answered = self.data.answerer(), self._answers()
            for pair in [pair for pair in self._pairs if pair not in answered][:n_questions]:
                self._simulated[pair] = answerer(*pair)
            self._pick_winner()

    def n_answers(self) -> int:
        with self._lock:
            return len(self._answers()) if self.ready else 0

    # What the user sees

    @when_ready
    def scores(self) -> pd.DataFrame:
        """A row for each method, the winner first, with its scores in percent."""
        return self._scores()

    def answer_scores(self) -> pd.DataFrame | None:
        """Return `scores` if there are answers, and None otherwise."""
        return scores if (scores := self.scores()) is not None and "agrees" in scores else None

    @when_ready
    def verdict(self) -> str:
        """Say which method wins, and by what."""
        scores = self._scores()
        lead = f"{scores.index[0]} leads"
        if "ARI" in scores:
            said = [f"{lead}, by ARI against the known labels, in one run of each method."]
        elif "agrees" in scores:
            n_close = int((scores["against the leader"] == "too close to call").sum())
            said = [f"{lead} by your answers, with {count(n_close, 'other')} too close to call."]
        else:
            said = [f"Until you answer, {lead} only by being most like the others."]
        given = {answer[:2] for answer in self.by_hand.about(self.data.shown)}
        if n_unused := len(given.difference(self._pairs)):
            said.append(f"Not counted: {count(n_unused, 'saved answer')} drawn for other runs.")
        return " ".join([*said, *(f"{name} failed: {why}" for name, why in self.failures.items())])

    def maps(self) -> dict[str, pd.DataFrame] | None:
        """By method, the one map of the texts, in colours that match the first method's."""
        with self._lock:
            runs = list(self.runs)
        return {
            run.name: run.picture.frame().assign(
                group=renumbered(run.picture.labels, runs[0].picture.labels)
            )
            for run in runs
        } or None

    @when_ready
    def agreement(self) -> pd.DataFrame:
        return self._agreement

    @when_ready
    def disputed(self) -> pd.DataFrame:
        """The texts that the fewest other methods put where the winner does."""
        assert self.run is not None
        texts = self.run.picture.frame().rename(columns={"group_name": "the winner's cluster"})
        texts["methods that agree"] = judging.support(self._clusterings(), self.run.name)
        listed = texts.nsmallest(DISPUTED_TEXTS, "methods that agree").set_index("text")
        return listed[["the winner's cluster", "methods that agree"]]

    def findings(self) -> Findings:
        """Return the scores as they stand, to write as results.csv and tables.md."""
        with self._reading():
            scores = self._scores()
        results = scores.reset_index().assign(data=self.data.name, seed=self._first_seed)
        return Findings(results, {f"Which method suits {self.data.name}": scores.round(1)})

    def _run_methods(self, methods: dict[str, tuple[str, str]], callback: Callback | None) -> None:
        stopped = False

        def watch(epoch: Epoch) -> bool:
            nonlocal stopped
            stopped = stopped or bool(callback and callback(replace(epoch, phase=name)))
            return stopped

        sample, stand_ins, vectors = self._sample()
        for name in tasks.each(list(methods), "Running the methods"):
            started = time.process_time()
            try:
                labels = self.plan.cluster(*methods[name], sample, watch)
            except InputError as error:
                self.failures[name] = str(error)
                continue
            if stopped:
                break
            self._add(name, labels[stand_ins], vectors, time.process_time() - started)

    def _sample(self) -> tuple[Sample, Ints, Floats]:
        """Return the sample, the place in it of each text's nearest, and all the texts' vectors."""
        texts, seed = texts_of(self.data), self._first_seed
        views: dict[str, Any] = {WORDS: self.data.matrix}
        if self.plan.encoder != encoders.TFIDF:
            name = encoders.choose(self.plan.encoder, languages(texts), len(texts))
            views[SENTENCES] = sentence_vectors(texts, name).vectors.astype(np.float32)
        vectors = views[SENTENCES] if SENTENCES in views else leading(views[WORDS], seed)
        rows = np.sort(np.random.default_rng(seed).permutation(len(texts))[: self.plan.max_texts])
        stand_ins = nearest(vectors[rows], vectors, 1)[:, 0]
        stand_ins[rows] = np.arange(len(rows))
        own = [texts[row] for row in rows]
        n_clusters = self.model.n_clusters or max(
            2, len(np.unique(self.plan.engine(own, list(views)[-1], None, seed)))
        )
        sample = Sample(own, {view: x[rows] for view, x in views.items()}, n_clusters, seed)
        return sample, stand_ins, vectors

    def _add(self, name: str, labels: Ints, vectors: Floats, seconds: float) -> None:
        labels = np.unique(labels, return_inverse=True)[1]
        names = cluster_names(self.data, labels, labels.max() + 1)
        picture = Picture.of(self.data.shown, labels, names, vectors)
        if self.runs.anchor is None:
            self.runs.anchor = tsne_map(vectors, self._first_seed)
        picture = replace(picture, positions=self.runs.anchor)
        counts = {"clusters": len(names), "CPU seconds": round(seconds)}
        self.runs.add(Run(name, "", picture, self.data.scores(labels), counts, training=1), name)
        self._save_runs()
        self._changed()

    def _clusterings(self) -> dict[str, Ints]:
        return {run.name: run.picture.labels for run in self.runs}

    def _answers(self) -> dict[tuple[int, int], bool | None]:
        """Return the answers to the present sample of pairs. Others would bias the scores."""
        said = {(left, right): same for left, right, same in self.by_hand.about(self.data.shown)}
        said = self._simulated | said
        return {pair: said[pair] for pair in self._pairs if pair in said}

    def _scores(self) -> pd.DataFrame:
        rows = {
            r.name: {**r.counts, **{n: 100 * x for n, x in r.scores.items()}} for r in self.runs
        }
        scores = pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")
        if given := [(*pair, same) for pair, same in self._answers().items() if same is not None]:
            judged = judging.answer_scores(self._clusterings(), given)
            scores = scores.join(100 * judged[["agrees", "low", "high"]])
        # Ties, and all the methods while nothing is known, go by their likeness to the others.
        scores = scores.loc[
            self._agreement.mean().sort_values(ascending=False, kind="stable").index
        ]
        by = [name for name in ("ARI", "agrees") if name in scores][:1]
        scores = scores.sort_values(by, ascending=False, kind="stable").rename_axis("method")
        if by == ["agrees"]:
            words = np.where(judged["behind"][scores.index], "behind", "too close to call")
            scores["against the leader"] = ["", *words[1:]]
        return scores

    def _pick_winner(self) -> None:
        winner = self.runs.get(self._scores().index[0])
        if winner is not None and winner is not self.run:
            self.run = winner
            self.runs.choose(right=winner.name)

    def _take_hand_answers(self) -> None:
        self._pick_winner()

    def _conditions(self) -> list[Any]:
        return [self.data.fingerprint, self.plan, self.model.n_clusters]
