"""The commands `lab` and `app`, which start JupyterLab or the workbench alone on this machine."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from samekind.cli import common
from samekind.cli.common import columns, given, plain_messages
from samekind.errors import InputError, UnclearInput, tell

LAB = "Open JupyterLab with the notebooks, on FILE or on the built-in example."
APP = "Serve the workbench alone, on this machine and with a token. FILE may also be a study."
Folder = Annotated[Path, typer.Option(help="Where notebooks, studies and exports are kept.")]


def serve(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help=common.FILE_HELP)] = None,
    text_column: common.TextColumn = None,
    n_clusters: common.NClusters = None,
    sheet: common.Sheet = None,
    header: common.Header = None,
    encoding: common.Encoding = None,
    encoder: common.Encoder = None,
    folder: Folder = Path("samekind-work"),
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The server's port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    passages: common.Passages = False,
    lesson: Annotated[
        str | None, typer.Option(help="Open a paper's lesson instead, such as dascm.")
    ] = None,
) -> None:
    """Run `lab` or `app`. The options are checked first, before the server's log hides an error."""
    from samekind import lab
    from samekind.lab.lessons import prepare_lesson

    is_app = context.command.name == "app"
    prepare, launch = (lab.prepare_app, lab.launch_app) if is_app else (lab.prepare, lab.launch)
    reading = given(text_column=columns(text_column), sheet=sheet, header=header, encoding=encoding)
    settings = given(**reading, n_clusters=n_clusters, encoder=encoder, passages=passages or None)
    with plain_messages():
        if lesson is not None and (file is not None or settings):
            raise InputError("A lesson chooses its data in its page. Give --lesson without FILE.")
        if is_app and settings and file is None:
            tell("Without FILE the options for its texts are not used: choose them in the page.")
        _check_port(port)
        if reading or n_clusters is not None:
            _check_input(file, n_clusters, **reading)
        if lesson is None:
            notebook = prepare(folder, file, settings)
        else:
            notebook = prepare_lesson(folder, lesson, is_app)
    flags = ([] if browser else ["--no-browser"]) + ([] if port is None else [f"--port={port}"])
    raise typer.Exit(launch(notebook, flags))


def _check_port(port: int | None) -> None:
    try:
        socket.create_server(("127.0.0.1", port or 0)).close()
    except OSError as error:
        raise InputError(
            f"The port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another, "
            "or leave out --port."
        ) from error


def _check_input(file: Path | None, n_clusters: int | None, **reading: Any) -> None:
    """Read the file with the given options. The notebook or page shows the notes and choices."""
    from samekind._util.arguments import checked_count
    from samekind.corpus import Columns, Corpus
    from samekind.embedding.settings import checked_n_clusters

    if n_clusters is not None:
        checked_count(n_clusters, "n_clusters", least=1)
    if file is not None and file.suffix != ".samekind":
        with suppress(UnclearInput):
            names = Columns(reading.pop("text_column", None))
            corpus = Corpus.read(file, names, lambda _: None, **reading)
            checked_n_clusters(n_clusters, len(corpus))
