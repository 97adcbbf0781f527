"""Start a study, or resume a saved one on the present input and report what changed."""

import uuid
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from samekind._util.arrays import Ints
from samekind.corpus import Columns, Corpus, Header, Source, Table
from samekind.corpus.arguments import check_one_text_per_row
from samekind.corpus.embeddings import links_by_text
from samekind.corpus.packing import same_cells
from samekind.corpus.replacing import with_tags_of
from samekind.embedding import passages, rebasing, weights
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.settings import Settings
from samekind.errors import InputError, Message, Note, count, some
from samekind.features import coverage
from samekind.groups import first, non_answers
from samekind.study import opening, rebuilding
from samekind.study.changes import changes_to_edited_groups
from samekind.study.events import Extend, Rebuild
from samekind.study.file.schema import Snapshot, Start, input_of, with_input_kept
from samekind.study.file.storage import StudyFile
from samekind.study.log import Log
from samekind.study.opening import Opening
from samekind.study.replay import Replay
from samekind.study.session import Session

# The input is the same corpus while it still has this share of the saved source's texts.
MIN_KEPT = 0.5


class OtherCorpusError(InputError):
    """The study file is of other texts."""


class Arguments(NamedTuple):
    """The arguments of `Study`, as the user gave them."""

    n_clusters: Any
    encoder: Any
    random_state: Any
    embeddings: Any = None
    links: Any = None
    clean: Any = None
    first_groups: Any = None
    passages: Any = None

    def settings(self, source: Corpus) -> Settings:
        own_vectors = self.embeddings is not None
        return Settings.checked(
            source, self.n_clusters, self.encoder, self.random_state, own_vectors, self.clean
        )

    def by_text(
        self, source: Corpus, settings: Settings, note: Note
    ) -> tuple[Corpus, Ints | None, dict[str, int] | None]:
        """Return the source in the study's units, with the links and first groups of its texts."""
        links, groups = self.links, self.first_groups
        by_row = {"embeddings": self.embeddings, "links": links, "first_groups": groups}
        check_one_text_per_row(source, settings.passages, **by_row)
        source = passages.units(source, settings)
        return (
            source,
            None if links is None else links_by_text(links, source),
            None if groups is None else first.by_key(groups, source, note),
        )

    def lead_to(self, saved: Settings) -> bool:
        """Return whether these arguments would leave a study's settings as they are."""
        return (
            (self.n_clusters, self.random_state) == (saved.n_clusters, saved.random_state)
            and (self.embeddings is not None or saved.would_be(self.encoder))
            and self.clean in (None, saved.cleaning is not None)
        )


def begin(
    source: Corpus, given: Arguments, file: StudyFile | None, note: Note
) -> Session | Opening:
    """Return the session of a new study, or of the one in the file brought up to this source."""
    saved, unread = None if file is None else file.read(), None
    if file is not None and saved is not None and saved.is_unread:
        before = saved.replay.whole.corpus.whole
        _check_same_corpus(before, with_tags_of(before, source), file.path)
        # With no step in it there is nothing to keep, and no need to wait for its encoder.
        has_steps = bool(saved.replay.log.entries)
        unread = None if has_steps else saved
        saved = Opening(saved, file, note).session().snapshot if has_steps else None
    if saved is None:
        settings = replace(given.settings(source), passages=bool(given.passages))
        source, links, groups = given.by_text(source, settings, note)
        texts = EmbeddedCorpus(source, weights.recorded(settings), None, links, (len(source),))
        begun = _begun(texts, given.embeddings, groups, file, unread, note)
        passages.tell(source, note)
        _tell_reading(texts if isinstance(begun, Opening) else begun.embedded, note)
        return begun
    if _was_replaced(saved, source, given):
        said = "The study is as you left it: you have replaced this input, by an update or an undo."
        note(Message(said, "input_replaced", way_out="To use it again, call study.update with it."))
        return Session(saved, file, note)
    return _continued(saved, source, given, file, note, is_update=False)


