"""Run a notebook for each combination of some parameters' values, and join the results."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from samekind._util import workers
from samekind._util.arguments import expanded
from samekind.errors import InputError
from samekind.papers.common.grid import read_results, write_results
from samekind.reproduction.run import checked_request, literal, reproduce

TABLE = "sweep.csv"


def sweep(
    paper: str,
    grid: Mapping[str, Any],
    preset: str = "quick",
    parameters: Mapping[str, Any] | None = None,
    folder: Path | None = None,
    client: Any = None,
) -> Path:
    """Return the file that now holds every run's results, with a column for each swept parameter.

    Args:
        grid: Each parameter's values: a list, or a string with commas between them.
        client: A Dask client or a scheduler's address. Each notebook is then one worker's job.
    """
    fixed = dict(parameters or {})
    checked_request(paper, preset, fixed | dict(grid))
    if both := fixed.keys() & grid.keys():
        raise InputError(f"{min(both)} is both set and swept. Leave out one of the two.")
    values = [_values(name, given) for name, given in grid.items()]
    points = [dict(zip(grid, point, strict=True)) for point in itertools.product(*values)]
    folder = expanded(folder or Path("samekind-work", f"{paper}-{preset}-sweep")).resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # A sweep that fails must not be taken for the one before it.
        (folder / TABLE).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"The folder {str(folder)!r} cannot be used ({error.strerror}). Choose another with -o."
        ) from error
    jobs = [(paper, preset, fixed, one, folder / str(n)) for n, one in enumerate(points, start=1)]
    write_results(pd.concat(workers.results(_run, jobs, "Notebooks", client)), folder / TABLE)
    return folder / TABLE


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(values := literal(given), str):
        values = [literal(word.strip()) for word in values.split(",") if word.strip()]
    if not (values := values if isinstance(values, list) else [values]):
        raise InputError(f"The sweep of {name} has no values. Give some, such as 4,8,12.")
    return values


def _run(job: tuple[str, str, dict[str, Any], dict[str, Any], Path]) -> pd.DataFrame:
    """Run one notebook and return its rows, since its folder may be on another machine."""
    paper, preset, fixed, point, folder = job
    try:
        results = read_results(reproduce(paper, preset, fixed | point, folder) / "results.csv")
    except InputError as error:
        raise InputError(f"With {point}: {error}") from error
    swept = {"folder": folder.name} | {f"swept {name}": str(x) for name, x in point.items()}
    return pd.DataFrame(swept, results.index).join(results)
