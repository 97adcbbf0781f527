"""The runner of every paper's experiments: data sets x methods x seeds, each cell cached."""

import json
import os
import platform
import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import pandas as pd

from samekind import models, tasks
from samekind._util import workers
from samekind._util.arguments import expanded
from samekind._util.atomic_write import draft_of
from samekind._util.cache import cache_folder, digest
from samekind.errors import InputError, some

#: The packages whose versions go beside each result.
RECORDED = ("samekind", "torch", "scikit-learn", "numpy", "scipy")
#: Provenance columns. `run` is the key of the row's cell in the cache.
PROVENANCE = ("settings", "python", *RECORDED, "run")
#: The columns that place a run in a sweep. One run may stand in several, so they are not cached.
SWEPT = ("sweep", "value")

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
    #: Rows by their cell's key, from the cache of the machine that submitted the job.
    known: Mapping[str, list[Row]] = field(default_factory=dict)

    @property
    def model_folder(self) -> Path:
        return self.cache / "models" / _key(self.data.fingerprint, self.seed)

    def rows(self, method: Method[Data]) -> list[Row]:
        """Return a method's figures with its settings and the versions, running it only once."""
        if (key := _cell_key(self.data, self.seed, method)) in self.known:
            return self.known[key]
        if not (file := self.cache / f"{key}.json").exists():
            versions = {"python": platform.python_version()} | {n: version(n) for n in RECORDED}
            provenance = {"settings": _json(method.settings)} | versions | {"run": key}
            _keep(file, [row | provenance for row in method.run(self)])
        return _kept(file)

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
        (data, seed, its, _cached(data, seed, its))
        for seed in seeds
        for data, its in zip(data_sets, methods, strict=True)
    ]
    found = workers.results(_run_trial, trials, "Data sets and seeds", client)
    frame = pd.DataFrame([row for rows in found for row in rows])
    last = frame.columns.isin(PROVENANCE)
    return frame[[*frame.columns[~last], *frame.columns[last]]]


def write_results(results: pd.DataFrame, path: Path) -> None:
    results.to_csv(path, index=False, float_format="%.7g")


def read_results(path: str | os.PathLike[str]) -> pd.DataFrame:
    """Read a results.csv as `run_grid` returned it."""
    try:
        texts = dict.fromkeys(("data", "method", *PROVENANCE), str)
        results = pd.read_csv(expanded(path), dtype=texts, keep_default_na=False, na_values=[""])
    except (OSError, ValueError) as error:
        raise InputError(f"{str(path)!r} cannot be read as results ({error}).") from error
    if missing := {"data", "method", "seed"} - set(results):
        raise InputError(f"{str(path)!r} is no results.csv: it lacks {some(sorted(missing))}.")
    return results


def resume_from(path: str | os.PathLike[str]) -> None:
    """Put the rows of a results.csv in the cache, so that no grid runs them again.

    A row is used only for the same data, seed, method and settings, and the same samekind.
    """
    results = read_results(path)
    if "run" not in results or not all(re.fullmatch("[0-9a-f]+", str(k)) for k in results["run"]):
        raise InputError(
            f"{str(path)!r} has no key in the column 'run' for some rows, so they cannot be told "
            "from other runs. Give a results.csv as it was written, or start without it."
        )
    cache = _made(cache_folder("experiments"))
    kept = results.drop(columns=["data", "seed", *SWEPT], errors="ignore")
    for key, rows in kept.drop_duplicates().groupby("run"):
        records = rows.dropna(axis=1, how="all").convert_dtypes().to_dict("records")
        _keep(cache / f"{key}.json", [{n: x for n, x in r.items() if pd.notna(x)} for r in records])


def _cached(data: Data, seed: int, methods: list[Method[Data]]) -> dict[str, list[Row]]:
    """Return the cached rows of a job, to send to a worker that has a different cache."""
    files = [cache_folder("experiments") / f"{_cell_key(data, seed, m)}.json" for m in methods]
    return {file.stem: _kept(file) for file in files if file.is_file()}


def _keep(file: Path, rows: Sequence[Mapping[Any, Any]]) -> None:
    with draft_of(file) as draft:
        draft.write_text(json.dumps(rows), "utf-8")


def _kept(file: Path) -> list[Row]:
    return json.loads(file.read_text("utf-8"))


def _run_trial(job: tuple[Data, int, list[Method[Data]], dict[str, list[Row]]]) -> list[Row]:
    data, seed, methods, known = job
    trial, rows = Trial(data, seed, _made(cache_folder("experiments")), known), []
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
    """Serialise to JSON, including NumPy numbers and torch devices."""
    return json.dumps(value, sort_keys=True, default=lambda x: getattr(x, "item", x.__str__)())


def _cell_key(data: Data, seed: int, method: Method[Data]) -> str:
    return _key(data.fingerprint, seed, method.name, method.settings)


def _key(*parts: object) -> str:
    return digest(_json([version("samekind"), *parts]).encode())
