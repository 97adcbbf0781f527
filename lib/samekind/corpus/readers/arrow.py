"""Parquet files, and in-memory tables with the Arrow interface, such as Polars'."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet

from samekind.corpus import limits
from samekind.corpus.readers import grid
from samekind.corpus.readers.records import with_fields
from samekind.errors import InputError

#: Spark's old timestamps. In nanoseconds, the default, its 9999-12-31 would wrap round to 1816.
INT96_UNIT = "us"


@contextmanager
def opened(file: Path) -> Iterator[pyarrow.parquet.ParquetFile]:
    try:
        with pyarrow.parquet.ParquetFile(file, coerce_int96_timestamp_unit=INT96_UNIT) as parquet:
            yield parquet
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(
            f"{file} cannot be read as Parquet ({error}). Write or copy it again, or check the "
            "path, which on a cluster must be the same on every worker."
        ) from error


def read_parquet(path: Path) -> pd.DataFrame:
    with opened(path) as parquet:
        limits.check_rows(parquet.metadata.num_rows, path.name)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups), path.name)
        table = pyarrow.parquet.read_table(path, coerce_int96_timestamp_unit=INT96_UNIT)
    return with_fields(_frame(table))


def as_pandas(source: Any) -> Any:
    """Return an Arrow or Polars table as a DataFrame, a column as a Series, and the rest as is."""
    if isinstance(source, pyarrow.Array):
        source = pyarrow.chunked_array([source])
    if isinstance(source, pd.DataFrame | pd.Series) or not hasattr(source, "__arrow_c_stream__"):
        return source
    if hasattr(source, "schema"):
        limits.check_rows((table := pyarrow.table(source)).num_rows, "The input")
        return _frame(table)
    column = _frame(pyarrow.table({"text": pyarrow.chunked_array(source)}))["text"]
    return column.rename(getattr(source, "name", None) or None)


def _frame(table: pyarrow.Table) -> pd.DataFrame:
    """Convert to pandas. Integers with gaps stay integers, so that long ids keep all digits."""
    return grid.narrowed(table.to_pandas(integer_object_nulls=True))