def updated(
    session: Session,
    source: Source | Corpus,
    text_column: Any,
    *,
    open_ends: Any = None,
    open_end_column: Any = None,
    id_column: Any = ...,
    sheet: str | None = None,
    header: Header = None,
    encoding: str | None = None,
    **arguments: Any,
) -> Session:
    """Return the session brought up to this source, in one step that can be undone."""
    old, was, note = session.embedded.corpus, session.embedded.settings, session.note
    columns = old.layout.columns(old.frame)
    if any(own is not None for own in (text_column, open_ends, open_end_column)):
        columns = Columns(text_column, open_ends, open_end_column, columns.id_column)
    if id_column is not ...:
        columns = columns._replace(id_column=id_column)
    corpus = Corpus.read(source, columns, note, sheet=sheet, header=header, encoding=encoding)
    if len(waves := old.rows.waves) > 1:  # the first would otherwise take the new file's name
        corpus = replace(corpus, tables=(replace(corpus.tables[0], wave=waves[0]),))
    given = Arguments(was.n_clusters, was.encoder, was.random_state)._replace(**arguments)
    return _continued(session.snapshot, corpus, given, session.file, note, is_update=True)


def _continued(
    saved: Snapshot,
    source: Corpus,
    given: Arguments,
    file: StudyFile | None,
    note: Note,
    is_update: bool,
) -> Session:
    old = saved.replay.embedded
    settings = given.settings(source).continuing(old.settings, given.encoder, given.clean)
    _check_same_units(old.settings, given.passages)
    source = with_tags_of(old.corpus, source)
    if settings.find_in not in [own.name for own in source.open_ends]:
        settings = replace(settings, find_in=None)
    source, links, groups = given.by_text(source, settings, note)
    _check_same_corpus(old.corpus.parts()[0], source, None if file is None else file.path)
    if is_update and links is None:
        links = rebasing.kept_links(old, source)
    new = rebasing.rebased(old, source, settings, given.embeddings, links, note)
    if groups is None or rebuilding.began_with(groups, saved, new):
        change = rebuilding.resumed(saved, new)
    else:
        change = rebuilding.restarted(saved, groups, new, note)
    if change is None:
        return Session(saved, file, note)
    event = msgspec.structs.replace(change.event, is_update=is_update)
    snapshot = change._replace(event=event).applied(saved)
    others = with_input_kept(saved) if is_update else {}
    session = Session(replace(snapshot, other_inputs=others), file, note)
    session.save(saved)
    _tell_changes(saved, session)
    return session


def _was_replaced(saved: Snapshot, source: Corpus, given: Arguments) -> bool:
    """Return whether the source and the settings are ones that the study had before an update."""
    inputs = [saved.replay.embedded, *(input_of(own)[0] for own in saved.other_inputs.values())]
    if len(inputs) == 1:
        return False
    is_source = [_reads_alike(own.corpus.tables[0], source.tables[0]) for own in inputs]
    is_setting = [given.lead_to(own.settings) for own in inputs]
    return any(is_source) and any(is_setting) and not (is_source[0] and is_setting[0])


def _reads_alike(one: Table, other: Table) -> bool:
    ours, theirs = ((t.layout.texts, t.layout.id_column) for t in (one, other))
    return ours == theirs and same_cells(one.frame, other.frame)


def finding_in(session: Session, open_end: Any) -> Session:
    """Return the session with its groups formed anew, from one open-end or, for None, from all."""
    saved, old = session.snapshot, session.embedded
    name = None if open_end is None else old.corpus.open_end(open_end).name
    if name == old.settings.find_in:
        return session
    settings = replace(old.settings, find_in=name)
    new = EmbeddedCorpus(
        old.corpus,
        settings,
        old.vectors,
        old.links,
        (len(old.corpus),),
        saved_second=old.saved_second,
    )
    new = rebasing.in_key_order(new)
    if not new.in_find[: new.n_sample].any():
        raise InputError(f"The open-end {name!r} has too few texts to group.")
    change = rebuilding.rebuilt(saved, new, "all open-ends" if name is None else f"“{name}”")
    change = change._replace(event=msgspec.structs.replace(change.event, is_find=True))
    rebuilt = Session(change.applied(saved), session.file, session.note)
    rebuilt.save(saved)
    return rebuilt


