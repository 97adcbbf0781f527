"""Write the files that go to a client: the data, the workbook, the report and the slides."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from samekind._util.arguments import expanded
from samekind._util.atomic_write import drafted
from samekind.codebooks.state import GROUPS, BookState
from samekind.corpus.readers.sheets import EXPORT_SHEETS
from samekind.deliver import export, people, rows, sheets, workbook
from samekind.deliver.cells import plain_rows
from samekind.deliver.delivery import Delivery
from samekind.deliver.document import Chapter, Document
from samekind.deliver.findings import Findings
from samekind.deliver.masking import Mask, replacing
from samekind.deliver.respondents import Respondents
from samekind.deliver.results import Results
from samekind.deliver.spss_syntax import Tabulation
from samekind.errors import InputError, some
from samekind.groups import tables
from samekind.study import outputs
from samekind.study.outputs import Target
from samekind.study.session import Session

#: The choices that say what an export holds, and not how it is counted.
_CONTENT = {"mask": None, "texts": True, "report_on": ()}


def write_export(session: Session, path: Target, choices: dict[str, Any], template: Any) -> Path:
    target = outputs.checked_target(session, path, [*export.SUFFIXES, ".pptx"])
    chosen = outputs.delivery(session, choices)
    if target.suffix.lower() == ".pptx":
        return _write_slides(session, target, chosen, template)
    if template is not None:
        raise InputError(f"A template is for slides, and {target.name} is no .pptx file.")
    if choices.get("only_starred"):
        raise InputError(
            f"{target.name} holds every text or, with texts=False, none. only_starred is for a "
            "report or slides."
        )
    return _write_data(session, target, chosen)


def write_report(session: Session, path: Target, choices: dict[str, Any], positions: Any) -> Path:
    from samekind.deliver import report

    target = outputs.checked_target(session, path, [".html", ".htm"])
    page = report.html(document(session, outputs.delivery(session, choices)), positions)
    with drafted(target) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
    return target


def names_in_quotes(session: Session, choices: dict[str, Any], model: str) -> list[str]:
    """Return the names in the quotes, including the quotes that replace those with names."""
    chosen, names = outputs.delivery(session, choices), list[str]()
    while True:
        shown = document(session, chosen.changed({"mask": (*chosen.words, *names)}))
        quoted = (own for chapter in shown.chapters for own in chapter.quoted)
        found = people.names_in([quote.text for own in quoted for quote in own.quotes], model)
        if not (new := [name for name in found if name not in names]):
            return names
        names += new


def _write_slides(session: Session, target: Path, chosen: Delivery, template: Any) -> Path:
    from samekind.deliver import slides

    template = None if template is None else expanded(template)
    if template is not None and template.resolve() == target.resolve():
        raise InputError(f"Exporting to {target.name} would overwrite the template.")
    with drafted(target) as draft:
        slides.write(document(session, chosen), draft, template)
    return target


def _write_data(session: Session, target: Path, chosen: Delivery) -> Path:
    """Write the rows. A workbook also gets the groups' summary, and any findings."""
    is_workbook, saved = target.suffix.lower() == ".xlsx", session.replay.delivery
    counting = chosen.changed(_CONTENT)
    if not is_workbook and counting not in (Delivery(), saved.changed(_CONTENT)):
        raise InputError(f"Only a workbook has tables beside the rows, and {target.name} is none.")
    has_findings = is_workbook and (
        session.replay.books or counting != Delivery() or chosen.report_on
    )
    found = _results(session, chosen) if has_findings or not chosen.texts else []
    has_groups = _reported(session, chosen)[1]
    stand_ins = _stand_ins(found, lambda name: True) if not chosen.texts else str

    def add_sheets(book: sheets.Workbook) -> None:
        if has_groups and chosen.texts:
            summary = _summary(session, bool(has_findings))
            book.add_table(EXPORT_SHEETS[1], plain_rows(chosen.export_mask.table(summary)))
        if has_findings:
            shown = _document(session, chosen, found, chosen.export_mask, stand_ins)
            workbook.add_sheets(book, shown)

    with_groups = has_groups or bool(session.replay.placed)
    frame, labels, sets = outputs.all_rows(
        session, with_groups, None if chosen.texts else stand_ins
    )
    tabulation = Tabulation()
    if target.suffix.lower() == ".sav":
        frame, tabulation = _tabulated(session, chosen, frame)
    name_rows = session.embedded.corpus.rows.in_words
    options = export.Options(chosen.export_mask, name_rows, add_sheets, labels, sets, tabulation)
    with export.pending_table(target, session.note) as write:
        write(frame, options)
    return target


def _summary(session: Session, is_beside_shares: bool) -> pd.DataFrame:
    """Return the groups' summary. Its share column names its base if others differ."""
    corpus = session.embedded.corpus
    units = "passages" if corpus.is_cut else "responses"
    renamed = {"share": f"share of all {units}, unweighted"}
    if corpus.is_cut or corpus.open_ends[1:]:
        renamed["size"] = units
    elif not is_beside_shares:
        renamed = {}
    return tables.summary(session.grouped).rename(columns=renamed)


