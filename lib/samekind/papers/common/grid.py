"""The runner of every paper's experiments: data sets x methods x seeds, each cell cached."""

import json
import platform
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import pandas as pd

from samekind import models, tasks
from samekind._util import workers
from samekind._util.atomic_write import draft_of
from samekind._util.cache import cache_folder, digest
from samekind.errors import InputError

#: The packages whose versions go beside each result.
RECORDED = ("samekind", "torch", "scikit-learn", "numpy", "scipy")

Row = dict[str, Any]


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str: ...


Data = TypeVar("Data", bound=Named)


@dataclass(frozen=True)
class Method(Generic[Data]):
    name: str
    #: Everything that the result depends on, but for the data and the seed. It keys the cache.
    settings: dict[str, Any]
    #: Returns the figures: one row, or several that differ in a column of their own.
    run: Callable[["Trial[Data]"], list[Row]]


@dataclass(frozen=True)
class Trial(Generic[Data]):
    """One data set under one seed."""

    data: Data
    seed: int
    cache: Path

    @property
    def model_folder(self) -> Path:
        return self.cache / "models" / _key(self.data.fingerprint, self.seed)

    def rows(self, method: Method[Data]) -> list[Row]:
        """Return a method's figures with its settings and the versions, running it only once."""
        key = _key(self.data.fingerprint, self.seed, method.name, method.settings)
        if not (file := self.cache / f"{key}.json").exists():
            versions = {"python": platform.python_version()} | {n: version(n) for n in RECORDED}
            provenance = {"settings": _json(method.settings)} | versions
            rows = [row | provenance for row in method.run(self)]
            with draft_of(file) as draft:
                draft.write_text(json.dumps(rows), "utf-8")
        return json.loads(file.read_text("utf-8"))

    def shared(self, model: Any, fit: Callable[[Any], object]) -> Any:
        """Return a fitted copy of `model`, calling `fit` only if no other cell has done so."""
        file = self.model_folder / f"{_key(type(model).__name__, model.get_params())}.npz"
        if not file.exists():
            fit(model)
            self.model_folder.mkdir(parents=True, exist_ok=True)
            model.save(file)
        return models.load(file, model.device)


def run_grid(
    data_sets: Sequence[Data],
    methods_for: Callable[[Data], Iterable[Method[Data]]],
    seeds: Iterable[int],
    client: Any = None,
) -> pd.DataFrame:
    """Return one row per result, with its data set, method, seed, settings and versions.

    Each cell is written to the cache as it ends, so a run that is interrupted resumes. The cache
    is keyed by samekind's version and not by its source: delete it after changing a model.
    With a Dask `client` or a scheduler's address, each data set and seed is one worker's job.
    """
    methods = [list(methods_for(data)) for data in data_sets]
    # Seeds outermost, so that an unfinished run already has a whole table.
    trials = [
        (data, seed, its) for seed in seeds for data, its in zip(data_sets, methods, strict=True)
    ]
    found = workers.results(_run_trial, trials, "Data sets and seeds", client)
    frame = pd.DataFrame([row for rows in found for row in rows])
    last = frame.columns.isin(["settings", "python", *RECORDED])
    return frame[[*frame.columns[~last], *frame.columns[last]]]


def _run_trial(job: tuple[Data, int, list[Method[Data]]]) -> list[Row]:
    data, seed, methods = job
    trial, rows = Trial(data, seed, _made(cache_folder("experiments"))), []
    for n, method in enumerate(methods, start=1):
        tasks.announce(f"{data.name}, seed {seed}: {method.name}, run {n} of {len(methods)}")
        heading = {"data": data.name, "method": method.name, "seed": seed}
        rows += [heading | row for row in trial.rows(method)]
    shutil.rmtree(trial.model_folder, ignore_errors=True)
    return rows


def _made(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The cache {str(folder)!r} cannot be used ({error.strerror}). Name another folder in "
            "SAMEKIND_CACHE."
        ) from error
    return folder


def _json(value: object) -> str:
    """NumPy's numbers are written as Python's, and a torch device by its name."""
    return json.dumps(value, sort_keys=True, default=lambda x: getattr(x, "item", x.__str__)())


def _key(*parts: object) -> str:
    return digest(_json([version("samekind"), *parts]).encode())
