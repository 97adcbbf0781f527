"""Encode or sort Parquet of any size, a row group at a time, here or on Dask's workers."""

import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.parquet

from samekind._util import workers
from samekind._util.arguments import expanded
from samekind._util.atomic_write import DRAFT_PREFIX, drafted, lies_in
from samekind._util.cache import digest
from samekind.corpus import tidy
from samekind.corpus.readers.partitions import Partition, partitions
from samekind.corpus.table import Table
from samekind.corpus.texts import joined_cells
from samekind.corpus.waves import layout_like
from samekind.deliver.masking import Mask
from samekind.deliver.rows import DICHOTOMY, free_prefix
from samekind.errors import InputError, InputWarning, tell
from samekind.features import encoders, language
from samekind.features.vectors import sentence_vectors
from samekind.study import Study

Place = str | os.PathLike[str]
#: Takes a partition's rows, and returns the columns to add. Its arguments identify a run.
Work = partial[dict[str, pyarrow.Array]]

# Rows from which the column of texts and their language are found.
N_SAMPLED = 5_000


class _ResponseColumns(NamedTuple):
    """The columns from which a study reads the responses of a file."""

    texts: list[str]
    #: In a long file, the column that names each row's open-end.
    open_end: str | None
    #: Whether each column of texts is an open-end. Otherwise they make one text together.
    is_wide: bool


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
    head = parts[0].read().slice(0, N_SAMPLED)
    columns = Table.of(_flat(head), text_column).text_columns
    languages = language.languages(list(filter(None, map(tidy, _cells(head, columns)))))
    model = encoders.choose(encoder, languages, sum(part.n_rows for part in parts))
    work = partial(_vectors, model, encoders.weights(model), columns)
    return _written(work, parts, Path(source), Path(output), client, Mask())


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
    file, parts = expanded(study).resolve(), partitions(Path(source))
    head, stamp = parts[0].read().slice(0, N_SAMPLED), _stamp(file)
    try:
        opened = _study(file, stamp)
        columns = _response_columns(opened, head, text_column)
        work = partial(_groups, file, stamp, columns, vector_column)
        return _written(
            work, parts, Path(source), Path(output), client, opened.delivery.export_mask
        )
    finally:
        _study.cache_clear()  # a study can hold gigabytes


def _written(
    work: Work,
    parts: list[Partition],
    source: Path,
    output: Path,
    client: Any,
    mask: Mask,
) -> int:
    """Write each partition with the columns that `work` adds, and return the number of rows."""
    output = expanded(output).resolve()
    files = sorted({part.file for part in parts})
    run = (version("samekind"), work.func.__name__, work.args, [(f, _stamp(f)) for f in files])
    try:
        if output.exists() or lies_in(output, expanded(source)):
            raise InputError(
                f"{output} exists, or is inside the input. Name a new folder elsewhere."
            )
        with _resumable_draft(output, repr(run)) as draft:
            if left := [part for part in parts if not (draft / part.name).exists()]:
                if len(left) < len(parts):
                    tell(f"Resuming an earlier run: {len(left):,} of {len(parts):,} to do.")
                workers.results(partial(_write, work, mask, draft), left, "Row groups", client)
            if missing := [part.name for part in parts if not (draft / part.name).exists()]:
                raise InputError(
                    f"{missing[0]} was written by a worker but is not in {output.parent}. Write "
                    "to a folder that the workers share with this machine."
                )
            for left_by_a_killed_worker in list(draft.rglob(f"{DRAFT_PREFIX}*")):
                shutil.rmtree(left_by_a_killed_worker)
    except OSError as error:
        raise InputError(
            f"{output} could not be written ({error}). Choose another place."
        ) from error
    return sum(part.n_rows for part in parts)


