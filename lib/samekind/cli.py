"""The `samekind` command. Heavy imports wait inside the commands, so that --help is instant."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from samekind.errors import InputError, InputWarning, count

app = typer.Typer(
    help='Sort texts into your own groups by answering a few "same kind?" questions.',
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

N_GROUPS_SHOWN = 20
FILE_HELP = "A CSV, TSV, xlsx, Parquet, JSON Lines or text file, or a folder of them."
TextColumn = Annotated[
    str | None, typer.Option(help="The column of texts. Found if there is one clear candidate.")
]
NClusters = Annotated[int | None, typer.Option(help="The number of groups. Found if left out.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook.")]
Encoder = Annotated[
    str | None,
    typer.Option(help="auto (the default), tfidf (no download), or a model's name or folder."),
]


@contextmanager
def plain_messages() -> Iterator[None]:
    """Print notes and errors about the input as bare sentences; exit with 2 on such an error."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = lambda message, *_, **__: typer.echo(message, err=True)
        try:
            yield
        except InputError as error:
            typer.echo(error, err=True)
            raise typer.Exit(2) from None


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


@app.command()
def cluster(
    file: Annotated[Path, typer.Argument(help=FILE_HELP)],
    output: Annotated[Path, typer.Option("--output", "-o", help=".xlsx, .csv, .tsv or .parquet")],
    text_column: TextColumn = None,
    n_clusters: NClusters = None,
    sheet: Sheet = None,
    encoder: Encoder = None,
    random_state: Annotated[int, typer.Option(help="The seed.")] = 0,
) -> None:
    """Group the texts of FILE without questions, and write its rows with their groups."""
    from samekind.study import Study
    from samekind.study.export import checked_target

    settings = _given(text_column=text_column, n_clusters=n_clusters, sheet=sheet, encoder=encoder)
    with plain_messages():
        checked_target(output, protected=[file])
        study = Study(file, random_state=random_state, **settings)
        study.export(output)
    groups = study.groups.sort_values("size", ascending=False, kind="stable")
    typer.echo(
        f"Wrote {count(len(study.labels), 'row')} to {output}, in {count(len(groups), 'group')} "
        f"by the column {study.text_column!r}.\n\ngroup    size  name"
    )
    for group, size, name in groups[["group", "size", "name"]].to_numpy()[:N_GROUPS_SHOWN]:
        typer.echo(f"{group:5} {size:7,}  {name}")
    if len(groups) > N_GROUPS_SHOWN:
        typer.echo(f"and {len(groups) - N_GROUPS_SHOWN} more")


@app.command()
def lab(
    file: Annotated[Path | None, typer.Argument(help=f"{FILE_HELP} Left out: an example.")] = None,
    text_column: TextColumn = None,
    n_clusters: NClusters = None,
    sheet: Sheet = None,
    encoder: Encoder = None,
    folder: Annotated[
        Path, typer.Option(help="Where the notebooks, studies and exports are kept.")
    ] = Path("samekind-work"),
    port: Annotated[int | None, typer.Option(help="JupyterLab's port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """Open JupyterLab with the notebooks, on FILE or on the built-in example."""
    from samekind.lab import launch, prepare

    settings = _given(text_column=text_column, n_clusters=n_clusters, sheet=sheet, encoder=encoder)
    with plain_messages():
        notebook = prepare(folder, file, settings)
    options = ([] if browser else ["--no-browser"]) + ([] if port is None else [f"--port={port}"])
    raise typer.Exit(launch(notebook, options))


class PairedParameters(TyperCommand):
    """Lets -p take a name and a value each time, as papermill's does. Typer has no such type."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words, joined = iter(args), []
        for word in words:
            joined.append(word)
            if word in {"-p", "--parameter"} and len(pair := list(islice(words, 2))) == 2:
                joined.append("=".join(pair))
        return super().parse_args(ctx, joined)


@app.command(cls=PairedParameters)
def reproduce(
    paper: Annotated[str, typer.Argument(help="The paper, such as dascm.")],
    preset: Annotated[str, typer.Option(help="smoke, quick or paper.")] = "quick",
    parameter: Annotated[
        list[str] | None,
        typer.Option(
            "--parameter",
            "-p",
            metavar="NAME VALUE",
            help="Set one of the notebook's parameters. May be repeated.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder for the results.")
    ] = None,
) -> None:
    """Run a paper's notebook, and keep the executed notebook, an HTML copy and the results."""
    from samekind import reproduction

    values = dict(pair.split("=", 1) for pair in parameter or [])
    with plain_messages():
        folder = reproduction.reproduce(paper, preset, values, output)
    typer.echo(f"The notebook, its HTML copy and the results are in {folder}.")
