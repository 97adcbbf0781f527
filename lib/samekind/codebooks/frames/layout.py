"""Turn a code frame's cells into rows, with a row of its own for each net."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from samekind.codebooks.frames.header import ID, Columns, filled, is_own_header, named_columns
from samekind.codebooks.frames.nesting import BULLET, Row, by_parent, nested, tidy_id
from samekind.codebooks.frames.themes import COLUMNS, Wanted, label
from samekind.corpus.columns import plain
from samekind.corpus.readers.headers import Grid
from samekind.errors import InputError, Note, count, some

_ADD_HEADER = "If that is wrong, add a first row with headers such as Code, Net, Label, Definition."


def themes_of_table(header: Sequence[Any], body: Grid, note: Note) -> list[Wanted]:
    """Read the cells under a header."""
    header, *body = _padded([header, *body])
    if not body:
        return []
    if (columns := named_columns(header, body)) is None:
        raise InputError(
            f"The table of themes has no column 'name' that is filled in, only: "
            f"{some(filter(None, map(label, header)))}. It may be called Label, Theme or Code, and "
            f"the table may also have Net, {', '.join(COLUMNS[1:])}."
        )
    _note_unused(header, body, columns, note)
    rows = list(_rows(body, columns))
    if columns.parent is not None:
        return by_parent(rows)
    # Under "name", a colon is part of the name, as it is in a table of several columns.
    is_list = is_own_header(header) and "name" not in map(plain, header)
    return nested(rows, note, is_list=is_list)


def themes_of_cells(grid: Grid, note: Note) -> list[Wanted]:
    """Read cells without a header. What each column holds is told from the cells."""
    if not (body := _padded([_with_bullet_joined(row) for row in grid if filled(row)])):
        return []
    if _is_unknown_header(body):
        note(f"The first row of the themes was taken as a header: {_quoted(body[0])}.")
        body = body[1:]
    numbers, names = _ids_and_rest(body)
    if (n_levels := _n_levels(names)) == 1:
        names = _padded([_indented(row) for row in names])
    body = [[number, *row, ""] for number, row in zip(numbers, names, strict=True)]
    columns = Columns(range(1, n_levels + 1), number=0, description=n_levels + 1)
    if n_levels > 1:
        note(f"The first {count(n_levels, 'column')} of names are nets and themes. {_ADD_HEADER}")
    _note_unused([""] * len(body[0]), body, columns, note)
    return nested(list(_rows(body, columns)), note, is_list=True)


def _rows(body: Grid, columns: Columns) -> Iterator[Row]:
    def cell(row: Sequence[Any], column: int | None) -> Any:
        return "" if column is None else row[column]

    open_nets: list[str] = []
    for row, path in zip(body, _paths(body, columns.levels), strict=True):
        number, description = (label(cell(row, i)) for i in (columns.number, columns.description))
        examples, parent = cell(row, columns.examples), label(cell(row, columns.parent))
        if not path and number and not ID.fullmatch(number):
            open_nets = []
            yield Row(number, description=description, is_heading=True)
        elif path:
            *nets, name = path
            for level, net in enumerate(nets):
                if list(map(plain, nets[: level + 1])) != open_nets[: level + 1]:
                    yield Row(label(net), level)
            open_nets = list(map(plain, path))
            level = len(nets) + int(label(cell(row, columns.depth)) or 0)
            rule = _text(cell(row, columns.rule))
            yield Row(name, level, tidy_id(number), description, examples, parent, rule)
        elif number or description or parent:
            raise InputError(f"A row of the themes has no name: {_quoted(row)}.")


def _paths(body: Grid, levels: Sequence[int]) -> Iterator[list[str]]:
    """Yield each row's nets and name.

    Where each net is written once, it holds for the rows below. Where nets are written on every
    row, a blank cell is no net.
    """
    rows = [[_text(row[i]) for i in levels] for row in body]
    n_carried = next((i for i in range(len(levels)) if _repeats(rows, i)), len(levels))
    above = [""] * len(levels)
    for row in rows:
        if used := filled(row):
            for i in range(min(used[-1], n_carried)):
                if not row[i] and list(map(plain, row[:i])) == list(map(plain, above[:i])):
                    row[i] = above[i]
            above = row
        path = [name for name in row if name]
        # A theme that is alone in a net of the same name is that net.
        yield path[:-1] if path[1:] and plain(path[-1]) == plain(path[-2]) else path


def _repeats(rows: Grid, column: int) -> bool:
    return any(label(a[column]) and plain(a[column]) == plain(b[column]) for a, b in pairwise(rows))


def _text(cell: Any) -> str:
    """Return a cell with its indent."""
    return cell.rstrip() if isinstance(cell, str) and label(cell) else label(cell)


def _padded(grid: Grid) -> list[list[Any]]:
    """Return rows of one length, without the columns that are empty."""
    columns = sorted({i for row in grid for i in filled(row)})
    return [[row[i] if i < len(row) else "" for i in columns] for row in grid]


def _with_bullet_joined(row: Sequence[Any]) -> list[str]:
    """Join a bullet to its name, since a word processor copies a tab between them."""
    cells, (first, *rest) = list(map(_text, row)), filled(row)
    if rest and (cells[first].strip() == "o" or BULLET.fullmatch(cells[first].strip() + " ")):
        cells[first : rest[0] + 1] = [f"{cells[first].replace('o', '◦')} {cells[rest[0]]}"]
    return cells


def _is_unknown_header(body: Grid) -> bool:
    """Return whether the first row has words over a column of ids."""
    first, *ids = (label(row[0]) for row in body)
    is_over_ids = len(ids) > 1 and all(map(ID.fullmatch, ids)) and not ID.fullmatch(first)
    return is_over_ids and len(filled(body[0])) > 1


def _ids_and_rest(body: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Take out the ids, which begin every row or else fill a column."""
    starts = [filled(row)[0] for row in body]
    several = [row for row in body if filled(row)[1:]]
    if len(several) < len(body) or not all(
        ID.fullmatch(label(row[i])) for row, i in zip(body, starts, strict=True)
    ):
        cells = ([label(row[i]) for row in several if row[i]] for i in range(len(body[0])))
        found = (i for i, own in enumerate(cells) if own and all(map(ID.fullmatch, own)))
        if (column := next(found, None)) is None:
            return [""] * len(body), body
        starts = [column] * len(body)
    numbers = [row[i] for row, i in zip(body, starts, strict=True)]
    return numbers, [row[:i] + row[i + 1 :] for row, i in zip(body, starts, strict=True)]


