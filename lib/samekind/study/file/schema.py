"""What a study file holds, and how that is written as log rows and named parts.

docs/study-file.md describes the format. To change it, add a migration in `migrations`.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind._util.saved import Saved
from samekind.active import Ballots, Pair, Voters
from samekind.active.identity import Identities
from samekind.corpus import Corpus, Table
from samekind.corpus.layout import Layout
from samekind.corpus.packing import pack_array, pack_frame, unpack_array, unpack_frame
from samekind.corpus.table import Cut
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.embedding.settings import Settings
from samekind.embedding.views import MEANING, Mix, SavedVectors
from samekind.groups.grouping import Group, Grouping
from samekind.study.events import Answered, Refocus
from samekind.study.events.base import Event, Outcome
from samekind.study.events.codes import CodeTexts
from samekind.study.log import Entry, Log
from samekind.study.replay import Replay

_GROUP_ARRAYS = ("labels", "confidence", "ballots", "ballot confidence")
_VOTER_ARRAYS = ("voters", "voter weights")
_OTHER_INPUT = re.compile(r"input (\d+) (.+)")
_TABLE_PARTS = ("", " layout", " passages", " corrects", " waves", " skipped")


@dataclass(frozen=True, eq=False)
class Start:
    """The engine's initial groups."""

    #: The group of each text of the first working sample.
    labels: Ints
    #: The number of groups that was asked for then.
    max_groups: int | None
    #: Whether they came from outside, so that each text begins in the very group that it has here.
    given: bool = False


@dataclass(frozen=True)
class Snapshot:
    """A whole study at one moment."""

    #: Random, and the same from the time that the study's texts are read.
    identity: str
    replay: Replay
    start: Start
    #: None until the groups have been described.
    grouping: Grouping | None
    checkpoints: Mapping[str, bytes] = field(default_factory=dict)
    #: By `Log.version`, the parts of each input that an update or its undoing has replaced.
    other_inputs: Mapping[int, Mapping[str, bytes]] = field(default_factory=dict)

    @property
    def is_unread(self) -> bool:
        """Whether it was saved in its opening, before its texts had vectors."""
        return not len(self.start.labels)

    @property
    def identity_once_read(self) -> str:
        """An unread study's identity changes, so that no kernel goes on writing to it as such."""
        return f"{self.identity} read" if self.is_unread else self.identity


class Row(NamedTuple):
    """A row of the table `log`."""

    number: int
    time: str
    action: str
    #: JSON.
    details: str


class Stored(NamedTuple):
    """A study file's content, not yet interpreted."""

    log: list[Row]
    parts: dict[str, bytes]


class Summary(NamedTuple):
    """How large a saved study is, and how much work it holds."""

    n_rows: int
    n_groups: int
    #: These two leave out what is about texts that the input no longer has.
    n_answers: int
    n_coded: int


class _Details(Saved, frozen=True):
    event: dict[str, Any]
    batch: int
    outcome: Outcome | None = None


class _Table(Saved, frozen=True):
    layout: Layout
    #: With forward slashes, so that any system can tell the file's name from its folders.
    origin: str | None
    wave: str | None = None
    digest: str = ""
    #: The names of the waves whose rows it has taken in.
    taken_in: tuple[str, ...] = ()


class _Passages(Saved, frozen=True):
    texts: list[str]
    #: The response that each is from. With one open-end, that is its row.
    rows: list[int]


class _About(Saved, frozen=True):
    settings: Settings
    tables: list[_Table]
    stages: tuple[int, ...]
    first_max_groups: int | None
    #: Which of the optional arrays there are.
    arrays: list[str]
    start_given: bool = False
    #: The number of rows, or 0 if it is the length of the part text_of_row.
    n_rows: int = 0


class _Texts(Saved, frozen=True):
    keys: list[str]
    texts: list[str]


class _Groups(Saved, frozen=True):
    #: The length of the log that led to these groups.
    after: int
    groups: list[Group]
    #: By identity.
    numbers: dict[str, int]
    names: dict[str, str]
    question: Pair | None = None
    naming: str = ""