@contextmanager
def _resumable_draft(output: Path, run: str) -> Iterator[Path]:
    """Give a hidden folder that becomes `output` if all goes well.

    It is kept after an interruption or the loss of the cluster, so that the same `run` can resume.
    """
    prefix = f"{DRAFT_PREFIX}{digest(os.fsencode(output.name))[:8]}-"
    folder = output.with_name(prefix + digest(run.encode())[:16])
    for of_another_run in set(output.parent.glob(f"{prefix}*")) - {folder}:
        shutil.rmtree(of_another_run, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    (draft := folder / output.name).mkdir(exist_ok=True)
    try:
        yield draft
        draft.replace(output)
    except InputError as error:
        if not isinstance(error, workers.ClusterError):
            shutil.rmtree(folder, ignore_errors=True)
        raise
    finally:
        if not any(draft.glob("*")):
            shutil.rmtree(folder, ignore_errors=True)


def _write(work: Work, mask: Mask, folder: Path, part: Partition) -> None:
    if not folder.is_dir():
        raise InputError(f"A worker cannot see {folder.parents[1]}. Write to a shared folder.")
    rows = part.read()
    try:
        added = work(rows)
    except InputError as error:
        where = f"{part.file.name}, row group {part.row_group}: "
        raise InputError(error.message.prefixed(where)) from error
    prefix = free_prefix(rows.column_names, added)
    for name, column in added.items():
        rows = rows.append_column(prefix + name, column)
    for i, field in enumerate(rows.schema):
        if mask and "string" in str(field.type):  # also in a list, a struct or a dictionary
            cells = mask.table(pd.DataFrame({0: rows[i].to_pylist()}, dtype=object))[0]
            rows = rows.set_column(i, field, pyarrow.array(cells, field.type, from_pandas=True))
    rows = rows.rename_columns(list(map(mask, rows.column_names)))
    (folder / part.name).parent.mkdir(parents=True, exist_ok=True)
    with drafted(folder / part.name) as draft:
        pyarrow.parquet.write_table(rows, draft)


def _flat(rows: pyarrow.Table) -> pd.DataFrame:
    """Return the columns that are not nested, which are all that can hold texts."""
    flat = rows.select([f.name for f in rows.schema if not pyarrow.types.is_nested(f.type)])
    return flat.to_pandas(ignore_metadata=True)


def _response_columns(study: Study, head: pyarrow.Table, text_column: Any) -> _ResponseColumns:
    frame = _flat(head)
    layout = layout_like(study.corpus, frame, text_column, None)
    asked = None if layout.open_end_column is None else frame.columns[layout.open_end_column]
    return _ResponseColumns(Table(frame, layout).text_columns, asked, is_wide=layout.width > 1)


def _column(rows: pyarrow.Table, name: str) -> pyarrow.ChunkedArray:
    if name not in rows.column_names:
        raise InputError(f"A file has no column {name!r}, only: {', '.join(rows.column_names)}.")
    return rows[name]


def _cells(rows: pyarrow.Table, columns: list[str]) -> list[str]:
    return list(map(joined_cells, *(_column(rows, name).to_pylist() for name in columns)))


def _vectors(
    model: str, weights: str, columns: list[str], rows: pyarrow.Table
) -> dict[str, pyarrow.Array]:
    """Return the column of vectors. They are not cached, which would store each one twice."""
    if encoders.weights(model) != weights:
        raise InputError(
            f"The model {model!r} has other weights on a worker than here, or changed during the "
            "run. Give every worker the same copy of it."
        )
    texts, vectors = list(map(tidy, _cells(rows, columns))), {}
    if distinct := sorted(set(texts) - {""}):
        encoded = sentence_vectors(distinct, model, cached=False)
        vectors = dict(zip(distinct, encoded.vectors, strict=True))
    listed = [vectors.get(text) for text in texts]
    return {"vector": pyarrow.array(listed, pyarrow.list_(pyarrow.float32()))}


def _groups(
    file: Path,
    stamp: int | None,
    columns: _ResponseColumns,
    vector_column: str | None,
    rows: pyarrow.Table,
) -> dict[str, pyarrow.Array]:
    """Return the columns that `Study.assign` adds to some rows."""
    study, vectors, wanted = _study(file, stamp), None, np.arange(len(rows))
    read = [*columns.texts, *filter(None, [columns.open_end])]
    cells = {name: _column(rows, name).to_pylist() for name in read}
    if not any(map(tidy, _cells(rows, columns.texts))):
        # `assign` refuses a table without texts, so it gets one of the study's and an empty row.
        cells = {name: [None, None] for name in read} | {read[0]: [study.corpus.texts[0], None]}
        if columns.open_end is not None:
            cells[columns.open_end][0] = study.corpus.open_end_name(0)
        wanted = np.ones_like(wanted)
    elif vector_column is not None:
        vectors = _column(rows, vector_column).to_numpy()
    # The other columns are blank. They are there so that no added column takes their names.
    frame = pd.DataFrame(dict.fromkeys(rows.column_names) | cells, dtype=object)
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        found = study.assign(frame, None if columns.is_wide else columns.texts, vectors)
    return {
        str(name): pyarrow.array(
            own.array if own.dtype == DICHOTOMY else own.to_numpy(), from_pandas=True
        ).take(wanted)
        for name, own in found.iloc[:, frame.shape[1] :].items()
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
    """Return a file's modification time, or None if it cannot be read. Opening it says why."""
    with suppress(OSError):
        return file.stat().st_mtime_ns
    return None
