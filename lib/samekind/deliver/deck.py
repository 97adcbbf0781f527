"""Draw slides with python-pptx: text, tables and native charts."""

import io
import zipfile
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pptx
import regex
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu, Inches, Pt

from samekind._util.arrays import Floats
from samekind.deliver import charts, sheets
from samekind.errors import InputError

# A colour is one of the theme's, so that it follows the template, or else a fixed "#rrggbb".
Colour = MSO_THEME_COLOR | str
ACCENT, TEXT, PAPER = MSO_THEME_COLOR.ACCENT_1, MSO_THEME_COLOR.TEXT_1, MSO_THEME_COLOR.BACKGROUND_1
# Type sizes are for a slide of this size, and shrink with a smaller one.
WIDTH, HEIGHT = Inches(13.333), Inches(7.5)
# A text box has this margin.
INSET = Inches(0.1)
_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
_FOOTERS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_ABOUT_SLIDES = (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES)
_NOT_XML = regex.compile(r"[\p{Cc}\p{Cs}\ufffe\uffff]+")
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


class Box(NamedTuple):
    """A part of the space under a slide's title, in fractions of it."""

    left: float
    top: float
    width: float
    height: float


class Run(NamedTuple):
    """Some text in one style."""

    text: str
    size: float = 14
    is_bold: bool = False
    colour: Colour = TEXT
    #: Whether it is paler than its colour.
    is_quiet: bool = False
    is_new_line: bool = False


