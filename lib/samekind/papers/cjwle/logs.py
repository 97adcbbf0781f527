"""The click logs that the C-JWLE notebook knows by name."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from samekind import datasets
from samekind._util.arguments import expanded
from samekind._util.arrays import Ints
from samekind._util.cache import digest
from samekind.corpus.clicks import ClickLog
from samekind.errors import InputError, some
from samekind.features import encoders
from samekind.features.vectors import sentence_vectors
from samekind.papers.cjwle.simulated_clicks import simulate

#: Simulated clicks on real images: by name, the images, how many of them, and the queries.
SIMULATED = {
    "simulated": ("digits", None, 2000),
    "simulated_small": ("digits", 500, 300),
    "simulated_mnist": ("mnist", None, 10_000),
}
#: Real counts that stand in for clicks: names given to pictured objects, and tags given to films.
REAL = ("clicks_manynames_zh", "clicks_movielens")
NAMES = (*SIMULATED, *REAL)


def named_log(name: str) -> ClickLog:
    if name in SIMULATED:
        source, n_images, n_queries = SIMULATED[name]
        data = datasets.load(source)
        images = np.asarray(data.features)[:n_images]
        return simulate(images, data.labels[:n_images], n_queries, name=name)
    if name not in REAL:
        raise InputError(f"There is no log {name!r}. Choose one of: {some(NAMES)}.")
    rows = datasets.load(name).frame
    if name == "clicks_manynames_zh":
        return ClickLog.read(rows.assign(label=rows["domain"]), name=name)
    rows = rows[rows["label"].notna()]
    films = rows.drop_duplicates("item")
    titles = sentence_vectors(films["title"].tolist(), encoders.ENGLISH).vectors
    return ClickLog.read(rows, films, features=titles, name=name)


def open_log(
    source: str | os.PathLike[str], items: Any = None, images: Any = None, features: Any = None
) -> ClickLog:
    """Load a log by its name, or else read a file as `ClickLog.read` does."""
    if source in NAMES:
        return named_log(str(source))
    if not expanded(str(source)).exists():
        raise InputError(
            f"There is no file or log {str(source)!r}. Check the path, or choose one of: "
            f"{some(NAMES)}."
        )
    return ClickLog.read(source, items, images=images, features=features)


@dataclass(frozen=True, eq=False)
class GridLog:
    """Adapts a click log to the experiment runner."""

    log: ClickLog

    @property
    def name(self) -> str:
        return self.log.name

    @property
    def labels(self) -> Ints:
        return self.log.classes

    @cached_property
    def fingerprint(self) -> str:
        log = self.log
        arrays = [log.clicks.indptr, log.clicks.indices, log.clicks.data, log.classes]
        parts = [np.asarray(array, np.float64).tobytes() for array in arrays]
        parts += ["\0".join(log.queries).encode()]
        parts += [] if log.features is None else [log.features.tobytes()]
        parts += [digest(image.tobytes()).encode() for image in log.images or ()]
        return digest(b"".join(parts))
