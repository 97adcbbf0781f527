"""Find a table's header, which may be under a title and have two or three rows, and read it."""

import datetime
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from samekind.corpus.columns import n_words, plain
from samekind.corpus.dictionary import Description
from samekind.corpus.readers.options import Options
from samekind.errors import InputError, Message, Note, count

Grid = Sequence[Sequence[Any]]

# The header is looked for among this many rows that are not blank.
TOP = 30
# A second header row is recognised by this many signs. One alone is often an odd first answer.
ENOUGH_SIGNS = 2
# A cell that is like the data below it outweighs this many signs.
WEIGHT_OF_DATA = 3
# A column is one of numbers or dates if it has nothing else, and at least this many.
FEWEST_VALUES = 3

QUALTRICS, SURVEYMONKEY, LIMESURVEY = "Qualtrics", "SurveyMonkey", "LimeSurvey"
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
# SurveyMonkey's second row under a question that has no options.
_NO_OPTION = {"response", "open-ended response"}
# The fixed columns of LimeSurvey's VV export, whose second row has the codes.
_LIMESURVEY_CODES = {"id", "submitdate", "startlanguage"}

_NUMBER = re.compile(r"[-+]?[\d.,]+")
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ T+-]*(Z|[AP]M)?( (GMT|UTC)\S*)?")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}\b")
_UNIT = re.compile(r"\(.+\)|\[.+\]")
# What people type where a number is asked for.
_NO_VALUE = re.compile(
    r"\W*(n\W?a|nan|none|null|unknown|missing|refused|pending|tb[acd]|\d.*|.*(\bnot|n\Wt)\b.*)?\W*"
)
_USUAL_NAME = re.compile(
    r"((free|open|customer|user)[ _-]?)?(text|comment|feedback|answer|response|review|message|"
    r"description|body|content|abstract|title|verbatim|remark|note|tweet|sentence|query)s?"
)


@dataclass(frozen=True)
class Heading:
    #: The position of the first row of data.
    end: int
    #: One for each column of the grid; "" where it has none.
    names: Sequence[Any]
    variables: dict[int, Description] = field(default_factory=dict)
    #: The survey tool that writes such a header, if it is known.
    tool: str | None = None


def filled(row: Sequence[Any]) -> list[int]:
    """Return the positions of a row's cells that are not blank."""
    return [i for i, cell in enumerate(row) if not isinstance(cell, str) or cell.strip()]


def find(grid: Grid, options: Options, where: str, note: Note) -> Heading:
    """Read the header that `options` gives, or else detect it, and note which rows were used."""
    top = [i for i, row in enumerate(grid[: 10 * TOP]) if filled(row)][:TOP]
    if options.header == () or not (top or options.header):
        width = max(map(len, grid), default=0)
        is_list = len({i for row in grid for i in filled(row)}) == 1
        return Heading(top[0] if top else 0, ["text" if is_list else ""] * width)
    if options.header and options.header[-1] >= len(grid):
        raise InputError(
            f"{where} has {count(len(grid), 'row')}, so row {options.header[-1] + 1} cannot be "
            "its header."
        )
    if options.header and not any(filled(grid[i]) for i in options.header):
        raise InputError(
            f"Row {options.header[0] + 1} of {where} is blank, so it cannot be the header."
        )
    rows = options.header or _header_rows(grid, top, options.text_column)
    heading = _heading([grid[i] for i in rows], rows[-1] + 1)
    n_titles = sum(bool(filled(grid[i])) for i in range(rows[-1]) if i not in rows)
    if n_titles or (len(rows) > 1 and not options.header):
        span = f"rows {rows[0] + 1} to {rows[-1] + 1} are" if rows[1:] else f"row {rows[0] + 1} is"
        found = f"{span} the header" + (f", as {heading.tool} writes it" if heading.tool else "")
        found += f"; {count(n_titles, 'row')} above it left out." if n_titles else "."
        way_out = "If not, give its rows with header (--header)."
        said = Message(found) if options.header else Message(found, "header_found", way_out=way_out)
        note(said.about(where))
    elif not options.header and (doubt := _doubt(grid, top, rows[0], options.text_column)):
        note(doubt.about(where))
    return heading


