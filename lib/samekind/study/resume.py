"""Start a study, or go on with a saved one on the input given now, saying what has changed."""

import uuid
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from samekind.corpus import Corpus
from samekind.corpus.arguments import check_one_text_per_row
from samekind.corpus.embeddings import links_by_text
from samekind.corpus.replacing import with_tags_of
from samekind.embedding import passages, rebasing, weights
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.settings import Settings
from samekind.embedding.views import MEANING
from samekind.errors import InputError, Note, count, some
from samekind.features import coverage
from samekind.groups import first, non_answers
from samekind.study import opening
from samekind.study.changes import changes_to_edited_groups
from samekind.study.events import Extend, Rebuild, Resize
from samekind.study.file.schema import Snapshot, Start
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
    """Those of `Study`, as the user gave them."""

    n_clusters: Any
    encoder: Any
    random_state: Any
    embeddings: Any
    links: Any
    clean: Any
    first_groups: Any
    passages: Any


def begin(
    source: Corpus, given: Arguments, file: StudyFile | None, note: Note
) -> Session | Opening:
    """Return the session of a new study, or of the one in the file brought up to this source."""
    n_clusters, encoder, seed, embeddings, links, clean, groups, in_passages = given
    settings = Settings.checked(source, n_clusters, encoder, seed, embeddings is not None, clean)
    saved = None if file is None else file.read()
    unread = None
    if file is not None and saved is not None and saved.is_unread:
        before = saved.replay.whole.corpus.whole
        _check_same_corpus(before, with_tags_of(before, source), file.path)
        # With no answer in it there is nothing to keep, and no need to wait for its encoder.
        has_answers = bool(saved.replay.log.entries)
        unread = None if has_answers else saved
        saved = Opening(saved, file, note).session().snapshot if has_answers else None
    if saved is not None:
        _check_same_units(saved.replay.embedded.settings, in_passages)
        source = with_tags_of(saved.replay.embedded.corpus, source)
        settings = settings.continuing(saved.replay.embedded.settings, encoder, clean)
        if settings.find_in not in [own.name for own in source.open_ends]:
            settings = replace(settings, find_in=None)
    elif in_passages:
        settings = replace(settings, passages=True)
    by_row = {"embeddings": embeddings, "links": links, "first_groups": groups}
    check_one_text_per_row(source, settings.passages, **by_row)
    source = passages.units(source, settings)
    links = None if links is None else links_by_text(links, source)
    groups = None if groups is None else first.by_key(groups, source, note)
    if file is None or saved is None:
        texts = EmbeddedCorpus(source, weights.recorded(settings), None, links, (len(source),))
        begun = _begun(texts, embeddings, groups, file, unread, note)
        passages.tell(source, note)
        _tell_reading(texts if isinstance(begun, Opening) else begun.embedded, note)
        return begun
    old = saved.replay.embedded
    _check_same_corpus(old.corpus.parts()[0], source, file.path)
    new = rebasing.rebased(old, source, settings, embeddings, links, note)
    if groups is None or _began_with(groups, saved, new):
        snapshot = _resumed(saved, new)
    else:
        change = rebasing.differences(old, new)
        snapshot = _restarted(saved, groups, rebasing.in_key_order(new), change, note)
    session = Session(snapshot, file, note)
    if snapshot is not saved:
        session.save(saved)
        _tell_changes(saved, session)
    return session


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
    change = "the groups are of " + ("all open-ends" if name is None else f"“{name}”")
    rebuilt = Session(_rebuilt(saved, new, change), session.file, session.note)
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
        if file is not None:
            file.write(begun.snapshot, saved)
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


def _check_same_corpus(before: Corpus, source: Corpus, path: Path) -> None:
    if not is_same_corpus(before, source):
        kept = sum(key in source.position for key in before.keys)
        raise OtherCorpusError(
            f"{path.name} is a study of other texts: only {kept:,} of its {len(before):,} are in "
            "this input. It was left as it is.",
            "other_texts",
            way_out="Choose another path for a new study, or open that one with "
            f"Study.open({path.name!r}).",
        )


