"""The state of the DASCM notebook."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind._util.arguments import checked_answer
from samekind.errors import InputError, count, some
from samekind.figures.network import Block, Layer, dense
from samekind.models import DASCM
from samekind.models.blocks.rows import RowAnswerer
from samekind.models.blocks.settings import is_whole, share, whole
from samekind.models.blocks.training import Callback
from samekind.papers.common.answers import AskingLesson
from samekind.papers.common.choices import SEED, OwnSettings, Setting, share_setting
from samekind.papers.common.collection import Collection
from samekind.papers.common.exercises import effect_of, worked
from samekind.papers.common.findings import Findings
from samekind.papers.common.lesson import when_ready
from samekind.papers.common.runs import BEFORE, EDGE_SHARE, Picture, Run, cluster_names
from samekind.papers.dascm.experiments import Plan
from samekind.papers.dascm.tables import PHASES, findings
from samekind.study import Question

TARGET_WORDS = 12
# As in the paper's figure.
PAIRED_EDGES = 5
# Simulated answers are scored at this many points, for the chart.
SCORED_STEPS = 10
#: The texts that a class can judge at a glance. They are too few for the paper's experiments.
EXAMPLE, EXAMPLE_FOR_EXPERIMENTS = "everyday", "scipy"
SAME_KIND = {
    EXAMPLE: "Same kind: both on cooking, or football, or pets, or the weather.",
    "scipy": "Same kind: both functions belong to one of SciPy's subpackages.",
}
WHY_ASKED = "Left: {} text. Right: the centre text of a cluster that it may belong to."
WHY_CHECKED = "These are the centre texts of two clusters. If they are alike, one is replaced."


@dataclass(frozen=True)
class Simulation(OwnSettings):
    #: How many answers `try_settings` simulates.
    n_simulated: int = whole(50, least=0)
    #: The chance that a simulated answer is inverted.
    wrong_answers: float = share(0.0)


class Lesson(AskingLesson):
    """Open data, train, answer, retrain. Any thread may call it.

    Answers given by hand are kept: each later training on the same data is given them too.
    """

    paper = "dascm"
    tabulate = staticmethod(findings)
    offered = (
        Setting("n_simulated", "Simulated answers", (0, 25, 50, 100, 200, 500, 1000)),
        share_setting("wrong_answers", "Wrong answers", 0.5),
        Setting("selection", "Ask about", {"edge texts": "entropy", "random texts": "random"}),
        Setting("start", "Start from", {"the words (ours)": "words", "the codes": "codes"}),
        Setting("check_centres", "Centre texts", {"checked (ours)": True, "unchecked": False}),
        Setting("keep_answers", "Answers", {"hold at once (ours)": True, "only retrain": False}),
        Setting("retrain_on", "Retrain on", {"the answers (ours)": "auto", "Y": "target"}),
        SEED,
    )
    own_settings = Simulation()
    exercises = (
        worked(
            "Three texts have these soft assignments. Which is asked about first?",
            ("0.9, 0.05, 0.05", "0.5, 0.5, 0", "0.5, 0.25, 0.25"),
            "0.5, 0.25, 0.25",
            "Their entropies are 0.39, 0.69 and 1.04, and the highest comes first.",
        ),
        effect_of("Wrong answers: 30%", "wrong_answers", 0.3),
        effect_of("Ask about: random texts", "selection", "random"),
    )

    plan: Plan
    data: Collection
    model: DASCM

    def __init__(self, plan: Plan, random_state: int = 0, mask: Any = False) -> None:
        super().__init__(plan, random_state, mask)
        # The present training's run before any answer.
        self._unasked: Run | None = None
        self._figures: dict[int, dict[str, float]] = {}
        self._beside = BEFORE
        # The pairs whose simulated answers were inverted, since the last training began.
        self._turned: set[tuple[int, int]] = set()

    # What the user does

    def open(self, data: Collection, n_clusters: int | None = None) -> None:
        """Start again on these data. `n_clusters` may be left out if they have labels."""
        data = data.masked(self._mask)
        model = self._counted(self.plan.model("DASCM", data), data, n_clusters)
        with self._changing():
            self.model = model
            self._start_on(data)

    def train(self, callback: Callback | None = None) -> None:
        """Cluster from the start. Simulated answers are forgotten, and those by hand are not."""
        self._train(callback)
        self._lay_out()

    def retrain(self, callback: Callback | None = None) -> None:
        with self._changing(trained=True):
            if not self.model.n_pairs_:
                raise InputError("DASCM learns from yes answers, and has none. Answer some first.")
            self.training = True
        try:
            self.model.retrain(callback)
            self._keep_stage(self._picture())
        finally:
            self.training = False
            self._changed()
        self._lay_out()

    def try_settings(self, callback: Callback | None = None) -> None:
        """Train, simulate `n_simulated` answers if there are labels, and retrain on any yes."""
        self._train(callback)
        if self.data.labels is not None and not self.model.stopped_:
            self.simulate(self.settings()["n_simulated"])
        self._lay_out()
        if self.model.n_pairs_ and not self.model.stopped_:
            self.retrain(callback)

    def answer(self, question_id: str, same: bool | None) -> None:
        """Answer the open question. An answer to any other is a late key press, and is dropped."""
        with self._changing(trained=True):
            question = self.next_question()
            if question is not None and question.id == question_id:
                self.by_hand.add(question.left_text, question.right_text, checked_answer(same))
                self.model.answer((question.left, question.right), same)
                self._turned.discard((question.left, question.right))
                self._keep_answered()

    def undo(self) -> None:
        with self._changing(trained=True):
            for left, right in self.model.answers_[["left", "right"]].to_numpy()[-1:]:
                self.by_hand.remove(self.data.shown[left], self.data.shown[right])
                self.model.undo()
                self._keep_answered()

    def simulate(self, n_questions: int) -> None:
        """Simulate answers from the labels, with the error rate `wrong_answers`."""
        if not is_whole(n_questions, 0):
            raise InputError(f"{n_questions!r:.60} is not a number of answers. Give 0 or more.")
        with self._changing(trained=True):
            wrong = self.settings()["wrong_answers"]
            answerer = self._erring(wrong)
            self._trained_with = self._trained_with | {"wrong_answers": wrong}
            for step in np.diff(np.linspace(0, n_questions, SCORED_STEPS + 1).round()):
                if self.model.ask(answerer, n_questions=int(step)):
                    self._figures[self.model.n_questions_] = self.data.scores(self.model.labels_)
            self._keep_answered()

    def experiment(self, client: Any = None) -> Findings:
        if self.plan.data_sets or not hasattr(self, "data") or self.data.name != EXAMPLE:
            return super().experiment(client)
        return self.tabulate(self.plan.run(Collection.named(EXAMPLE_FOR_EXPERIMENTS), client))

    def forget_answers(self) -> None:
        """Take back all the answers, and delete those by hand from their file."""
        with self._changing(trained=True):
            self.by_hand.clear()
            while self.model.undo():
                pass
            self._keep_answered()

    # What the user sees. Each is None while there is nothing to show.

    @when_ready
    def next_question(self) -> Question | None:
        if (pair := self.model.next_question()) is None:
            return None
        left, right = (self.data.shown[row] for row in pair)
        asked = WHY_ASKED.format("a random" if self.model.selection == "random" else "an edge")
        why = (
            f"{self._same_kind()} {WHY_CHECKED if pair.left in self.model.centre_texts_ else asked}"
        )
        return Question(f"{pair.left}-{pair.right}", *pair, left, right, "place", why)

    def counts(self) -> tuple[int, int]:
        """Return the numbers of questions answered and of yes pairs."""
        with self._lock:
            return (self.model.n_questions_, self.model.n_pairs_) if self.trained else (0, 0)

    def n_wrong(self) -> int:
        """Return how many of the answers were simulated wrongly on purpose."""
        with self._lock:
            if not self._turned:
                return 0
            answers = self.model.answers_
            return len(
                self._turned.intersection(zip(answers["left"], answers["right"], strict=True))
            )

    def asking(self) -> tuple[pd.DataFrame, tuple[int, ...]] | None:
        """The map, and the rows of the open question.

        Its column `joins` has, for a text with a yes that the network has yet to learn, the row of
        that centre text. It has -1 for the others.
        """
        with self._lock:
            if (texts := self.texts()) is None:
                return None
            question, answers = self.next_question(), self.model.answers_
            new = answers[answers["same"].eq(True) & answers["round"].eq(self.model.n_rounds_)]
        joins = np.full(len(texts), -1)
        joins[new["left"].to_numpy(int)] = new["right"]
        return texts.assign(joins=joins), () if question is None else (
            question.left,
            question.right,
        )

    def pairing(self) -> tuple[pd.DataFrame, list[int]] | None:
        """The map before any answer, and a few of its edge texts, drawn at random."""
        if (first := self._unasked) is None or not self.trained:
            return None
        texts = first.picture.frame()
        edges = np.random.default_rng(self._first_seed).permutation(texts.index[texts["edge"]])
        return texts, edges[:PAIRED_EDGES].tolist()

    def progress(self) -> pd.DataFrame | None:
        """By the number of answers: ACC, NMI and ARI or, with no labels, the texts moved."""
        with self._lock:
            figures = dict(self._figures) if self.trained else {}
        return pd.DataFrame.from_dict(figures, orient="index").sort_index() if figures else None

    @when_ready
    def target_words(self) -> pd.DataFrame | None:
        """The heaviest words in the target of the first edge text that got a yes.

        Columns: `before`, its row of X, and `after`, its row of Y.
        """
        if not self.model.n_pairs_:
            return None
        answers = self.model.answers_
        edges = answers.loc[answers["same"].eq(True), "left"].to_numpy()
        # A text with none of the vocabulary's words has no "before" to show.
        row = edges[np.argmax(self.data.matrix[edges].sum(axis=1) > 0)]
        matrices = {"before": self.model.rows_, "after": self.model.reconstruction_target()}
        weights = {when: sparse.csr_array(m[[row]]).toarray()[0] for when, m in matrices.items()}
        words = self.data.vocabulary or [f"word {i}" for i in range(len(weights["after"]))]
        frame = pd.DataFrame(weights, index=words).nlargest(TARGET_WORDS, "after")
        return frame[frame["after"] > 0]

    @when_ready
    def cost(self) -> "pd.Series[float]":
        """CPU seconds so far, by phase."""
        return pd.Series({phase: self.model.cpu_seconds_.get(phase, 0.0) for phase in PHASES})

    def _train(self, callback: Callback | None) -> None:
        with self._training():
            self._beside, self._figures, self._turned = self.runs.right, {}, set()
            self.model.fit(self.data.matrix, callback=callback)
            with self._lock:
                self._unasked = self._keep_stage(self._picture())
                if self._beside == BEFORE:
                    self._beside = self._unasked.name
                self._take_hand_answers()
                self.training = False

    def _take_hand_answers(self) -> None:
        if self.model.add_answers(self.by_hand.about(self.data.shown)):
            self._keep_answered()

    def _picture(self) -> Picture:
        """Return the clusters of a training that has just ended."""
        model = self.model
        names = cluster_names(self.data, model.labels_, model.n_clusters)
        picture = Picture.of(self.data.shown, model.labels_, names, model.embedding_)
        edges = model.edge_texts(max(1, round(EDGE_SHARE * len(self.data))))
        return self.runs.place(replace(picture, edges=edges, centres=model.centre_texts_))

    def _keep_answered(self) -> None:
        """Keep the clusters as the answers have them, on the map of the latest training."""
        assert self.run is not None
        model = self.model
        names = cluster_names(self.data, model.labels_, model.n_clusters)
        picture = replace(self.run.picture, labels=model.labels_, names=names)
        self._keep_stage(replace(picture, centres=model.centre_texts_), "answered")

    def _keep_stage(self, picture: Picture, *stage: str) -> Run:
        model, earlier, n_rounds = self.model, self.run, self.model.n_rounds_
        retrained = ["retrained" + f" {n_rounds} times" * (n_rounds > 1)] * bool(n_rounds)
        n_answers, name = model.n_questions_, ", ".join([*retrained, *stage])
        run = self._keep(picture, name, self._beside, counts={"answers": n_answers})
        moved = 0 if earlier is None else int(np.sum(earlier.picture.labels != picture.labels))
        unscored = {"confidence": float(model.assignment_.max(axis=1).mean()), "moved": moved}
        self._figures = {n: row for n, row in self._figures.items() if n < n_answers}
        self._figures[n_answers] = dict(run.scores or unscored)
        return run

    def _same_kind(self) -> str:
        """Say what the card's question means for these data."""
        if self.data.corpus is None and self.data.name in SAME_KIND:
            return SAME_KIND[self.data.name]
        if names := self.data.label_names:
            return f"Same kind: both have one label, such as {some(names)}."
        return "Same kind: you would put both in one group."

    def _remarks(self) -> list[str]:
        n_wrong = self.n_wrong()
        return [f"{count(n_wrong, 'answer')} wrong on purpose"] * bool(n_wrong) + super()._remarks()

    def _erring(self, wrong_share: float) -> RowAnswerer:
        """Return an answerer that inverts some answers. Each pair always gets the same answer."""
        answerer, seed = self.data.answerer(), self.model.random_state or 0

        def answer(left: int, right: int) -> bool | None:
            same = answerer(left, right)
            if same is None or np.random.default_rng([seed, left, right]).random() >= wrong_share:
                self._turned.discard((left, right))
                return same
            self._turned.add((left, right))
            return not same

        return answer

    def _blocks(self, model: DASCM) -> list[Block]:
        n_words, widths = self.data.matrix.shape[1], list(model.layers)
        decoding = "It learns to give X. The paper retrains it to give Y = MX + X."
        clusters = [Layer("Q", (model.n_clusters,))]
        return [
            Block("Input", [Layer("X", (n_words,), "words")]),
            Block("Encoder", dense(widths, "Z", "code")),
            Block("Decoder", dense([*widths[-2::-1], n_words], "X̂"), decoding),
            Block("Clusters", clusters, "Its doubts choose the questions.", reads="Z"),
        ]