def _header_rows(grid: Grid, top: list[int], text_column: Any) -> Sequence[int]:
    for n, i in enumerate(top):
        if n and _is_import_ids(grid[i]):
            # Ids and wording, unless the user has deleted one of the two and there is a title.
            above = top[max(n - 2, 0) : n]
            return [*(j for j in above if 2 * len(filled(grid[j])) > len(filled(grid[i]))), i]
    top = _below_captions(grid, top)
    first = _first_row(grid, top, text_column)
    for i in top[: top.index(first) + 1]:
        if i + 1 in top and _n_signs(grid, i) >= ENOUGH_SIGNS:
            return [i + 1] if _is_title(grid[i], grid[i + 1]) else [i, i + 1]
    return [first]


def _below_captions(grid: Grid, top: list[int]) -> list[int]:
    """Skip leading rows of two cells, such as "Run by:, Ada" or "Date, 2026-05-01"."""
    cells = {i: [str(grid[i][j]).strip() for j in filled(grid[i])] for i in top}
    pairs = [i for i in top if len(cells[i]) == 2 and not cells[i][1].endswith((":", "?"))]
    captions = [i for i in pairs if cells[i][0].endswith(":") or _DATE.match(cells[i][1])]
    above = list(takewhile(lambda i: i in captions or len(cells[i]) == 1, top))
    last = max(set(above).intersection(captions), default=None)
    if last is None or not (below := top[top.index(last) + 1 :]):
        return top
    # In a table of two columns, such rows may as well be its header, or data without one.
    is_apart = below[0] > last + 1 or len(cells[below[0]]) > 2
    is_dated = _DATE.match(cells[last][1]) and not any(map(_is_value, cells[below[0]]))
    return below if is_apart or (is_dated and len(below) > len(top) / 2) else top


def _first_row(grid: Grid, top: list[int], text_column: Any) -> int:
    """Return the row of a one-row header. Titles above it are known by how few cells they fill."""
    cells = {i: filled(grid[i]) for i in top}
    usual = statistics.median_high(len(used) for used in cells.values())
    margin = min(used[0] for used in cells.values())
    wide = [i for i in top if cells[i] != [margin] and 2 * len(cells[i]) >= usual]
    naming = [
        i for i in top if text_column is not None and plain(text_column) in map(plain, grid[i])
    ]
    if naming:
        return next((i for i in naming if i in wide), naming[0]) if usual > 1 else naming[0]
    if not wide or wide[0] > top[min(9, len(top) - 1)]:
        return _under_title(grid, top, margin)
    # Column names are not numbers: such a row is data, under a header with names missing.
    if wide[0] - 1 in cells and any(_NUMBER.fullmatch(str(cell)) for cell in grid[wide[0]]):
        return wide[0] - 1
    return wide[0]


def _under_title(grid: Grid, top: list[int], column: int) -> int:
    """Return the header's row in a table of one column, where only its words mark a title."""
    if n_words(str(grid[top[0]][filled(grid[top[0]])[0]])) < 2:
        return top[0]
    for i in top[:4]:
        name = plain(grid[i][column]) if column < len(grid[i]) else ""
        is_question = name.endswith(("?", "？"))
        if _USUAL_NAME.fullmatch(name) or (is_question and i == top[0]):
            return i
        if is_question and i == top[1] > top[0] + 1:
            return i
    return top[0]


def _is_import_ids(row: Sequence[Any]) -> bool:
    return 2 * sum(bool(_IMPORT_ID.match(str(cell))) for cell in row) > len(filled(row))