def _n_levels(body: Grid) -> int:
    """Count the columns of nets and names. It is 1 for a list, even one indented by cells."""
    rows = [row for row in body if filled(row)]
    n_levels = 1
    for upper, lower in pairwise(map(filled, rows)):
        # The upper row has a net, and beside it the first of that net's themes.
        if upper[0] < lower[0] and lower[0] in upper and upper[-1] >= lower[-1]:
            n_levels = max(n_levels, lower[0] + 1)
    while rows and n_levels < len(rows[0]) and _repeats(rows, n_levels - 1):
        n_levels += 1
    return n_levels


def _indented(row: Sequence[str]) -> list[str]:
    """Return a row's filled cells, with a tab before the first for each empty cell."""
    used = filled(row)
    return ["\t" * used[0] + row[used[0]], *(row[i] for i in used[1:])] if used else [""]


def _note_unused(header: Sequence[Any], body: Grid, columns: Columns, note: Note) -> None:
    unused = []
    # A draft's column of shares is only for the reader.
    known = columns.used | {i for i, name in enumerate(header) if label(name) == "share"}
    for i, name in enumerate(map(label, header)):
        if i not in known and (first := next((r[i] for r in body if label(r[i])), "")) != "":
            unused.append(f"“{name}”" if name else f"the one that begins with “{label(first):.40}”")
    if unused:
        note(f"{count(len(unused), 'column')} of the themes not used: {some(unused, most=20)}.")


def _quoted(row: Sequence[Any]) -> str:
    return some(f"“{cell:.40}”" for cell in map(label, row) if cell)
