"""Find the saved studies of a file's texts, and say what an update would change in each."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from samekind.corpus import Corpus
from samekind.corpus.cleaning import Cleaning
from samekind.corpus.columns import find_text_column, named
from samekind.corpus.packing import same_cells
from samekind.corpus.replacing import corrections, with_tags_of
from samekind.embedding.rebasing import text_changes
from samekind.embedding.settings import Settings
from samekind.errors import InputError, count
from samekind.features import encoders
from samekind.lab import studies
from samekind.study import Study, resume
from samekind.study.file.storage import StudyFile

# A study is read whole only if it and the file share this fraction of the smaller one's texts.
# A study of passages lists no whole texts, so it is always read.
MIN_SHARED = 0.1


@dataclass(frozen=True, eq=False)
class Earlier:
    """A saved study of much the same texts as a file that is being opened."""

    path: Path
    corpus: Corpus
    #: The arguments of `Study` that were given.
    settings: dict[str, Any]
    #: What an update would change, in sentences. Empty if nothing.
    changes: list[str]
    n_steps: int

    def updated(self) -> Study:
        study = Study.open(self.path)
        if self.changes or self.settings.keys() & {"embeddings", "links", "first_groups"}:
            study.update(self.corpus, **self.settings)
        return study


def studies_of(corpus: Corpus, folder: Path, **given: Any) -> list[Earlier]:
    """Return the folder's studies of these texts, under any name, those with most steps first.

    A study keeps its question column, and its id column unless `id_column` is given.
    """
    found, ours = [], _stems(corpus.keys)
    for path in studies.listed(folder):
        with suppress(InputError):
            theirs = _stems(StudyFile(path).text_keys())
            is_near = len(ours & theirs) >= MIN_SHARED * min(len(ours), len(theirs))
            if is_near and (own := _compared(path, corpus, dict(given))):
                found.append(own)
    return sorted(found, key=lambda own: (-own.n_steps, bool(own.changes)))


def with_ids(corpus: Corpus, name: Any) -> Corpus:
    """Return the corpus of one table with this column of ids, or with none."""
    column = None if name is None else find_text_column(corpus.frame, name)
    layout = msgspec.structs.replace(corpus.layout, id_column=column)
    return replace(corpus, tables=(replace(corpus.tables[0], layout=layout),))


def _with_questions(corpus: Corpus, name: Any) -> Corpus:
    """Return the corpus of one table with this `open_end_column`, or with none."""
    column = None if name is None else find_text_column(corpus.frame, name)
    if column == corpus.layout.open_end_column:
        return corpus
    layout = msgspec.structs.replace(corpus.layout, open_end_column=column, open_ends=())
    return Corpus.unchecked(replace(corpus.tables[0], layout=layout))


def _stems(keys: list[str]) -> set[str]:
    """Return the keys without the tags of their open-ends."""
    return {key.partition(".")[0] for key in keys}


def _compared(path: Path, corpus: Corpus, given: dict[str, Any]) -> Earlier | None:
    if (saved := StudyFile(path).read()) is None:
        return None
    was, old = saved.replay.embedded.settings, saved.replay.embedded.corpus.parts()[0].whole
    columns, frame = old.layout.columns(old.frame), corpus.frame
    if corpus.width == 1:
        corpus = _with_questions(corpus, columns.open_end_column)
    has_ids = columns.id_column is not None and named(frame, columns.id_column)
    corpus = with_ids(corpus, given.pop("id_column", columns.id_column if has_ids else None))
    new = with_tags_of(old, corpus)
    if not resume.is_same_corpus(old, new) or given.get("passages", was.passages) != was.passages:
        return None
    settings = _asked_for(was, given).changes_from(was)
    changes = [*_changed_rows(old, new), *(f"{own[0].upper()}{own[1:]}." for own in settings)]
    return Earlier(path, corpus, given, changes, len(saved.replay.log.standing))


def _changed_rows(old: Corpus, new: Corpus) -> Iterator[str]:
    for ours, theirs, fate in (
        (new, old, "is new to"),
        (old, new, "is not ticked, and would leave"),
    ):
        tags = {own.tag for own in theirs.open_ends}
        for own in (own for own in ours.open_ends if own.tag not in tags):
            yield f"The open-end “{own.name}” {fate} the study."
    sizes = text_changes(old, new, corrections(old, new))
    if sizes["corrected"]:
        yield f"The file corrects {count(sizes['corrected'], 'text')}."
    if sizes["added"]:
        yield f"The file has {count(sizes['added'], 'new text')}."
    if sizes["gone"]:
        yield f"The file lacks {sizes['gone']:,} of the study's texts."
    if {*old.keys} == {*new.keys} and not same_cells(old.frame, new.frame):
        yield "The file has the same texts, but its rows or other columns have changed."
    if (now := _id_name(new)) != (before := _id_name(old)):
        yield f"The id is {now}, and was {before}."


def _id_name(corpus: Corpus) -> str:
    name = corpus.layout.columns(corpus.frame).id_column
    return "the row" if name is None else f"“{name}”"


def _asked_for(was: Settings, given: dict[str, Any]) -> Settings:
    """Return a study's settings, overridden by the given ones that an update would report."""
    now = replace(was, **{own: given[own] for own in given.keys() & {"n_clusters", "random_state"}})
    if (encoder := given.get("encoder")) is not None and not was.would_be(encoder):
        now = replace(now, encoder=encoders.choose(encoder, was.languages))
    if (clean := given.get("clean")) is not None:
        now = replace(now, cleaning=(was.cleaning or Cleaning()) if clean else None)
    return now
