"""Write the tables of the papers' pages from the runs in docs/results.

    python docs/fill_tables.py

A page asks for a table by the file of runs and the title that its paper's `findings` gives it:

    <!-- dcisr.csv: The paper's claims -->
    <!-- end -->

The title "Overview" stands for the findings' `overview`.
"""

import importlib
import re
from functools import cache
from pathlib import Path

from samekind.papers.common.findings import markdown_table
from samekind.papers.common.grid import read_results

DOCS = Path(__file__).parent
TABLE = re.compile(r"(<!-- ([\w-]+\.csv): ([^\n]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def filled(page: Path) -> str:
    """Return a page's text with its tables made anew. The page is named for its paper."""

    @cache
    def tables(file: str) -> dict:
        paper = importlib.import_module(f"samekind.papers.{page.stem.replace('-', '_')}")
        found = paper.findings(read_results(page.parent / "results" / file))
        return found.tables | ({} if found.overview is None else {"Overview": found.overview})

    def table(match: re.Match) -> str:
        opening, file, title, closing = match.groups()
        if title not in tables(file):
            raise SystemExit(f"{page.name}: {file} gives no {title!r}, only {list(tables(file))}.")
        return f"{opening}\n{markdown_table(tables(file)[title])}\n{closing}"

    return TABLE.sub(table, page.read_text("utf-8"))


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        if (text := filled(page)) != page.read_text("utf-8"):
            page.write_text(text, "utf-8")
            print(f"Rewrote {page.name}")
