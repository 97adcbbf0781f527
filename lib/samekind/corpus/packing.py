"""Serialise arrays and tables, without pickle."""

import base64
import datetime
import decimal
import io
import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from samekind.corpus.dictionary import described, descriptions

# Cells that JSON has no type for: how each is written and read. A datetime is also a date.
_CELLS: dict[str, tuple[Any, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "missing": (type(pd.NA), str, lambda _: pd.NA),
    "no time": (type(pd.NaT), str, lambda _: pd.NaT),
    "datetime": (datetime.datetime, lambda d: d.isoformat(), datetime.datetime.fromisoformat),
    "date": (datetime.date, lambda d: d.isoformat(), datetime.date.fromisoformat),
    "time": (datetime.time, lambda d: d.isoformat(), datetime.time.fromisoformat),
    "seconds": (
        datetime.timedelta,
        lambda d: d.total_seconds(),
        lambda s: datetime.timedelta(0, s),
    ),
    "decimal": (decimal.Decimal, str, decimal.Decimal),
    "bytes": (bytes, lambda b: base64.b64encode(b).decode(), base64.b64decode),
}
_TAG = "samekind:type"


def pack_array(array: Any) -> bytes:
    buffer = io.BytesIO()
    if sparse.issparse(array):
        sparse.save_npz(buffer, array)
    else:
        np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def unpack_array(packed: bytes) -> Any:
    if packed.startswith(b"PK"):
        return sparse.csr_array(sparse.load_npz(io.BytesIO(packed)))
    return np.load(io.BytesIO(packed), allow_pickle=False)


def pack_frame(frame: pd.DataFrame) -> tuple[bytes, bytes]:
    """Return the cells as Parquet, and as JSON the metadata that Parquet cannot hold.

    Parquet needs distinct names and one type per column. So columns are named by position, with
    the index first, and a column of Python objects is stored as JSON, cell by cell.
    """
    flat = frame.set_axis(range(frame.shape[1]), axis=1).rename_axis(
        [f"index {level}" for level in range(frame.index.nlevels)]
    )
    flat = flat.reset_index().set_axis(
        [str(i) for i in range(frame.index.nlevels + frame.shape[1])], axis=1
    )
    strings = [name for name in flat if flat[name].dtype == object and _all_strings(flat[name])]
    as_json = [name for name in flat if name not in strings and not _parquet_keeps(flat[name])]
    for name in as_json:
        flat[name] = [_to_json(cell) for cell in flat[name]]
    layout: dict[str, Any] = {
        "index": frame.index.names,
        "columns": frame.columns.tolist(),
        "json": as_json,
        "strings": strings,
    }
    if known := descriptions(frame):
        layout["variables"] = known
    flat.attrs = {}  # pandas would write them too, and fail on any that are not JSON
    return flat.to_parquet(index=False, compression="zstd"), _to_json(layout).encode()


def unpack_frame(cells: bytes, packed_layout: bytes) -> pd.DataFrame:
    flat, layout = pd.read_parquet(io.BytesIO(cells)), _from_json(packed_layout.decode())
    for name in layout["json"]:
        flat[name] = pd.Series([_from_json(cell) for cell in flat[name]], dtype=object)
    frame = flat.astype(dict.fromkeys(layout["strings"], object)).set_index(
        list(flat.columns[: len(layout["index"])])
    )
    if frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(drop=True)
    names = [tuple(name) if isinstance(name, list) else name for name in layout["columns"]]
    frame = frame.rename_axis(layout["index"]).set_axis(pd.Index(names), axis=1)
    return described(frame, layout.get("variables", {}))


def same_cells(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Whether two frames would be the same once saved and opened."""
    if one.shape != other.shape:
        return False
    first, second = (pack_frame(unpack_frame(*pack_frame(frame))) for frame in (one, other))
    return first == second


def _all_strings(column: "pd.Series[Any]") -> bool:
    """Whether Parquet can take these objects as they are. It cannot take half of an emoji."""
    try:
        return all(type(cell) is str and cell.encode() is not None for cell in column)
    except UnicodeEncodeError:
        return False


def _parquet_keeps(column: "pd.Series[Any]") -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.api.types.infer_dtype(column.cat.categories) in {"string", "integer"}
    unknown = column.dtype == object or isinstance(column.dtype, pd.SparseDtype)
    return not unknown and column.dtype.kind != "c"


def _to_json(value: Any) -> str:
    return json.dumps(value, default=_tagged)


def _tagged(cell: Any) -> Any:
    if isinstance(cell, np.generic | np.ndarray):
        return cell.tolist()
    for tag, (kind, write, _) in _CELLS.items():
        if isinstance(cell, kind):
            return {_TAG: tag, "value": write(cell)}
    return str(cell)


def _from_json(text: str) -> Any:
    def untagged(item: dict[str, Any]) -> Any:
        return _CELLS[item[_TAG]][2](item["value"]) if _TAG in item else item

    return json.loads(text, object_hook=untagged)