def row_of(entry: Entry[Event]) -> Row:
    details = _Details(entry.event.saved(), entry.batch, entry.outcome)
    return Row(entry.number, entry.time, entry.event.action, _encoded(details).decode())


def changed_parts(snapshot: Snapshot, saved: Snapshot | None) -> dict[str, bytes | None]:
    """Return the parts in which a snapshot differs from a saved one. None is for a part to drop."""
    grouping, embedded = snapshot.grouping, snapshot.replay.whole
    assert grouping is not None
    identities = (dict(grouping.identities.numbers), dict(grouping.identities.names))
    pair = grouping.question
    asked = pair and Pair(int(pair.left), int(pair.right), pair.kind)
    described = _Groups(
        len(snapshot.replay.log), grouping.groups, *identities, asked, grouping.naming
    )
    parts: dict[str, bytes | None] = {"groups": _encoded(described)}
    kept = {} if saved is None else saved.checkpoints
    parts |= {name: new for name, new in snapshot.checkpoints.items() if new != kept.get(name)}
    if saved is None or saved.grouping is not grouping:
        arrays = (grouping.labels, grouping.confidence, *grouping.ballots)
        parts |= dict(zip(_GROUP_ARRAYS, map(pack_array, arrays), strict=True))
    if saved is None or saved.replay.whole is not embedded:
        tables = () if saved is None else saved.replay.whole.corpus.tables
        parts |= _text_parts(embedded, snapshot.start) | _table_parts(embedded.corpus, tables)
        parts["identity"] = snapshot.identity.encode()
    if _has_tone(snapshot) and (saved is None or "texts" in parts or not _has_tone(saved)):
        parts |= _second_part(embedded)
    if saved is None or "texts" in parts or _last_mix(saved) != _last_mix(snapshot):
        parts |= _mix_parts(snapshot.replay.embedded, _last_mix(snapshot))
    ours, theirs = _other_parts(snapshot), {} if saved is None else _other_parts(saved)
    parts |= dict.fromkeys(theirs.keys() - ours.keys())
    return parts | {name: part for name, part in ours.items() if part != theirs.get(name)}


def with_input_kept(snapshot: Snapshot) -> dict[int, Mapping[str, bytes]]:
    """Return a snapshot's other inputs, and its present one beside them."""
    embedded = snapshot.replay.whole
    parts = _text_parts(embedded, snapshot.start) | _table_parts(embedded.corpus, ())
    parts |= _second_part(embedded) if _has_tone(snapshot) else {}
    kept = {name: part for name, part in parts.items() if part is not None}
    return {**snapshot.other_inputs, snapshot.replay.log.version: kept}


def at_version(snapshot: Snapshot, log: Log) -> Snapshot:
    """Return the study with a log in which an update has been undone or redone."""
    others = with_input_kept(snapshot)
    embedded, start = input_of(others.pop(log.version))
    replay = Replay(log, embedded)
    return replace(snapshot, replay=replay, start=start, grouping=None, other_inputs=others)


def input_of(parts: Mapping[str, bytes]) -> tuple[EmbeddedCorpus, Start]:
    about = _about(parts)
    start = Start(unpack_array(parts["start"]), about.first_max_groups, about.start_given)
    return _embedded(parts, about), start


def stored_of(snapshot: Snapshot) -> Stored:
    """Return all that a file of this study would hold."""
    parts = {name: part for name, part in changed_parts(snapshot, None).items() if part is not None}
    return Stored([row_of(entry) for entry in snapshot.replay.log.entries], parts)


def snapshot_of(stored: Stored) -> Snapshot:
    """Interpret a file of the present format. Raise `ValueError` or `LookupError` if it is not."""
    parts, log = stored.parts, Log(tuple(map(_entry, stored.log)))
    groups = msgspec.json.decode(parts["groups"], type=_Groups)
    if groups.after != len(log):
        raise ValueError(f"its log has {len(log)} entries, of {groups.after}")
    labels, confidence, *ballots = (unpack_array(parts[name]) for name in _GROUP_ARRAYS)
    grouping = Grouping(
        labels,
        confidence,
        Ballots(*ballots),
        Identities(groups.numbers, groups.names),
        groups.groups,
        groups.question,
        groups.naming,
    )
    embedded, start = input_of(parts)
    checkpoints = {name: part for name, part in parts.items() if name.startswith("checkpoint")}
    others: dict[int, dict[str, bytes]] = {}
    for found in filter(None, map(_OTHER_INPUT.fullmatch, parts)):
        others.setdefault(int(found[1]), {})[found[2]] = parts[found[0]]
    identity = parts["identity"].decode()
    return Snapshot(identity, Replay(log, embedded), start, grouping, checkpoints, others)


