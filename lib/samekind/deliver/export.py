"""Write a table for a spreadsheet or a program. Text stays text."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow

from samekind._util.arguments import expanded
from samekind._util.atomic_write import drafted, lies_in
from samekind.corpus.dictionary import without_missing
from samekind.corpus.readers.grid import distinct_names
from samekind.corpus.readers.sheets import EXPORT_SHEETS
from samekind.corpus.stacking import counts_rows
from samekind.deliver import sheets, spss, spss_syntax
from samekind.deliver.cells import plain_cell, plain_rows, with_times
from samekind.deliver.masking import Mask
from samekind.deliver.spss_syntax import Tabulation
from samekind.errors import InputError, Note, count

SUFFIXES = (".xlsx", ".csv", ".tsv", ".parquet", ".sav")

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?[0-9.,]*[0-9]([eE][+-]?[0-9]+)?%?\s*")


def checked_target(
    path: str | os.PathLike[str],
    protected: Iterable[Path | None],
    suffixes: Iterable[str] = SUFFIXES,
) -> Path:
    """Refuse a place that cannot take an export. It is quick, so it can go before slow work."""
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


def write_table(
    frame: pd.DataFrame,
    target: Path,
    note: Note,
    add_sheets: Callable[[sheets.Workbook], None] = lambda book: None,
    labels: Mapping[str, Mapping[Any, str]] | None = None,
    mask: Mask | None = None,
    sets: Mapping[str, Sequence[str]] | None = None,
    tabulation: Tabulation | None = None,
) -> None:
    """Write the frame. The index goes in as columns, unless it only counts the rows.

    A workbook also gets what `add_sheets` adds. An SPSS file gets the `labels` of columns' values,
    and a syntax file for the multiple-response `sets`: the 0/1 columns of each, by its label.
    That also applies the `tabulation`.
    """
    with pending_table(target, note) as write:
        write(frame, add_sheets, labels, mask, sets, tabulation)


@contextmanager
def pending_table(target: Path, note: Note) -> Iterator[Callable[..., None]]:
    """Give a function that takes a frame and the options of `write_table`.

    The file appears at the target only if the block ends without an error.
    """
    # The syntax file takes its place after the table has, which may fail if SPSS has it open.
    with ExitStack() as beside, drafted(target) as draft:

        def write(
            frame: pd.DataFrame,
            add_sheets: Callable[[sheets.Workbook], None] = lambda book: None,
            labels: Mapping[str, Mapping[Any, str]] | None = None,
            mask: Mask | None = None,
            sets: Mapping[str, Sequence[str]] | None = None,
            tabulation: Tabulation | None = None,
        ) -> None:
            frame = frame.reset_index(drop=counts_rows(frame), allow_duplicates=True)
            mask = mask or Mask()
            if target.suffix.lower() != ".sav":
                _write(_named(mask.table(without_missing(frame))), draft, note, add_sheets, mask)
                return
            written = spss.write_sav(_named(frame), draft, labels or {}, sets or {}, mask, note)
            if content := spss_syntax.syntax(written, sets or {}, tabulation or Tabulation()):
                place = spss_syntax.place_beside(target)
                beside.enter_context(drafted(place)).write_bytes(content)
                if place.stem != target.stem:
                    note(f"{target.stem}.sps holds other work, so the syntax is in {place.name}.")

        yield write


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(distinct_names(list(frame.columns)), axis=1)


def _write(
    frame: pd.DataFrame,
    path: Path,
    note: Note,
    add_sheets: Callable[[sheets.Workbook], None],
    mask: Mask,
) -> None:
    match path.suffix.lower():
        case ".xlsx":
            sheets.check_size(*frame.shape)
            with sheets.writing(path) as book:
                book.add_table(EXPORT_SHEETS[0], plain_rows(frame))
                add_sheets(sheets.Workbook(book.book, mask.for_labels()))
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
