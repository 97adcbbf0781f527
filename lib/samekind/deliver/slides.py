"""The slides of a `Document`: findings, score, shares, banner, trends, drivers and quotes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.text import PP_ALIGN

from samekind._util.display import cut
from samekind.deliver import banner, charts, grids, headlines
from samekind.deliver.deck import ACCENT, PAPER, TEXT, Box, Deck, Run, add_intervals, fill, paint
from samekind.deliver.document import Chapter, Document, Entry
from samekind.deliver.grids import Grid
from samekind.deliver.headlines import Headline, Topic
from samekind.deliver.ratings import NPS_CLASSES

# What one slide has room for.
N_BARS, N_ROWS, N_COLUMNS, N_QUOTES = 14, 12, 11, 6
LABEL_CHARACTERS, LINE_CHARACTERS = 44, 84
_KINDS = {banner.HIGHER: "Higher", banner.LOWER: "Lower", "": "No clear effect"}
_BRACKETS = f"Their number is in brackets. {banner.ABOUT_LOW}"
#: The space between a slide's subtitle and its small print.
BODY = Box(0, 0.08, 1, 0.8)


def write(document: Document, path: Path, template: Path | None) -> None:
    deck = Deck(template, document.mask.for_labels())
    deck.cover(document.title, document.subtitle)
    if document.has("findings"):
        _findings(deck, headlines.topics(document))
    if document.has("score") and document.score is not None:
        _score(deck, document.whole[0], document.score)
    draw = {
        "shares": _shares,
        "tables": _banner,
        "trends": _trends,
        "drivers": _drivers,
        "quotes": _quotes,
    }
    for chapter in document.chapters:
        for section in filter(document.has, draw):
            draw[section](deck, chapter)
    if document.has("method"):
        _method(deck, document)
    deck.save(path)


def _findings(deck: Deck, topics: list[Topic]) -> None:
    """Draw the findings. Topics share a slide as long as they fit."""
    top = 1.0
    for n, topic in enumerate(part for own in topics for part in _halved(own)):
        if top + _height(topic) > 1:
            deck.slide("Findings" + ", continued" * bool(n))
            top = 0.03
        lines = list(map(_finding, topic.headlines))
        lines += [[Run(topic.note, 12 if lines else 17, is_quiet=True)]] * bool(topic.note)
        deck.text(Box(0, top, 0.19, 0.1), [[Run(topic.heading, 17, True, ACCENT)]])
        deck.text(Box(0.2, top, 0.8, _height(topic) - 0.03), lines, gap=8)
        top += _height(topic)


def _finding(own: Headline) -> list[Run]:
    question = [Run(cut(own.question, 110), 13, is_bold=True)] * bool(own.question)
    sentence = Run(own.sentence, 17, is_new_line=bool(question))
    return [*question, sentence, Run(own.base, 11, is_quiet=True, is_new_line=True)]


def _halved(topic: Topic) -> list[Topic]:
    """Return a topic in parts that each fit on a slide."""
    if _height(topic) <= 0.97 or not (half := len(topic.headlines) // 2):
        return [topic]
    first = Topic(topic.heading, topic.headlines[:half])
    return _halved(first) + _halved(topic._replace(headlines=topic.headlines[half:]))


def _height(topic: Topic) -> float:
    """Return the part of a slide that a topic takes, by an estimate of its lines."""
    sentences = [*(own.sentence for own in topic.headlines), topic.note]
    n_lines = sum(-(-len(own) // LINE_CHARACTERS) for own in sentences)
    n_small = sum(1.6 + 1.2 * bool(own.question) for own in topic.headlines)
    return max(0.1, 0.048 * n_lines + 0.031 * n_small) + 0.035


def _score(deck: Deck, chapter: Chapter, frame: pd.DataFrame) -> None:
    grid, is_nps = grids.score(chapter, frame).without_low_bases(), "promoters" in frame
    shown = frame[~banner.is_low(frame["effective"])].iloc[:N_BARS]
    if is_nps and len(shown):
        deck.slide(grid.title, "", frame.attrs["about"])
        names = [value if name == value else f"{name}: {value}" for name, value in shown.index]
        scores = (grids.WHOLE_CHANGE(own) + mark for own, mark in shown[["score", "mark"]].values)
        labels = [f"{_label(name)}   {own}" for name, own in zip(names, scores, strict=True)]
        series = {name.capitalize(): shown[name] for name in reversed(NPS_CLASSES)}
        _stacked(deck, labels, series, [charts.BAD, charts.NEUTRAL, charts.GOOD])
    for part in grid.narrowed(N_COLUMNS):
        deck.slide(grid.title, "", grid.note)
        _table(deck, BODY, part)


def _shares(deck: Deck, chapter: Chapter) -> None:
    findings, shown = chapter.findings, _first(chapter, N_BARS)
    if not shown:
        return
    low_base = "Low base: read these figures with caution. " * findings.is_low
    _begin(deck, chapter, "Shares" + _of(chapter, shown), low_base + findings.shares.attrs["about"])
    # Beside the bars, the figures would collide with the intervals.
    labels = [
        f"{_label(own.name)}{' (net)' * own.is_net}   {grids.PERCENT(own.share)}" for own in shown
    ]
    shares, low, high = np.array([own[-3:] for own in shown]).T
    box, kind = _for_bars(len(shown)), XL_CHART_TYPE.BAR_CLUSTERED
    _as_bars(chart := deck.chart(box, kind, labels, {"Share": shares}, "0%"))
    is_tone = findings.results.kind == "sentiment"
    fill(chart.series[0].format, ACCENT, 0.4)
    for own, point in zip(shown, chart.series[0].points, strict=True):
        if own.is_net or is_tone:
            fill(point.format, own.colour if is_tone else ACCENT)
    if not np.isnan(low).all():
        add_intervals(chart, shares, low, high)
    if findings.sentiment is not None and (themes := chapter.largest[:N_BARS]):
        _begin(
            deck, chapter, "Sentiment by theme", f"{findings.sentiment.attrs['about']} {_BRACKETS}"
        )
        tones = findings.sentiment.loc[[own.key for own in themes]]
        labels = [
            f"{_label(own.name)} ({own.n:,}{'*' * (own.n < banner.LOW_BASE)})" for own in themes
        ]
        colours = chapter.tone_colours
        _stacked(deck, labels, {name: tones[name] for name in colours}, list(colours.values()))


def _banner(deck: Deck, chapter: Chapter) -> None:
    shown = _first(chapter, N_ROWS)
    for table in filter(None, [chapter.findings.breakdown, chapter.findings.by_wave]):
        grid = grids.banner_table(chapter, table).without_low_bases()
        rows = zip(chapter.entries, grid.rows[-len(chapter.entries) :], strict=True)
        kept = [*grid.rows[: -len(chapter.entries)], *(row for own, row in rows if own in shown)]
        for part in replace(grid, rows=kept).narrowed(N_COLUMNS) if grid.columns[1:] else ():
            _begin(deck, chapter, grid.title + _of(chapter, shown), grid.note)
            _table(deck, BODY, part)


def _trends(deck: Deck, chapter: Chapter) -> None:
    for trend in charts.trends(chapter):
        _begin(deck, chapter, trend.title, trend.note)
        for n, line in enumerate(trend.lines):
            box = Box(n % 3 / 3, 0.09 + n // 3 * 0.41, 0.32, 0.4)
            deck.text(box._replace(height=0.05), [[Run(_label(line.name), 13, is_bold=True)]])
            box = box._replace(top=box.top + 0.04, height=0.36)
            chart = deck.chart(
                box, XL_CHART_TYPE.LINE_MARKERS, trend.periods, {line.name: line.shares}, "0%"
            )
            deck.style(chart.font, 10, is_quiet=True)
            _scale(chart.value_axis, trend.ticks, "0%" if trend.ticks[1] >= 0.01 else "0.0%")
            (series,) = chart.series
            series.smooth = False
            paint(series.format.line.color, ACCENT)
            _as_dots(series.marker, ACCENT, 5)
            add_intervals(chart, line.shares, line.low, line.high)


def _drivers(deck: Deck, chapter: Chapter) -> None:
    if chapter.is_summary or (frame := charts.drivers(chapter)) is None:
        return
    grid = grids.drivers(chapter, frame)
    _begin(deck, chapter, grid.title, grid.note)
    rows = [row._replace(label=f"{n}  {row.label}") for n, row in enumerate(grid.rows, 1)]
    _table(deck, BODY._replace(left=0.47, width=0.53), replace(grid, rows=rows))
    frame = frame.assign(n=range(1, len(frame) + 1)).set_axis([row.label for row in rows])
    parts = {_KINDS[str(mark)]: own for mark, own in frame.groupby("mark")}
    points = {name: own[["share", "effect"]] for name, own in parts.items()}
    titles = ["Mentioned by", f"Effect on {frame.attrs['of']}"]
    chart = deck.scatter(BODY._replace(width=0.46), points, titles)
    _scale(chart.category_axis, charts.ticks(frame["share"], 5), "0%")
    _scale(chart.value_axis, charts.ticks([*frame["low"], *frame["high"]]), "General")
    chart.category_axis.has_major_gridlines = False
    chart.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    for nth, (series, own) in enumerate(zip(chart.series, parts.values(), strict=True)):
        fill(series.format, colour := charts.mark_colours(own)[0])
        _as_dots(series.marker, colour, 16)
        for n, point in zip(own["n"], series.points, strict=True):
            deck.write(
                point.data_label.text_frame.paragraphs[0], [Run(str(n), 10, True, "#ffffff")]
            )
            point.data_label.position = XL_LABEL_POSITION.CENTER
        add_intervals(chart, *own[["effect", "low", "high"]].to_numpy().T, nth=nth)


def _quotes(deck: Deck, chapter: Chapter) -> None:
    """Draw each theme's first two quotes, or all its starred ones, two to a card."""
    cards = [
        (own.entry, own.quotes[first : first + 2])
        for own in chapter.quoted
        for first in range(0, max(1, own.n_starred), 2)
    ]
    for first in range(0, len(cards), N_QUOTES):
        _begin(deck, chapter, "In their words", "")
        for n, (entry, quotes) in enumerate(cards[first : first + N_QUOTES]):
            size = 14 if sum(len(own.text.encode()) for own in quotes) < 330 else 11
            lines = [[Run(f"{_label(entry.name)}, {grids.PERCENT(entry.share)}", 14, True, ACCENT)]]
            lines += [[Run(f"“{own.text}”", size)] for own in quotes]
            deck.text(Box(n % 3 / 3, 0.1 + n // 3 * 0.45, 0.32, 0.44), lines, gap=7)


def _method(deck: Deck, document: Document) -> None:
    parts = [(own.title, own.findings.method) for own in document.whole]
    privacy = {"Privacy": document.about_privacy} if document.about_privacy else {}
    for title, method in [*parts, ("Throughout", document.method | privacy)]:
        deck.slide("Method", title)
        lines = [
            [Run(f"{name}. ", 14, is_bold=True), Run(text, 14)] for name, text in method.items()
        ]
        deck.text(BODY._replace(top=0.1), lines, gap=10)


def _begin(deck: Deck, chapter: Chapter, what: str, note: str) -> None:
    said = f"{chapter.title}: {what[0].lower()}{what[1:]}"
    deck.slide(chapter.question or said, chapter.question and said, note)


def _first(chapter: Chapter, n: int) -> list[Entry]:
    """Return the `n` largest entries in their order. A net is as large as any of its themes."""
    largest = sorted(chapter.entries, key=lambda own: -own.share)[:n]
    return [own for own in chapter.entries if own in largest]


def _of(chapter: Chapter, shown: list[Entry]) -> str:
    return f" (the {len(shown)} largest of {len(chapter.entries)})" * (shown != chapter.entries)


def _label(name: str) -> str:
    return cut(name, LABEL_CHARACTERS)


def _for_bars(n: int) -> Box:
    """Return a box in which a few bars are no thicker than several."""
    return BODY._replace(height=BODY.height * min(1, (n + 2) / 10))


def _as_bars(chart: Any) -> None:
    chart.category_axis.reverse_order, chart.category_axis.major_tick_mark = True, XL_TICK_MARK.NONE
    chart.value_axis.visible, chart.value_axis.minimum_scale = False, 0
    chart.plots[0].gap_width = 40


def _stacked(deck: Deck, labels: list[str], series: dict[str, Any], colours: list[str]) -> None:
    chart = deck.chart(_for_bars(len(labels)), XL_CHART_TYPE.BAR_STACKED_100, labels, series, "0%")
    _as_bars(chart)
    chart.has_legend = True
    chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
    for own, colour in zip(chart.series, colours, strict=True):
        fill(own.format, colour)
        # A sliver has no room for its figure.
        own.data_labels.show_value, own.data_labels.number_format = True, '[<0.04]"";0%'
        deck.style(own.data_labels.font, 12, "#ffffff")


def _as_dots(marker: Any, colour: Any, size: int) -> None:
    marker.style, marker.size = XL_MARKER_STYLE.CIRCLE, size
    fill(marker.format, colour)
    marker.format.line.fill.background()


def _scale(axis: Any, ticks: list[float], format: str) -> None:
    axis.minimum_scale, axis.maximum_scale = ticks[0], ticks[-1]
    axis.major_unit = ticks[1] - ticks[0]
    axis.tick_labels.number_format, axis.has_major_gridlines = format, True
    paint(axis.major_gridlines.format.line.color, charts.RULE)


def _table(deck: Deck, box: Box, grid: Grid) -> None:
    n_headers = 1 + any(name for name, _ in grid.groups)
    n_rows, size = n_headers + len(grid.rows), 11 if len(grid.rows) > 8 else 13
    longest = (max(map(len, own.label.split()), default=0) for own in grid.columns)
    widths = [3, *(np.clip(n / 7, 1, 1.8) for n in longest)]
    box = box._replace(
        width=min(box.width, 0.11 * sum(widths)), height=min(0.95 * box.height, 0.07 * n_rows)
    )
    table = deck.table(box, widths, n_rows)

    def put(row: int, column: int, runs: list[Run], align: PP_ALIGN = PP_ALIGN.RIGHT) -> Any:
        cell = table.cell(row, column)
        cell.text_frame.paragraphs[0].alignment = align if column else PP_ALIGN.LEFT
        deck.write(cell.text_frame.paragraphs[0], runs)
        return cell

    labels = [
        f"{cut(own.label, 28)} ({own.letter})" if own.letter else cut(own.label, 28)
        for own in grid.columns
    ]
    for column, text in enumerate([grid.corner, *labels]):
        fill(put(n_headers - 1, column, [Run(text, size, True, PAPER)]), ACCENT)
    column = 0
    for nth, (name, n) in enumerate([("", 1), *grid.groups] * (n_headers - 1)):
        if n > 1:
            table.cell(0, column).merge(table.cell(0, column + n - 1))
            for spanned in range(column + 1, column + n):
                put(0, spanned, [Run("", size)])
        fill(
            put(0, column, [Run(_label(name), size, True, PAPER)], PP_ALIGN.CENTER),
            ACCENT,
            (-0.25, -0.45)[nth % 2] * bool(name),
        )
        column += n
    for n, row in enumerate(grid.rows, n_headers):
        style = Run("", size, row.kind == "net", is_quiet=row.kind == "base")
        cells = [put(n, 0, [style._replace(text=_label(row.label))])]
        cells[0].margin_left = deck.size(4 + 12 * row.depth)
        for column, own in enumerate(row.cells, 1):
            colour = {banner.HIGHER: charts.GOOD, banner.LOWER: charts.BAD}.get(own.mark, TEXT)
            runs = [style._replace(text=own.text + own.mark, colour=colour)]
            runs += [Run(f" {own.letters}", size - 3, True, ACCENT)] * bool(own.letters)
            cells.append(put(n, column, runs))
        for cell in cells * ((n - n_headers) % 2):
            fill(cell, PAPER, -0.05)