def _is_value(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(_NUMBER_OR_DATE.fullmatch(cell.strip()))
    return isinstance(cell, int | float | datetime.date | datetime.time | datetime.timedelta)


def _columns(grid: Grid, first: int) -> list[tuple[str, str, list[Any]]]:
    """Return each used column's cell in the row `first`, its next, and its filled cells below."""
    rows = [row for row in grid[first : first + 10 * TOP] if filled(row)]
    columns = ([row[i] if i < len(row) else "" for row in rows] for i in range(max(map(len, rows))))
    return [
        (str(upper).strip(), str(lower).strip(), [below[i] for i in filled(below)])
        for upper, lower, *below in filter(filled, columns)
    ]


def _holds_values(cells: list[Any]) -> bool:
    return len(cells) >= FEWEST_VALUES and all(map(_is_value, cells))


def _n_signs(grid: Grid, first: int) -> int:
    """Count the signs that the row under `first` is a header row too, less signs of data."""
    if len(filled(grid[first])) < 2:
        return 0
    columns = _columns(grid, first)
    n_echoes = sum(
        bool(_letters(lower)) and _letters(upper) == _letters(lower) for upper, lower, _ in columns
    )
    if n_echoes > 1 or _tool(grid[first : first + 2]):  # no row of data says two names again
        return ENOUGH_SIGNS
    gaps = [i for i, (upper, _, _) in enumerate(columns) if i and not upper]
    has_gaps = any(columns[i][1] for i in gaps)
    over_values = [plain(lower) for _, lower, below in columns if lower and _holds_values(below)]
    signs = n_echoes + len(set(over_values)) + has_gaps
    if n_echoes or over_values:
        signs += sum(_only_one_asks(*column) for column in columns)
        signs += any(_UNIT.fullmatch(cell) for cell in over_values)
        signs += any(_is_value(upper) for upper, _, _ in columns)
    if gaps and all(columns[i][1] for i in gaps) and _lacks_id(columns):
        # The row names the options of questions, which may well be numbers.
        signs += 1
        columns = [column for i, column in enumerate(columns) if not {i, i + 1} & set(gaps)]
    n_against = sum(_is_like_data(lower, below, has_gaps) for _, lower, below in columns)
    return max(signs - WEIGHT_OF_DATA * n_against, 0)


def _lacks_id(columns: list[tuple[str, str, list[Any]]]) -> bool:
    """Return whether the first column numbers every row but the one that may be a header row."""
    _, cell, ids = columns[0]
    n_rows = max(len(below) for _, _, below in columns)
    return not cell and _holds_values(ids) and len(set(ids)) == n_rows


def _is_like_data(cell: str, below: list[Any], has_options: bool) -> bool:
    others = {str(other).strip() for other in below}
    # An option's name is repeated wherever it was ticked, with nothing else in its column.
    is_repeated = cell in others and not (has_options and len(others) == 1)
    is_excuse = (
        cell and _holds_values(below) and n_words(cell) < 5 and _NO_VALUE.fullmatch(plain(cell))
    )
    return bool(_is_value(cell) or is_repeated or is_excuse)


def _letters(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.casefold()))


def _only_one_asks(upper: str, lower: str, below: list[Any]) -> bool:
    """Return whether one cell is a question and the other a code, over cells that seldom ask."""
    code, question = sorted([upper, lower], key=len)
    if question is upper and not re.fullmatch(r"[A-Za-z]\w*\d\w*", code):
        return False
    asks = [str(cell).rstrip().endswith(("?", "？")) for cell in [question, *below]]
    return " " not in code and asks[0] and 5 * sum(asks[1:]) < len(below)


def _is_title(upper: Sequence[Any], lower: Sequence[Any]) -> bool:
    """Return whether the upper of two rows is such as "Exported:, 1 May", and names no column."""
    used, names = filled(upper), filled(lower)
    if not set(used) <= set(names):
        return False
    is_a_run = len(used) == used[-1] - used[0] + 1 < len(names)
    if is_a_run and not any(upper[i] == lower[i] for i in used):
        return True
    return any(_is_value(upper[i]) for i in used)


