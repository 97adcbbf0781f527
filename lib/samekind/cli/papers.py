"""The command that reproduces a paper."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from samekind.cli.common import Scheduler, given, plain_messages
from samekind.errors import InputError


class PairedParameters(TyperCommand):
    """A command whose -p and --sweep take two words, as papermill's -p does. Typer takes one."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words, joined = iter(args), []
        for word in words:
            joined.append(word)
            if (
                word in {"-p", "--parameter", "--sweep"}
                and len(pair := list(islice(words, 2))) == 2
            ):
                joined.append("=".join(pair))
        return super().parse_args(ctx, joined)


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
    sweep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME VALUES",
            help="Run once for each of these values, with commas between, and join the results. "
            "Repeat it for a grid.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder for the results.")
    ] = None,
    scheduler: Scheduler = None,
    resume: Annotated[
        Path | None, typer.Option(help="An earlier results.csv, whose runs are not repeated.")
    ] = None,
) -> None:
    """Run a paper's notebook, and keep the executed notebook, an HTML copy and the results."""
    from samekind import reproduction

    with plain_messages():
        values = _by_name(parameter, "-p NAME VALUE")
        if not sweep:
            values |= given(scheduler=scheduler)
            folder = reproduction.reproduce(paper, preset, values, output, resume)
            typer.echo(f"The notebook, its HTML copy and the results are in {folder}.")
        elif resume is not None:
            raise InputError("--resume takes one run's results. Give it without --sweep.")
        else:
            grid = _by_name(sweep, "--sweep NAME VALUES")
            table = reproduction.sweep(paper, grid, preset, values, output, scheduler)
            typer.echo(f"The results of all the runs are in {table}.")


def _by_name(pairs: list[str] | None, form: str) -> dict[str, Any]:
    if lone := [pair for pair in pairs or [] if "=" not in pair]:
        raise InputError(f"The parameter {lone[0]!r} has no value. Give it as {form}.")
    return dict(pair.split("=", 1) for pair in pairs or [])
