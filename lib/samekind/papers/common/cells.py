"""The cells that several papers' grids have: a model, k-means, and the question engine."""

import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from sklearn.base import clone

from samekind import models
from samekind._util.arrays import Ints
from samekind.errors import InputWarning
from samekind.models.blocks.encoding import PretrainingModel
from samekind.models.blocks.inputs import RowAnswerer
from samekind.models.blocks.model import Estimator, Model
from samekind.models.blocks.settings import check_settings
from samekind.papers.common.collection import Collection
from samekind.papers.common.grid import Method, Row, Trial
from samekind.study import Study

#: What a study goes by: as a user gets it; by words and links; or by the models' matrix alone.
Reading = Literal["meaning", "words", "matrix"]


def cell(name: str, model: Any, run: Callable[[Any, Trial[Any]], list[Row]]) -> Method[Any]:
    """Return the cell that calls `run` with a copy of the model under the trial's seed."""
    check_settings(model)
    settings = {key: value for key, value in model.get_params().items() if key != "random_state"}
    return Method(name, settings, partial(_run_seeded, run, model))


def _run_seeded(run: Callable[[Any, Trial[Any]], list[Row]], model: Any, trial: Trial[Any]) -> Any:
    return run(clone(model).set_params(random_state=trial.seed), trial)


def run_model(model: Model, trial: Trial[Collection], links: Ints | None = None) -> list[Row]:
    """Fit a model to the bag of words, with whichever other inputs it takes.

    `links` take the place of the data's own.
    """
    data = trial.data
    inputs: Row = {"links": data.links if links is None else links, "answerer": data.answerer()}
    if isinstance(model, PretrainingModel) and getattr(model, "start", "") != "projection":
        inputs["pretrained"] = pretrained_for(model, trial)
    model.fit(data.matrix, **{name: inputs[name] for name in model.takes & inputs.keys()})
    row = percent_scores(data, model.labels_) | cost(model)
    if (answers := getattr(model, "answers_", None)) is not None:
        row |= {"questions": len(answers), "pairs": int(np.sum(answers[:, 2] > 0))}
    return [row]


def pretrained_for(model: PretrainingModel, trial: Trial[Collection]) -> Any:
    """Return the autoencoder that a model starts as, trained once for all cells that share it."""
    shared = {name: getattr(model, name) for name in models.AEKMeans().get_params()}
    return trial.shared(models.AEKMeans(**shared), lambda fresh: fresh.fit(trial.data.matrix))


def percent_scores(data: Collection, labels: Ints) -> Row:
    return {name: 100 * value for name, value in data.scores(labels).items()}


def cost(model: Estimator) -> Row:
    phases = {f"{phase} seconds": seconds for phase, seconds in model.cpu_seconds_.items()}
    return {"epochs": len(model.history_), "CPU seconds": sum(phases.values())} | phases


def study_of(data: Collection, seed: int, reads: Reading, told_k: bool = True) -> Study:
    settings: Row = {"n_clusters": data.n_classes if told_k else None, "random_state": seed}
    links = None if reads == "matrix" else data.links
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        if data.texts is not None and reads != "matrix":
            encoder = "auto" if reads == "meaning" else "tfidf"
            return Study(data.texts, links=links, encoder=encoder, **settings)
        # Bare numbers hold no words, so the study has only the matrix to go by.
        numbers = [str(row) for row in range(len(data))]
        rows = data.matrix if data.counts is None or reads == "matrix" else data.counts
        return Study(numbers, embeddings=rows, links=links, **settings)


def answer_until(study: Study, answerer: RowAnswerer, n_questions: int) -> None:
    while study.n_answers < n_questions and (question := study.next_question()):
        study.answer(question, answerer(question.left, question.right))


def study_cell(
    questions: Sequence[int],
    measure: Callable[[Collection, Ints], Row] = percent_scores,
    **how: Any,
) -> Method[Collection]:
    """Return a cell with a row for each number of simulated answers. `how` is for `study_of`."""
    settings = {"questions": list(questions)} | how
    return Method("Study", settings, partial(_run_study, questions, measure, how))


def _run_study(
    questions: Sequence[int],
    measure: Callable[[Collection, Ints], Row],
    how: Row,
    trial: Trial[Collection],
) -> list[Row]:
    started = time.process_time()
    study, rows = study_of(trial.data, trial.seed, **how), []
    for n_questions in questions:
        answer_until(study, trial.data.answerer(), n_questions)
        row = {"method": f"Study, {n_questions} questions", "questions": study.n_answers}
        seconds = {"CPU seconds": time.process_time() - started}
        rows.append(row | measure(trial.data, study.labels) | seconds)
    return rows