def _tabulated(
    session: Session, chosen: Delivery, frame: pd.DataFrame
) -> tuple[pd.DataFrame, Tabulation]:
    """Return the rows with any column that SPSS needs for the saved base, and how it gets that."""
    corpus, filter = session.embedded.corpus, None
    wave = frame.columns[-1] if corpus.rows.waves[1:] and corpus.open_ends[1:] else None
    if chosen.where or chosen.wave is not None:
        passes, _ = Respondents(corpus, session.replay.variables, None).passing(chosen)
        frame = rows.with_columns(frame, {"in filter": passes[corpus.rows.respondent]})
        filter = frame.columns[-1]
    weight = chosen.weight if chosen.weight in frame.select_dtypes("number") else None
    return frame, Tabulation(chosen.base == "all", wave, filter, weight)


def reported_by_default(session: Session) -> list[str]:
    """Return what the files cover if `report_on` is left out, in its terms."""
    books, has_groups = _reported(session, session.replay.delivery.changed({"report_on": ()}))
    return [book.name for book in books] + [GROUPS] * has_groups


def _reported(session: Session, chosen: Delivery) -> tuple[list[BookState], bool]:
    """Return the codebooks to report, sentiment last, and whether to report the groups.

    Unless they are chosen, those are all codebooks, and the groups if they were worked on.
    """
    replay, open_end = session.replay, chosen.open_end
    books = [book for book in replay.books.values() if book.tree]
    books = [book for book in books if outputs.covers(session, book.open_ends, open_end)]
    is_shaped = bool(replay.answers) or any(entry.event.group_ids for entry in replay.entries)
    has_groups = is_shaped and outputs.covers(session, replay.embedded.find_tags, open_end)
    has_groups |= all(book.is_sentiment for book in books)
    if chosen.report_on:
        named = [replay.book_named(name) for name in chosen.report_on if name != GROUPS]
        if None in named:
            known = some(map(repr, [*(book.name for book in replay.books.values()), GROUPS]))
            raise InputError(
                f"report_on is {some(map(repr, chosen.report_on))}. Give some of: {known}."
            )
        books, has_groups = list(filter(None, named)), GROUPS in chosen.report_on
    return sorted(books, key=lambda book: book.is_sentiment), has_groups


def _results(session: Session, chosen: Delivery) -> list[Results]:
    """Return what is reported for each open-end, and then for all together."""
    (books, has_groups), embedded = _reported(session, chosen), session.embedded
    sources = [(book.open_ends, partial(outputs.of_codebook, session, book)) for book in books]
    sources += [(embedded.find_tags, partial(outputs.of_groups, session))] * has_groups
    names = [own.name for own in embedded.corpus.open_ends]
    if chosen.open_end is not None or len(names) == 1:
        return [of(chosen.open_end) for _, of in sources]
    each = [of(own) for own in names for tags, of in sources if outputs.covers(session, tags, own)]
    return each + [own for _, of in sources if (own := of(None)).respondents.covered[1:]]


def document(session: Session, chosen: Delivery) -> Document:
    """Return the document of a report or of slides, which show only the texts that they quote."""
    found = _results(session, chosen)
    vetoed = "\n".join(session.embedded.read_texts[t] for t in session.replay.vetoed).casefold()

    def is_hidden(name: str) -> bool:
        words = name.partition(" (general)")[0].rstrip("…").casefold()
        return not chosen.shows_any_text or words in vetoed

    return _document(
        session, chosen, found, Mask.checked(chosen.mask), _stand_ins(found, is_hidden)
    )


def _stand_ins(found: list[Results], is_hidden: Callable[[str], bool]) -> Callable[[str], str]:
    """Return a function that replaces automatic names which quote a hidden text."""
    distinct = {own.title: own for own in found}.values()
    names = {name: new for own in reversed(distinct) for name, new in own.revealing_names().items()}
    return replacing({name: new for name, new in names.items() if is_hidden(name)})


def _document(
    session: Session,
    chosen: Delivery,
    found: list[Results],
    mask: Mask,
    stand_ins: Callable[[str], str],
) -> Document:
    if (title := chosen.title) is None:
        origin = session.embedded.corpus.tables[0].origin
        title = "Groups" if all(own.kind == "group" for own in found) else "Themes"
        title += f" in {origin.stem}" if origin else ""
    passes, _ = found[0].respondents.passing(chosen)
    # If nobody answered at all, the base says why.
    found = [own for own in found if own.answered[passes].any()] or found
    chapters = [Chapter(Findings(own, chosen), mask, stand_ins) for own in found]
    return Document(mask(title), chapters, chosen, mask)
