"""Commands that start a server on this machine: JupyterLab, or the workbench alone."""

from pathlib import Path
from typing import Annotated

import typer

from samekind.cli.common import (
    FILE_HELP,
    Encoder,
    Encoding,
    Header,
    NClusters,
    Passages,
    Sheet,
    TextColumn,
    columns,
    given,
    plain_messages,
)
from samekind.errors import tell

Folder = Annotated[Path, typer.Option(help="Where notebooks, studies and exports are kept.")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="The server's port.")]
Browser = Annotated[bool, typer.Option(help="Open a browser.")]


def lab(
    file: Annotated[Path | None, typer.Argument(help=f"{FILE_HELP} Left out: an example.")] = None,
    text_column: TextColumn = None,
    n_clusters: NClusters = None,
    sheet: Sheet = None,
    header: Header = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
    folder: Folder = Path("samekind-work"),
    port: Port = None,
    browser: Browser = True,
    passages: Passages = False,
) -> None:
    """Open JupyterLab with the notebooks, on FILE or on the built-in example."""
    from samekind.lab import launch, prepare
    from samekind.lab.checks import check_port, check_settings

    settings = given(text_column=columns(text_column), n_clusters=n_clusters, encoder=encoder)
    settings |= given(sheet=sheet, header=header, encoding=encoding, passages=passages or None)
    with plain_messages():
        check_port(port)
        check_settings(file, settings)
        notebook = prepare(folder, file, settings)
    raise typer.Exit(launch(notebook, _server_options(port, browser)))


def serve(
    file: Annotated[Path | None, typer.Argument(help=f"{FILE_HELP} Or a study file.")] = None,
    text_column: TextColumn = None,
    n_clusters: NClusters = None,
    sheet: Sheet = None,
    header: Header = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
    folder: Folder = Path("samekind-work"),
    port: Port = None,
    browser: Browser = True,
    passages: Passages = False,
) -> None:
    """Serve the workbench alone, with no notebook round it, on this machine and with a token."""
    from samekind.lab import launch_app, prepare_app
    from samekind.lab.checks import check_port, check_settings

    settings = given(text_column=columns(text_column), n_clusters=n_clusters, encoder=encoder)
    settings |= given(sheet=sheet, header=header, encoding=encoding, passages=passages or None)
    with plain_messages():
        if settings and file is None:
            tell("Without FILE the options for its texts are not used: choose them in the page.")
        check_port(port)
        check_settings(file, settings)
        notebook = prepare_app(folder, file, settings)
    raise typer.Exit(launch_app(notebook, _server_options(port, browser)))


def _server_options(port: int | None, browser: bool) -> list[str]:
    return ([] if browser else ["--no-browser"]) + ([] if port is None else [f"--port={port}"])