def _check_same_units(saved: Settings, in_passages: Any) -> None:
    if in_passages is not None and bool(in_passages) != saved.passages:
        raise OtherCorpusError(
            f"The saved study is one of {'passages' if saved.passages else 'whole texts'}, and "
            "its answers are about those. It was left as it is. Choose another path for a study "
            f"of {'whole texts' if saved.passages else 'passages'}."
        )


def _resumed(saved: Snapshot, new: EmbeddedCorpus) -> Snapshot:
    """Return the saved study on the new texts: as it is, extended or rebuilt."""
    old, log = saved.replay.embedded, saved.replay.log
    n_old, change = len(old.corpus), rebasing.differences(old, new)
    if not rebasing.extends(old, new):
        return _rebuilt(saved, rebasing.in_key_order(new), change or "other vectors or links")
    if not change:
        return saved
    has_new_texts = len(new.corpus) > n_old
    new = old.grown(new.corpus, new.vectors, has_new_texts)
    (misfits, foreign), nothing = old.misfits(new), non_answers.arriving(old, new)
    replay = Replay(
        log.plus(
            Extend(
                change,
                has_new_texts,
                texts=saved.replay.new_keys(new),
                misfits=misfits,
                foreign=foreign,
                non_answers=nothing,
            )
        ),
        new,
    )
    return replace(saved, replay=replay, grouping=None if has_new_texts else saved.grouping)


def _rebuilt(saved: Snapshot, new: EmbeddedCorpus, change: str) -> Snapshot:
    """Start again from the saved first groups if they can serve, and else from new ones.

    With another number of groups they serve only if the user has edited groups, which would not be
    found among new ones.
    """
    was, log, k = saved.replay.embedded.settings, saved.replay.log, new.settings.n_clusters
    new_k, has_edits = k != was.n_clusters, any(e.event.group_ids for e in log.standing)
    labels, later = None, saved.replay.new_keys(new)
    if replace(new.settings, n_clusters=was.n_clusters) == was and (has_edits or not new_k):
        labels = first.carried(saved.replay.embedded, saved.start.labels, new)
    if labels is None:
        start, event = Start(new.first_groups(MEANING, k), k), Rebuild(change, new_k, None, later)
    else:
        start = replace(saved.start, labels=labels)
        event = Rebuild(change, False, Resize(k) if new_k else None, later)
    return Snapshot(saved.identity, Replay(log.plus(event), new), start, None)


def _began_with(groups: dict[str, int], saved: Snapshot, embedded: EmbeddedCorpus) -> bool:
    """Return whether the saved study began with these groups, under these settings."""
    old, labels = saved.replay.embedded, saved.start.labels.tolist()
    return (
        saved.start.given
        and old.settings == embedded.settings
        and groups.keys() == set(old.corpus.keys[: old.stages[0]])
        and labels == [groups[key] for key in old.corpus.keys[: len(labels)]]
    )


def _restarted(
    saved: Snapshot, groups: dict[str, int], embedded: EmbeddedCorpus, change: str, note: Note
) -> Snapshot:
    """Return the saved study with its steps replayed from other first groups."""
    start = Start(first.of_sample(groups, embedded, note), embedded.settings.n_clusters, given=True)
    new_k = embedded.settings.n_clusters != saved.replay.embedded.settings.n_clusters
    log = saved.replay.log.plus(
        Rebuild(change or "other first groups", new_k, None, saved.replay.new_keys(embedded))
    )
    return replace(saved, replay=Replay(log, embedded), start=start, grouping=None)


def _tell_changes(saved: Snapshot, session: Session) -> None:
    was, now, event = saved.replay, session.replay, session.log.entries[-1].event
    assert isinstance(event, Extend | Rebuild)
    assert saved.grouping is not None
    outcome = "The groups and answers stand."
    if isinstance(event, Rebuild):
        outcome = f"The groups were rebuilt from {count(len(now.answers), 'saved answer')}."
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
