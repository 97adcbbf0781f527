"""The DASCM paper's experiments: its presets, its baselines, and what is measured of each."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from samekind import models
from samekind.arrays import Ints
from samekind.errors import InputError, InputWarning, some
from samekind.evaluation.collection import Collection
from samekind.evaluation.grid import Method, Row, Trial, run_grid
from samekind.evaluation.metrics import accuracy, scores
from samekind.models.blocks.encoding import PretrainingModel
from samekind.models.blocks.model import Model
from samekind.models.blocks.settings import check_settings, is_whole
from samekind.study import Study

BASELINES = ("AE", "DEC", "IDEC", "GAE", "SDCN", "SDEC", "ADC")
COMPARED = (*BASELINES, "DASCM-a", "DASCM", "DASCM-r", "Study-words")
#: Departures from DASCM's defaults: the paper read literally, and its future work.
VARIANTS: dict[str, dict[str, Any]] = {
    "DASCM-r": {"selection": "random"},
    "DASCM-sum": {"target": "sum"},
    "DASCM-restart": {"target": "sum", "restart": True},
    "DASCM-literal": {
        "target": "sum",
        "restart": True,
        "pretrain_optimiser": "sgd",
        "pretrain_learning_rate": 0.01,
    },
    "DASCM-rounds": {"n_rounds": 4},
    "DASCM-distinct": {"max_similarity": 0.5},
    "DASCM-stop": {"min_corrected": 0.05},
}
#: The question engine: as a user gets it, and on nothing but DASCM's bag of words.
STUDIES = ("Study", "Study-words")
# What SDCN's authors give: a lower rate for these sets, and more epochs on a neighbour graph.
SDCN_SLOW_SETS = ("citeseer", "reuters_r4", "rcv1_10k")
SDCN_NEIGHBOUR_EPOCHS = 200
# The settings that matter only once there are answers.
_AFTER_FIRST_FIT = (
    *("n_pairs", "n_rounds", "selection", "target", "restart", "retrain_epochs"),
    *("max_similarity", "min_corrected"),
)


@dataclass(frozen=True)
class Plan:
    """Which experiments to run."""

    #: Empty for "the data that the notebook has open".
    data_sets: tuple[str, ...] = ()
    methods: tuple[str, ...] = COMPARED
    n_seeds: int = 1
    #: The paper's b. The other methods that ask get the last.
    budgets: tuple[int, ...] = (50, 100, 200)
    #: Settings by method name; those under "all" go to every method that has them.
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, preset: str, **changes: Any) -> "Plan":
        """Return a preset, with those of the changes that are not None."""
        if preset not in PRESETS:
            raise InputError(f"There is no preset {preset!r}. Choose one of: {some(PRESETS)}.")
        plan = PRESETS[preset]
        given = {name: value for name, value in changes.items() if value is not None}
        for name in given.keys() & {"data_sets", "methods", "budgets"}:
            given[name] = _listed(given[name])
        settings = given.pop("settings", {})
        if not isinstance(settings, dict) or not all(type(s) is dict for s in settings.values()):
            raise InputError(
                f"settings is {settings!r}. Give settings by method, such as "
                '{"SDCN": {"epochs": 50}}.'
            )
        merged = {name: plan.settings.get(name, {}) | values for name, values in settings.items()}
        return replace(plan, settings=plan.settings | merged, **given)

    def __post_init__(self) -> None:
        known = dict.fromkeys([*COMPARED, *VARIANTS, *STUDIES])
        for name in [*self.methods, *(self.settings.keys() - {"all"})]:
            if name not in known:
                raise InputError(f"There is no method {name!r}. Choose from: {', '.join(known)}.")
        if not is_whole(self.n_seeds, 1):
            raise InputError(f"n_seeds is {self.n_seeds!r}. Give a whole number from 1 up.")
        if not self.budgets or not all(is_whole(b, 1) for b in self.budgets):
            raise InputError(f"budgets is {self.budgets!r}. Give numbers of pairs, as in 200,500.")

    def model(self, method: str, data: Collection) -> Any:
        """Return the unfitted estimator that stands for a method on these data."""
        b = max(self.budgets)
        model = _published(method, data, b)
        takes = model.get_params()
        family = "DASCM" if isinstance(model, models.DASCM) else method
        own = self.settings.get(family, {}) | VARIANTS.get(method, {})
        own |= self.settings.get(method, {}) if method != family else {}
        if unknown := own.keys() - takes.keys():
            raise InputError(
                f"{method} has no setting {some(sorted(unknown))}. It has: {', '.join(takes)}."
            )
        common = {name: x for name, x in self.settings.get("all", {}).items() if name in takes}
        model.set_params(n_clusters=data.n_classes, **common | own)
        return model


def _listed(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str):
        return tuple(int(w) if w.isdecimal() else w for w in value.replace(",", " ").split())
    return tuple(value) if isinstance(value, Sequence) else (value,)


_TINY = {"layers": (64, 32, 8), "batch_size": 32, "pretrain_epochs": 12, "max_epochs": 3}
PRESETS = {
    "smoke": Plan(
        budgets=(10, 30),
        settings={"all": _TINY | {"retrain_epochs": 8, "epochs": 10, "pair_epochs": 3}},
    ),
    "quick": Plan(settings={"SDCN": {"epochs": 50}}),
    "paper": Plan(
        data_sets=("abstract_arxiv", "bbc", "acm", "citeseer", "reuters_r4"),
        methods=(*COMPARED, "Study"),
        n_seeds=10,
        budgets=(200, 500, 1000),
    ),
}


def _published(method: str, data: Collection, b: int) -> Model:
    match method:
        case "AE":
            return models.AEKMeans()
        case "DEC" | "IDEC" | "GAE" | "SDEC":
            return getattr(models, method)()
        case "SDCN":
            sdcn = models.SDCN(learning_rate=1e-4 if data.name in SDCN_SLOW_SETS else 1e-3)
            return sdcn if data.links is not None else replace(sdcn, epochs=SDCN_NEIGHBOUR_EPOCHS)
        case "ADC":  # as the DASCM paper runs it: with DASCM's epochs and batch
            return models.ADC(n_questions=b, pair_epochs=30, batch_size=256)
    return models.DASCM(n_pairs=b)


def run_experiments(plan: Plan, data: Collection | None = None) -> pd.DataFrame:
    """Return one row per data set, method, b and seed. Scores are in percent.

    `data` is what a plan that names no data sets runs on.
    """
    collections = [Collection.named(name) for name in plan.data_sets]
    if not collections and data is not None:
        collections = [data]
    for collection in collections:
        collection.answerer()  # refuses data without labels, before any training
    return run_grid(collections, partial(_methods, plan), range(plan.n_seeds))


def _methods(plan: Plan, data: Collection) -> list[Method[Collection]]:
    methods = []
    for name in plan.methods:
        model = plan.model(name, data)
        check_settings(model)
        if name in STUDIES:
            settings = _settings(model) | {"budgets": sorted(plan.budgets)}
            methods.append(Method(name, settings, partial(_run_study, name, model, plan.budgets)))
        elif name == "DASCM":
            for at_b in (replace(model, n_pairs=b) for b in sorted(plan.budgets)):
                methods.append(Method(name, _settings(at_b), partial(_run_dascm, at_b)))
        elif isinstance(model, models.DASCM):
            model = replace(model, n_pairs=0) if name == "DASCM-a" else model
            methods.append(Method(name, _settings(model), partial(_run_dascm, model)))
        else:
            methods.append(Method(name, _settings(model), partial(_run_baseline, model)))
    return methods


def _settings(model: Model) -> dict[str, Any]:
    return {name: value for name, value in model.get_params().items() if name != "random_state"}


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
    inputs = {"links": data.links, "answerer": data.answerer()}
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
    name: str, dascm: models.DASCM, budgets: Sequence[int], trial: Trial[Collection]
) -> list[Row]:
    """Give the question engine as many questions as DASCM takes to reach each b."""
    data, dascm, answerer = trial.data, _first_fit(dascm, trial), trial.data.answerer()
    started = time.process_time()
    study = _study(data, trial.seed, words_only=name == "Study-words")
    before, rows = study.labels, []
    for b in [0, *sorted(budgets)]:
        dascm.ask(answerer, n_pairs=b - dascm.n_pairs_)
        while study.n_answers < dascm.n_questions_ and (question := study.next_question()):
            study.answer(question, answerer(question.left, question.right))
        row = {"b": b, "questions": study.n_answers, "CPU seconds": time.process_time() - started}
        row |= _figures(data, study.labels) | _unasked(data, study.answers, before, study.labels)
        rows.append(row)
    return rows


def _study(data: Collection, seed: int, words_only: bool) -> Study:
    settings = {"n_clusters": data.n_classes, "random_state": seed}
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
