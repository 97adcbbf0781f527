"""One reader's way through DASCM: the state that the notebook's widgets show and change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arrays import Floats, Ints
from samekind.errors import InputError
from samekind.features.projection import principal_map, tsne_map
from samekind.models import DASCM
from samekind.models.blocks.training import Callback
from samekind.papers.common.collection import Collection
from samekind.papers.common.findings import Findings
from samekind.papers.common.lesson import BaseLesson
from samekind.papers.common.picture import EDGE_SHARE, cluster_names, map_frame
from samekind.papers.dascm.experiments import run_experiments
from samekind.papers.dascm.plan import Plan
from samekind.papers.dascm.tables import PHASES, findings
from samekind.study import Question

TARGET_WORDS = 12
# As in the paper's figure.
PAIRED_EDGES = 5


@dataclass(frozen=True, eq=False)
class Stage:
    labels: Ints
    embedding: Floats
    #: On the map: a quick projection at first, then t-SNE's.
    positions: Floats
    names: list[str]
    edges: Ints
    centres: Ints
    n_questions: int
    #: ACC, NMI and ARI; where there are no labels, the mean confidence and the texts moved.
    figures: dict[str, float]

    @classmethod
    def of(cls, model: DASCM, data: Collection, before: "Stage | None") -> "Stage":
        labels = model.labels_
        moved = 0 if before is None else int(np.sum(labels != before.labels))
        unscored = {"confidence": float(model.assignment_.max(axis=1).mean()), "moved": moved}
        return cls(
            labels=labels,
            embedding=model.embedding_,
            positions=principal_map(model.embedding_),
            names=cluster_names(data, labels, model.n_clusters),
            edges=model.edge_texts(max(1, round(EDGE_SHARE * len(data)))),
            centres=model.centre_texts_,
            n_questions=model.n_questions_,
            figures=data.scores(labels) or unscored,
        )

    def texts(self, data: Collection, edges: Ints | None = None) -> pd.DataFrame:
        """Return what the map draws, marking this stage's own edge texts unless given others."""
        marked = self.edges if edges is None else edges
        return map_frame(data.shown, self.positions, self.labels, self.names, marked, self.centres)


