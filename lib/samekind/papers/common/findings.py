"""What a paper's experiments found: its runs, and the tables made of them."""

import html
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from samekind._util.arguments import expanded
from samekind.errors import InputError
from samekind.figures.tables import at_the_left, untypeset
from samekind.papers.common.grid import write_results

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False)
class Findings:
    #: One row per run, as `run_grid` returns them.
    results: pd.DataFrame
    #: By title.
    tables: dict[str, pd.DataFrame]
    figure: "go.Figure | None" = None
    #: Every method on every data set in one table, which is the main one of the paper's page.
    overview: pd.DataFrame | None = None

    def as_html(self) -> str:
        """Return the tables. A file's name may head a column, so all is escaped, and never TeX."""
        return untypeset(
            "".join(
                f"<h4>{html.escape(title)}</h4>{at_the_left(table.to_html(border=0, escape=True))}"
                + "".join(f"<p>{html.escape(legend)}</p>" for legend in _legends(table))
                for title, table in self.tables.items()
            )
        )

    def as_markdown(self) -> str:
        return "\n".join(
            f"## {title}\n\n{markdown_table(table)}" + "".join(f"\n{x}\n" for x in _legends(table))
            for title, table in self.tables.items()
        )

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write results.csv and tables.md."""
        folder = expanded(folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            write_results(self.results, folder / "results.csv")
            (folder / "tables.md").write_text(self.as_markdown(), encoding="utf-8")
        except OSError as error:
            raise InputError(
                f"The results cannot be written to {str(folder)!r} ({error.strerror}). Choose "
                "another folder: the runs are cached, and will not be repeated."
            ) from error


def _legends(table: pd.DataFrame) -> list[str]:
    return [table.attrs["legend"]] if "legend" in table.attrs else []


def markdown_table(table: pd.DataFrame) -> str:
    flat = table.reset_index()
    lines: list[Any] = [flat.columns, ["---"] * flat.shape[1], *flat.itertuples(index=False)]
    cells = ([html.escape(str(x), quote=False).replace("|", "\\|") for x in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)
