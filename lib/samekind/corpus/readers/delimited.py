"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from typing import Any

import pandas as pd

from samekind.corpus import limits
from samekind.corpus.columns import plain
from samekind.corpus.readers import grid
from samekind.errors import InputError, Note

DELIMITERS = ",;\t|"
SAMPLE_CHARACTERS = 100_000
# The csv module keeps its limit on a cell in a C long, which has 32 bits on Windows.
_LONGEST_CELL = 2**31 - 1

# Excel writes and obeys a first line that names the delimiter.
_HINT = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
# At most 15 digits, which a spreadsheet keeps exactly.
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,6})\.(0|[0-9]{0,7}[1-9])")


def read_delimited(
    content: str, name: str, text_column: Any, delimiter: str | None, note: Note
) -> pd.DataFrame:
    """Read a table as it was typed: "NA" is a text and "007" keeps its zeros."""
    if hint := _HINT.match(content):
        delimiter, content = hint[1], "\n" + content[hint.end() :]
    if '"' not in content:  # each line is a row
        limits.check_rows(content.count("\n") - 10 * grid.TOP, name)
    delimiter = delimiter or _delimiter(content)
    rows, lines = _parse(content, delimiter, name)
    if _is_one_column(rows, text_column):
        rows = [[delimiter.join(row)] for row in rows]
    header = grid.find_header(rows, text_column)
    for row, line in zip(rows[header:], lines[header:], strict=True):
        if grid.filled(row[len(rows[header]) :]):
            raise InputError(
                f"{name}, line {line}: {len(row)} cells under a header of {len(rows[header])}. "
                f"Put double quotes round each text that contains {delimiter!r}, or save the "
                "table as xlsx."
            )
    return grid.narrowed(_with_numbers(grid.table(rows, header, name, note)))


def _delimiter(content: str) -> str:
    import clevercsv  # takes a quarter of a second, which other inputs need not wait for

    end = content.find("\n", SAMPLE_CHARACTERS)
    sample = content[:end] if end > 0 else content
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=DELIMITERS)
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _parse(content: str, delimiter: str, name: str) -> tuple[list[list[str]], list[int]]:
    """Return the rows, and the line on which each starts."""
    csv.field_size_limit(max(csv.field_size_limit(), min(len(content), _LONGEST_CELL)))
    lines = io.StringIO(content, newline="").readlines()
    # A person who types ', "text"' means the quotes; elsewhere a leading space is data.
    spaced = bool(lines) and 0 < lines[0].count(delimiter) == lines[0].count(delimiter + " ")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced)
    rows, starts = [], [1]
    for row in reader:
        own_lines = lines[starts[-1] - 1 : reader.line_num]
        if not _well_quoted(own_lines, reader.dialect):
            if len(own_lines) > 1:
                raise InputError(
                    f"{name}, line {starts[-1]}: a double quote opens a cell and is never closed, "
                    'so the rows below would vanish into it. Close it, or write it as "" inside '
                    "a quoted cell."
                )
            # Typed by hand or by a tool that never quotes: "Fast" shipping is the whole text.
            row = own_lines[0].rstrip("\r\n").split(delimiter)
        rows.append(row)
        limits.check_rows(len(rows) - 10 * grid.TOP, name)
        starts.append(reader.line_num + 1)
    return rows, starts[:-1]


def _well_quoted(lines: list[str], dialect: Any) -> bool:
    try:
        next(csv.reader(lines, dialect, strict=True))
    except csv.Error:
        return False
    return True


def _is_one_column(rows: list[list[str]], text_column: Any) -> bool:
    """Tell one column whose texts hold bare commas from a title above a real table."""
    rows = [row for row in rows if grid.filled(row)]
    if not rows or len(rows[0]) > 1:
        return False
    under = next((row for row in rows if len(row) > 1), [])
    if text_column is not None and plain(text_column) in map(plain, under):
        return False
    if text_column is not None and plain(text_column) == plain(rows[0][0]):
        return True
    width, n_rows = Counter(map(len, rows)).most_common(1)[0]
    return (
        width == 1
        or n_rows < 0.8 * sum(len(row) > 1 for row in rows)
        or all(cell.startswith(" ") for row in rows for cell in row[1:])
    )


def _with_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Turn a column into numbers where every cell would be written back as it was typed."""
    for name in frame:
        cells = [cell for cell in frame[name] if cell]
        for pattern, kind in ((_WHOLE, int), (_DECIMAL, float)):
            if cells and all(pattern.fullmatch(cell) and str(kind(cell)) == cell for cell in cells):
                numbers = [kind(cell) if cell else None for cell in frame[name]]
                frame[name] = pd.Series(numbers, dtype=object)
    return frame
