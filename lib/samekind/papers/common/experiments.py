"""The base class of an experiment plan, and the cells of methods that several papers use."""

import re
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from samekind import models
from samekind._util.arrays import Ints
from samekind.errors import InputError, InputWarning, some
from samekind.models.blocks.encoding import PretrainingModel
from samekind.models.blocks.model import Estimator, Model
from samekind.models.blocks.rows import RowAnswerer
from samekind.models.blocks.settings import check_settings, whole
from samekind.papers.common.collection import Collection
from samekind.papers.common.grid import Method, Row, Trial, run_grid
from samekind.study import Study

Settings = dict[str, dict[str, Any]]
#: The features of a study: its defaults, words and links, or only the models' matrix.
Reading = Literal["meaning", "words", "matrix"]
#: The sizes of the dense networks in the `smoke` presets.
TINY = {"layers": (64, 32, 8), "batch_size": 32, "pretrain_epochs": 12, "max_epochs": 3}


@dataclass(frozen=True)
class BasePlan:
    """Which of a paper's experiments to run, and with which settings."""

    #: Empty for "the data that the notebook has open".
    data_sets: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    n_seeds: int = whole(1)
    #: Settings by method name; those under "all" go to every method that has them.
    settings: Settings = field(default_factory=dict)

    #: The paper's plans by name.
    presets: ClassVar[Mapping[str, Any]]

    @classmethod
    def of(cls, preset: str, **changes: Any) -> Self:
        """Return a preset, with those of the changes that are not None."""
        if (plan := cls.presets.get(preset)) is None:
            raise InputError(f"There is no preset {preset!r}. Choose one of: {some(cls.presets)}.")
        lists = {name: own for name, own in asdict(plan).items() if isinstance(own, tuple)}
        given = {
            name: _listed(value, lists[name]) if name in lists else value
            for name, value in changes.items()
            if value is not None
        }
        settings = given.pop("settings", {})
        if not isinstance(settings, dict) or not all(type(s) is dict for s in settings.values()):
            raise InputError(
                f"settings is {settings!r}. Give settings by method, such as "
                '{"SDCN": {"epochs": 50}}.'
            )
        merged = {name: plan.settings.get(name, {}) | values for name, values in settings.items()}
        return replace(plan, settings=plan.settings | merged, **given)

    def with_settings(self, method: str, **values: Any) -> Self:
        """Return the plan with those of these settings of a method that are not None."""
        given = {name: value for name, value in values.items() if value is not None}
        settings = self.settings | {method: self.settings.get(method, {}) | given}
        return replace(self, settings=settings)

    def run(self, data: Any = None, client: Any = None) -> pd.DataFrame:
        """Run the experiments. Return one row per data set, method and seed, in percent.

        Args:
            data: What to run on, if the plan names no data sets.
            client: A Dask client, or a scheduler's address.
        """
        return run_grid(self._labelled(data), self._cells, range(self.n_seeds), client)

    def _cells(self, data: Any) -> list[Method[Any]]:
        """Return what to run on one data set."""
        raise NotImplementedError

    def _data_sets(self) -> list[Any]:
        return [Collection.named(name) for name in self.data_sets]

    def _labelled(self, data: Any) -> list[Any]:
        """Return the plan's data sets or, if it names none, `data`. All must have labels."""
        found = self._data_sets() or [data]
        if found[0] is None:
            raise InputError("No data are open. Open some, or name data_sets.")
        for one in found:
            if one.labels is None:
                raise InputError(
                    f"{one.name} has no labels to score by, or to simulate answers from. Name a "
                    "label column."
                )
        return found

    def _check(
        self, methods: Iterable[str], kinds: Iterable[Any], more_settings: Iterable[str] = ()
    ) -> None:
        """Validate the methods and settings. `kinds` are the methods' estimator classes."""
        known = dict.fromkeys(methods)
        for name in [*self.methods, *(self.settings.keys() - {"all", *more_settings})]:
            if name not in known:
                raise InputError(f"There is no method {name!r}. Choose from: {', '.join(known)}.")
        settable = {name for kind in kinds for name in kind().get_params()}
        if unknown := self.settings.get("all", {}).keys() - settable:
            raise InputError(
                f"No method has the setting {some(sorted(unknown))}. See docs/models.md."
            )
        if not self.methods:
            raise InputError(f"methods is empty. Choose from: {', '.join(known)}.")
        check_settings(self)

    def _configured(
        self, model: Any, method: str, family: str = "", variant: Mapping[str, Any] | None = None
    ) -> Any:
        """Apply the settings for all, for the family, of the variant, and for the method."""
        takes = model.get_params()
        own = self.settings.get(family, {}) | dict(variant or {}) | self.settings.get(method, {})
        if unknown := own.keys() - takes.keys():
            raise InputError(
                f"{method} has no setting {some(sorted(unknown))}. It has: {', '.join(takes)}."
            )
        common = {name: x for name, x in self.settings.get("all", {}).items() if name in takes}
        return model.set_params(**common | own)


def _listed(value: Any, known: Iterable[Any]) -> tuple[Any, ...]:
    """Split a string at commas and spaces, but keep a known name such as "gap statistic" whole."""
    if isinstance(value, str):
        spaced = (re.escape(name) for name in map(str, known) if " " in name)
        words = re.findall("|".join([*spaced, r"[^,\s]+"]), value)
        return tuple(int(w) if w.isdecimal() else w for w in words)
    return tuple(value) if isinstance(value, Sequence) else (value,)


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
    return trial.shared(autoencoder_of(model), lambda fresh: fresh.fit(trial.data.matrix))


def autoencoder_of(model: PretrainingModel) -> models.AEKMeans:
    """Return an unfitted autoencoder with the settings of a model's pretraining."""
    return models.AEKMeans(**{key: getattr(model, key) for key in models.AEKMeans().get_params()})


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
        # Row numbers contain no words, so the study uses only the matrix.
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
    """Return a cell with a row for each number of simulated answers. `how` goes to `study_of`."""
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
