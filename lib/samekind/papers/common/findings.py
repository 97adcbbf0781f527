"""What a paper's experiments found: its claims, judged on each data set, and its tables."""

import html
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from samekind._util.arguments import expanded
from samekind.errors import InputError
from samekind.figures.tables import at_the_left, untypeset
from samekind.papers.common.summary import mean

if TYPE_CHECKING:
    import plotly.graph_objects as go

HOLDS, FAILS, UNCHECKED = "holds", "does not hold", "cannot be checked"


class Finding(NamedTuple):
    holds: bool
    #: The figure that decides it.
    evidence: str


#: Takes the runs on one data set. Returns None if they lack what it needs.
Rule = Callable[[pd.DataFrame], Finding | None]


def judged(results: pd.DataFrame, claims: Mapping[str, Rule]) -> pd.DataFrame:
    """One row per claim. It holds if it does on every data set on which it can be checked."""
    rows = {}
    for claim, rule in claims.items():
        found = {name: rule(runs) for name, runs in results.groupby("data", sort=False)}
        passed = [finding.holds for finding in found.values() if finding is not None]
        verdict = UNCHECKED if not passed else HOLDS if all(passed) else FAILS
        cells = {name: _cell(finding) for name, finding in found.items()}
        rows[claim] = {"verdict": verdict} | cells
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("claim")


def _cell(finding: Finding | None) -> str:
    if finding is None:
        return UNCHECKED
    return f"{'yes' if finding.holds else 'no'}: {finding.evidence}"


def score(runs: pd.DataFrame, method: str, figure: str) -> float:
    """The mean over the seeds. NaN if the method was not run."""
    return mean(runs.loc[runs["method"] == method, figure]) if figure in runs else np.nan


def beats(
    better: Sequence[str], worse: Sequence[str], figures: Sequence[str], runs: pd.DataFrame
) -> Finding | None:
    """Whether each of `better` is above each of `worse` in every figure, on the seeds of both."""
    gaps = []
    for high in better:
        for low in worse:
            seeds = [set(runs.loc[runs["method"] == name, "seed"]) for name in (high, low)]
            both = runs[runs["seed"].isin(seeds[0] & seeds[1])]
            gaps += [score(both, high, name) - score(both, low, name) for name in figures]
    least = np.min(gaps)
    return None if np.isnan(least) else Finding(bool(least > 0), f"{least:+.1f}")


@dataclass(frozen=True, eq=False)
class Findings:
    #: One row per run, as `run_grid` returns them.
    results: pd.DataFrame
    #: By title.
    tables: dict[str, pd.DataFrame]
    figure: "go.Figure | None" = None

    def as_html(self) -> str:
        """Return the tables. A file's name may head a column, so all is escaped, and never TeX."""
        return untypeset(
            "".join(
                f"<h4>{html.escape(title)}</h4>{at_the_left(table.to_html(border=0, escape=True))}"
                for title, table in self.tables.items()
            )
        )

    def as_markdown(self) -> str:
        return "\n".join(f"## {title}\n\n{_markdown(t)}" for title, t in self.tables.items())

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write results.csv and tables.md."""
        folder = expanded(folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.results.to_csv(folder / "results.csv", index=False)
            (folder / "tables.md").write_text(self.as_markdown(), encoding="utf-8")
        except OSError as error:
            raise InputError(
                f"The results cannot be written to {str(folder)!r} ({error.strerror}). Choose "
                "another folder: the runs are cached, and will not be repeated."
            ) from error


def _markdown(table: pd.DataFrame) -> str:
    flat = table.reset_index()
    lines: list[Any] = [flat.columns, ["---"] * flat.shape[1], *flat.itertuples(index=False)]
    cells = ([html.escape(str(x), quote=False).replace("|", "\\|") for x in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)
