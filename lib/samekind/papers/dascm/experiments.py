"""The DASCM paper's experiments: the presets, and what is measured in each run."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from samekind import models
from samekind._util.arrays import Ints
from samekind.errors import InputError
from samekind.evaluation.metrics import accuracy
from samekind.models.blocks.model import Model
from samekind.models.blocks.settings import is_whole
from samekind.models.blocks.training import DivergedError
from samekind.models.dascm.estimator import PLAIN
from samekind.papers.common.collection import Collection
from samekind.papers.common.experiments import (
    TINY,
    BasePlan,
    answer_until,
    cell,
    cost,
    percent_scores,
    pretrained_for,
    run_model,
    study_of,
)
from samekind.papers.common.grid import Method, Row, Trial

BASELINES = ("AE", "DEC", "IDEC", "GAE", "SDCN", "SDEC", "ADC")
COMPARED = (*BASELINES, "DASCM-a", "DASCM", "DASCM-r", "Study-words")
#: DASCM-r with as many questions as DASCM took, where the paper gives it as many yes pairs.
EQUAL_QUESTIONS = "DASCM-r-equal"
#: The paper's method without our additions, and its two ablations. The claims are about these.
WITHOUT_ADDITIONS = ("DASCM-plain-a", "DASCM-plain", "DASCM-plain-r")
#: The methods that run at every b. The others get the largest.
BY_BUDGET = ("DASCM", "DASCM-written", "DASCM-plain")
# Equation 2 sums over the words, where our loss is a mean. On 0/1 rows of 32 words, as
# Citeseer's are, the paper's rate of 0.01 is a step 32 times as long as the same rate here.
LITERAL_RATE = 0.32
#: The paper as it reads, with none of our additions or departures.
LITERAL = "DASCM-literal"
_AS_WRITTEN = PLAIN | {
    "centre_by": "code",
    "target": "sum",
    "restart": True,
    "pretrain_optimiser": "sgd",
    "pretrain_learning_rate": LITERAL_RATE,
}
#: Departures from DASCM's defaults: closer readings of the paper, and its future work.
VARIANTS: dict[str, dict[str, Any]] = {
    "DASCM-r": {"selection": "random"},
    "DASCM-written": {"retrain_epochs": 0},
    "DASCM-target": {"retrain_on": "target"},
    "DASCM-plain-a": PLAIN | {"n_pairs": 0},
    "DASCM-plain": PLAIN,
    "DASCM-plain-r": PLAIN | {"selection": "random"},
    "DASCM-code": {"centre_by": "code"},
    "DASCM-sum": {"target": "sum"},
    "DASCM-restart": {"target": "sum", "restart": True},
    f"{LITERAL}-a": _AS_WRITTEN | {"n_pairs": 0},
    LITERAL: _AS_WRITTEN,
    EQUAL_QUESTIONS: {"selection": "random"},
    "DASCM-rounds": {"n_rounds": 4},
    "DASCM-distinct": {"max_similarity": 0.5},
    "DASCM-stop": {"min_corrected": 0.05},
}
#: The question engine: as a user gets it, and on nothing but DASCM's bag of words.
STUDIES = ("Study", "Study-words")
#: Every preset has these: the paper's methods, and two more checks of what the answers are worth.
CHECKED = (*COMPARED, "DASCM-written", EQUAL_QUESTIONS)
# The settings that matter only once there are answers.
_AFTER_FIRST_FIT = (
    *("n_pairs", "n_rounds", "selection", "target", "restart", "retrain_epochs"),
    *("max_similarity", "min_corrected", "retrain_on"),
)
# If training diverges at this rate, the rate is not the cause.
_LEAST_RATE = 1e-4


@dataclass(frozen=True)
class Plan(BasePlan):
    """Which experiments to run."""

    methods: tuple[str, ...] = CHECKED
    #: The paper's b. The other methods that ask get the last.
    budgets: tuple[int, ...] = (50, 100, 200)

    def __post_init__(self) -> None:
        self._check([*COMPARED, *VARIANTS, *STUDIES], models.METHODS)
        if not self.budgets or not all(is_whole(b, 1) for b in self.budgets):
            raise InputError(f"budgets is {self.budgets!r}. Give numbers of pairs, as in 200,500.")

    def model(self, method: str, data: Collection) -> Any:
        """Return the unfitted estimator that stands for a method on these data."""
        model = _published(method, max(self.budgets)).set_params(n_clusters=data.n_classes)
        family = "DASCM" if isinstance(model, models.DASCM) else method
        return self._configured(model, method, family, VARIANTS.get(method, {}))

    def _cells(self, data: Collection) -> list[Method[Collection]]:
        def at_each_budget(name: str) -> list[Method[Collection]]:
            model = self.model(name, data)
            return [_cell(name, replace(model, n_pairs=b)) for b in sorted(self.budgets)]

        by_budget, methods = at_each_budget("DASCM"), []
        for name in self.methods:
            if name in BY_BUDGET:
                methods += at_each_budget(name)
            elif name == EQUAL_QUESTIONS:
                own = cell(name, self.model(name, data), partial(_run_equal, by_budget[-1]))
                more = {"as many questions as": by_budget[-1].settings}
                methods.append(replace(own, settings=own.settings | more))
            elif name == LITERAL:
                methods.append(cell(name, self.model(name, data), _run_literal))
            elif name in STUDIES:
                settings: Row = {"as many questions as": [method.settings for method in by_budget]}
                settings |= {"reads": ["texts or counts", "links"]} if name == "Study" else {}
                methods.append(Method(name, settings, partial(_run_study, name, by_budget)))
            else:
                methods.append(_cell(name, self.model(name, data)))
        return methods


Plan.presets = {
    "smoke": Plan(
        budgets=(10, 30),
        settings={"all": TINY | {"retrain_epochs": 8, "epochs": 10, "pair_epochs": 3}},
    ),
    "quick": Plan(),
    "paper": Plan(
        data_sets=("abstract_arxiv", "bbc", "acm", "citeseer", "reuters_r4"),
        methods=(*CHECKED, *WITHOUT_ADDITIONS, f"{LITERAL}-a", LITERAL, "Study"),
        n_seeds=10,
        budgets=(200, 500, 1000),
    ),
}


def _published(method: str, b: int) -> Model:
    match method:
        case "AE":
            return models.AEKMeans()
        case "DEC" | "IDEC" | "GAE" | "SDCN":
            return getattr(models, method)()
        case "SDEC":
            return models.SDEC(pair_weight=1e-3, bounded=True)
        case "ADC":  # as the DASCM paper runs it: with DASCM's epochs and batch
            model = models.ADC(n_questions=b, pair_epochs=30, batch_size=256, pretrain_epochs=30)
            return model.set_params(margin=None, word_dropout=0.5, learning_rate=1e-4)
    return models.DASCM(n_pairs=0 if method == "DASCM-a" else b)


def _cell(name: str, model: Model) -> Method[Collection]:
    return cell(name, model, _run_dascm if isinstance(model, models.DASCM) else run_model)


def _first_fit(model: models.DASCM, trial: Trial[Collection]) -> Any:
    """Return the model before any question. All budgets and variants share this fit."""
    model = replace(model, random_state=trial.seed)
    defaults = {name: getattr(models.DASCM(), name) for name in _AFTER_FIRST_FIT}
    first = trial.shared(
        replace(model, **defaults),
        lambda fresh: fresh.fit(trial.data.matrix, pretrained=pretrained_for(fresh, trial)),
    )
    return first.set_params(**model.get_params())


def _run_dascm(model: models.DASCM, trial: Trial[Collection]) -> list[Row]:
    model = _first_fit(model, trial)
    before = model.labels_
    return [_measured(trial.data, before, model.run(trial.data.answerer()))]


def _run_equal(
    rival: Method[Collection], model: models.DASCM, trial: Trial[Collection]
) -> list[Row]:
    """Run with as many questions as `rival` asked, whatever the number of yes answers."""
    model = _first_fit(model, trial)
    before = model.labels_
    model.ask(trial.data.answerer(), n_questions=trial.rows(rival)[0]["questions"])
    return [_measured(trial.data, before, model.retrain())]


def _run_literal(model: models.DASCM, trial: Trial[Collection]) -> list[Row]:
    """Retrain at the first rate that does not diverge, halving it each time.

    A centre text's target in Y = MX + X is the sum of hundreds of rows, too long for the step
    that suits X.
    """
    model = _first_fit(model, trial)
    before = model.labels_
    model.ask(trial.data.answerer(), n_pairs=model.n_pairs)
    while not model.n_rounds_:
        try:
            model.retrain()
        except DivergedError:
            if model.pretrain_learning_rate < _LEAST_RATE:
                raise
            model.pretrain_learning_rate /= 2
    rate = {"retraining rate": model.pretrain_learning_rate}
    return [_measured(trial.data, before, model) | rate]


def _measured(data: Collection, before: Ints, model: models.DASCM) -> Row:
    row = {"b": model.n_pairs, "questions": model.n_questions_, "pairs": model.n_pairs_}
    row |= percent_scores(data, model.labels_) | cost(model)
    return row | _unasked(data, model.answers_, before, model.labels_)


def _run_study(
    name: str, dascm_runs: Sequence[Method[Collection]], trial: Trial[Collection]
) -> list[Row]:
    """Give the question engine as many questions as DASCM took to reach each b."""
    data, answerer = trial.data, trial.data.answerer()
    questions = {0: 0} | {row["b"]: row["questions"] for m in dascm_runs for row in trial.rows(m)}
    started = time.process_time()
    study = study_of(data, trial.seed, "meaning" if name == "Study" else "matrix")
    before, rows = study.labels, []
    for b, n_questions in questions.items():
        answer_until(study, answerer, n_questions)
        row = {"b": b, "questions": study.n_answers, "CPU seconds": time.process_time() - started}
        row |= percent_scores(data, study.labels)
        rows.append(row | _unasked(data, study.answers, before, study.labels))
    return rows


def _unasked(data: Collection, answers: pd.DataFrame, before: Ints, after: Ints) -> Row:
    """Return ACC before and after the answers, on the texts that were in no question."""
    assert data.labels is not None
    asked = np.isin(np.arange(len(data)), answers[["left", "right"]].to_numpy())
    if not (rest := ~asked & (data.labels >= 0)).any():
        return {}
    return {
        "unasked ACC": 100 * accuracy(data.labels[rest], after[rest]),
        "unasked ACC before": 100 * accuracy(data.labels[rest], before[rest]),
    }