def _begun(
    texts: EmbeddedCorpus,
    embeddings: Any,
    groups: dict[str, int] | None,
    file: StudyFile | None,
    saved: Snapshot | None,
    note: Note,
) -> Session | Opening:
    """Begin a study of texts that have no vectors yet, and write it over what is `saved`."""
    if groups is None and opening.is_wanted(texts):
        begun = Opening(opening.unread_snapshot(texts), file, note)
        begun.begin()
        begun.unread.save(saved)
        return begun
    embedded, labels, notes = first.read(texts, embeddings)
    for message in notes:
        note(message)
    labels = labels if groups is None else first.of_sample(groups, embedded, note)
    start = Start(labels, texts.settings.n_clusters, given=groups is not None)
    session = Session(Snapshot(uuid.uuid4().hex, Replay(Log(), embedded), start, None), file, note)
    session.save(saved)
    return session


def _tell_reading(embedded: EmbeddedCorpus, note: Note) -> None:
    settings = embedded.settings
    ignored = settings.cleaning and settings.cleaning.note()
    lacking = coverage.note(settings.model, settings.languages)
    for message in filter(None, [lacking, ignored, *non_answers.notes(embedded)]):
        note(str(message))


def is_same_corpus(before: Corpus, source: Corpus) -> bool:
    """Return whether a source has enough of the earlier texts of the open-ends that it has."""
    keys = list(compress(before.keys, before.under(own.tag for own in source.open_ends)))
    return bool(keys) and sum(key in source.position for key in keys) >= MIN_KEPT * len(keys)


def _check_same_corpus(before: Corpus, source: Corpus, path: Path | None) -> None:
    if not is_same_corpus(before, source):
        kept = sum(key in source.position for key in before.keys)
        way_out = "Begin a new study with it."
        if path is not None:
            opening_it = f"Study.open({path.name!r})"
            way_out = f"Choose another path for a new study, or open that one with {opening_it}."
        raise OtherCorpusError(
            f"{'This' if path is None else path.name} is a study of other texts: only {kept:,} of "
            f"its {len(before):,} are in this input. It was left as it is.",
            "other_texts",
            way_out=way_out,
        )


def _check_same_units(saved: Settings, in_passages: Any) -> None:
    if in_passages is not None and bool(in_passages) != saved.passages:
        raise OtherCorpusError(
            f"The saved study is one of {'passages' if saved.passages else 'whole texts'}, and "
            "its answers are about those. It was left as it is. Choose another path for a study "
            f"of {'whole texts' if saved.passages else 'passages'}."
        )


def _tell_changes(saved: Snapshot, session: Session) -> None:
    was, now, event = saved.replay, session.replay, session.log.entries[-1].event
    assert isinstance(event, Extend | Rebuild)
    assert saved.grouping is not None
    outcome = "The groups and answers stand."
    if isinstance(event, Rebuild):
        outcome = f"The groups were rebuilt from {count(len(now.answers), 'saved answer')}."
    if isinstance(event, Rebuild) and event.corrected:
        outcome += " A corrected text keeps your answers, its group and its codes."
    if now.n_waiting:
        outcome += f" Kept aside until their texts return: {count(now.n_waiting, 'step')}."
    session.note(f"The input has changed ({event.change}). {outcome}")
    if now.embedded.settings.cleaning != was.embedded.settings.cleaning:
        _tell_reading(now.embedded, session.note)
    gone = was.positions.of_key.keys() - now.positions.of_key.keys()
    lost = [
        f"{n_lost:,} of step {entry.number} ({entry.event.describe(session)})"
        for entry in now.log.standing
        if (n_lost := len(gone.intersection(entry.event.placed)))
    ]
    if lost:
        session.note(f"Texts that you placed or coded are no longer in the input: {some(lost)}.")
    cause = event.resize if isinstance(event, Rebuild) and event.resize else event
    for note in changes_to_edited_groups(was, saved.grouping, now, session.grouping, cause):
        session.note(note)
