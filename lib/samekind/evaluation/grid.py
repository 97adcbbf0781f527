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
from tqdm.auto import tqdm

from samekind import models
from samekind.cache import cache_folder, digest
from samekind.models.blocks.model import Model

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
class Trial(Generic[Data]):
    """One data set under one seed, and the fitted models that its methods have in common."""

    data: Data
    seed: int
    folder: Path

    def shared(self, model: Any, fit: Callable[[Any], object]) -> Any:
        """Return a fitted copy of `model`, calling `fit` only if no other cell has done so."""
        file = self.folder / f"{_key(type(model).__name__, model.get_params())}.npz"
        if not file.exists():
            fit(model)
            self.folder.mkdir(parents=True, exist_ok=True)
            Model.save(model, file)
        return models.load(file, model.device)


@dataclass(frozen=True)
class Method(Generic[Data]):
    name: str
    #: Everything that the result depends on, but for the data and the seed. It keys the cache.
    settings: dict[str, Any]
    #: Returns the figures: one row, or several that differ in a column of their own.
    run: Callable[[Trial[Data]], list[Row]]


def run_grid(
    data_sets: Sequence[Data],
    methods_for: Callable[[Data], Iterable[Method[Data]]],
    seeds: Iterable[int],
) -> pd.DataFrame:
    """Return one row per result, with its data set, method, seed, settings and versions.

    Each cell is written to the cache as it ends, so a run that is interrupted resumes. The cache
    is keyed by samekind's version and not by its source: delete it after changing a model.
    """
    root = cache_folder("experiments")
    methods = [list(methods_for(data)) for data in data_sets]
    # Seeds outermost, so that an unfinished run already has a whole table.
    cells = [
        (Trial(data, seed, root / "models" / _key(data.fingerprint, seed)), method)
        for seed in seeds
        for data, its_methods in zip(data_sets, methods, strict=True)
        for method in its_methods
    ]
    rows = []
    with tqdm(cells, unit="run", delay=1) as bar:
        for trial, method in bar:
            bar.set_postfix_str(f"{trial.data.name}, {method.name}, seed {trial.seed}", False)
            heading = {"data": trial.data.name, "method": method.name, "seed": trial.seed}
            rows += [heading | row for row in _cached(root, trial, method)]
    for folder in {trial.folder for trial, _ in cells}:
        shutil.rmtree(folder, ignore_errors=True)
    frame = pd.DataFrame(rows)
    last = frame.columns.isin(["settings", "python", *RECORDED])
    return frame[[*frame.columns[~last], *frame.columns[last]]]


def _cached(root: Path, trial: Trial[Data], method: Method[Data]) -> list[Row]:
    file = root / f"{_key(trial.data.fingerprint, trial.seed, method.name, method.settings)}.json"
    if not file.exists():
        versions = {"python": platform.python_version()} | {n: version(n) for n in RECORDED}
        provenance = {"settings": json.dumps(method.settings, sort_keys=True)} | versions
        rows = [row | provenance for row in method.run(trial)]
        root.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".part")
        draft.write_text(json.dumps(rows), encoding="utf-8")
        draft.replace(file)
    return json.loads(file.read_text(encoding="utf-8"))


def _key(*parts: object) -> str:
    return digest(json.dumps([version("samekind"), *parts], sort_keys=True).encode())
