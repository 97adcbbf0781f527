"""Start a study, or go on with a saved one on the input given now, saying what has changed."""

import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from samekind._util.arrays import Ints, membership, unit
from samekind.active import first_groups
from samekind.corpus import Corpus
from samekind.corpus.embeddings import links_by_text
from samekind.corpus.links import each_link_once
from samekind.errors import InputError, Note, count
from samekind.features import encoders
from samekind.study.embedded import EmbeddedCorpus, gathered, vectors_for
from samekind.study.features import Features
from samekind.study.file.schema import Snapshot
from samekind.study.file.serialize import same_cells
from samekind.study.file.storage import StudyFile
from samekind.study.log import Draft, Log
from samekind.study.replay import Replay
from samekind.study.session import Session
from samekind.study.settings import Settings

# The input is the same corpus while it still has this share of the saved source's texts.
MIN_KEPT = 0.5


class OtherCorpusError(InputError):
    """The study file is of other texts."""


def begin(
    source: Corpus, settings: Settings, extras: tuple[Any, Any], file: StudyFile | None, note: Note
) -> Session:
    """`extras` are the user's embeddings and links."""
    saved = None if file is None else file.read()
    if file is None or saved is None:
        embedded = EmbeddedCorpus.build(source, settings, extras, note)
        snapshot = Snapshot(
            uuid.uuid4().hex, Replay(Log(), embedded), _first_groups(embedded), None
        )
    else:
        _check_same_corpus(saved.replay.embedded.corpus.parts()[0], source, file.path)
        settings = _as_saved(settings, saved.replay.embedded.settings)
        snapshot = _resumed(
            saved, _rebased(saved.replay.embedded, source, settings, extras, note), note
        )
    session = Session(snapshot, file, note)
    if snapshot is not saved:
        session.save(Log() if saved is None else saved.replay.log)
    return session


def _first_groups(embedded: EmbeddedCorpus) -> Ints:
    settings = embedded.settings
    return first_groups(embedded.features.geometry, settings.n_clusters, settings.random_state)


def _check_same_corpus(before: Corpus, source: Corpus, path: Path) -> None:
    kept = sum(key in source.position for key in before.keys)
    if kept < MIN_KEPT * len(before):
        raise OtherCorpusError(
            f"{path.name} is a study of other texts: only {kept:,} of its {len(before):,} are in "
            "this input. It was left as it is. Choose another path for a new study, or open that "
            f"one with Study.open({path.name!r})."
        )


def _as_saved(settings: Settings, saved: Settings) -> Settings:
    """A few more texts in another language are no reason to start again."""
    was_auto = saved.encoder == encoders.choose("auto", saved.languages)
    is_auto = settings.encoder == encoders.choose("auto", settings.languages)
    if settings.encoder == saved.encoder or (
        was_auto and is_auto and settings.languages != saved.languages
    ):
        return replace(settings, encoder=saved.encoder, languages=saved.languages)
    return settings


def _rebased(
    old: EmbeddedCorpus, source: Corpus, settings: Settings, extras: tuple[Any, Any], note: Note
) -> EmbeddedCorpus:
    """Put this source in the old one's place. Tables that were added stay, unless it has them."""
    embeddings, links = extras
    old_source, *added = old.corpus.parts()
    added = [part for part in added if not _has_all(source, part) or _has_all(old_source, part)]
    corpus = Corpus.joined([source, *added], like=old.corpus)
    lenders = (
        [(old.corpus, old.features.vectors)] if settings.encoder == old.settings.encoder else []
    )
    if settings.encoder is None:
        if added and not lenders:
            raise InputError(
                "Rows were added to this study, and embeddings has no vectors for them. Choose "
                "another path for a study of your own vectors."
            )
        lenders = [
            (source, vectors_for(source, settings, embeddings, note)),
            *lenders[: len(added)],
        ]
    elif not lenders or not _has_all(old.corpus, corpus):
        lenders.append((corpus, vectors_for(corpus, settings, None, note)))
    if links is not None:
        links = _relinked(links_by_text(links, source), source, corpus)
    return EmbeddedCorpus(
        corpus, Features(corpus.texts, settings, gathered(corpus, lenders), links)
    )


def _relinked(links: Ints, among: Corpus, corpus: Corpus) -> Ints:
    position = np.array([corpus.position[key] for key in among.keys])
    return each_link_once(position[links])