class Lesson(BaseLesson):
    """Open data, train, answer, retrain. Any thread may call it.

    While it trains it refuses to do anything else, and shows what it had before.

    Attributes:
        data: What was last opened.
        model: The `DASCM` for those data, with the plan's settings.
    """

    data: Collection
    model: DASCM

    def __init__(self, plan: Plan, random_state: int = 0) -> None:
        super().__init__(random_state)
        self.plan = plan
        self._stages: list[Stage] = []

    @property
    def trained(self) -> bool:
        return bool(self._stages)

    # What the reader does

    def open(self, data: Collection, n_clusters: int | None = None) -> None:
        """Start again on these data. `n_clusters` may be left out if they have labels."""
        model = self._counted(self.plan.model("DASCM", data), data, n_clusters)
        with self._changing():
            self.data, self.model, self._stages = data, model, []

    def train(self, callback: Callback | None = None) -> None:
        """Cluster from the start, forgetting any answers."""
        with self._changing():
            self._check_open()
            self.training, self._stages = True, []
        self._add_stage(lambda: self.model.fit(self.data.matrix, callback=callback))

    def retrain(self, callback: Callback | None = None) -> None:
        with self._changing(trained=True):
            if not self.model.n_pairs_:
                raise InputError("DASCM learns from yes answers, and has none. Answer some first.")
            self.training = True
        self._add_stage(lambda: self.model.retrain(callback))

    def answer(self, question_id: str, same: bool | None) -> None:
        """Answer the open question. An answer to any other is a late key press, and is dropped."""
        with self._changing(trained=True):
            question = self.next_question()
            if question is not None and question.id == question_id:
                self.model.answer((question.left, question.right), same)

    def undo(self) -> None:
        with self._changing(trained=True):
            self.model.undo()

    def simulate(self, n_questions: int) -> None:
        """Have the labels answer so many questions."""
        with self._changing(trained=True):
            self.model.ask(self.data.answerer(), n_questions=n_questions)

    def experiment(self, client: Any = None) -> Findings:
        """Run the plan. If it names no data sets, run it on those that are open."""
        return findings(run_experiments(self.plan, getattr(self, "data", None), client))

    # What the reader sees. Each is None while there is nothing to show.

    def next_question(self) -> Question | None:
        with self._lock:
            if not self.ready or (pair := self.model.next_question()) is None:
                return None
            left, right = (self.data.shown[row] for row in pair)
            why = "Left: an edge text. Right: the centre text of a cluster that it may belong to."
            return Question(f"{pair.left}-{pair.right}", *pair, left, right, "place", why)

    def counts(self) -> tuple[int, int]:
        """Return the numbers of questions answered and of yes pairs."""
        with self._lock:
            return (self.model.n_questions_, self.model.n_pairs_) if self._stages else (0, 0)

    def texts(self) -> pd.DataFrame | None:
        """The map after the latest training."""
        with self._lock:
            return self._stages[-1].texts(self.data) if self._stages else None

    def asking(self) -> tuple[pd.DataFrame, tuple[int, ...]] | None:
        """The same, and the rows of the open question."""
        with self._lock:
            texts, question = self.texts(), self.next_question()
        pair = () if question is None else (question.left, question.right)
        return None if texts is None else (texts, pair)

    def pairing(self) -> tuple[pd.DataFrame, list[int]] | None:
        """The map before any answer, and a few of its edge texts, drawn at random."""
        with self._lock:
            if not self._stages:
                return None
            first = self._stages[0]
            edges = np.random.default_rng(self.random_state).permutation(first.edges)
            return first.texts(self.data), edges[:PAIRED_EDGES].tolist()

    def before(self) -> pd.DataFrame | None:
        """The map before any answer."""
        with self._lock:
            return self._stages[0].texts(self.data) if self._stages else None

    def after(self) -> pd.DataFrame | None:
        """The map after the latest retraining, with the edge texts of `before`."""
        with self._lock:
            if len(self._stages) < 2:
                return None
            return self._stages[-1].texts(self.data, self._stages[0].edges)

    def progress(self) -> pd.DataFrame | None:
        """The figures after each training, by the number of answers that it had."""
        with self._lock:
            figures = {stage.n_questions: stage.figures for stage in self._stages}
        return pd.DataFrame.from_dict(figures, orient="index").sort_index() if figures else None

    def target_words(self) -> pd.DataFrame | None:
        """The heaviest words in the target of the first edge text that got a yes.

        Columns: `before`, its row of X, and `after`, its row of Y.
        """
        with self._lock:
            if not self.ready or not self.model.n_pairs_:
                return None
            answers = self.model.answers_
            edges = answers.loc[answers["same"].eq(True), "left"].to_numpy()
            # A text with none of the vocabulary's words has no "before" to show.
            row = edges[np.argmax(self.data.matrix[edges].sum(axis=1) > 0)]
            matrices = {"before": self.model.rows_, "after": self.model.reconstruction_target()}
            weights = {
                when: sparse.csr_array(m[[row]]).toarray()[0] for when, m in matrices.items()
            }
            words = self.data.vocabulary or [f"word {i}" for i in range(len(weights["after"]))]
        frame = pd.DataFrame(weights, index=words).nlargest(TARGET_WORDS, "after")
        return frame[frame["after"] > 0]

    def cost(self) -> "pd.Series[float] | None":
        """CPU seconds so far, by phase."""
        with self._lock:
            if not self.ready:
                return None
            return pd.Series({phase: self.model.cpu_seconds_.get(phase, 0.0) for phase in PHASES})

    def _add_stage(self, train: Callable[[], object]) -> None:
        try:
            train()
            stage = Stage.of(self.model, self.data, self._stages[-1] if self._stages else None)
            self._stages.append(stage)
        finally:
            self.training = False
            self._changed()
        laid_out = replace(stage, positions=tsne_map(stage.embedding, self.random_state))
        with self._lock:
            self._stages = [laid_out if one is stage else one for one in self._stages]
        self._changed()