class Deck:
    """A presentation. Each method draws on the last slide."""

    def __init__(self, template: Path | None, mask: Callable[[str], str]) -> None:
        self._deck: Any = _plain_deck() if template is None else _emptied(template)
        self._mask, package = mask, self._deck.part.package
        # These show the first slide and list the titles of the file that the template was.
        for own in [own for own in package.iter_rels() if own.reltype in _ABOUT_SLIDES]:
            package.drop_rel(own.rId)
        self._scale = min(self._deck.slide_width / WIDTH * 1.15, self._deck.slide_height / HEIGHT)
        layouts = [own for own in self._deck.slide_layouts if _placeholders(own, _TITLES)]
        if not layouts:
            raise InputError(f"No layout of {template} has a title. Add one, or choose another.")
        covers = [own for own in layouts if _placeholders(own, [PP_PLACEHOLDER.CENTER_TITLE])]
        self._layout = min(layouts, key=lambda own: (own in covers, len(_content(own))))
        self._cover = next(iter(covers), self._layout)

    def save(self, path: Path) -> None:
        self._deck.save(path)

    def cover(self, title: str, subtitle: str) -> None:
        self._deck.core_properties.title = self.shown(title)[:255]
        slide = self._deck.slides.add_slide(self._cover)
        slide.shapes.title.text = self.shown(title)
        for n, shape in enumerate(_content(slide)):
            if n == 0 and shape.has_text_frame:
                shape.text = self.shown(subtitle)
            else:
                shape.element.getparent().remove(shape.element)

    def slide(self, title: str, subtitle: str = "", note: str = "") -> None:
        """Begin a slide, with a line under its title and small print at its foot."""
        self._slide = self._deck.slides.add_slide(self._layout)
        for shape in _content(self._slide):
            shape.element.getparent().remove(shape.element)
        for shape in _placeholders(self._layout, [PP_PLACEHOLDER.SLIDE_NUMBER]):
            self._slide.shapes.title.element.addnext(number := deepcopy(shape.element))
            number.xpath(".//p:cNvPr")[0].set("id", str(self._slide.shapes.title.shape_id + 1))
        heading = self._slide.shapes.title
        width, height = self._deck.slide_width, self._deck.slide_height
        heading.text = self.shown(title)
        if len(title) > 55:
            heading.text_frame.paragraphs[0].font.size = self.size(
                max(14, 22 * min(1, 90 / len(title)))
            )
        # Some templates put the title low or at the side.
        left = min(heading.left or 0, width // 10) or width // 25
        top = min((heading.top or 0) + (heading.height or height // 6), height // 4)
        self._area = (left, top, width - 2 * left, height * 0.94 - top)
        if subtitle:
            self.text(Box(0, 0, 1, 0.06), [[Run(subtitle, 15, is_quiet=True)]])
        if note:
            self.text(Box(0, 0.9, 1, 0.1), [[Run(note, 10, is_quiet=True)]], MSO_ANCHOR.BOTTOM)

    def shown(self, text: str) -> str:
        return _NOT_XML.sub(" ", self._mask(text))

    def size(self, points: float) -> Pt:
        return Pt(round(points * self._scale, 1))

    def text(
        self,
        box: Box,
        paragraphs: Iterable[Sequence[Run]],
        anchor: MSO_ANCHOR = MSO_ANCHOR.TOP,
        gap: float = 0,
    ) -> None:
        frame = self._slide.shapes.add_textbox(*self._placed(box)).text_frame
        frame.word_wrap, frame.vertical_anchor, frame.auto_size = True, anchor, MSO_AUTO_SIZE.NONE
        frame.margin_top = frame.margin_bottom = 0
        for n, runs in enumerate(paragraphs):
            paragraph = frame.add_paragraph() if n else frame.paragraphs[0]
            paragraph.space_after = self.size(gap)
            self.write(paragraph, runs)

    def write(self, paragraph: Any, runs: Sequence[Run]) -> None:
        paragraph.font.size = self.size(runs[0].size)  # the height of an empty line
        for own in runs:
            if own.is_new_line:
                paragraph.add_line_break()
            run = paragraph.add_run()
            run.text, run.font.bold = self.shown(own.text), own.is_bold
            self.style(run.font, own.size, own.colour, own.is_quiet)

    def style(self, font: Any, size: float, colour: Colour = TEXT, is_quiet: bool = False) -> None:
        font.size = self.size(size)
        paint(font.color, colour, 0.35 * is_quiet)

    def table(self, box: Box, widths: Sequence[float], n_rows: int) -> Any:
        """Add a table with no style, whose columns have these relative widths."""
        left, top, width, height = self._placed(box)
        left, width = Emu(left + INSET), Emu(width - 2 * INSET)
        table = self._slide.shapes.add_table(n_rows, len(widths), left, top, width, height).table
        table.horz_banding = False
        next(self._slide.shapes[-1].element.iterfind(".//{*}tableStyleId")).text = _PLAIN_TABLE
        for column, own in zip(table.columns, widths, strict=True):
            column.width = Emu(int(width * own / sum(widths)))
        for cell in table.iter_cells():
            cell.vertical_anchor, cell.margin_top, cell.margin_bottom = MSO_ANCHOR.MIDDLE, 0, 0
            cell.margin_left = cell.margin_right = Pt(4)
        return table

    def chart(
        self,
        box: Box,
        kind: XL_CHART_TYPE,
        categories: list[str],
        series: dict[str, Any],
        format: str,
    ) -> Any:
        """Add a chart of series over categories. NaN is a gap."""
        categories, data = list(map(self.shown, categories)), CategoryChartData(format)  # type: ignore[no-untyped-call]
        data.categories = categories
        columns = [[None if np.isnan(v) else float(v) for v in own] for own in series.values()]
        for name, values in zip(series, columns, strict=True):
            data.add_series(self.shown(name), values)  # type: ignore[no-untyped-call]
        rows = [["", *map(self.shown, series)], *zip(categories, *columns, strict=True)]
        return self._chart(box, kind, data, rows)

    def scatter(self, box: Box, series: dict[str, pd.DataFrame], titles: list[str]) -> Any:
        """Add a chart with the titles of its axes. Each series is a frame of x and y, by name."""
        data, rows = XyChartData(), list[Any]()  # type: ignore[no-untyped-call]
        for name, frame in series.items():
            added = data.add_series(self.shown(name))  # type: ignore[no-untyped-call]
            points = [(x, y, self.shown(label)) for label, x, y in frame.itertuples()]
            for x, y, _ in points:
                added.add_data_point(x, y)
            rows += [[self.shown(titles[0]), self.shown(name)], *points, []]
        chart = self._chart(box, XL_CHART_TYPE.XY_SCATTER, data, rows)
        for axis, title in zip((chart.category_axis, chart.value_axis), titles, strict=True):
            self.write(axis.axis_title.text_frame.paragraphs[0], [Run(title, 12, is_quiet=True)])
        return chart

    def _chart(self, box: Box, kind: XL_CHART_TYPE, data: Any, rows: list[Any]) -> Any:
        chart = self._slide.shapes.add_chart(kind, *self._placed(box), data).chart
        # In python-pptx's own sheet, a name that begins with = would be a formula.
        with sheets.writing(file := io.BytesIO()) as book:
            sheet = book.book.add_worksheet("Sheet1")
            for n, row in enumerate(rows):
                book.write_row(sheet, n, row)
        chart.part.chart_workbook.update_from_xlsx_blob(file.getvalue())
        chart.has_title = chart.has_legend = chart.plots[0].vary_by_categories = False
        self.style(chart.font, 12)
        for axis in (chart.category_axis, chart.value_axis):
            axis.has_major_gridlines = False
            paint(axis.format.line.color, charts.NEUTRAL)
        return chart

    def _placed(self, box: Box) -> list[Emu]:
        left, top, width, height = self._area
        place = [
            left + box.left * width,
            top + box.top * height,
            box.width * width,
            box.height * height,
        ]
        return [Emu(int(own)) for own in place]


def paint(target: Any, colour: Colour, paler: float = 0) -> None:
    if isinstance(colour, str):
        target.rgb = RGBColor.from_string(colour[1:].upper())  # type: ignore[no-untyped-call]
    else:
        target.theme_color, target.brightness = colour, paler


def fill(shape: Any, colour: Colour, paler: float = 0) -> None:
    shape.fill.solid()
    paint(shape.fill.fore_color, colour, paler)


def add_intervals(chart: Any, values: Floats, low: Floats, high: Floats, *, nth: int = 0) -> None:
    """Give a chart's `nth` series error bars, for which python-pptx has no call."""

    def literal(distances: Any) -> str:
        points = (
            f'<c:pt idx="{i}"><c:v>{d:.6g}</c:v></c:pt>'
            for i, d in enumerate(np.nan_to_num(distances))
        )
        return f'<c:numLit><c:ptCount val="{len(distances)}"/>{"".join(points)}</c:numLit>'

    series = chart.element.xpath(".//c:ser")[nth]
    direction = "" if chart.chart_type == XL_CHART_TYPE.BAR_CLUSTERED else '<c:errDir val="y"/>'
    bars = parse_xml(
        f'<c:errBars {nsdecls("c", "a")}>{direction}<c:errBarType val="both"/>'
        f'<c:errValType val="cust"/><c:noEndCap val="0"/><c:plus>{literal(high - values)}</c:plus>'
        f'<c:minus>{literal(values - low)}</c:minus><c:spPr><a:ln w="9525"><a:solidFill>'
        f'<a:srgbClr val="{charts.QUIET[1:]}"/></a:solidFill></a:ln></c:spPr></c:errBars>'
    )
    series.xpath("c:cat | c:xVal")[0].addprevious(bars)


def _placeholders(slide: Any, kinds: Sequence[PP_PLACEHOLDER]) -> list[Any]:
    return [own for own in slide.placeholders if own.placeholder_format.type in kinds]


def _content(slide: Any) -> list[Any]:
    """Return the placeholders other than the title and the footers."""
    kinds = (*_TITLES, *_FOOTERS)
    return [own for own in slide.placeholders if own.placeholder_format.type not in kinds]


def _emptied(template: Path) -> Any:
    """Open a .pptx or a .potx, without its slides."""
    try:
        with zipfile.ZipFile(template) as given, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
            for name in given.namelist():
                content = given.read(name)
                if name == "[Content_Types].xml":  # python-pptx refuses a template's type
                    content = content.replace(b"ml.template.main", b"ml.presentation.main")
                copy.writestr(name, content)
        deck: Any = pptx.Presentation(file)
    except (OSError, zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(
            f"{template} cannot be read as a template. Give a PowerPoint file, .pptx or .potx."
        ) from error
    for slide in deck.element.xpath("p:sldIdLst/p:sldId"):
        deck.part.drop_rel(slide.rId)
        slide.getparent().remove(slide)
    # Sections and custom shows list the slides that have gone.
    for listing in deck.element.xpath(
        "p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"
    ):
        listing.getparent().remove(listing)
    return deck


def _plain_deck() -> Any:
    """Return python-pptx's own template made wide, with a smaller title and the report's blue."""
    deck: Any = pptx.Presentation()
    master, stretch = deck.slide_master, WIDTH / deck.slide_width
    deck.slide_width, deck.slide_height = WIDTH, HEIGHT
    deck.element.sldSz.attrib.pop("type")
    for page in (master, *deck.slide_layouts):
        for place in page.element.xpath(".//p:sp//a:off | .//p:sp//a:xfrm/a:ext"):
            key = "x" if "x" in place.attrib else "cx"
            place.set(key, str(int(int(place.get(key)) * stretch)))
    (title,) = _placeholders(master, _TITLES)
    title.left, title.top, title.width, title.height = map(Inches, (0.5, 0.3, 12.33, 0.7))
    (style,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    style.set("algn", "l")
    style.find("{*}defRPr").attrib.update({"sz": "2600", "b": "1"})
    cover, subtitle = list(deck.slide_layouts[0].placeholders)[:2]
    subtitle.left, subtitle.width = cover.left, cover.width
    subtitle.element.xpath(".//a:lvl1pPr")[0].set("algn", "l")
    subtitle.element.xpath(".//a:lvl1pPr/a:defRPr")[0].set("sz", "2000")
    cover.element.xpath(".//a:lstStyle")[0].append(
        parse_xml(
            f'<a:lvl1pPr {nsdecls("a")}><a:defRPr sz="4400"><a:solidFill>'
            '<a:schemeClr val="accent1"/></a:solidFill></a:defRPr></a:lvl1pPr>'
        )
    )
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme.blob = theme.blob.replace(b"4F81BD", charts.BLUE[1:].encode()).replace(
        b'"Calibri"', b'"Arial"'
    )
    properties = deck.core_properties
    properties.author = properties.last_modified_by = properties.comments = ""
    return deck