def summary_of(stored: Stored) -> Summary:
    """Return a study's summary. It needs the part "texts" only if the input has been rebuilt."""
    parts, log = stored.parts, Log(tuple(map(_entry, stored.log)))
    groups = msgspec.json.decode(parts["groups"], type=_Groups).groups
    pairs = [entry.event.pair for entry in log.of_kind(Answered)]
    codes = [entry.event for entry in log.of_kind(CodeTexts)]
    coded = {key for own in codes if own.author is None for key in own.keys}
    if "texts" in parts:
        present = set(_texts(parts).keys)
        pairs, coded = list(filter(present.issuperset, pairs)), coded & present
    return Summary(
        _about(parts).n_rows or len(unpack_array(parts["text_of_row"])),
        sum(group.number >= 0 for group in groups),
        len(pairs),
        len(coded),
    )


def keys_of(stored: Stored) -> list[str]:
    """Return the keys of a study's whole texts. One of passages has none."""
    return [] if _about(stored.parts).settings.passages else _texts(stored.parts).keys


def origins_of(stored: Stored) -> set[Path]:
    """Return the files that any of a study's inputs was read from. It needs the parts "about"."""
    abouts = [{"about": part} for name, part in stored.parts.items() if name.endswith("about")]
    return {Path(table.origin) for own in abouts for table in _about(own).tables if table.origin}


def _about(parts: Mapping[str, bytes]) -> _About:
    return msgspec.convert(json.loads(parts["about"]), _About)


def _texts(parts: Mapping[str, bytes]) -> _Texts:
    return msgspec.json.decode(parts["texts"], type=_Texts)


def _other_parts(snapshot: Snapshot) -> dict[str, bytes]:
    others = snapshot.other_inputs.items()
    return {f"input {n} {name}": part for n, parts in others for name, part in parts.items()}


def _second_part(embedded: EmbeddedCorpus) -> dict[str, bytes | None]:
    second = embedded.second_vectors()
    return {"second vectors": None if second is None else pack_array(second)}


def _last_mix(snapshot: Snapshot) -> Mix:
    """Read the log alone. `Replay.mix` orders every step, which is too slow for each save."""
    refocused = snapshot.replay.log.of_kind(Refocus)
    return refocused[-1].event.mix if refocused else MEANING


def _mix_parts(embedded: EmbeddedCorpus, mix: Mix) -> dict[str, bytes | None]:
    neighbours = None if mix == MEANING else embedded.known_neighbours(mix)
    if neighbours is None:
        return {"mix": None, "mix neighbours": None}
    return {"mix": msgspec.json.encode(mix), "mix neighbours": pack_array(neighbours)}


def _has_tone(snapshot: Snapshot) -> bool:
    """Return whether any step needs the second encoder, even one that is undone."""
    events = (entry.event for entry in snapshot.replay.log.entries)
    return any(isinstance(event, Refocus) and event.mix.tone for event in events)


def _encoded(record: Saved) -> bytes:
    return msgspec.json.encode(record)


def _entry(row: Row) -> Entry[Event]:
    details = msgspec.json.decode(row.details, type=_Details)
    event = Event.loaded(row.action, details.event)
    return Entry(row.number, event, details.batch, details.outcome, row.time)


