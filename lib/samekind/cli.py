"""The `samekind` command. Heavy imports wait inside the commands, so that --help is instant."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from samekind.errors import InputError, InputWarning, count, tell

app = typer.Typer(
    help='Sort texts into your own groups by answering a few "same kind?" questions.',
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

N_GROUPS_SHOWN = 20
# Where there are at most so many groups, each is listed with its largest sub-groups.
N_GROUPS_OPENED = 5
N_SUBGROUPS_SHOWN = 8
FILE_HELP = "A table (CSV, Excel, Parquet, JSON, SPSS, Stata, RIS), a text file, a zip or a folder."
Output = Annotated[Path, typer.Option("--output", "-o", help=".xlsx, .csv, .tsv, .parquet or .sav")]
TextColumn = Annotated[
    str | None, typer.Option(help="The column of texts, by name or question. Found if it is clear.")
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
Folder = Annotated[Path, typer.Option(help="Where notebooks, studies and exports are kept.")]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="The server's port.")]
Browser = Annotated[bool, typer.Option(help="Open a browser.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Encoder = Annotated[
    str | None,
    typer.Option(help="auto (the default), tfidf (no download), or a model's name or folder."),
]


@app.callback()
def _print_any_text() -> None:
    # Into a file or a pipe, Windows writes a code page that may lack the letters of a name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def plain_messages() -> Iterator[None]:
    """Print the notes on the input as bare sentences or else, exiting with 2, the error alone."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", InputWarning)
        try:
            yield
        except InputError as error:
            typer.echo(error, err=True)
            raise typer.Exit(2) from None
    for note in notes:
        typer.echo(note.message, err=True)


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


@app.command()
def cluster(
    file: Annotated[Path, typer.Argument(help=FILE_HELP)],
    output: Output,
    text_column: TextColumn = None,
    n_clusters: NClusters = None,
    sheet: Sheet = None,
    header: Header = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
    random_state: Annotated[int, typer.Option(help="The seed.")] = 0,
    clean: Clean = None,
) -> None:
    """Group the texts of FILE without questions, and write its rows with their groups."""
    from samekind.study import Study
    from samekind.study.output.export import checked_target

    settings = _given(text_column=text_column, n_clusters=n_clusters, sheet=sheet, encoder=encoder)
    settings |= _given(header=header, encoding=encoding)
    with plain_messages():
        checked_target(output, protected=[file])
        study = Study(file, random_state=random_state, clean=clean, **settings)
        study.export(output)
    groups = study.groups.sort_values("size", ascending=False, kind="stable")
    fine = study.subgroup_table.sort_values("size", ascending=False, kind="stable")
    question = study.wording.get(study.text_column)
    column = repr(study.text_column) + (f" ({question})" if question else "")
    typer.echo(
        f"Wrote {count(len(study.labels), 'row')} to {output}, in {count(len(groups), 'group')} "
        f"and {count(len(fine), 'sub-group')} by the column {column}.\n\ngroup    size  name"
    )
    for group, size, name in groups[["group", "size", "name"]].to_numpy()[:N_GROUPS_SHOWN]:
        typer.echo(f"{group:5} {size:7,}  {name}")
        own = fine[fine["group"] == group]
        if len(groups) <= N_GROUPS_OPENED and len(own) > 1:
            for n_rows, phrase in own[["size", "name"]].to_numpy()[:N_SUBGROUPS_SHOWN]:
                typer.echo(f"{n_rows:13,}    {phrase}")
            if len(own) > N_SUBGROUPS_SHOWN:
                typer.echo(f"{'':17}and {len(own) - N_SUBGROUPS_SHOWN} more")
    if len(groups) > N_GROUPS_SHOWN:
        typer.echo(f"and {len(groups) - N_GROUPS_SHOWN} more")


