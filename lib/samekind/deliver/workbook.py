"""The sheets that follow the rows in a workbook: codebook, shares, tables and method."""

from typing import Any

import numpy as np
import pandas as pd

from samekind.deliver.cells import plain_rows
from samekind.deliver.findings import Findings
from samekind.deliver.sheets import Workbook, check_size
from samekind.deliver.tables import Breakdown

PERCENT = "0.0%"
# In pixels: a chart's height for each bar and for its title and axis, and a row's height.
BAR_HEIGHT, CHART_MARGIN, ROW_HEIGHT = 22, 110, 20
_FORMATS = dict.fromkeys(["share", "low", "high", "before", "after", "change"], PERCENT)


def add_findings(book: Workbook, findings: list[Findings]) -> None:
    frames = [own.results.frame.assign(codebook=own.results.title) for own in findings]
    if frames := [frame for frame in frames if len(frame)]:
        book.add_table(
            "Codebook", plain_rows(findings[0].delivery.export_mask.table(pd.concat(frames)))
        )
    _add_shares(book, findings)
    _add_tables(book, findings)
    method = [[own.results.title, *item] for own in findings for item in own.method.items()]
    sheet = book.add_table("Method", [["of", "what", "how"], *method])
    sheet.set_column(2, 2, 110, book.style(text_wrap=True))


def _add_shares(book: Workbook, findings: list[Findings]) -> None:
    """List all the shares in one table, with a bar chart of each codebook's beside it."""
    frames = [own.shares.rename_axis("theme") for own in findings]
    table = pd.concat(
        frames, keys=[own.results.title for own in findings], names=["of"]
    ).reset_index()
    sheet = book.add_table(
        "Shares", plain_rows(table), [_FORMATS.get(str(name), "") for name in table]
    )
    first, top = 1, 1
    for shares in frames:
        last, chart = first + len(shares) - 1, book.book.add_chart({"type": "bar"})
        series: dict[str, Any] = {
            "categories": ["Shares", first, 1, last, 1],
            "values": ["Shares", first, 3, last, 3],
            "fill": {"color": "#2f6fb0"},
            "gap": 40,
        }
        if shares["low"].notna().any():
            series["x_error_bars"] = {
                "type": "custom",
                "minus_values": (shares["share"] - shares["low"]).fillna(0).round(5).tolist(),
                "plus_values": (shares["high"] - shares["share"]).fillna(0).round(5).tolist(),
            }
        chart.add_series(series)
        # From its cell, since XlsxWriter would take a name that begins with = for a formula.
        chart.set_title({"name": ["Shares", first, 0], "name_font": {"size": 12}})
        chart.set_x_axis({"num_format": "0%", "min": 0})
        chart.set_y_axis({"reverse": True, "interval_unit": 1})
        chart.set_legend({"none": True})
        chart.set_size({"width": 760, "height": CHART_MARGIN + BAR_HEIGHT * len(shares)})
        sheet.insert_chart(top, table.shape[1] + 1, chart)
        first, top = last + 1, top + 2 + chart.height // ROW_HEIGHT


def _add_tables(book: Workbook, findings: list[Findings]) -> None:
    """Write each table under the one before, with its title and its base."""
    blocks = [block for own in findings for block in _blocks(own)]
    if not blocks:
        return
    sheet, row = book.book.add_worksheet("Tables"), 0
    sheet.set_column(0, 0, 45)
    sheet.set_column(1, max(len(rows[0]) for _, _, rows, _ in blocks), 15)
    for title, about, rows, formats in blocks:
        check_size(row + len(rows) + 2, len(rows[0]))
        sheet.set_row(row, None, book.style(bold=True, font_size=13))
        sheet.set_row(row + 2, None, book.style(bold=True, text_wrap=True))
        for cells, own in zip([[title], [about], *rows], [[], [], *formats], strict=True):
            book.write_row(sheet, row, cells, own)
            row += 1
        row += 1


#: A title, what the table is about, its header and rows, and each cell's number format.
Block = tuple[str, str, list[list[Any]], list[list[str]]]


def _blocks(findings: Findings) -> list[Block]:
    blocks = (
        _of_breakdown(findings.results.title, findings.breakdown, findings.interval)
        if findings.breakdown
        else []
    )
    between = "" if findings.changes is None else findings.changes.attrs["between"]
    ratings = dict.fromkeys(["mean", "low", "high"], "0.00")
    for title, frame, formats in [
        (f"what rose and fell {between}", findings.changes, _FORMATS),
        ("sentiment", findings.sentiment, {}),
        ("mean rating", findings.means, ratings),
        ("mentioned together", findings.together, _FORMATS | {"lift": "0.0"}),
        ("precision and recall, by the audit", findings.accuracy, None),
    ]:
        if frame is not None:
            flat = frame.reset_index(drop=frame.index.name is None, allow_duplicates=True)
            own = [PERCENT if formats is None else formats.get(str(name), "") for name in flat]
            rows, about = plain_rows(flat), frame.attrs.get("about", "")
            blocks.append((f"{findings.results.title}: {title}", about, rows, [own] * len(rows)))
    return blocks


def _of_breakdown(title: str, table: Breakdown, interval: str) -> list[Block]:
    """Return each column's percentages, counts and intervals. A mark is in its cell's format."""
    blocks: list[Block] = []
    for column in table.shares.columns.unique(0):
        marks = np.asarray(table.marks[column])
        percent = [["", *(f'{PERCENT}" {m}"' if m else PERCENT for m in row)] for row in marks]
        plain: list[list[str]] = [[]] * len(marks)
        ends: list[list[str]] = [["", *[PERCENT] * marks.shape[1]]] * len(marks)
        bases = plain_rows(pd.DataFrame(table.base_rows[column]).reset_index())[1:]
        sizes = [
            ["", *['#,##0"*"' if low else "#,##0" for low in np.asarray(table.is_low[column])]]
        ] * len(bases)
        parts = [("percent", table.shares, percent), ("rows", table.counts, plain)]
        if table.low.notna().any(axis=None):
            parts += [
                (f"{interval}, low", table.low, ends),
                (f"{interval}, high", table.high, ends),
            ]
        for what, cells, formats in parts:
            header, *rows = plain_rows(
                pd.DataFrame(cells[column]).reset_index(allow_duplicates=True)
            )
            rows, formats = [header, *bases, *rows], [[], *sizes, *formats]
            blocks.append((f"{title} by {column}: {what}", table.about, rows, formats))
    return blocks
