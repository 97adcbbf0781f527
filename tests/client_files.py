"""Read the report, the workbook and the slides back, and open them in other programs."""

import os
import re
import shutil
import subprocess

import openpyxl
import pandas as pd
import pptx
import pytest
from selectolax.lexbor import LexborHTMLParser


def _frame(header, rows):
    """Name each column by its label, without its letter."""
    names = [re.sub(r" \(?[A-Z]\)?$", "", name) for name in header[1:]]
    return pd.DataFrame([row[1:] for row in rows], [row[0] for row in rows], names, object)


def report_tables(html, title):
    """Return the report's tables that have this heading, with their cells as text."""

    def cells(row):
        return [" ".join(cell.text().split()) for cell in row.css("th, td")]

    figures = LexborHTMLParser(html).css("figure:has(table):has(h4)")
    return [
        _frame(cells(own.css("thead tr")[-1]), list(map(cells, own.css("tbody tr"))))
        for own in figures
        if own.css_first("h4").text() == title
    ]


def workbook_tables(file, title):
    """Return the tables that the contents link to under this title. Counts have no label."""
    book, found = openpyxl.load_workbook(file), []
    for link, _, holds in book["Contents"].iter_rows(min_row=5):
        if holds.value == title:
            sheet, top = re.fullmatch(r"'(.*)'!A(\d+)", link.hyperlink.location).groups()
            lines = [list(own) for own in book[sheet].iter_rows(int(top), values_only=True)]
            assert lines[0][0] == title
            lines = lines[2 + (lines[2][1] is None) :]
            end = next(i for i, own in enumerate(lines) if not any(c is not None for c in own[1:]))
            width = 1 + sum(cell is not None for cell in lines[0][1:])
            found.append(_frame(lines[0][:width], [own[:width] for own in lines[1:end]]))
    return found


def shapes(file, words=""):
    """Return the shapes of the slides whose title or subtitle has these words."""
    slides = pptx.Presentation(file).slides
    return [
        shape
        for slide in slides
        if words in " ".join([own.text for own in slide.shapes if own.has_text_frame][:3])
        for shape in slide.shapes
    ]


def slide_tables(file, words):
    tables = (own.table for own in shapes(file, words) if own.has_table)
    grids = ([[cell.text for cell in row.cells] for row in own.rows] for own in tables)
    return [_frame(own[1], own[2:]) for own in grids]


def slide_charts(file, words=""):
    return [own.chart for own in shapes(file, words) if own.has_chart]


def shown(share):
    """Return a share as a whole percentage, with a half rounded up."""
    return f"{int(100 * share + 0.5 + 1e-9)}%"


def _run(program, *arguments, **options):
    if not shutil.which(program) and not os.environ.get("CI"):
        pytest.skip(f"needs {program}")
    line = [program, *map(str, arguments)]
    return subprocess.run(line, check=True, capture_output=True, timeout=180, **options)


def converted(file, ending):
    """Have LibreOffice open a file, and save it in another format."""
    profile = f"-env:UserInstallation={(file.parent / 'profile').as_uri()}"
    _run("soffice", profile, "--headless", "--convert-to", ending, "--outdir", file.parent, file)
    if not (made := file.with_suffix(f".{ending}")).exists() and not os.environ.get("CI"):
        pytest.skip(f"needs the part of LibreOffice that opens {file.suffix}")
    return made


def pspp(file, commands):
    """Open a .sav file in PSPP, run its syntax file and these commands, and return the output."""
    script = file.with_name("script.sps")
    opening = f"GET FILE='{file.name}'.\nINSERT FILE='{file.stem}.sps' ERROR=STOP.\n"
    script.write_text(f"{opening}{commands}\n", "utf-8")
    output = _run("pspp", "-O", "format=csv", script.name, cwd=file.parent).stdout.decode()
    assert not re.search("error:|warning:", output), output
    return output
