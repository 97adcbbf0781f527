"""The options that several commands take, and how they all print notes and errors."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from samekind.errors import InputError, InputWarning

FILE_HELP = "A table (CSV, Excel, Parquet, JSON, SPSS, Stata, RIS), a text file, a zip or a folder."
File = Annotated[Path, typer.Argument(help=FILE_HELP)]
Output = Annotated[Path, typer.Option("--output", "-o", help=".xlsx, .csv, .tsv, .parquet or .sav")]
TextColumn = Annotated[
    list[str] | None,
    typer.Option(
        help="The column of texts, by name or question. Found if it is clear. Repeat it to make "
        "one text of several columns, such as a title and a body."
    ),
]
OpenEnds = Annotated[
    list[str] | None,
    typer.Option("--open-end", help="The column of an open-end. Repeat it for each of them."),
]
OpenEndColumn = Annotated[
    str | None,
    typer.Option(
        help="In a file with a row for each response, the column that names its open-end."
    ),
]
IdColumn = Annotated[str | None, typer.Option(help="The column of the respondents' ids.")]
Passages = Annotated[
    bool, typer.Option("--passages", help="Group sentences and clauses in place of whole texts.")
]
NClusters = Annotated[int | None, typer.Option(help="The number of groups. Found if left out.")]
Clean = Annotated[
    bool | None,
    typer.Option(
        "--clean/--no-clean",
        help="Ignore markup and shared passages, and group non-answers apart. On by default.",
    ),
]
Sheet = Annotated[str | None, typer.Option(help="A workbook's sheet, or a JSON file's key.")]
Header = Annotated[
    str | None, typer.Option(metavar="ROWS", help="The header's rows, such as 3 or 1-2; or none.")
]
Encoding = Annotated[str | None, typer.Option(help="Such as utf-8. Found if left out.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Encoder = Annotated[
    str | None,
    typer.Option(
        help="auto (the default), quality (larger and slower), tfidf (no download), or a model's "
        "name or folder."
    ),
]


@contextmanager
def plain_messages() -> Iterator[None]:
    """Print warnings as plain sentences. On an `InputError`, print only that and exit with 2."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", InputWarning)
        try:
            yield
        except InputError as error:
            typer.echo(error, err=True)
            raise typer.Exit(2) from None
    for note in notes:
        typer.echo(note.message, err=True)


def given(**settings: Any) -> dict[str, Any]:
    """Drop the options that were not given, so that the library's defaults apply."""
    return {name: value for name, value in settings.items() if value is not None}


def columns(names: list[str] | None) -> str | list[str] | None:
    """Return --text-column as `Study` takes it: nothing, a name, or a list of several."""
    return names[0] if names and not names[1:] else names or None


def pairs(items: list[str] | None, option: str) -> dict[str, list[str]] | None:
    """Parse a repeated option of the form NAME=VALUE into a list of values for each name."""
    found: dict[str, list[str]] = {}
    for item in items or []:
        name, sign, value = item.partition("=")
        if not sign:
            raise InputError(f"{option} is {item!r}. Give a name, = and a value.")
        found.setdefault(name, []).append(value)
    return found or None
