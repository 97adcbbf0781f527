"""The `samekind` command. Heavy imports are inside the commands, so that --help is fast."""

import io
import sys

import typer

from samekind.cli import files, papers, servers, studies

app = typer.Typer(
    help='Sort texts into your own groups by answering a few "same kind?" questions.',
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(files.cluster)
app.command()(files.code)
app.command()(studies.ask)
app.command()(studies.predict)
app.command()(studies.report)
app.command()(files.encode)
app.command("lab", help=servers.LAB)(servers.serve)
app.command("app", help=servers.APP)(servers.serve)
app.command(cls=papers.PairedParameters)(papers.reproduce)


@app.callback()
def _print_any_text() -> None:
    # Into a file or a pipe, Windows writes a code page that may lack the letters of a name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
