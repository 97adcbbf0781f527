"""The sheets that follow the data in a workbook: contents, findings, tables and method."""

from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import Any, NamedTuple

import pandas as pd
import regex

from samekind.corpus.readers.sheets import CONTENTS, EXPORT_SHEETS
from samekind.deliver import charts, grids, headlines
from samekind.deliver.cells import plain_rows
from samekind.deliver.document import Chapter, Document
from samekind.deliver.grids import Cell, Column, Grid, Row
from samekind.deliver.sheets import Workbook, check_size

# In characters: the widths of the labels, of a column of figures, and of a column of prose.
LABEL_WIDTH, FIGURE_WIDTH, PROSE_WIDTH = 42, 15, 105
LINE_POINTS, ROW_PIXELS = 15, 20
MAX_NAME, N_PAIRS = 31, 30
ABOUT_COUNTS = " Under each share is its number of respondents, unweighted."
TITLE: dict[str, Any] = {"bold": True, "font_size": 14, "font_color": charts.BLUE}
HEADER: dict[str, Any] = {"bold": True, "font_color": "#ffffff", "bg_color": charts.BLUE}
QUIET: dict[str, Any] = {"font_color": charts.QUIET}
WRAPPED: dict[str, Any] = {"text_wrap": True, "valign": "top"}
_FILLS = {"▲": {"bg_color": "#d8ece7"}, "▼": {"bg_color": "#f9e3dc"}}
#: The sheets that have one kind of table, and the section that each belongs to.
_SHEETS = {
    "Shares": "shares",
    "Trends": "trends",
    "Drivers": "drivers",
    "Intervals": "tables",
    "Other tables": "tables",
}
# Excel keeps the last of these names for itself.
_OTHER_SHEETS = ("Findings", "Score", "Codebook", "Method", "History")
_NOT_IN_NAME = regex.compile(r"[\[\]:*?/\\'\p{C}\s]+")


class Table(NamedTuple):
    """A grid on a sheet."""

    sheet: str
    #: The question and the codebook.
    heading: str
    grid: Grid


def add_sheets(book: Workbook, document: Document) -> None:
    """Add the sheets after the data, which stay first for programs. It opens on the contents."""
    contents = _page(book, CONTENTS, [MAX_NAME + 3, 70, 70])
    links, data = [], list(_data_sheets(book))
    if document.has("findings"):
        _add_findings(book, document)
        links.append(("Findings", 0, "", "The main findings, in sentences"))
    for name, tables in groupby(_tables(document), lambda own: own.sheet):
        rows = _add_tables(book, name, list(tables))
        links += [(name, row, own.heading, own.grid.title) for row, own in rows]
    if _add_codebook(book, document):
        links.append(("Codebook", 0, "", "The themes and their descriptions"))
    if document.has("method"):
        _add_method(book, document)
        links.append(("Method", 0, "", "How the figures came about"))
    links += [(name, 0, "", what) for name, what in data]

    book.write(contents, 0, 0, document.title, **TITLE | {"font_size": 18})
    book.write(contents, 1, 0, document.subtitle, **QUIET)
    for column, label in enumerate(["Sheet", "Of", "Holds"]):
        book.write(contents, 3, column, label, **HEADER)
    for row, (name, top, *texts) in enumerate(links, 4):
        contents.set_row(row, LINE_POINTS * max(_n_lines(text, 70) for text in texts))
        contents.write_url(row, 0, f"internal:'{name}'!A{top + 1}")
        book.write(contents, row, 0, name, font_color=charts.BLUE, underline=1, valign="top")
        for column, text in enumerate(texts, 1):
            book.write(contents, row, column, text, **WRAPPED)
    contents.activate()


def _data_sheets(book: Workbook) -> Iterator[tuple[str, str]]:
    about = ["The data, with each respondent's codes", "Each group's size, keywords and examples"]
    yield from (
        own for own in zip(EXPORT_SHEETS, about, strict=True) if own[0] in book.book.sheetnames
    )


def _tables(document: Document) -> Iterator[Table]:
    """Yield each open-end's banner tables for a sheet of its own, and then the others by kind."""
    taken = {name.casefold() for name in [*EXPORT_SHEETS, CONTENTS, *_SHEETS, *_OTHER_SHEETS]}
    names = _distinctive(
        [own[0].short_question for own in document.by_question.values() if not own[0].is_summary]
    )
    for chapters in document.by_question.values() if document.has("tables") else ():
        wanted = chapters[0].short_question
        name = _free_name(names.get(wanted, wanted) or "Tables", taken)
        for own in chapters:
            yield Table(name, own.heading, grids.banner_table(own, own.findings.breakdown))
    if document.has("score") and document.score is not None:
        yield Table("Score", "", grids.score(document.whole[0], document.score))
    for sheet, section in _SHEETS.items():
        for chapter in document.chapters if document.has(section) else ():
            found = filter(None, _grids(sheet, chapter))
            yield from (Table(sheet, chapter.heading, grid) for grid in found)


