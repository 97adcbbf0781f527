"""The client's tables as rows of cells, which each file format only has to draw."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from samekind.deliver import banner
from samekind.deliver.banner import LOW
from samekind.deliver.document import Chapter, Entry
from samekind.deliver.ratings import NPS_CLASSES, TOTAL
from samekind.deliver.tables import Breakdown
from samekind.errors import and_list

ABOUT_LETTERS = "A letter names a column of the same variable whose figure is significantly lower."
_WEIGHTED_BASES = {
    "respondents": "Unweighted base",
    "weighted": "Weighted base",
    "effective": "Effective base",
}


class Format(NamedTuple):
    """How a number is shown, in Python's terms and in a spreadsheet's."""

    python: str
    spreadsheet: str

    def __call__(self, number: float) -> str:
        """Format a number. A half is rounded away from zero, as a spreadsheet does."""
        text = format(number * (1 + 1e-12), self.python).replace("-", "−")
        return "–" if np.isnan(number) else text if text.strip("+0.") else text.lstrip("+")


COUNT, TENTHS, MEAN = Format(",.0f", "#,##0"), Format("z.1f", "0.0"), Format("z,.2f", "#,##0.00")
PERCENT, FINE_PERCENT = Format(".0%", "0%"), Format(".1%", "0.0%")
WHOLE_CHANGE, CHANGE = Format("+z.0f", "+0;−0;0"), Format("+z.1f", "+0.0;−0.0;0.0")
FINE_CHANGE = Format("+z,.2f", "+#,##0.00;−#,##0.00;0.00")


class Cell(NamedTuple):
    value: float | str
    format: Format = COUNT
    #: ▲, ▼ or *.
    mark: str = ""
    #: The columns that it is higher than.
    letters: str = ""
    #: The respondents behind a share, unweighted.
    n: int | None = None

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else self.format(self.value)


class Column(NamedTuple):
    label: str
    #: The heading that it shares with its neighbours.
    group: str = ""
    letter: str = ""
    is_low: bool = False

    @property
    def is_interval(self) -> bool:
        return self.group.endswith("% interval")


class Row(NamedTuple):
    label: str
    cells: list[Cell]
    #: Rows of the kind "base", which include intervals, are shown small.
    kind: Literal["", "base", "net"] = ""
    depth: int = 0


@dataclass(frozen=True, eq=False)
class Grid:
    title: str
    #: The heading of the rows' labels.
    corner: str
    columns: list[Column]
    rows: list[Row]
    #: The base, and what the marks mean.
    note: str

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each run of columns under one heading, with its length."""
        return [(name, len(list(own))) for name, own in groupby(c.group for c in self.columns)]

    def narrowed(self, most: int) -> Iterator["Grid"]:
        """Yield parts with the first column and up to `most` more, in whole groups if they fit."""
        parts: list[list[int]] = [[]]
        for _, own in groupby(range(1, len(self.columns)), lambda i: self.columns[i].group):
            places = list(own)
            for run in np.array_split(places, -(-len(places) // most)):
                if len(parts[-1]) + len(run) > most:
                    parts.append([])
                parts[-1] += run.tolist()
        yield from (self._with_columns([0, *own]) for own in parts)

    def without_low_bases(self) -> "Grid":
        kept = [i for i, own in enumerate(self.columns) if not (i and own.is_low)]
        if len(kept) == len(self.columns):
            return self
        left_out = f"Columns with a base under {banner.LOW_BASE} are left out."
        return replace(self._with_columns(kept), note=self.note.replace(banner.ABOUT_LOW, left_out))

    def _with_columns(self, kept: list[int]) -> "Grid":
        rows = [row._replace(cells=[row.cells[i] for i in kept]) for row in self.rows]
        return replace(self, columns=[self.columns[i] for i in kept], rows=rows)


def shares(chapter: Chapter) -> Grid:
    findings = chapter.findings
    columns = [Column("Share"), Column("Respondents"), *_ends(findings.interval)]
    columns = columns if findings.shares["low"].notna().any() else columns[:2]
    rows = [
        _row(own, [Cell(own.share, FINE_PERCENT), Cell(own.n), *_cells(own[-2:], FINE_PERCENT)])
        for own in chapter.entries
    ]
    rows = [row._replace(cells=row.cells[: len(columns)]) for row in rows]
    return Grid("Shares", _corner(chapter), columns, rows, findings.shares.attrs["about"])


def banner_table(chapter: Chapter, table: Breakdown | None) -> Grid:
    """Return the Total, and beside it the columns of a breakdown that have anyone."""
    base = chapter.findings.base
    sizes = banner.sizes_of(base.counted[None], base.weights)
    cells = [[Cell(own.share, PERCENT, n=own.n)] for own in chapter.entries]
    columns, title, note = [Column(TOTAL)], TOTAL, base.about
    if table is not None:
        shown, keys = table.bases.index[table.bases > 0], [own.key for own in chapter.entries]
        parts = (table.shares, table.marks, table.letters, table.counts)
        for row, *own in zip(cells, *(p.loc[keys, shown].to_numpy() for p in parts), strict=True):
            row += [Cell(share, PERCENT, *rest) for share, *rest in zip(*own, strict=True)]
        bases = (table.bases, table.weighted_bases, table.effective_bases)
        more = pd.DataFrame(dict(zip(sizes, (own[shown] for own in bases), strict=True)))
        sizes = pd.concat([sizes, more], ignore_index=True)
        columns += _columns(table.column_letters[shown])
        title, note = _by(shown), _with_letters(table.about, columns)
    rows = [_row(own, row) for own, row in zip(chapter.entries, cells, strict=True)]
    return _with_bases(Grid(title, _corner(chapter), columns, rows, note), chapter, sizes)


def intervals(chapter: Chapter, table: Breakdown | None) -> Grid | None:
    """Return the intervals of a banner table's cells."""
    if table is None or table.low.isna().all(axis=None):
        return None
    shown, rows = table.bases.index[table.bases > 0], []
    for own in chapter.entries:
        ends = zip(table.low[shown].T[own.key], table.high[shown].T[own.key], strict=True)
        rows.append(_row(own, [Cell(span(*both, FINE_PERCENT)) for both in ends]))
    title, columns = f"Intervals {_by(shown, 'by')}", [Column(str(v), str(n)) for n, v in shown]
    return Grid(title, _corner(chapter), columns, rows, chapter.findings.shares.attrs["about"])


def changes(chapter: Chapter) -> Grid | None:
    findings = chapter.findings
    if (frame := findings.changes) is None:
        return None
    old, new = frame.attrs["waves"]
    columns = [Column(old), Column(new), Column("Change, points"), *_ends(findings.interval)]
    columns = columns if frame["low"].notna().any() else columns[:3]
    rows = []
    for key, own in frame.drop(list(findings.only_parents)).iterrows():
        change = Cell(100 * own["change"], CHANGE, LOW if frame.attrs["is_low"] else own["mark"])
        cells = [*_cells(own[["before", "after"]], FINE_PERCENT), change]
        cells += _cells(100 * own[["low", "high"]], CHANGE)
        rows.append(Row(chapter.name(key), cells[: len(columns)]))
    note = f"{frame.attrs['about']} {findings.about_intervals}".strip()
    return Grid(f"What rose and fell from {old} to {new}", _corner(chapter), columns, rows, note)


def sentiment(chapter: Chapter) -> Grid | None:
    if (frame := chapter.findings.sentiment) is None:
        return None
    columns = [Column("Respondents"), *(Column(_capital(name)) for name in frame)]
    rows = [
        Row(own.name, [Cell(own.n), *_cells(frame.loc[own.key], PERCENT)])
        for own in chapter.largest
    ]
    return Grid("Sentiment by theme", "Theme", columns, rows, frame.attrs["about"])


def score(chapter: Chapter, frame: pd.DataFrame) -> Grid:
    """Return a rating's score, and the classes of NPS, as a banner table."""
    frame = frame[frame["respondents"] > 0]
    is_nps, name = "promoters" in frame, chapter.findings.delivery.rating
    format = WHOLE_CHANGE if is_nps else MEAN
    figures = frame[["score", "mark", "letters"]].to_numpy()
    scores = [Cell(own, format, mark, letters) for own, mark, letters in figures]
    rows = [Row("NPS" if is_nps else "Mean", scores, "net")]
    rows += [
        Row(label, _cells(frame[end], format), "base", 1)
        for label, end in [(f"{chapter.findings.interval}: from", "low"), ("to", "high")]
    ]
    rows += [Row(_capital(own), _cells(frame[own], PERCENT)) for own in NPS_CLASSES if is_nps]
    columns = [Column(TOTAL), *_columns(frame["letter"].iloc[1:])]
    title = f"{'NPS from' if is_nps else 'Mean'} “{name}” {_by(frame.index[1:], 'by')}".strip()
    note = _with_letters(frame.attrs["about"], columns)
    return _with_bases(Grid(title, "", columns, rows, note), chapter, frame)


def drivers(chapter: Chapter, frame: pd.DataFrame) -> Grid:
    """Return some rows of `Findings.drivers`."""
    format, rows = effect_format(chapter), []
    for key, own in frame.sort_values("is_low", kind="stable").iterrows():
        effect = Cell(own["effect"], format, LOW if own["is_low"] else own["mark"])
        cells = [Cell(own["share"], PERCENT), effect, *_cells(own[["low", "high"]], format)]
        rows.append(Row(term(chapter, key), cells))
    columns = [Column("Mentioned by"), Column("Effect"), *_ends(chapter.findings.interval)]
    note = frame.attrs["about"] + f" {banner.ABOUT_LOW}" * bool(frame["is_low"].any())
    return Grid(f"What goes with {frame.attrs['of']}", _corner(chapter), columns, rows, note)


def means(chapter: Chapter) -> Grid | None:
    findings = chapter.findings
    if (frame := findings.means) is None:
        return None
    columns, rows = [Column("Respondents"), Column("Mean"), *_ends(findings.interval)], []
    for entry in chapter.entries:
        if (own := frame.T[entry.key])["rows"]:
            n = Cell(own["rows"], COUNT, LOW * bool(banner.is_low(own["rows"])))
            rows.append(_row(entry, [n, *_cells(own[["mean", "low", "high"]], MEAN)]))
    note = frame.attrs["about"] + f" {banner.ABOUT_LOW}" * any(row.cells[0].mark for row in rows)
    title = f"Mean “{findings.delivery.rating}” by {_corner(chapter).lower()}"
    return Grid(title, _corner(chapter), columns, rows, note)


def together(chapter: Chapter, most: int | None = None) -> Grid | None:
    if (frame := chapter.findings.together) is None:
        return None
    columns = [Column("Share"), Column("Respondents"), Column("Times as often as by chance")]
    rows = [
        Row(
            f"{chapter.name(own['theme'])} + {chapter.name(own['other'])}",
            [Cell(own["share"], FINE_PERCENT), Cell(own["rows"]), Cell(own["lift"], TENTHS)],
        )
        for _, own in frame.iloc[:most].iterrows()
    ]
    return Grid("Most often mentioned together", "Pair", columns, rows, frame.attrs["about"])


def accuracy(chapter: Chapter) -> Grid | None:
    """Return the precision and recall of the themes that the audit met often enough."""
    if (frame := chapter.findings.accuracy) is None:
        return None
    measures = {"precision": "Right when given (precision)", "recall": "Found (recall)"}
    columns = [Column(own, group) for group in measures.values() for own in ("Share", "From", "To")]
    names = [measure + end for measure in measures for end in ("", " low", " high")]
    rows = [
        Row(own.name, _cells(frame.T[own.key][names], PERCENT))
        for own in chapter.entries
        if frame.T[own.key][names].notna().any()
    ]
    note = (
        f"The model's codes of texts that it had not seen, against the auditor's, with "
        f"{chapter.findings.interval}s. Where the audit met a theme too seldom, it has no figure."
    )
    return Grid("How well the model coded", "Theme", columns, rows, note) if rows else None


def term(chapter: Chapter, key: Any) -> str:
    """Return the name of a driver: a theme, or a theme with its sentiment."""
    return f"{chapter.name(key[0])} ({key[1]})" if isinstance(key, tuple) else chapter.name(key)


def effect_format(chapter: Chapter) -> Format:
    rating = chapter.findings.rating
    return WHOLE_CHANGE if rating and rating.is_nps else FINE_CHANGE


def span(low: float, high: float, format: Format) -> str:
    return "–" if np.isnan(low) else f"{format(low)} to {format(high)}"


def _with_bases(grid: Grid, chapter: Chapter, sizes: pd.DataFrame) -> Grid:
    """Put the bases above the figures, and flag the low ones."""
    is_weighted, is_low = chapter.findings.delivery.weight, banner.is_low(sizes["effective"])
    names = _WEIGHTED_BASES if is_weighted else {"respondents": "Base"}
    rows = [Row(label, _cells(sizes[name], COUNT), "base") for name, label in names.items()]
    columns = list(grid.columns)
    for i in np.flatnonzero(is_low):
        rows[-1].cells[i] = rows[-1].cells[i]._replace(mark=LOW)
        columns[i] = columns[i]._replace(is_low=True)
    note = grid.note + f" {banner.ABOUT_LOW}" * (
        bool(is_low.any()) and banner.ABOUT_LOW not in grid.note
    )
    return replace(grid, columns=columns, rows=[*rows, *grid.rows], note=note)


def _row(entry: Entry, cells: list[Cell]) -> Row:
    label = entry.short_name + " (net)" * entry.is_net
    return Row(label, cells, "net" if entry.is_net else "", entry.depth)


def _cells(numbers: Iterable[Any], format: Format) -> list[Cell]:
    return [Cell(float(number), format) for number in numbers]


def _columns(letters: "pd.Series[str]") -> list[Column]:
    return [Column(str(own[1]), str(own[0]), letters[own]) for own in letters.index]


def _ends(interval: str) -> list[Column]:
    return [Column("From", interval), Column("To", interval)]


def _by(columns: pd.Index, word: str = "By") -> str:
    names = [name.lower() if name == banner.WAVE else name for name in columns.unique(0)]
    return f"{word} {and_list(names)}" if names else ""


def _with_letters(note: str, columns: list[Column]) -> str:
    return note + f" {ABOUT_LETTERS}" * any(own.letter for own in columns)


def _corner(chapter: Chapter) -> str:
    return chapter.findings.results.kind.capitalize()


def _capital(name: Any) -> str:
    return f"{str(name)[:1].upper()}{str(name)[1:]}"