@app.command()
def code(
    file: Annotated[Path, typer.Argument(help=FILE_HELP)],
    themes: Annotated[
        Path,
        typer.Option(
            help="A table with the column name and, if you like, description, parent, examples and "
            "id; or a text file with a theme on each line."
        ),
    ],
    output: Output,
    several: Annotated[
        bool, typer.Option("--several/--one", help="Whether a text may have several themes.")
    ] = True,
    coded: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A column in which some rows are coded.")
    ] = None,
    sentiment: Annotated[bool, typer.Option("--sentiment", help="Also code the tone.")] = False,
    text_column: TextColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
    clean: Clean = None,
) -> None:
    """Code the texts of FILE with THEMES without questions, and write its rows with them."""
    from samekind.study import Study
    from samekind.study.codebooks.frames import checked_themes
    from samekind.study.output.export import checked_target

    settings = _given(text_column=text_column, sheet=sheet, header=header, encoding=encoding)
    with plain_messages():
        checked_target(output, protected=[file, themes])
        table = checked_themes(themes, tell)
        study = Study(file, clean=clean, **settings, **_given(encoder=encoder))
        book = study.add_codebook("Themes", table, several, from_column=coded)
        if sentiment:
            study.add_sentiment()
        study.export(output)
        counts = book.counts().sort_values("rows", ascending=False, kind="stable")
    typer.echo(
        f"Wrote {count(len(study.labels), 'row')} to {output}, coded by the column "
        f"{study.text_column!r}.\n\n   rows  share  theme"
    )
    for name, n_rows, share in counts[["rows", "share"]].head(N_GROUPS_SHOWN).itertuples():
        typer.echo(f"{n_rows:7,} {share:6.1%}  {name}")
    if len(counts) > N_GROUPS_SHOWN:
        typer.echo(f"and {len(counts) - N_GROUPS_SHOWN} more")


@app.command()
def ask(
    study: Annotated[Path, typer.Argument(help="A study file.")],
    model: Annotated[str, typer.Option(help="The model's name on its server.")],
    base_url: Annotated[str, typer.Option(help="Such as http://localhost:11434/v1.")],
    task: Annotated[
        Literal["run", "trial", "names", "themes"],
        typer.Option(
            help="run: answer questions, or code texts. trial: code only texts that you have "
            "coded. names: suggest names. themes: propose a codebook for --instructions."
        ),
    ] = "run",
    codebook: Annotated[
        str | None, typer.Option(help="A codebook's name. Left out: the groups.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(min=1, help="Texts or questions: 200 in a run, 30 in a trial.")
    ] = None,
    instructions: Annotated[str, typer.Option(help="What you want to know, in a sentence.")] = "",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="For a run's rows, or else the table.")
    ] = None,
    concurrency: Annotated[int, typer.Option(min=1, help="Requests at once.")] = 4,
    send_texts: Annotated[
        bool, typer.Option("--send-texts", help="Agree that texts may leave this machine.")
    ] = False,
) -> None:
    """Let a language model work on STUDY. Its key, if any, is read from SAMEKIND_API_KEY."""
    from samekind import LanguageModel, Study
    from samekind.study.output.export import checked_target, write_table

    def consent(plan: str) -> bool:
        typer.echo(plan, err=True)
        return send_texts or typer.confirm("Send them?", err=True)

    with plain_messages():
        opened, key = Study.open(study), os.environ.get("SAMEKIND_API_KEY")
        target = output and checked_target(output, protected=[study, *opened.sources])
        book = None if codebook is None else opened.codebook(codebook)
        coder = LanguageModel(
            model,
            base_url,
            key,
            instructions=instructions,
            consent=consent,
            concurrency=concurrency,
        )
        if task == "run":
            if (book or opened).run(coder, **_given(budget=budget)):
                typer.echo(opened.last_step)
            table = (book or opened).authors
        elif task == "names":
            table = (book or opened).suggest_names(coder)
        elif task == "themes":
            table = opened.propose_codebook(coder, instructions).set_index("name")
        elif book is None:
            raise InputError("A trial is of a codebook. Name one with --codebook.")
        else:
            table = book.trial(coder, **_given(n=budget))
        typer.echo(
            f"{table.round(2).to_string()}\n\nThat took {count(coder.usage.tokens, 'token')}."
        )
        if target and task == "run":
            opened.export(target)
        elif target:
            write_table(table.reset_index(), target, tell)


