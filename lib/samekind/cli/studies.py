"""Commands that work with a saved study."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from samekind.cli import common
from samekind.cli.common import columns, given, pairs, plain_messages
from samekind.errors import InputError, count, tell

StudyFile = Annotated[Path, typer.Argument(help="A study file.")]


def ask(
    study: StudyFile,
    model: Annotated[str, typer.Option(help="The model's name on its server.")],
    base_url: Annotated[str, typer.Option(help="Such as http://localhost:11434/v1.")],
    task: Annotated[
        Literal["run", "trial", "names", "subgroup-names", "themes"],
        typer.Option(
            help="run: answer questions, or code texts. trial: code only texts that you have "
            "coded. names, subgroup-names: suggest names. themes: propose a codebook for "
            "--instructions."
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
    timeout: Annotated[float, typer.Option(help="Seconds to wait for a silent server.")] = 120,
    options: Annotated[
        str, typer.Option(help="""More fields of each request, as in '{"max_tokens": 8000}'.""")
    ] = "",
    send_texts: Annotated[
        bool, typer.Option("--send-texts", help="Agree that texts may leave this machine.")
    ] = False,
) -> None:
    """Let a language model work on STUDY. Its key, if any, is read from SAMEKIND_API_KEY."""
    from samekind import LanguageModel, Study
    from samekind.deliver.export import checked_target, write_table
    from samekind.llm.model import options_from_json

    def consent(plan: str) -> bool:
        typer.echo(plan, err=True)
        return send_texts or typer.confirm("Send them?", err=True)

    with plain_messages():
        opened, key = Study.open(study), os.environ.get("SAMEKIND_API_KEY")
        target = output and checked_target(output, protected=[study, *opened.sources])
        book = None if codebook is None else opened.codebook(codebook)
        subject = book or opened
        coder = LanguageModel(
            model,
            base_url,
            key,
            instructions=instructions,
            consent=consent,
            concurrency=concurrency,
            timeout=timeout,
            options=options_from_json(options),
        )
        budget = budget or (30 if task == "trial" else 200)
        if task in ("run", "trial") and not coder.outside_hosts:  # else the consent says it
            n_tokens = subject.estimate_tokens(budget)
            typer.echo(f"This will take about {count(n_tokens, 'token')}.", err=True)
        if task == "run":
            if subject.run(coder, budget):
                typer.echo(opened.last_step)
            table = subject.authors
        elif task == "names":
            table = subject.suggest_names(coder)
        elif task == "subgroup-names":
            table = opened.suggest_names(coder, subgroups=True)
        elif task == "themes":
            table = opened.propose_codebook(coder, instructions)
            table = table.set_index("name")[["description"]]
        elif book is None:
            raise InputError("A trial is of a codebook. Name one with --codebook.")
        else:
            table = book.trial(coder, budget)
        typer.echo(
            f"{table.round(2).to_string()}\n\nThat took {count(coder.usage.tokens, 'token')}."
        )
        if target and task == "run":
            opened.export(target)
        elif target:
            write_table(table.reset_index(), target, tell)


def predict(
    study: StudyFile,
    file: common.File,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help=".xlsx, .csv, .tsv or .parquet; or a new folder, for Parquet."
        ),
    ],
    text_column: common.TextColumn = None,
    sheet: common.Sheet = None,
    header: common.Header = None,
    encoding: common.Encoding = None,
    add: Annotated[bool, typer.Option("--add", help="Also keep the rows in the study.")] = False,
    wave: Annotated[str | None, typer.Option(help="With --add, the wave's name.")] = None,
    overlap: Annotated[
        bool | None, typer.Option(help="With --add, whether the study has some of the rows.")
    ] = None,
    id_column: common.IdColumn = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="NEW=OLD", help="A column that the study has under another name."),
    ] = None,
    vector_column: Annotated[
        str | None, typer.Option(help="The column of vectors, for a study of your own.")
    ] = None,
    scheduler: common.Scheduler = None,
) -> None:
    """Sort the texts of FILE into the groups and themes of STUDY, flagging those that fit none.

    Parquet of any size is sorted a row group at a time, if the output is a folder.
    """
    from samekind._util.arguments import expanded
    from samekind.corpus import read_table
    from samekind.corpus.columns import find_text_column
    from samekind.deliver.export import SUFFIXES, checked_target, write_table
    from samekind.study import Study

    reading, names = given(sheet=sheet, header=header, encoding=encoding), columns(text_column)
    is_parquet = file.suffix.lower() == ".parquet" or expanded(file).is_dir()
    can_split = is_parquet and not add and output.suffix in {"", ".parquet"}
    if not output.suffix or scheduler or (vector_column and can_split):
        from samekind import batch

        with plain_messages():
            if not can_split:
                cause = "--scheduler" if scheduler else f"-o {output} has no ending, so it"
                raise InputError(
                    f"{cause} means a folder of Parquet as the output. That takes Parquet as the "
                    f"input, and no --add. For one file, end -o with one of: {', '.join(SUFFIXES)}."
                )
            for name in reading:
                tell(f"--{name} does not apply to Parquet, and was not used.")
            n_rows = batch.predict(study, file, output, names, vector_column, scheduler)
        typer.echo(f"Wrote {count(n_rows, 'row')} to the folder {output}.")
        return
    with plain_messages():
        opened = Study.open(study)
        target = checked_target(output, protected=[file, study, *opened.sources])
        vectors = None
        if vector_column is not None:
            frame = read_table(file, names, sheet, lambda _: None, header=header, encoding=encoding)
            vectors = frame.iloc[:, find_text_column(frame, vector_column)].to_numpy()
        renamed = {new: old[-1] for new, old in (pairs(rename, "--rename") or {}).items()}
        reading |= given(id_column=id_column, rename=renamed)
        if add:
            rows = opened.add(
                file, names, vectors, wave=wave, overlap=overlap, export=target, **reading
            )
        else:
            rows = opened.assign(file, names, vectors, **reading)
            write_table(rows, target, tell, mask=opened.delivery.export_mask)
    marks = [name for name in rows if str(name).endswith("fits_no_group")]
    n_misfits = rows[marks[-opened.corpus.layout.width :]].any(axis=1).sum()
    typer.echo(f"Wrote {count(len(rows), 'row')} to {output}. No group fits {n_misfits:,} of them.")


def report(
    study: StudyFile,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="A report (.html), slides (.pptx), .xlsx, .sav or .csv."
        ),
    ],
    by: Annotated[
        list[str] | None, typer.Option(help="A column to make tables by. May be repeated.")
    ] = None,
    period: Annotated[str | None, typer.Option(help="day, week, month, quarter or year.")] = None,
    base: Annotated[str | None, typer.Option(help="Who counts: answered, or all.")] = None,
    open_end: Annotated[str | None, typer.Option(help="The one open-end to count.")] = None,
    wave: Annotated[str | None, typer.Option(help="The one wave to count.")] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="VARIABLE=VALUE", help="A filter on respondents. May be repeated."),
    ] = None,
    weight: Annotated[str | None, typer.Option(help="A column of survey weights.")] = None,
    level: Annotated[float | None, typer.Option(help="Of the intervals, such as 0.95.")] = None,
    sampling_error: Annotated[
        bool | None, typer.Option(help="Add the survey's sampling error to the intervals.")
    ] = None,
    rating: Annotated[str | None, typer.Option(help="A column to score and explain.")] = None,
    nps: Annotated[bool | None, typer.Option(help="Read that rating as NPS.")] = None,
    report_on: Annotated[
        list[str] | None, typer.Option(help="A codebook, or (groups). May be repeated.")
    ] = None,
    section: Annotated[
        list[str] | None, typer.Option(help="A part to include, such as findings. May be repeated.")
    ] = None,
    template: Annotated[Path | None, typer.Option(help="A PowerPoint file for the design.")] = None,
    title: Annotated[str | None, typer.Option(help="The report's heading.")] = None,
    mask: Annotated[
        bool | None,
        typer.Option(help="Hide addresses and phone numbers. A report does by default."),
    ] = None,
    mask_word: Annotated[
        list[str] | None, typer.Option(help="Hide this word as well. May be repeated.")
    ] = None,
    only_starred: Annotated[
        bool | None, typer.Option("--only-starred", help="Show no text but the starred quotes.")
    ] = None,
    texts: Annotated[bool | None, typer.Option(help="Keep the texts in an export.")] = None,
    find_names: Annotated[
        bool, typer.Option("--find-names", help="List the people's names that the quotes show.")
    ] = False,
) -> None:
    """Write STUDY's report, slides or workbook. An option overrides the saved choice.

    Masking is no guarantee of anonymity.
    """
    from samekind.study import Study

    choices = given(by=by, period=period, base=base, weight=weight, rating=rating, title=title)
    choices |= given(level=level, sampling_error=sampling_error, nps=nps, texts=texts)
    choices |= given(report_on=report_on, sections=section)
    choices |= given(mask=mask_word or mask, only_starred=only_starred)
    with plain_messages():
        choices |= given(open_end=open_end, wave=wave, where=pairs(where, "--where"))
        opened = Study.open(study)
        if output.suffix.lower() in {".html", ".htm"} and template is None:
            opened.report(output, **choices)
        else:
            opened.export(output, template=template, **choices)
        typer.echo(f"Wrote {output}.")
        if find_names:
            names = ", ".join(opened.find_names(**choices))
            typer.echo(f"Names to hide with --mask-word: {names or 'none found'}.")