def _has_all(corpus: Corpus, other: Corpus) -> bool:
    return all(key in corpus.position for key in other.keys)


def _resumed(saved: Snapshot, embedded: EmbeddedCorpus, note: Note) -> Snapshot:
    old = saved.replay.embedded
    n_old, features = len(old.corpus), embedded.features
    changes = _changes(old, embedded)
    draft: Draft
    if (
        embedded.corpus.keys[:n_old] == old.corpus.keys
        and len(embedded.corpus) <= 2 * n_old  # past that, the old space would suit too few texts
        and embedded.settings == old.settings
        and _equal(old.features.vectors, features.vectors, n_old)
        and _equal(old.features.links, features.links, None)
    ):
        if not changes:
            return saved
        embedded, start = (
            replace(embedded, features=replace(features, earlier=old.features)),
            saved.start,
        )
        draft = ("extend", {"change": changes, "misfits": embedded.misfits()})
        outcome = "The groups and answers stand."
    else:
        embedded, changes = _in_key_order(embedded), changes or "other vectors or links"
        new_k = embedded.settings.n_clusters != old.settings.n_clusters
        start = (
            _carried(saved, embedded)
            if embedded.settings == old.settings
            else _first_groups(embedded)
        )
        draft = ("rebuild", {"change": changes, "new_k": new_k})
        outcome = "The groups were rebuilt from {}."
    replay = Replay(saved.replay.log.plus(draft), embedded)
    outcome = outcome.format(count(len(replay.answers), "saved answer"))
    if replay.n_waiting:
        outcome += f" Kept aside until their texts return: {count(replay.n_waiting, 'step')}."
    note(f"The input has changed ({changes}). {outcome}")
    return Snapshot(saved.identity, replay, start, None)


def _equal(old: Any, new: Any, n_rows: int | None) -> bool:
    if old is None or new is None:
        return old is new
    return old.shape == new[:n_rows].shape and not np.sum(old != new[:n_rows])


def _changes(before: EmbeddedCorpus, now: EmbeddedCorpus) -> str:
    old, new = set(before.corpus.keys), set(now.corpus.keys)
    changes = [f"{count(len(new - old), 'text')} added"] if new - old else []
    if old - new:
        changes.append(f"{count(len(old - new), 'text')} gone")
    if n_tables := len(before.corpus.tables) - len(now.corpus.tables):
        changes.append(f"it now holds the texts of {count(n_tables, 'added table')} itself")
    old_table, new_table = before.corpus.tables[0], now.corpus.tables[0]
    if not changes:
        if n_rows := len(new_table.frame) - len(old_table.frame):
            changes.append(f"{count(abs(n_rows), 'row')} {'more' if n_rows > 0 else 'fewer'}")
        elif not np.array_equal(before.corpus.text_of_row, now.corpus.text_of_row):
            changes.append("the same texts in other rows")
        elif old_table.origin != new_table.origin:
            changes.append("the same texts from another place")
        elif not same_cells(old_table.frame, new_table.frame):
            changes.append("the same texts, other cells")
    for name in ("n_clusters", "encoder", "random_state"):
        was, value = getattr(before.settings, name), getattr(now.settings, name)
        if was != value:
            changes.append(f"{name} is {value!r} and was {was!r}")
    return "; ".join(changes)


def _in_key_order(embedded: EmbeddedCorpus) -> EmbeddedCorpus:
    corpus, features = Corpus.joined(embedded.corpus.parts()), embedded.features
    links = None if features.links is None else _relinked(features.links, embedded.corpus, corpus)
    vectors = gathered(corpus, [(embedded.corpus, features.vectors)])
    return EmbeddedCorpus(corpus, Features(corpus.texts, features.settings, vectors, links))


def _carried(saved: Snapshot, embedded: EmbeddedCorpus) -> Ints:
    """Start from the saved first groups, so that the groups keep their numbers."""
    was = dict(zip(saved.replay.embedded.corpus.keys, saved.start.tolist(), strict=False))
    start = np.array(
        [was.get(key, -1) for key in embedded.corpus.keys[: embedded.features.n_working]]
    )
    known, smooth = start >= 0, embedded.features.geometry.smooth
    if not known.any():
        return _first_groups(embedded)
    numbers, cells = np.unique(start[known], return_inverse=True)
    centres = unit(membership(cells, len(numbers)) @ smooth[known])
    return np.where(known, start, numbers[(smooth @ centres.T).argmax(axis=1)])
