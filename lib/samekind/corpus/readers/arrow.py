"""Parquet files, and tables in memory that speak Arrow, as Polars' do."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet

from samekind.corpus import limits
from samekind.corpus.readers import grid
from samekind.corpus.readers.records import with_fields

#: Spark's old timestamps. In nanoseconds, the default, its 9999-12-31 would wrap round to 1816.
INT96_UNIT = "us"


def read_parquet(path: Path) -> pd.DataFrame:
    table = pyarrow.parquet.read_table(path, coerce_int96_timestamp_unit=INT96_UNIT)
    return with_fields(_frame(table))


def as_pandas(source: Any) -> Any:
    """Return an Arrow or Polars table as a DataFrame, a column as a Series, and the rest as is."""
    if isinstance(source, pyarrow.Array | pyarrow.RecordBatch):
        source = pyarrow.chunked_array([source]) if hasattr(source, "type") else _table(source)
    if isinstance(source, pd.DataFrame | pd.Series) or not hasattr(source, "__arrow_c_stream__"):
        return source
    if hasattr(source, "schema"):
        return _frame(_table(source))
    column = _frame(pyarrow.table({"text": pyarrow.chunked_array(source)}))["text"]
    return column.rename(getattr(source, "name", None) or None)


def _table(source: Any) -> pyarrow.Table:
    table = pyarrow.table(source)
    limits.check_rows(table.num_rows, "The input")
    return table


def _frame(table: pyarrow.Table) -> pd.DataFrame:
    """Whole numbers with gaps stay whole. As floats, long identifiers would lose digits."""
    return grid.narrowed(table.to_pandas(integer_object_nulls=True))
