"""Write a table as an SPSS file. A variable that was read from one keeps its definition."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import regex

from samekind.corpus.columns import plain
from samekind.corpus.dictionary import Description, codes_by_label, descriptions
from samekind.corpus.rows import NameRows
from samekind.deliver.cells import plain_cell, with_times
from samekind.deliver.masking import Mask
from samekind.errors import InputError, Note, some

# SPSS's limits, in bytes: of a name, a label, a value's label, a string.
NAME_BYTES, LABEL_BYTES, VALUE_LABEL_BYTES, STRING_BYTES = 64, 255, 120, 32_767
# A number has 15 safe digits, so longer identifiers go in as strings.
MAX_WHOLE = 10**15
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
# SPSS also lets a name begin with @, but pyreadstat does not.
_NAME = regex.compile(r"\p{L}[\p{L}\p{M}\p{N}_.@#$]*(?<!\.)")


@dataclass(frozen=True)
class ResponseSet:
    """A multiple-response set, which a .sav from pyreadstat cannot hold."""

    name: str
    label: str
    variables: list[str]
    #: The value that counts as a tick; None where each variable holds a category.
    counted: int | str | None = 1


class Written(NamedTuple):
    #: The variable of each column.
    names: Mapping[str, str]
    sets: list[ResponseSet]


@dataclass(frozen=True, eq=False)
class _Column:
    """A variable as it is written."""

    cells: "pd.Series[Any]"
    label: str | None
    value_labels: dict[Any, str] = field(default_factory=dict)
    missing: list[tuple[Any, Any]] = field(default_factory=list)
    format: str | None = None
    measure: str | None = None
    width: int | None = None


def write_sav(
    frame: pd.DataFrame,
    path: Path,
    labels: Mapping[str, Mapping[Any, str]],
    sets: Mapping[str, Sequence[str]],
    mask: Mask,
    note: Note,
    name_rows: NameRows,
) -> Written:
    """Write the frame. Its multiple-response sets are the input's, and then `sets`.

    `labels` has the labels of the values, for columns of codes. Negative ones are declared missing.
    """
    import pyreadstat

    known, hide = descriptions(frame), mask.for_labels()
    name = dict(zip(frame.columns, free_names([*map(mask, frame.columns)]), strict=True))
    columns, bare = {}, frame.copy(deep=False)
    bare.attrs = {}  # pandas would copy them at each step
    for title in frame.columns:
        about = known.get(title, {})
        if "format" in about and name[title] != mask(title):
            note(f"{path.name}: the name {title!r} cannot be written, so it is {name[title]!r}.")
        column = _column(bare[title], about, labels.get(title, {}), mask, note)
        _check_lengths(title, column.cells, name_rows)
        columns[name[title]] = _with_labels(column, hide)
    file = next((about for about in known.values() if "file_label" in about), Description())

    def each(part: str) -> dict[str, Any]:
        return {name: own for name, column in columns.items() if (own := getattr(column, part))}

    ranges = {n: [{"lo": lo, "hi": hi} for lo, hi in own] for n, own in each("missing").items()}
    try:
        pyreadstat.write_sav(
            pd.DataFrame({name: column.cells for name, column in columns.items()}),
            path,
            file_label=cut(hide(file.get("file_label", "")), NAME_BYTES),
            column_labels=each("label"),
            variable_value_labels=each("value_labels"),
            missing_ranges=ranges,  # type: ignore[arg-type]
            variable_measure=each("measure"),
            variable_format=each("format"),
            variable_display_width=each("width"),
            row_compress=True,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise OSError(error) from error
    return Written(name, _response_sets(file.get("sets", {}), sets, name, hide))


def _response_sets(
    read: Mapping[str, Mapping[str, Any]],
    added: Mapping[str, Sequence[str]],
    name: Mapping[str, str],
    hide: Mask,
) -> list[ResponseSet]:
    """Return the sets with the names that their variables have in the file."""
    found = [
        ResponseSet(title, own["label"] or "", own["variable_list"], own["counted_value"])
        for title, own in read.items()
    ]
    found += [ResponseSet(label, label, list(titles)) for label, titles in added.items()]
    written = {plain(title): own for title, own in name.items()}
    sets = []
    for own, free in zip(found, free_names([hide(own.name) for own in found], 1), strict=True):
        members = (name.get(title) or written.get(plain(title)) for title in own.variables)
        sets.append(ResponseSet(free, hide(own.label), list(filter(None, members)), own.counted))
    return [own for own in sets if len(own.variables) > 1]  # SPSS takes no set of one


def free_names(titles: Sequence[str], spare_bytes: int = 0) -> list[str]:
    """Return distinct SPSS names. Titles that are valid names keep them, before any is made up."""
    names, used, most = {}, set(_RESERVED), NAME_BYTES - spare_bytes
    for i, title in enumerate(titles):
        if _NAME.fullmatch(title) and cut(title, most) == title and title.casefold() not in used:
            names[i] = title
            used.add(title.casefold())
    for i, title in enumerate(titles):
        if i not in names:
            stem = regex.sub(r"[^\p{L}\p{M}\p{Nd}]+", "_", unicodedata.normalize("NFKC", title))
            stem = stem.strip("_")
            stem = stem if stem[:1].isalpha() and stem.lower() not in _RESERVED else f"v_{stem}"
            names[i] = stem = cut(stem, most - len(f"_{len(titles)}")).rstrip("_")
            repeat = 1
            while names[i].casefold() in used:
                names[i] = f"{stem}_{(repeat := repeat + 1)}"
            used.add(names[i].casefold())
    return [names[i] for i in range(len(titles))]


def cut(text: str, n_bytes: int) -> str:
    return text.encode(errors="replace")[:n_bytes].decode(errors="ignore")


def _column(
    cells: "pd.Series[Any]", about: Description, labels: Mapping[Any, str], mask: Mask, note: Note
) -> _Column:
    title = str(cells.name)
    # A variable that had no label in SPSS gets none.
    label = about.get("wording", None if "format" in about else title)
    if "format" in about or "value_labels" in about:
        return _as_read(cells, label, about, mask, note)
    measure = "nominal"
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered and not labels:
        if pd.api.types.infer_dtype(cells.cat.categories) == "string":
            labels, measure = dict(enumerate(cells.cat.categories, start=1)), "ordinal"
            cells = (cells.cat.codes + 1.0).where(cells.notna())
    elif pd.api.types.is_bool_dtype(cells):
        labels = labels or {0: "No", 1: "Yes"}
    if not labels:
        return _Column(_storable(cells, mask), label)
    missing = [(code, code) for code in sorted(labels) if code < 0]
    return _Column(_storable(cells, mask), label, dict(labels), missing, "F8.0", measure)


def _as_read(
    shown: "pd.Series[Any]", label: str | None, about: Description, mask: Mask, note: Note
) -> _Column:
    """Turn labels back into codes, and keep all of the description that still fits the cells."""
    labels, format = dict(about.get("value_labels", [])), about.get("format", "")
    is_string = bool(regex.fullmatch(r"A\d+", format)) if format else _are_strings(labels)
    coded = _codes(shown, about, is_string)
    if not is_string and pd.api.types.infer_dtype(coded.dropna()) in ("integer", "empty"):
        coded = pd.Series(coded.to_numpy(object, na_value=np.nan).astype(float))
    cells = _storable(coded, mask)
    has_strings = pd.api.types.infer_dtype(cells) == "string"
    if has_strings and not is_string:
        note(f"{shown.name!r} has cells that are none of its codes, so it was written as text.")
        return _Column(_storable(shown, mask), label)
    others = about.get("other_labels", [])
    if later := [f"{own!r} ({code})" for code, own in others if not own.endswith(f"({code})")]:
        note(
            f"In {shown.name!r}, a later wave gave codes other labels: {some(later)}. An SPSS file "
            "has one label for a code, so it has the first wave's."
        )
    if has_strings:  # pyreadstat takes the width from the longest cell, and SPSS pads anyway
        n_spaces = int(format[1:] or 0) - len(cells.iloc[0].encode())
        cells.iloc[0] += " " * n_spaces
    is_time = not has_strings and cells.dtype.kind != "f"

    def fits(code: Any) -> bool:
        return not is_time and isinstance(code, str) == has_strings

    missing = [(first, last) for first, last in about.get("missing", []) if fits(first)]
    # SPSS declares three codes, or a range and a code.
    while sum(1 + (first != last) for first, last in missing) > 3:
        note(f"SPSS has no room to declare {missing.pop()[0]!r} missing in {shown.name!r}.")
    labels = {code: own for code, own in labels.items() if fits(code)}
    measure, width = about.get("measure"), about.get("width")
    return _Column(cells, label, labels, missing, None if has_strings else format, measure, width)


def _are_strings(labels: Mapping[Any, str]) -> bool:
    return all(isinstance(code, str) for code in labels)


def _codes(shown: "pd.Series[Any]", about: Description, is_string: bool) -> "pd.Series[Any]":
    """Return each cell's code. A later wave from a CSV file has labels in any case, or digits."""
    codes = codes_by_label(about)
    loosely = {plain(label): code for label, code in codes.items()}

    def code(cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell if pd.isna(cell) is True or not is_string else str(cell)
        if cell in codes or is_string:
            return codes.get(cell, cell)
        if regex.fullmatch(r"\s*-?\d+(\.\d+)?\s*", cell):
            return float(cell)
        return loosely.get(plain(cell), cell.strip() or None)

    if shown.dtype.kind != "O":
        return shown
    return pd.Series(list(map(code, shown.tolist())), dtype=object, name=shown.name)


def _with_labels(column: _Column, hide: Mask) -> _Column:
    """Mask the labels, and cut them to SPSS's lengths."""
    labels = hide.value(column.value_labels)
    return replace(
        column,
        label=column.label and cut(hide(column.label), LABEL_BYTES),
        value_labels={code: cut(own, VALUE_LABEL_BYTES) for code, own in labels.items()},
        missing=list(hide.value(column.missing)),
    )


def _storable(column: "pd.Series[Any]", mask: Mask) -> "pd.Series[Any]":
    """Return a column as numbers, times or masked strings."""
    if column.dtype.kind not in "biuf":
        column = with_times(column.astype(object))
        with suppress(UnicodeEncodeError):  # pandas' type for strings cannot hold half an emoji
            column = column.infer_objects()
    if pd.api.types.is_datetime64_any_dtype(column):
        # pyreadstat misreads times that are stored in seconds.
        return column.dt.tz_localize(None).dt.as_unit("us")
    kind = pd.api.types.infer_dtype(column.dropna())
    if kind in ("boolean", "integer", "floating", "mixed-integer-float", "decimal"):
        numbers = pd.Series(column.to_numpy(object, na_value=np.nan).astype(float))
        if kind != "integer" or not (numbers.abs() >= MAX_WHOLE).any():
            return numbers
    if kind in ("date", "time"):
        return column.where(column.notna(), None)
    masked = mask.table(column.to_frame()).iloc[:, 0]
    cells = ["" if cell is None else str(cell) for cell in map(plain_cell, masked)]
    return pd.Series(cells, dtype=object)


def _check_lengths(title: str, cells: "pd.Series[Any]", name_rows: NameRows) -> None:
    is_long = [isinstance(cell, str) and len(cell.encode()) > STRING_BYTES for cell in cells]
    if any(is_long):
        raise InputError(
            f"A string in SPSS holds {STRING_BYTES:,} bytes. The column {title!r} has more, in "
            f"{name_rows(np.flatnonzero(is_long))}. Export to .csv or .parquet."
        )
