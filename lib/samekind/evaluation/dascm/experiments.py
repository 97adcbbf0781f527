"""The DASCM paper's experiments as cells of a grid, and what is measured in each."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from samekind import models
from samekind.arrays import Ints
from samekind.errors import InputError, InputWarning
from samekind.evaluation.collection import Collection
from samekind.evaluation.dascm.plan import STUDIES, Plan
from samekind.evaluation.grid import Method, Row, Trial, run_grid
from samekind.evaluation.metrics import accuracy
from samekind.models.blocks.encoding import PretrainingModel
from samekind.models.blocks.model import Model
from samekind.models.blocks.settings import check_settings
from samekind.study import Study

# The settings that matter only once there are answers.
_AFTER_FIRST_FIT = (
    *("n_pairs", "n_rounds", "selection", "target", "restart", "retrain_epochs"),
    *("max_similarity", "min_corrected"),
)


def run_experiments(plan: Plan, data: Collection | None = None, client: Any = None) -> pd.DataFrame:
    """Return one row per data set, method, b and seed. Scores are in percent.

    `data` is what a plan that names no data sets runs on. `client` is a Dask client or a
    scheduler's address.
    """
    collections = [Collection.named(name) for name in plan.data_sets]
    if not collections:
        if data is None:
            raise InputError("No data are open. Open some, or name data_sets.")
        collections = [data]
    for collection in collections:
        collection.answerer()  # refuses data without labels, before any training
    return run_grid(collections, partial(_methods, plan), range(plan.n_seeds), client)


def _methods(plan: Plan, data: Collection) -> list[Method[Collection]]:
    dascm = plan.model("DASCM", data)
    by_budget = [_cell("DASCM", replace(dascm, n_pairs=b)) for b in sorted(plan.budgets)]
    methods = []
    for name in plan.methods:
        if name == "DASCM":
            methods += by_budget
        elif name in STUDIES:
            settings = {"as many questions as": [method.settings for method in by_budget]}
            methods.append(Method(name, settings, partial(_run_study, name, by_budget)))
        else:
            methods.append(_cell(name, plan.model(name, data)))
    return methods


def _cell(name: str, model: Model) -> Method[Collection]:
    check_settings(model)
    settings = {key: value for key, value in model.get_params().items() if key != "random_state"}
    if isinstance(model, models.DASCM):
        return Method(name, settings, partial(_run_dascm, model))
    return Method(name, settings, partial(_run_baseline, model))


def _pretrained(model: Model, trial: Trial[Collection]) -> Any:
    shared = {name: getattr(model, name) for name in models.AEKMeans().get_params()}
    return trial.shared(models.AEKMeans(**shared), lambda fresh: fresh.fit(trial.data.matrix))


def _first_fit(model: models.DASCM, trial: Trial[Collection]) -> Any:
    """Return the model before its questions, a state that every b and variant has in common."""
    model = replace(model, random_state=trial.seed)
    defaults = {name: getattr(models.DASCM(), name) for name in _AFTER_FIRST_FIT}
    first = trial.shared(replace(model, **defaults), lambda fresh: fresh.fit(trial.data.matrix))
    return first.set_params(**model.get_params())


def _run_baseline(model: Model, trial: Trial[Collection]) -> list[Row]:
    data, model = trial.data, clone(model).set_params(random_state=trial.seed)
    inputs: Row = {"links": data.links, "answerer": data.answerer()}
    if isinstance(model, PretrainingModel):
        inputs["pretrained"] = _pretrained(model, trial)
    model.fit(data.matrix, **{name: inputs[name] for name in model.takes})
    row = _figures(data, model.labels_) | _cost(model)
    if (answers := getattr(model, "answers_", None)) is not None:
        row |= {"questions": len(answers), "pairs": int(np.sum(answers[:, 2] > 0))}
    return [row]


def _run_dascm(model: models.DASCM, trial: Trial[Collection]) -> list[Row]:
    data, model = trial.data, _first_fit(model, trial)
    before = model.labels_
    model.run(data.answerer())
    row = {"b": model.n_pairs, "questions": model.n_questions_, "pairs": model.n_pairs_}
    row |= _figures(data, model.labels_) | _cost(model)
    return [row | _unasked(data, model.answers_, before, model.labels_)]


def _run_study(
    name: str, dascm_runs: Sequence[Method[Collection]], trial: Trial[Collection]
) -> list[Row]:
    """Give the question engine as many questions as DASCM took to reach each b."""
    data, answerer = trial.data, trial.data.answerer()
    questions = {0: 0} | {row["b"]: row["questions"] for m in dascm_runs for row in trial.rows(m)}
    started = time.process_time()
    study = _study(data, trial.seed, words_only=name == "Study-words")
    before, rows = study.labels, []
    for b, n_questions in questions.items():
        while study.n_answers < n_questions and (question := study.next_question()):
            study.answer(question, answerer(question.left, question.right))
        row = {"b": b, "questions": study.n_answers, "CPU seconds": time.process_time() - started}
        row |= _figures(data, study.labels) | _unasked(data, study.answers, before, study.labels)
        rows.append(row)
    return rows


def _study(data: Collection, seed: int, words_only: bool) -> Study:
    settings: Row = {"n_clusters": data.n_classes, "random_state": seed}
    links = None if words_only else data.links
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        if data.texts is not None and not words_only:
            return Study(data.texts, links=links, **settings)
        # Bare numbers hold no words, so the study has only the matrix to go by.
        numbers = [str(row) for row in range(len(data))]
        return Study(numbers, embeddings=data.matrix, links=links, **settings)


def _figures(data: Collection, labels: Ints) -> Row:
    return {name: 100 * value for name, value in data.scores(labels).items()}


def _unasked(data: Collection, answers: pd.DataFrame, before: Ints, after: Ints) -> Row:
    """Score the texts that were in no question. They are the easy ones, so score them twice."""
    assert data.labels is not None
    asked = np.isin(np.arange(len(data)), answers[["left", "right"]].to_numpy())
    if not (rest := ~asked & (data.labels >= 0)).any():
        return {}
    return {
        "unasked ACC": 100 * accuracy(data.labels[rest], after[rest]),
        "unasked ACC before": 100 * accuracy(data.labels[rest], before[rest]),
    }


def _cost(model: Model) -> Row:
    phases = {f"{phase} seconds": seconds for phase, seconds in model.cpu_seconds_.items()}
    return {"epochs": len(model.history_), "CPU seconds": sum(phases.values())} | phases
