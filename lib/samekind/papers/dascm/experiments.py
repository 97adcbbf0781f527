"""The DASCM paper's experiments as cells of a grid, and what is measured in each."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from samekind import models
from samekind._util.arrays import Ints
from samekind.evaluation.metrics import accuracy
from samekind.models.blocks.model import Model
from samekind.models.blocks.training import DivergedError
from samekind.papers.common.cells import (
    answer_until,
    cell,
    cost,
    percent_scores,
    pretrained_for,
    run_model,
    study_of,
)
from samekind.papers.common.collection import Collection
from samekind.papers.common.grid import Method, Row, Trial, run_grid
from samekind.papers.dascm.plan import BY_BUDGET, EQUAL_QUESTIONS, LITERAL, STUDIES, Plan

# The settings that matter only once there are answers.
_AFTER_FIRST_FIT = (
    *("n_pairs", "n_rounds", "selection", "target", "restart", "retrain_epochs"),
    *("max_similarity", "min_corrected", "retrain_on"),
)
# If training diverges at this rate, the rate is not the cause.
_LEAST_RATE = 1e-4


def run_experiments(plan: Plan, data: Collection | None = None, client: Any = None) -> pd.DataFrame:
    """Return one row per data set, method, b and seed. Scores are in percent.

    `data` is what a plan that names no data sets runs on. `client` is a Dask client or a
    scheduler's address.
    """
    collections = plan.labelled(data, Collection.named)
    return run_grid(collections, partial(_methods, plan), range(plan.n_seeds), client)


def _methods(plan: Plan, data: Collection) -> list[Method[Collection]]:
    def at_each_budget(name: str) -> list[Method[Collection]]:
        model = plan.model(name, data)
        return [_cell(name, replace(model, n_pairs=b)) for b in sorted(plan.budgets)]

    by_budget, methods = at_each_budget("DASCM"), []
    for name in plan.methods:
        if name in BY_BUDGET:
            methods += at_each_budget(name)
        elif name == EQUAL_QUESTIONS:
            own = cell(name, plan.model(name, data), partial(_run_equal, by_budget[-1]))
            more = {"as many questions as": by_budget[-1].settings}
            methods.append(replace(own, settings=own.settings | more))
        elif name == LITERAL:
            methods.append(cell(name, plan.model(name, data), _run_literal))
        elif name in STUDIES:
            settings: Row = {"as many questions as": [method.settings for method in by_budget]}
            settings |= {"reads": ["texts or counts", "links"]} if name == "Study" else {}
            methods.append(Method(name, settings, partial(_run_study, name, by_budget)))
        else:
            methods.append(_cell(name, plan.model(name, data)))
    return methods


def _cell(name: str, model: Model) -> Method[Collection]:
    return cell(name, model, _run_dascm if isinstance(model, models.DASCM) else run_model)


def _first_fit(model: models.DASCM, trial: Trial[Collection]) -> Any:
    """Return the model before its questions, a state that every b and variant has in common."""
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
    return _measured(trial.data, before, model.run(trial.data.answerer()))


def _run_equal(
    rival: Method[Collection], model: models.DASCM, trial: Trial[Collection]
) -> list[Row]:
    """Ask as many questions as the rival's run took, however many of them get a yes."""
    model = _first_fit(model, trial)
    before = model.labels_
    model.ask(trial.data.answerer(), n_questions=trial.rows(rival)[0]["questions"])
    return _measured(trial.data, before, model.retrain())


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
    return [row | rate for row in _measured(trial.data, before, model)]


def _measured(data: Collection, before: Ints, model: models.DASCM) -> list[Row]:
    row = {"b": model.n_pairs, "questions": model.n_questions_, "pairs": model.n_pairs_}
    row |= percent_scores(data, model.labels_) | cost(model)
    return [row | _unasked(data, model.answers_, before, model.labels_)]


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
        row |= percent_scores(data, study.labels) | _unasked(
            data, study.answers, before, study.labels
        )
        rows.append(row)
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