@app.command()
def predict(
    study: Annotated[Path, typer.Argument(help="A study file.")],
    file: Annotated[Path, typer.Argument(help=FILE_HELP)],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help=".xlsx, .csv, .tsv or .parquet; or a new folder, for Parquet."
        ),
    ],
    text_column: TextColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    encoding: Encoding = None,
    add: Annotated[bool, typer.Option("--add", help="Also keep the rows in the study.")] = False,
    vector_column: Annotated[
        str | None, typer.Option(help="The column of vectors, for a study of your own.")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Sort the texts of FILE into the groups and themes of STUDY, flagging those that fit none.

    Parquet of any size is sorted a row group at a time, if the output is a folder.
    """
    from samekind import batch
    from samekind._util.arguments import expanded
    from samekind.corpus import read_table
    from samekind.corpus.columns import find_text_column
    from samekind.study import Study
    from samekind.study.output.export import SUFFIXES, checked_target, write_table

    reading = _given(sheet=sheet, header=header, encoding=encoding)
    is_parquet = file.suffix.lower() == ".parquet" or expanded(file).is_dir()
    in_parts = vector_column and output.suffix == ".parquet" and is_parquet and not add
    if not output.suffix or scheduler or in_parts:
        with plain_messages():
            cause = "--scheduler" if scheduler else f"-o {output} has no ending, so it"
            if add or not is_parquet or output.suffix not in {"", ".parquet"}:
                raise InputError(
                    f"{cause} means a folder of Parquet as the output. That takes Parquet as the "
                    "input, and no --add. For one file, "
                    f"end -o with one of: {', '.join(SUFFIXES)}."
                )
            for name in reading:
                tell(f"--{name} does not apply to Parquet, and was not used.")
            n_rows = batch.predict(study, file, output, text_column, vector_column, scheduler)
        typer.echo(f"Wrote {count(n_rows, 'row')} to the folder {output}.")
        return
    with plain_messages():
        opened = Study.open(study)
        target = checked_target(output, protected=[file, study, *opened.sources])
        vectors = None
        if vector_column is not None:
            frame = read_table(
                file, text_column, sheet, lambda _: None, header=header, encoding=encoding
            )
            vectors = frame.iloc[:, find_text_column(frame, vector_column)].to_numpy()
        if add:
            rows = opened.add(file, text_column, vectors, export=target, **reading)
        else:
            write_table(rows := opened.assign(file, text_column, vectors, **reading), target, tell)
    marks = [name for name in rows if str(name).endswith("fits_no_group")]
    n_misfits = rows[marks[-1]].sum() if marks else 0
    typer.echo(f"Wrote {count(len(rows), 'row')} to {output}. No group fits {n_misfits:,} of them.")


@app.command()
def report(
    study: Annotated[Path, typer.Argument(help="A study file.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help=".html for the report, or .xlsx, .sav or .csv.")
    ],
    by: Annotated[
        list[str] | None, typer.Option(help="A column to make tables by. May be repeated.")
    ] = None,
    period: Annotated[str | None, typer.Option(help="day, week, month, quarter or year.")] = None,
    base: Annotated[str, typer.Option(help="The rows that count: answered, or all.")] = "answered",
    weight: Annotated[str | None, typer.Option(help="A column of survey weights.")] = None,
    rating: Annotated[str | None, typer.Option(help="A column to give the mean of.")] = None,
    title: Annotated[str | None, typer.Option(help="The report's heading.")] = None,
    mask: Annotated[
        bool, typer.Option("--mask", help="Hide e-mail addresses and phone numbers.")
    ] = False,
    mask_word: Annotated[
        list[str] | None, typer.Option(help="Hide this word as well. May be repeated.")
    ] = None,
    only_starred: Annotated[
        bool, typer.Option("--only-starred", help="Show no text but the starred quotes.")
    ] = False,
) -> None:
    """Write STUDY's findings as a report or a workbook. Masking is no guarantee of anonymity."""
    from samekind.study import Study

    tables: dict[str, Any] = {"period": period, "base": base, "weight": weight, "rating": rating}
    with plain_messages():
        opened = Study.open(study)
        if output.suffix.lower() in {".html", ".htm"}:
            hidden = mask_word or mask
            opened.report(output, by, **tables, title=title, mask=hidden, only_starred=only_starred)
        elif mask or mask_word or only_starred or title:
            raise InputError(
                f"{output.name} would hold every text as it is. --mask, --only-starred and --title "
                "are for a report: end -o with .html."
            )
        else:
            opened.export(output, by, **tables)
    typer.echo(f"Wrote {output}.")


@app.command()
def encode(
    source: Annotated[Path, typer.Argument(help="A Parquet file, or a folder of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")],
    text_column: TextColumn = None,
    encoder: Annotated[str, typer.Option(help="auto, or a model's name or folder.")] = "auto",
    scheduler: Scheduler = None,
) -> None:
    """Write the rows of SOURCE with their sentence vectors, a row group at a time."""
    from samekind import batch

    with plain_messages():
        n_rows = batch.encode(source, output, text_column, encoder, scheduler)
    typer.echo(f"Wrote {count(n_rows, 'row')} to the folder {output}.")


@app.command()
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
) -> None:
    """Open JupyterLab with the notebooks, on FILE or on the built-in example."""
    from samekind.lab import launch, prepare
    from samekind.lab.checks import check_port, check_settings

    settings = _given(text_column=text_column, n_clusters=n_clusters, sheet=sheet, encoder=encoder)
    settings |= _given(header=header, encoding=encoding)
    with plain_messages():
        check_port(port)
        check_settings(file, settings)
        notebook = prepare(folder, file, settings)
    raise typer.Exit(launch(notebook, _server_options(port, browser)))


