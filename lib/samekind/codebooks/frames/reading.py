"""Read a code frame from any source. Files and pasted text all become a grid of cells."""

import csv
import io
import os
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from samekind._util.arguments import expanded
from samekind.codebooks.frames import qdc
from samekind.codebooks.frames.header import filled, find_header, is_own_header, n_known
from samekind.codebooks.frames.layout import themes_of_cells, themes_of_table
from samekind.codebooks.frames.themes import Wanted, checked_tree, label, themes_frame
from samekind.codebooks.tree import MAX_THEMES
from samekind.corpus import limits, read_table
from samekind.corpus.readers.decoding import LINE_END, decode
from samekind.corpus.readers.delimited import read_cells
from samekind.corpus.readers.files import inside_fence
from samekind.corpus.readers.headers import Grid
from samekind.corpus.readers.options import Options
from samekind.corpus.readers.paths import read_path
from samekind.corpus.readers.sheets import sheet_names
from samekind.errors import InputError, Message, Note, count, some

#: The endings of files that are read exactly as pasted text is.
TEXT = (".txt", ".md", ".tsv")
_EMPTY = Message(
    "The table of themes is empty.",
    "empty_theme_table",
    way_out="Fill it in, or give [] to begin with none.",
)
# The line under the header of a Markdown table.
_RULE = re.compile(r"[\s|:-]+")
_NO_TABLE = "These cells cannot be read as a table:"


def wanted_themes(themes: Any, note: Note) -> list[Wanted]:
    """Read themes in any form that `Study.add_codebook` takes."""
    if isinstance(themes, str | os.PathLike | pd.DataFrame):
        if isinstance(themes, pd.DataFrame):
            wanted = _read_frame(themes, note)
        else:
            wanted = _read_file(expanded(themes), note)
        if not wanted:
            raise InputError(_EMPTY)
        return wanted
    if isinstance(themes, Mapping):
        return [Wanted.checked(*item) for item in _few(themes.items())]
    if not isinstance(themes, Iterable) or isinstance(themes, bytes):
        raise InputError(
            f"themes is {themes!r:.80}. Give a list of names, a dict of names and descriptions, "
            "a DataFrame or the path of a table."
        )
    items = _few(sorted(themes, key=str) if isinstance(themes, set | frozenset) else themes)
    if items and all(isinstance(item, Mapping) for item in items):
        return wanted_themes(pd.DataFrame(items), note)
    return [item if isinstance(item, Wanted) else Wanted.checked(item) for item in items]


def checked_themes(themes: Any, note: Note) -> pd.DataFrame:
    """Return themes as a table, or refuse them. It is quick, so it can go before slow work."""
    return themes_frame(checked_tree(wanted_themes(themes, note)))


def read_text(text: str, note: Note) -> list[Wanted]:
    """Read typed lines, or a table that was copied from a spreadsheet or a document."""
    return _read_grid(_cells_of_text(inside_fence(text) or text), note)


def _cells_of_text(text: str) -> Grid:
    lines = LINE_END.split(text)
    first = next((line.strip() for line in lines if line.strip()), "")
    if first.startswith("|") and first.endswith("|"):
        rows = (line.strip().strip("|").split("|") for line in lines if not _RULE.fullmatch(line))
        return [[cell.strip() for cell in row] for row in rows]
    if "\t" not in text:
        # Commas are part of names, unless they separate the headers of a table.
        is_csv = any(n_known(first.split(sign)) > 1 for sign in ",;")
        return _cells_of_csv(text, "The themes") if is_csv else [[line] for line in lines]
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error as error:
        # In typed lines, a quotation mark is part of a name.
        if find_header(grid := [line.split("\t") for line in lines]) is None:
            return grid
        raise InputError(f"{_NO_TABLE} a quotation mark is not closed.") from error


def _cells_of_csv(text: str, name: str) -> Grid:
    return read_cells(inside_fence(text) or text, name, Options("name", header=()), None)[0]


def _read_file(path: Path, note: Note) -> list[Wanted]:
    suffix = path.suffix.lower()
    # For a file that is missing or locked, read_table has the message.
    if not os.access(path, os.R_OK) or path.is_dir():
        return _read_frame(read_table(path, "name", None, note), note)
    limits.check_bytes(limits.unpacked_size(path), path.name)
    if suffix == qdc.SUFFIX:
        return _few(qdc.read(path, note))
    if suffix in TEXT:
        return read_text(decode(path, note), note)
    if suffix == ".csv":
        grid = _cells_of_csv(decode(path, note), path.name)
    elif sheet_names(path):
        grid = _sheet_of_themes(path, note)
    else:
        return _read_frame(read_table(path, "name", None, note), note)
    if find_header(grid) is None and (first := next(filter(filled, grid), None)):
        cells = some(f"“{cell:.40}”" for cell in map(label, first) if cell)
        note(f"{path.name} has no header that is known, so its first row is a theme too: {cells}.")
    return _read_grid(grid, note)


def _read_frame(frame: pd.DataFrame, note: Note) -> list[Wanted]:
    body = _few(filter(filled, _cells(frame)))
    if frame.columns.equals(pd.RangeIndex(frame.shape[1])):
        return _read_grid(body, note)
    return themes_of_table(list(frame.columns), body, note)


def _read_grid(grid: Grid, note: Note) -> list[Wanted]:
    if (start := find_header(grid)) is None:
        return themes_of_cells(_few(filter(filled, grid)), note)
    header, body = grid[start], _few(filter(filled, grid[start + 1 :]))
    if len(filled(header)) > 1 and (long := [row for row in body if filled(row[len(header) :])]):
        raise InputError(
            f"{_NO_TABLE} the row “{label(long[0][filled(long[0])[0]]):.40}” has more cells than "
            "the header. Name every column, and put quotes round a cell that holds the separator."
        )
    if n_titles := sum(map(bool, map(filled, grid[:start]))):
        note(f"{count(n_titles, 'row')} above the header of the themes left out.")
    if len(filled(header)) == 1 and not is_own_header(header):
        note(f"“{label(header[filled(header)[0]])}” was taken as a header, and not as a theme.")
    return themes_of_table(header, body, note)


def _sheet_of_themes(path: Path, note: Note) -> Grid:
    """Return the cells of the sheet that has most of a frame's headers."""
    notes: dict[str, list[str]] = {name: [] for name in sheet_names(path)}
    grids = {
        name: _cells(read_path(path, Options(sheet=name, header=()), own.append))
        for name, own in notes.items()
    }
    scores = {
        name: 0 if (start := find_header(grid)) is None else n_known(grid[start])
        for name, grid in grids.items()
        if any(map(filled, grid))
    }
    if not scores:
        return []
    name, *tied = (own for own, score in scores.items() if score == max(scores.values()))
    if tied:
        raise InputError(
            f"It is not clear which sheet of {path.name} holds the themes: "
            f"{some(map(repr, [name, *tied]))}. Save that sheet as a file of its own."
        )
    if len(scores) > 1:
        note(Message(f"read the sheet {name!r}, of {some(map(repr, scores))}.").about(path.name))
    for message in notes[name]:
        note(message)
    return grids[name]


def _cells(frame: pd.DataFrame) -> Grid:
    return frame.astype(object).where(frame.notna(), "").to_numpy().tolist()


def _few(items: Iterable[Any]) -> list[Any]:
    if len(found := list(islice(items, MAX_THEMES + 1))) > MAX_THEMES:
        raise InputError(f"A codebook has at most {MAX_THEMES:,} themes, and these are more.")
    return found