def _grids(sheet: str, chapter: Chapter) -> list[Grid | None]:
    findings = chapter.findings
    match sheet:
        case "Shares":
            return [grids.shares(chapter)]
        case "Trends":
            waves = findings.by_wave
            return [grids.banner_table(chapter, waves) if waves else None, grids.changes(chapter)]
        case "Drivers":
            return [] if findings.drivers is None else [grids.drivers(chapter, findings.drivers)]
        case "Intervals":
            return [grids.intervals(chapter, findings.breakdown)]
    more = [grids.sentiment(chapter), grids.means(chapter), grids.together(chapter, N_PAIRS)]
    return [*more, grids.accuracy(chapter)]


def _distinctive(names: list[str]) -> dict[str, str]:
    """Shorten the names that are too long for a sheet, by the first words that all share."""
    words = [name.split() for name in names]
    n_common = sum(1 for _ in takewhile(lambda own: len(set(own)) == 1, zip(*words, strict=False)))
    return {
        name: " ".join(own[n_common:])
        for name, own in zip(names, words, strict=True)
        if len(name) > MAX_NAME and own[n_common:]
    }


def _free_name(wanted: str, taken: set[str]) -> str:
    """Return a name that a sheet may have, and add it to those taken."""
    stem = _NOT_IN_NAME.sub(" ", wanted).strip() or "Question"
    for number in range(1, len(taken) + 2):
        name, ending = stem, f" {number}" * (number > 1)
        while len((name + ending).encode("utf-16-le")) > 2 * MAX_NAME:
            name = name.rstrip("…")[:-1].rstrip() + "…"
        if (name := name + ending).casefold() not in taken:
            break
    taken.add(name.casefold())
    return name


def _page(book: Workbook, name: str, widths: list[int]) -> Any:
    sheet = book.book.add_worksheet(name)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    return sheet


def _add_tables(book: Workbook, name: str, tables: list[Table]) -> list[tuple[int, Table]]:
    """Write each table under the one before. Return their rows."""
    n_columns = max(4, *(len(own.grid.columns) for own in tables))
    check_size(0, n_columns + 1)
    sheet, tops = _page(book, name, [LABEL_WIDTH, *[FIGURE_WIDTH] * n_columns]), [0]
    for table in tables:
        grid, top = table.grid, tops[-1]
        book.write(sheet, top, 0, grid.title, **TITLE)
        book.write(sheet, top + 1, 0, table.heading, bold=True)
        row = first = _write_header(book, sheet, top + 2, grid)
        for own in grid.rows:
            row = _write_row(book, sheet, row, own, grid.columns)
        last = min(n_columns, 10)
        note = grid.note + ABOUT_COUNTS * any(own.cells[0].n is not None for own in grid.rows)
        sheet.merge_range(row, 0, row, last, "")
        sheet.set_row(row, LINE_POINTS * _n_lines(note, LABEL_WIDTH + FIGURE_WIDTH * last))
        book.write(sheet, row, 0, note, **QUIET, **WRAPPED, font_size=10)
        if name == "Shares":
            chart = _bar_chart(book, name, first, grid)
            sheet.insert_chart(first - 1, n_columns + 1, chart, {"x_offset": 10})
        tops.append(row + 3)
    sheet.freeze_panes(0 if tables[1:] else first, 1)
    if not tables[1:]:
        sheet.repeat_rows(0, first - 1)
    return list(zip(tops, tables, strict=False))


def _write_header(book: Workbook, sheet: Any, row: int, grid: Grid) -> int:
    """Return the next free row."""
    if any(name for name, _ in grid.groups):
        book.write(sheet, row, 0, "", **HEADER)
        column, style = 1, HEADER | {"align": "center", "left": 1, "left_color": "#ffffff"}
        for name, n in grid.groups:
            if n > 1:
                sheet.merge_range(row, column, row, column + n - 1, "", book.style(**style))
            book.write(sheet, row, column, name, **style)
            column += n
        row += 1
    labels, letters = zip(*((own.label, own.letter) for own in grid.columns), strict=True)
    for corner, cells in [(grid.corner, labels), *[("", letters)] * any(letters)]:
        book.write(sheet, row, 0, corner, **HEADER)
        for column, text in enumerate(cells, 1):
            book.write(sheet, row, column, text, **HEADER, align="right", text_wrap=True)
        sheet.set_row(row, LINE_POINTS * max(_n_lines(own, FIGURE_WIDTH) for own in cells))
        row += 1
    return row


