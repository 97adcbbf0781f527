"""The results of a paper's experiments, and tables that summarise them over seeds."""

import html
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from samekind._util.arguments import expanded
from samekind.errors import InputError
from samekind.figures.tables import at_the_left, untypeset
from samekind.papers.common.grid import write_results
from samekind.papers.common.verdicts import marked

if TYPE_CHECKING:
    import plotly.graph_objects as go
#: Figures that are written without decimals.
COUNTS = ("questions",)
# The papers make ten runs, and drop the best and the worst. Fewer runs are not trimmed.
TRIM_FROM = 10


@dataclass(eq=False)
class Findings:
    #: One row per run, as `run_grid` returns them.
    results: pd.DataFrame
    #: By title. Empty ones are dropped.
    tables: dict[str, pd.DataFrame]
    figure: "go.Figure | None" = None
    #: Every method on every data set in one table, which is the main one of the paper's page.
    overview: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        self.tables = {title: table for title, table in self.tables.items() if not table.empty}

    def as_html(self) -> str:
        """Return the tables as escaped HTML. A column's heading may be a user's file name."""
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


def counted(runs: "pd.Series[Any]") -> "pd.Series[Any]":
    """Drop the best and the worst run if there are ten or more."""
    ordered = runs.dropna().sort_values()
    return ordered.iloc[1:-1] if len(ordered) >= TRIM_FROM else ordered


def mean(runs: "pd.Series[Any]") -> float:
    return float(counted(runs).mean())


def spread(runs: "pd.Series[Any]") -> float:
    """Return the sample standard deviation of `counted` runs, or NaN for a single run."""
    return float(counted(runs).std())


def written(runs: "pd.Series[Any]", decimals: int = 1) -> str:
    """Format runs as "88.7 ± 0.4", a single run as "88.7", and none as ""."""
    parts = (x for x in (mean(runs), spread(runs)) if not np.isnan(x))
    return " ± ".join(f"{x:,.{decimals}f}" for x in parts)


def by_data_set(
    results: pd.DataFrame, rows: Sequence[str], figure: str, decimals: int = 1
) -> pd.DataFrame:
    """Tabulate one figure with a column per data set, in the order of the results."""
    if figure not in results or results.empty:
        return pd.DataFrame()
    cells = results.groupby([*rows, "data"], sort=False)[figure].agg(written, decimals)
    order = results.groupby(list(rows), sort=False).size().index
    table = pd.DataFrame(cells.unstack("data")).reindex(order, columns=results["data"].unique())
    return table.fillna("").rename_axis(columns=None)


def of_methods(results: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """Return the runs of these methods, in their order."""
    return pd.concat([results[results["method"] == method] for method in methods])


def stacked(runs: pd.DataFrame, figures: Iterable[str], by: str = "method") -> pd.DataFrame:
    """Tabulate several figures, one under another, without the rows that no run fills."""
    parts = {f: by_data_set(runs, [by], f, 0 if f in COUNTS else 1) for f in figures}
    filled = {name: part[(part != "").any(axis=1)] for name, part in parts.items() if len(part)}
    return pd.concat(filled, names=["figure"]) if filled else pd.DataFrame()


def side_by_side(runs: pd.DataFrame, figures: Sequence[str], own: Collection[str]) -> pd.DataFrame:
    """Tabulate a column for each data set and figure. Sets that are not `own` are marked."""
    parts = {figure: by_data_set(runs, ["method"], figure) for figure in figures}
    columns = {
        f"{marked(name, own)}: {figure}": part[name]
        for name in runs["data"].unique()
        for figure, part in parts.items()
        if name in part and (part[name] != "").any()
    }
    return pd.DataFrame(columns)


def bars_of(results: pd.DataFrame, figures: Sequence[str], by: str = "method") -> pd.DataFrame:
    """Return the columns data, figure, `by`, mean and spread."""
    columns = results.reindex(columns=["data", by, *figures])
    runs = columns.melt(["data", by], var_name="figure").dropna()
    grouped = runs.groupby(["data", "figure", by], sort=False)["value"]
    return grouped.agg(mean=mean, spread=spread).reset_index()
