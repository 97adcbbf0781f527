"""Encode or sort Parquet of any size, a row group at a time, here or on Dask's workers."""

import os
import shutil
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet

from samekind._util import workers
from samekind._util.arrays import Floats, unit
from samekind._util.atomic_write import DRAFT_PREFIX, draft_of, drafted, lies_in
from samekind.corpus import tidy
from samekind.corpus.columns import find_text_column, named
from samekind.corpus.readers.partitions import Partition, partitions
from samekind.errors import InputError, InputWarning
from samekind.features import encoders, language
from samekind.features.vectors import CHUNK
from samekind.study import Study
from samekind.study.grouping import EMPTY, RESERVED_NAMES
from samekind.study.output.tables import free_prefix

Place = str | os.PathLike[str]
#: Takes a partition's rows, and returns the columns to add.
Work = Callable[[pyarrow.Table], dict[str, pyarrow.Array]]

_OF_EMPTY_ROWS = {
    "group": EMPTY,
    "group_name": RESERVED_NAMES[EMPTY],
    "confidence": np.nan,
    "confirmed": False,
    "fits_no_group": False,
}
# Rows from which the column of texts and their language are found.
N_LOOKED_AT = 5_000


def encode(
    source: Place, output: Place, text_column: Any = None, encoder: str = "auto", client: Any = None
) -> int:
    """Write the rows of `source` with a column `vector` to a new folder. Return how many.

    `client` is a Dask client or a scheduler's address. Without one, the work is done here.
    """
    if encoder == encoders.TFIDF:
        raise InputError(
            "tfidf depends on a whole corpus, so it has no vectors to keep. Name a model."
        )
    parts = partitions(Path(source))
    head = parts[0].read().slice(0, N_LOOKED_AT)
    column = _text_column(head, text_column)
    model = encoders.choose(encoder, language.languages([t for t in _texts(head, column) if t]))
    return _written(partial(_vectors, model, column), parts, Path(source), Path(output), client)


def predict(
    study: Place,
    source: Place,
    output: Place,
    text_column: Any = None,
    vector_column: str | None = None,
    client: Any = None,
) -> int:
    """Write the rows of `source`, as `Study.assign` returns them, to a new folder; return how many.

    A study of your own vectors takes them from `vector_column`. `client` is as for `encode`.
    """
    file, parts = Path(study).expanduser().resolve(), partitions(Path(source))
    head, stamp = parts[0].read().slice(0, N_LOOKED_AT), _stamp(file)
    try:
        ours = _study(file, stamp).text_column
        is_ours = text_column is None and named(pd.DataFrame(columns=head.column_names), ours)
        column = _text_column(head, ours if is_ours else text_column)
        work = partial(_groups, file, stamp, column, vector_column)
        return _written(work, parts, Path(source), Path(output), client)
    finally:
        _study.cache_clear()  # a study can hold gigabytes


def _written(work: Work, parts: list[Partition], source: Path, output: Path, client: Any) -> int:
    """The folder gets its name only once it is whole."""
    output = output.expanduser().resolve()
    try:
        if output.exists() or lies_in(output, source.expanduser()):
            raise InputError(
                f"{output} exists, or is inside the input. Name a new folder elsewhere."
            )
        with draft_of(output) as draft:
            draft.mkdir()
            sizes = workers.results(partial(_write, work, draft), parts, "Row groups", client)
            for left_by_a_killed_worker in list(draft.rglob(f"{DRAFT_PREFIX}*")):
                shutil.rmtree(left_by_a_killed_worker)
    except OSError as error:
        raise InputError(
            f"{output} could not be written ({error}). Choose another place."
        ) from error
    return sum(sizes)


def _write(work: Work, folder: Path, part: Partition) -> int:
    if not folder.is_dir():
        raise InputError(f"A worker cannot see {folder.parents[1]}. Write to a shared folder.")
    rows = part.read()
    added = work(rows)
    prefix = free_prefix(rows.column_names, added)
    for name, column in added.items():
        rows = rows.append_column(prefix + name, column)
    (folder / part.name).parent.mkdir(parents=True, exist_ok=True)
    with drafted(folder / part.name) as draft:
        pyarrow.parquet.write_table(rows, draft)
    return rows.num_rows


def _text_column(head: pyarrow.Table, name: Any) -> str:
    flat = head.select([f.name for f in head.schema if not pyarrow.types.is_nested(f.type)])
    return flat.column_names[find_text_column(flat.to_pandas(ignore_metadata=True), name)]


def _column(rows: pyarrow.Table, name: str) -> pyarrow.ChunkedArray:
    if name not in rows.column_names:
        raise InputError(f"A file has no column {name!r}, only: {', '.join(rows.column_names)}.")
    return rows[name]


def _texts(rows: pyarrow.Table, column: str) -> list[str]:
    return [tidy(cell) for cell in _column(rows, column).to_pylist()]


def _vectors(model: str, column: str, rows: pyarrow.Table) -> dict[str, pyarrow.Array]:
    """They bypass the cache of vectors, which would hold a second copy of them all."""
    texts, encoder = _texts(rows, column), encoders.fastest(model, encoders.GPU_FROM)
    vectors: dict[str, Floats] = {}
    distinct = sorted(set(texts) - {""}, key=lambda text: (len(text), text))
    for start in range(0, len(distinct), CHUNK):
        chunk = distinct[start : start + CHUNK]
        vectors.update(zip(chunk, unit(encoder.encode(chunk).vectors), strict=True))
    listed = [vectors.get(text) for text in texts]
    return {"vector": pyarrow.array(listed, pyarrow.list_(pyarrow.float32()))}


def _groups(
    file: Path, stamp: int | None, column: str, vector_column: str | None, rows: pyarrow.Table
) -> dict[str, pyarrow.Array]:
    texts = _texts(rows, column)
    found = pd.DataFrame(_OF_EMPTY_ROWS, index=range(len(texts)))
    if any(texts):
        vectors = None if vector_column is None else _column(rows, vector_column).to_numpy()
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            found = _study(file, stamp).assign(texts, "text", vectors)
    return {
        name: pyarrow.array(found[name].to_numpy(), from_pandas=True) for name in _OF_EMPTY_ROWS
    }


@lru_cache(maxsize=1)
def _study(file: Path, stamp: int | None) -> Study:
    """Open the study once in each process, for all the row groups that it gets."""
    study = Study.open(file)
    if _stamp(file) != stamp:
        raise InputError(
            f"{file.name} changed during the run. Run it again, on a copy of the file."
        )
    return study


def _stamp(file: Path) -> int | None:
    """Return None for a file that cannot be reached. Opening it says why."""
    with suppress(OSError):
        return file.stat().st_mtime_ns
    return None