def _write_row(book: Workbook, sheet: Any, row: int, own: Row, columns: list[Column]) -> int:
    """Write a row's figures, and under them any counts and letters. Return the next free row."""
    style = {"top": 1, "top_color": charts.RULE, "bold": own.kind == "net"}
    style |= QUIET if own.kind == "base" else {}
    book.write(sheet, row, 0, own.label, indent=own.depth, text_wrap=True, **style)
    for column, cell in enumerate(own.cells, 1):
        value = "–" if pd.isna(cell.value) else cell.value
        fill = _FILLS.get(cell.mark, QUIET | {"italic": True} if columns[column - 1].is_low else {})
        book.write(
            sheet, row, column, value, num_format=_format(cell), align="right", **style | fill
        )
    counts, letters = zip(*((cell.n, cell.letters) for cell in own.cells), strict=True)
    for cells, look in [(counts, QUIET), (letters, {"font_color": charts.BLUE, "bold": True})]:
        if any(cell not in (None, "") for cell in cells):
            row += 1
            small = {"num_format": "#,##0", "align": "right", "font_size": 9, **look}
            for column, value in enumerate(cells, 1):
                book.write(sheet, row, column, value, **small)
    return row + 1


def _format(cell: Cell) -> str:
    """Return a cell's number format. It holds any mark, so that the cell stays a number."""
    mark = f'" {cell.mark}"' if cell.mark else ""
    parts = cell.format.spreadsheet.split(";")
    if not cell.text.strip("0."):  # a change that rounds to nothing has no sign
        parts = parts[-1:] * len(parts)
    return ";".join(own + mark for own in parts)


def _n_lines(text: str, width: int) -> int:
    return min(25, max(1, -(-len(text) // width)))


def _bar_chart(book: Workbook, sheet: str, first: int, grid: Grid) -> Any:
    last, chart = first + len(grid.rows) - 1, book.book.add_chart({"type": "bar"})
    series: dict[str, Any] = {
        "categories": [sheet, first, 0, last, 0],
        "values": [sheet, first, 1, last, 1],
        "fill": {"color": charts.PALE_BLUE},
        "gap": 40,
    }
    if grid.columns[2:]:
        figures = pd.DataFrame([[own.value for own in row.cells] for row in grid.rows])
        series["x_error_bars"] = {
            "type": "custom",
            "minus_values": (figures[0] - figures[2]).fillna(0).round(5).tolist(),
            "plus_values": (figures[3] - figures[0]).fillna(0).round(5).tolist(),
        }
    chart.add_series(series)
    rule = {"visible": True, "line": {"color": charts.RULE}}
    chart.set_x_axis({"num_format": "0%", "min": 0, "major_gridlines": rule})
    chart.set_y_axis({"reverse": True, "interval_unit": 1})
    chart.set_title({"none": True})
    chart.set_legend({"none": True})
    chart.set_chartarea({"border": {"none": True}})
    chart.set_size({"width": 560, "height": ROW_PIXELS * (len(grid.rows) + 2)})
    return chart


def _add_findings(book: Workbook, document: Document) -> None:
    lines: list[tuple[str, str]] = []
    for topic in headlines.topics(document):
        lines.append((topic.heading, ""))
        for own in topic.headlines:
            lines.append((own.base, f"{own.question} {own.sentence}".strip()))
        lines += [("", topic.note)] * bool(topic.note)
    sheet = _page(book, "Findings", [PROSE_WIDTH, 45])
    book.write(sheet, 0, 0, "Findings", **TITLE)
    for row, (aside, text) in enumerate(lines, 2):
        sheet.set_row(row, LINE_POINTS * max(_n_lines(text, PROSE_WIDTH), _n_lines(aside, 45)) + 4)
        book.write(sheet, row, 0, text or aside, **(WRAPPED if text else HEADER))
        book.write(sheet, row, 1, text and aside, **(WRAPPED | QUIET if text else HEADER))


def _add_codebook(book: Workbook, document: Document) -> bool:
    """Add the code frames, in the form that `add_codebook` reads. Return whether there is one."""
    frames = [own.frame.assign(codebook=own.title) for own in document.whole if len(own.frame)]
    if frames:
        book.add_table("Codebook", plain_rows(document.mask.table(pd.concat(frames))))
    return bool(frames)


def _add_method(book: Workbook, document: Document) -> None:
    sheet, row = _page(book, "Method", [16, PROSE_WIDTH]), 2
    book.write(sheet, 0, 0, "Method", **TITLE)
    parts = {own.title: own.findings.method for own in document.whole}
    for title, method in [*parts.items(), ("Throughout", document.method)]:
        for heading, text in [(title, ""), *method.items()]:
            book.write(
                sheet, row, 0, heading, **({"bold": True, "valign": "top"} if text else HEADER)
            )
            book.write(sheet, row, 1, text, **(WRAPPED if text else HEADER))
            sheet.set_row(row, LINE_POINTS * _n_lines(text, PROSE_WIDTH) + 4)
            row += 1
