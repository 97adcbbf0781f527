"""Commands that take a file of texts and write its rows with groups, themes or vectors."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samekind.cli import common
from samekind.cli.common import columns, given, pairs, plain_messages
from samekind.errors import count, tell

if TYPE_CHECKING:
    import pandas as pd

    from samekind.study import Study

N_GROUPS_SHOWN = 20
# With this many groups or fewer, each is listed with its largest sub-groups.
N_GROUPS_OPENED = 5
N_SUBGROUPS_SHOWN = 8


def cluster(
    file: common.File,
    output: common.Output,
    text_column: common.TextColumn = None,
    n_clusters: common.NClusters = None,
    sheet: common.Sheet = None,
    header: common.Header = None,
    encoding: common.Encoding = None,
    encoder: common.Encoder = None,
    random_state: Annotated[int, typer.Option(help="The seed.")] = 0,
    clean: common.Clean = None,
    passages: common.Passages = False,
    open_ends: common.OpenEnds = None,
    open_end_column: common.OpenEndColumn = None,
    id_column: common.IdColumn = None,
) -> None:
    """Group the texts of FILE without questions, and write its rows with their groups.

    The rows also get their sub-groups.
    """
    from samekind.deliver.export import checked_target
    from samekind.study import Study

    settings = given(text_column=columns(text_column), n_clusters=n_clusters, encoder=encoder)
    settings |= given(sheet=sheet, header=header, encoding=encoding)
    settings |= given(open_ends=open_ends, open_end_column=open_end_column, id_column=id_column)
    with plain_messages():
        checked_target(output, protected=[file])
        study = Study(file, random_state=random_state, clean=clean, passages=passages, **settings)
        study.export(output)
    groups, subgroups = study.groups, study.subgroup_table
    typer.echo(
        f"Wrote {count(len(study.to_frame()), 'row')} to {output}, in "
        f"{count(len(groups), 'group')} and {count(len(subgroups), 'sub-group')} by "
        f"{_columns_of(study)}.{' Sizes count passages.' * passages}\n\ngroup    size  name"
    )
    for line in _outline(groups, subgroups):
        typer.echo(line)


def _columns_of(study: "Study") -> str:
    names = [
        f"{name!r} ({study.wording[name]})" if study.wording.get(name) else repr(name)
        for name in study.text_columns
    ]
    return f"the column{'s' * bool(names[1:])} {' and '.join(names)}"


def _outline(groups: "pd.DataFrame", subgroups: "pd.DataFrame") -> Iterator[str]:
    """Yield a line for each of the largest groups and, if they are few, for their sub-groups."""
    groups, subgroups = (
        table.sort_values("size", ascending=False, kind="stable") for table in (groups, subgroups)
    )
    for group, size, name in groups[["group", "size", "name"]].to_numpy()[:N_GROUPS_SHOWN]:
        yield f"{group:5} {size:7,}  {name}"
        own = subgroups[subgroups["group"] == group]
        if len(groups) <= N_GROUPS_OPENED and len(own) > 1:
            for n_rows, phrase in own[["size", "name"]].to_numpy()[:N_SUBGROUPS_SHOWN]:
                yield f"{n_rows:13,}    {phrase}"
            if len(own) > N_SUBGROUPS_SHOWN:
                yield f"{'':17}and {len(own) - N_SUBGROUPS_SHOWN} more"
    if len(groups) > N_GROUPS_SHOWN:
        yield f"and {len(groups) - N_GROUPS_SHOWN} more"


def code(
    file: common.File,
    themes: Annotated[
        Path,
        typer.Option(
            help="A code frame: a table with columns such as Code, Net, Label and Definition, a "
            "text file with a theme on each line, or a REFI-QDA codebook (.qdc)."
        ),
    ],
    output: common.Output,
    several: Annotated[
        bool, typer.Option("--several/--one", help="Whether a text may have several themes.")
    ] = True,
    coded: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="A column in which some rows are coded. Repeat it for several. With several "
            "--open-end, write OPEN_END=COLUMN.",
        ),
    ] = None,
    sentiment: Annotated[bool, typer.Option("--sentiment", help="Also code the tone.")] = False,
    text_column: common.TextColumn = None,
    sheet: common.Sheet = None,
    header: common.Header = None,
    encoding: common.Encoding = None,
    encoder: common.Encoder = None,
    clean: common.Clean = None,
    open_ends: common.OpenEnds = None,
    open_end_column: common.OpenEndColumn = None,
    id_column: common.IdColumn = None,
) -> None:
    """Code the texts of FILE with THEMES without questions, and write its rows with them."""
    from samekind.codebooks.frames import checked_themes
    from samekind.deliver.export import checked_target
    from samekind.study import Study

    settings = given(sheet=sheet, header=header, encoding=encoding, encoder=encoder)
    settings |= given(open_ends=open_ends, open_end_column=open_end_column, id_column=id_column)
    with plain_messages():
        checked_target(output, protected=[file, themes])
        table = checked_themes(themes, tell)
        earlier: Any = columns(coded)
        if coded and len(open_ends or []) > 1:
            earlier = {name: columns(own) for name, own in (pairs(coded, "--coded") or {}).items()}
        study = Study(file, columns(text_column), clean=clean, **settings)
        book = study.add_codebook("Themes", table, several, from_column=earlier)
        if sentiment:
            study.add_sentiment()
        study.export(output)
        counts = book.counts().sort_values("rows", ascending=False, kind="stable")
    typer.echo(
        f"Wrote {count(len(study.labels), 'row')} to {output}, coded by "
        f"{_columns_of(study)}.\n\n   rows  share  theme"
    )
    for name, n_rows, share in counts[["rows", "share"]].head(N_GROUPS_SHOWN).itertuples():
        typer.echo(f"{n_rows:7,} {share:6.1%}  {name}")
    if len(counts) > N_GROUPS_SHOWN:
        typer.echo(f"and {len(counts) - N_GROUPS_SHOWN} more")


def encode(
    source: Annotated[Path, typer.Argument(help="A Parquet file, or a folder of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")],
    text_column: common.TextColumn = None,
    encoder: Annotated[
        str, typer.Option(help="auto, quality, or a model's name or folder.")
    ] = "auto",
    scheduler: common.Scheduler = None,
) -> None:
    """Write the rows of SOURCE with their sentence vectors, a row group at a time."""
    from samekind import batch

    with plain_messages():
        n_rows = batch.encode(source, output, columns(text_column), encoder, scheduler)
    typer.echo(f"Wrote {count(n_rows, 'row')} to the folder {output}.")