def _tool(rows: Grid) -> str | None:
    """Return the survey tool that wrote these two or three header rows, if it is recognised."""
    first, second = ([plain(cell) for cell in row] for row in rows[:2])
    if _is_import_ids(rows[-1]):
        return QUALTRICS
    under_questions = {lower for upper, lower in zip(first, second, strict=False) if upper}
    if "open-ended response" in under_questions or (
        "response" in under_questions and first[0] and not second[0]
    ):
        return SURVEYMONKEY
    return LIMESURVEY if set(second) >= _LIMESURVEY_CODES and first[0] else None


def _heading(rows: Grid, end: int) -> Heading:
    """Take one row for the names and the others for the wording, or else join them all."""
    if len(rows) == 1:
        return Heading(end, rows[0])
    tool, width = _tool(rows), max(map(len, rows))
    cells = [[str(cell).strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    known: dict[int, Description] = {i: {} for i in range(width)}
    if tool == QUALTRICS:
        for i, cell in enumerate(cells.pop()):
            if found := _IMPORT_ID.match(cell):
                known[i]["id"] = found[1]
    used = {i for row in cells for i in filled(row)}
    first_is_whole, last_is_whole = (set(filled(cells[i])) == used for i in (0, -1))
    if tool == SURVEYMONKEY or not (tool or first_is_whole or last_is_whole):
        return Heading(end, _joined(cells), tool=tool)
    if tool == QUALTRICS or (tool is None and first_is_whole and not _asks_more(cells)):
        names, wording = cells[0], _joined(cells[1:], spans=False) or cells[0]
    elif first_is_whole or tool:
        names, wording = cells[-1], _joined(cells[:-1], spans=False)
    else:
        names, wording = cells[-1], _joined(cells)
    for i, (name, words) in enumerate(zip(names, wording, strict=True)):
        if words and _letters(words) != _letters(name):
            known[i]["wording"] = words
    return Heading(end, names, known, tool)


def _asks_more(cells: list[list[str]]) -> bool:
    first, last = (sum(cell.endswith(("?", "？")) for cell in cells[i]) for i in (0, -1))
    return first > last


def _joined(cells: list[list[str]], spans: bool = True) -> list[str]:
    """Join each column's cells. With `spans`, a cell also stands over the gaps to its right."""
    titles: list[str] = []
    before: list[str] = []
    for column in zip(*cells, strict=True):
        parts = list(column)
        if spans and before and any(parts):
            start = filled(parts)[0]
            parts[:start] = before[:start]
        before = parts
        kept = [part for n, part in enumerate(parts) if not n or plain(part) not in _NO_OPTION]
        titles.append(" - ".join(dict.fromkeys(filter(None, kept))))
    return titles


def _doubt(grid: Grid, top: list[int], row: int, text_column: Any) -> Message | None:
    """Return a note if the header's row may be data, or the next row may belong to the header."""
    if row == top[-1]:
        return None
    columns = _columns(grid, row)
    names = [plain(upper) for upper, _, _ in columns]
    if len(columns) == 1:
        is_known = _USUAL_NAME.fullmatch(names[0]) or names[0] == plain(text_column)
        may_be_data = not is_known
    else:
        may_be_data = any(n_words(name) > 2 for name in names) and any(
            _is_value(upper) and _holds_values(below) for upper, _, below in columns[:1]
        )
    if may_be_data:
        longest = max((upper for upper, _, _ in columns), key=len)
        return Message(
            f"row {row + 1}, {longest[:60]!r}, was taken as the header.",
            "header_may_be_text",
            way_out='If it is a text, give header="none" (--header none); if it is a title, give '
            "the header's row.",
        )
    if row + 1 in top and _n_signs(grid, row):
        rows = f"{row + 1}-{row + 2}"
        return Message(
            f"row {row + 2} was read as data, but is unlike the rows below.",
            "row_may_be_header",
            way_out=f'If it belongs to the header, give header="{rows}" (--header).',
            rows=rows,
        )
    return None