@app.command("app")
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
) -> None:
    """Serve the workbench alone, with no notebook round it, on this machine and with a token."""
    from samekind.lab import launch_app, prepare_app
    from samekind.lab.checks import check_port, check_settings

    settings = _given(text_column=text_column, n_clusters=n_clusters, sheet=sheet, encoder=encoder)
    settings |= _given(header=header, encoding=encoding)
    with plain_messages():
        if settings and file is None:
            tell("Without FILE the options for its texts are not used: choose them in the page.")
        check_port(port)
        check_settings(file, settings)
        notebook = prepare_app(folder, file, settings)
    raise typer.Exit(launch_app(notebook, _server_options(port, browser)))


def _server_options(port: int | None, browser: bool) -> list[str]:
    return ([] if browser else ["--no-browser"]) + ([] if port is None else [f"--port={port}"])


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
    scheduler: Scheduler = None,
    resume: Annotated[
        Path | None, typer.Option(help="An earlier results.csv, whose runs are not repeated.")
    ] = None,
) -> None:
    """Run a paper's notebook, and keep the executed notebook, an HTML copy and the results."""
    from samekind import reproduction

    with plain_messages():
        if lone := [pair for pair in parameter or [] if "=" not in pair]:
            raise InputError(f"The parameter {lone[0]!r} has no value. Give it as -p NAME VALUE.")
        values = dict(pair.split("=", 1) for pair in parameter or []) | _given(scheduler=scheduler)
        folder = reproduction.reproduce(paper, preset, values, output, resume)
    typer.echo(f"The notebook, its HTML copy and the results are in {folder}.")