def _text_parts(embedded: EmbeddedCorpus, start: Start) -> dict[str, bytes | None]:
    corpus, optional = embedded.corpus, {"vectors": embedded.vectors, "links": embedded.links}
    optional["neighbours"] = embedded.known_neighbours(MEANING)
    if len(voters := embedded.known_voters):
        optional |= dict(zip(_VOTER_ARRAYS, (voters.texts, voters.weights), strict=True))
    about = _About(
        embedded.settings,
        [
            _Table(
                t.layout,
                None if t.origin is None else t.origin.as_posix(),
                t.wave,
                t.digest,
                () if t.taken_in is None else tuple(t.taken_in.categories),
            )
            for t in corpus.tables
        ],
        embedded.stages,
        start.max_groups,
        [name for name, array in optional.items() if array is not None],
        start.given,
        len(corpus.rows),
    )
    arrays = dict.fromkeys(_VOTER_ARRAYS) | optional
    arrays |= {"text_of_row": corpus.saved_texts, "start": start.labels}
    parts = {name: None if array is None else pack_array(array) for name, array in arrays.items()}
    # Not msgspec's JSON, which refuses the stand-ins for bytes that a file's name may have.
    parts["about"] = json.dumps(msgspec.to_builtins(about)).encode()
    return parts | {"texts": _encoded(_Texts(corpus.keys, corpus.texts))}


def _table_parts(corpus: Corpus, saved: tuple[Table, ...]) -> dict[str, bytes | None]:
    parts: dict[str, bytes | None] = {}
    for n in range(max(len(corpus.tables), len(saved))):
        if n < min(len(corpus.tables), len(saved)) and saved[n] is corpus.tables[n]:
            continue
        cells, layout, passages, corrects, waves, skipped = names = [
            f"table {n}{part}" for part in _TABLE_PARTS
        ]
        parts |= dict.fromkeys(names)
        for table in corpus.tables[n : n + 1]:
            parts[cells], parts[layout] = pack_frame(table.frame)
            if table.cut is not None:
                parts[passages] = _encoded(_Passages(table.cells, table.cut.responses.tolist()))
            if table.corrects is not None:
                parts[corrects] = pack_array(table.corrects)
            if len(table.skipped):
                parts[skipped] = pack_array(table.skipped)
            if table.taken_in is not None:
                parts[waves] = pack_array(table.taken_in.codes)
    return parts


def _table(parts: Mapping[str, bytes], n: int, about: _About) -> Table:
    cells, layout, passages, corrects, waves, skipped = (
        f"table {n}{part}" for part in _TABLE_PARTS
    )
    saved, cut = about.tables[n], None
    if about.settings.passages:
        found = msgspec.json.decode(parts[passages], type=_Passages)
        cut = Cut(found.texts, np.array(found.rows))
    return Table(
        unpack_frame(parts[cells], parts[layout]),
        saved.layout,
        None if saved.origin is None else Path(saved.origin),
        saved.wave,
        unpack_array(parts[corrects]) if corrects in parts else None,
        cut,
        pd.Categorical.from_codes(unpack_array(parts[waves]), pd.Index(saved.taken_in))
        if saved.taken_in
        else None,
        saved.digest,
        unpack_array(parts[skipped]) if skipped in parts else np.zeros(0, np.intp),
    )


def _embedded(parts: Mapping[str, bytes], about: _About) -> EmbeddedCorpus:
    distinct, settings = _texts(parts), about.settings
    tables = tuple(_table(parts, n, about) for n in range(len(about.tables)))
    if not about.stages or about.stages[-1] != len(distinct.keys):
        raise ValueError("its texts are not those that it lists")
    corpus = Corpus(tables, distinct.keys, distinct.texts, unpack_array(parts["text_of_row"]))
    vectors, links = (
        unpack_array(parts[name]) if name in about.arrays else None for name in ("vectors", "links")
    )
    neighbours = (
        {MEANING: unpack_array(parts["neighbours"])} if "neighbours" in about.arrays else {}
    )
    if mix := parts.get("mix"):
        neighbours[msgspec.json.decode(mix, type=Mix)] = unpack_array(parts["mix neighbours"])
    second = None
    if packed := parts.get("second vectors"):
        second = SavedVectors(partial(settings.read, corpus.texts), unpack_array(packed))
    voters = Voters(*(unpack_array(parts[name]) for name in _VOTER_ARRAYS if name in about.arrays))
    return EmbeddedCorpus(
        corpus, settings, vectors, links, about.stages, None, second, voters, neighbours
    )
