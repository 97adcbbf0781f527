"""Write a table as xlsx, CSV, TSV, Parquet or SPSS. No text becomes a formula."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow

from samekind._util.arguments import expanded
from samekind._util.atomic_write import drafted, lies_in
from samekind.corpus.dictionary import without_missing
from samekind.corpus.readers.grid import distinct_names
from samekind.corpus.readers.sheets import EXPORT_SHEETS
from samekind.corpus.rows import NameRows
from samekind.corpus.stacking import counts_rows
from samekind.deliver import sheets, spss, spss_syntax
from samekind.deliver.cells import plain_cell, plain_rows, with_times
from samekind.deliver.masking import Mask
from samekind.deliver.spss_syntax import Tabulation
from samekind.errors import InputError, Note, count

SUFFIXES = (".xlsx", ".csv", ".tsv", ".parquet", ".sav")

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?[0-9.,]*[0-9]([eE][+-]?[0-9]+)?%?\s*")


class Options(NamedTuple):
    """How a table is written, and what its file gets beside the cells."""

    mask: Mask = Mask()
    #: Names the table's rows in an error.
    name_rows: NameRows = sheets.under_header
    #: Adds a workbook's other sheets.
    add_sheets: Callable[[sheets.Workbook], None] = lambda book: None
    #: For SPSS: the value labels by column, and the 0/1 columns of each multiple-response set.
    labels: Mapping[str, Mapping[Any, str]] = {}
    sets: Mapping[str, Sequence[str]] = {}
    tabulation: Tabulation = Tabulation()


def checked_target(
    path: str | os.PathLike[str],
    protected: Iterable[Path | None],
    suffixes: Iterable[str] = SUFFIXES,
) -> Path:
    """Check that an export can be written to a path. Call it before any slow work."""
    target = expanded(path)
    if target.suffix.lower() not in suffixes:
        raise InputError(
            f"Cannot export to {target.name!r}. End the name with one of: {', '.join(suffixes)}."
        )
    with suppress(OSError):  # a path that the system refuses, which writing will report
        if not target.parent.is_dir():
            raise InputError(
                f"There is no folder {str(target.parent)!r}. Make it, or choose another."
            )
        if target.is_dir():
            raise InputError(f"{target} is a folder. Choose another name.")
        if target.exists() and any(lies_in(target, kept) for kept in protected if kept):
            raise InputError(
                f"Exporting to {target.name} would overwrite the study's own input. Choose "
                "another name."
            )
    return target


def write_table(frame: pd.DataFrame, target: Path, note: Note, **options: Any) -> None:
    """Write a table in the format that the target's ending names. `options` are `Options`."""
    with pending_table(target, note) as write:
        write(frame, Options(**options))


@contextmanager
def pending_table(target: Path, note: Note) -> Iterator[Callable[[pd.DataFrame, Options], None]]:
    """Give a function that writes a table. It appears at the target only if the block succeeds.

    The index is written as columns, unless it only counts the rows.
    """
    # The syntax file takes its place after the table has, which may fail if SPSS has it open.
    with ExitStack() as beside, drafted(target) as draft:

        def write(frame: pd.DataFrame, options: Options) -> None:
            frame = frame.reset_index(drop=counts_rows(frame), allow_duplicates=True)
            if target.suffix.lower() != ".sav":
                _write_plain(frame, draft, note, options)
            elif syntax := _write_spss(frame, draft, note, options):
                place = spss_syntax.place_beside(target)
                beside.enter_context(drafted(place)).write_bytes(syntax)
                if place.stem != target.stem:
                    note(f"{target.stem}.sps holds other work, so the syntax is in {place.name}.")

        yield write


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(distinct_names(list(frame.columns)), axis=1)


def _write_spss(frame: pd.DataFrame, path: Path, note: Note, options: Options) -> bytes:
    """Write an SPSS file, and return the content of its syntax file."""
    written = spss.write_sav(
        _named(frame), path, options.labels, options.sets, options.mask, note, options.name_rows
    )
    return spss_syntax.syntax(written, options.sets, options.tabulation)


def _write_plain(frame: pd.DataFrame, path: Path, note: Note, options: Options) -> None:
    frame = _named(options.mask.table(without_missing(frame)))
    match path.suffix.lower():
        case ".xlsx":
            sheets.check_size(*frame.shape)
            with sheets.writing(path) as book:
                book.add_table(EXPORT_SHEETS[0], plain_rows(frame), options.name_rows)
                options.add_sheets(sheets.Workbook(book.book, options.mask.for_labels()))
        case ".parquet":
            _write_parquet(frame, path, note)
        case _:
            _write_delimited(frame, path, note)


def _write_delimited(frame: pd.DataFrame, path: Path, note: Note) -> None:
    rows, n_guarded = plain_rows(frame), 0
    for row in rows:
        for i, cell in enumerate(row):
            if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
                row[i] = "'" + cell
                n_guarded += 1
    # With a byte-order mark, or Excel would read the file in the machine's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, "excel-tab" if path.suffix.lower() == ".tsv" else "excel").writerows(rows)
    if n_guarded:
        note(
            f"{path.name}: put ' before {count(n_guarded, 'cell')} that a spreadsheet would take "
            "for a formula (=, +, - or @ first). xlsx and Parquet keep such cells exactly."
        )


def _write_parquet(frame: pd.DataFrame, path: Path, note: Note) -> None:
    for name, column in frame.select_dtypes("category").items():
        if isinstance(column.cat.categories, pd.IntervalIndex):  # from pandas.cut
            frame[name] = column.cat.rename_categories(str)
    for name in frame.columns[frame.dtypes == "object"]:
        frame[name] = with_times(frame[name])
        try:
            pyarrow.array(frame[name], from_pandas=True)
        except (pyarrow.ArrowException, OverflowError, UnicodeError):
            cells = map(plain_cell, frame[name])
            frame[name] = [None if cell is None else str(cell) for cell in cells]
            note(f"{path.name}: the column {name!r} mixes types, so it was written as text.")
    frame.to_parquet(path, index=False)
