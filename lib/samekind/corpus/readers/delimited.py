"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any

import pandas as pd

from samekind.corpus import limits
from samekind.corpus.columns import plain
from samekind.corpus.readers import grid, headers
from samekind.corpus.readers.options import Options
from samekind.errors import InputError, Note

DELIMITERS = ",;\t|"
SAMPLE_CHARACTERS = 100_000
# The csv module keeps its limit on a cell in a C long, which has 32 bits on Windows.
_LONGEST_CELL = 2**31 - 1

# Excel writes and obeys a first line that names the delimiter.
_HINT = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
# clevercsv takes quadratic time on a run without spaces, so it sees only the start of each.
_LONG_RUN = re.compile(rf'([^\s"{DELIMITERS}]{{100}})[^\s"{DELIMITERS}]+')
# At most 15 digits, which a spreadsheet keeps exactly.
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,6})\.(0|[0-9]{0,7}[1-9])")
# What LimeSurvey's VV export writes in place of these characters, and of no answer.
_ESCAPES = {"{lbrace}": "{", "{newline}": "\n", "{cr}": "\r", "{tab}": "\t", "{quote}": '"'}
_ESCAPES["{question_not_shown}"] = ""
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def read_delimited(
    content: str, name: str, options: Options, delimiter: str | None, note: Note
) -> pd.DataFrame:
    """Read a table as it was typed: "NA" is a text and "007" keeps its zeros."""
    rows, lines, delimiter = read_cells(content, name, options, delimiter)
    heading = headers.find(rows, options, name, note)
    width = len(heading.names)
    for row, line in zip(rows[heading.end :], lines[heading.end :], strict=True):
        if headers.filled(row[width:]):
            raise InputError(
                f"{name}, line {line}: {len(row)} cells under a header of {width}. "
                f"Put double quotes around each text that contains {delimiter!r}, or save the "
                "table as xlsx."
            )
    if heading.tool == headers.LIMESURVEY:
        rows = [[_ESCAPE.sub(lambda m: _ESCAPES[m[0]], cell) for cell in row] for row in rows]
    return with_numbers(grid.table(rows, heading))


def read_cells(
    content: str, name: str, options: Options, delimiter: str | None
) -> tuple[list[list[str]], list[int], str]:
    """Return the rows of cells, the line on which each starts, and the delimiter."""
    if hint := _HINT.match(content):
        delimiter, content = hint[1], "\n" + content[hint.end() :]
    delimiter = delimiter or _delimiter(content)
    csv.field_size_limit(max(csv.field_size_limit(), min(len(content), _LONGEST_CELL)))
    _check_length(content, delimiter, name, options)
    rows, lines = _parse(content, delimiter, name)
    above = options.header[0] if options.header else 0
    if _is_one_column(rows[above:], options.text_column):
        rows = [[delimiter.join(row)] for row in rows]
    elif options.header == () and 2 * sum(len(row) == 1 for row in rows) > len(rows):
        # A list of texts whose first has bare commas. Its spaces must not be skipped.
        rows = [[delimiter.join(row)] for row in _parse(content, delimiter, name, False)[0]]
    return rows, lines, delimiter


def _delimiter(content: str) -> str:
    """Detect the delimiter. The quote is always ": in free text, clevercsv often finds another."""
    import clevercsv  # takes a quarter of a second, which other inputs need not wait for

    end = content.find("\n", SAMPLE_CHARACTERS)
    sample = _LONG_RUN.sub(r"\1", content[:end] if end > 0 else content)
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=DELIMITERS)
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _check_length(content: str, delimiter: str, name: str, options: Options) -> None:
    """Refuse too many rows before their cells are kept, which takes far longer than counting."""
    if max(content.count("\n"), content.count("\r")) <= limits.MAX_ROWS:
        return
    rows = filter(any, csv.reader(io.StringIO(content, newline=""), delimiter=delimiter))
    with suppress(csv.Error):  # which parsing reports by its line
        top = list(islice(rows, 10 * headers.TOP))
        n_rows = len(top) + sum(1 for _ in islice(rows, limits.MAX_ROWS + 1))
        limits.check_rows(n_rows - headers.find(top, options, name, lambda _: None).end, name)


def _parse(
    content: str, delimiter: str, name: str, may_skip: bool = True
) -> tuple[list[list[str]], list[int]]:
    """Return the rows, and the line on which each starts."""
    lines = io.StringIO(content, newline="").readlines()
    # A person who types ', "text"' means the quotes; elsewhere a leading space is data.
    spaced = (
        may_skip
        and bool(lines)
        and 0 < lines[0].count(delimiter) == lines[0].count(delimiter + " ")
    )
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    rows, starts = [], [1]
    try:
        for row in reader:
            rows.append(row)
            limits.check_rows(len(rows) - 10 * headers.TOP, name)
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(
            f"{name}, line {starts[-1]}: a double quote opens a cell and does not close it at its "
            'end. Put quotes around the whole cell and write those inside as "", or save the '
            "table as xlsx. A list with a text on each line can be a .txt file."
        ) from error
    return rows, starts[:-1]


def _is_one_column(rows: list[list[str]], text_column: Any) -> bool:
    """Return whether the rows are one column with unquoted commas, not a table under a title."""
    rows = [row for row in rows if headers.filled(row)]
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


def with_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Turn a column into numbers where every cell would be written back as it was typed."""
    cells = frame.to_numpy(object, copy=True)
    for column in cells.T:
        typed = set(column) - {""}
        for pattern, kind in ((_WHOLE, int), (_DECIMAL, float)):
            if typed and all(pattern.fullmatch(cell) and str(kind(cell)) == cell for cell in typed):
                column[:] = [kind(cell) if cell else None for cell in column]
    numbers = pd.DataFrame(cells, frame.index, frame.columns, dtype=object)
    numbers.attrs = frame.attrs
    return grid.narrowed(numbers)
