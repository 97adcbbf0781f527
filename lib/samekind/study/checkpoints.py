"""The engine's state after some steps, kept in the file so that reopening replays only the last.

They are only a cache. The key is the steps so far, the rebuilds of the corpus, and the library's
source, so a checkpoint from another release is ignored.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from samekind._util.cache import source_digest
from samekind.active import Engine, Step
from samekind.active.fit import State
from samekind.corpus.packing import pack_array, unpack_array
from samekind.study.events import Rebuild
from samekind.study.replay import Replay

INTERVAL = 20
# Enough to reach back over the answers that the advice looks at.
N_KEPT = 4

#: By the name of their part.
Checkpoints = Mapping[str, bytes]


class _Checkpoint(msgspec.Struct):
    n_steps: int
    stamp: str
    state: msgspec.Raw


def renewed(saved: Checkpoints, engine: Engine, replay: Replay) -> Checkpoints:
    """Add a checkpoint at the last multiple of `INTERVAL` steps. The engine is at `replay`."""
    turn = len(replay.step_entries) // INTERVAL
    name, n_steps = f"checkpoint {turn % N_KEPT}", turn * INTERVAL
    stamp = _stamp(replay, replay.steps()[:n_steps])
    if not turn or ((old := _read(saved.get(name))) and old.stamp == stamp):
        return saved
    state = replace(engine.after(n_steps).state, view=None)
    packed = msgspec.Raw(msgspec.msgpack.encode(state, enc_hook=_packed))
    return {**saved, name: msgspec.msgpack.encode(_Checkpoint(n_steps, stamp, packed))}


def states(saved: Checkpoints, replay: Replay) -> dict[int, State]:
    """Return the states that hold for this replay, by the number of steps before each."""
    steps, found = replay.steps(), {}
    for own in filter(None, map(_read, saved.values())):
        if own.stamp == _stamp(replay, steps[: own.n_steps]):
            state = msgspec.msgpack.decode(own.state, type=State, dec_hook=_unpacked)
            found[own.n_steps] = replace(state, view=replay.view_after(own.n_steps))
    return found


def _read(part: bytes | None) -> _Checkpoint | None:
    """Decode a checkpoint; None if it is missing, or in another release's format."""
    try:
        return msgspec.msgpack.decode(part or b"", type=_Checkpoint)
    except msgspec.DecodeError:
        return None


def _stamp(replay: Replay, steps: Sequence[Step]) -> str:
    rebuilds = [entry.number for entry in replay.log.of_kind(Rebuild)]
    return hashlib.sha256(repr((source_digest(), rebuilds, steps)).encode()).hexdigest()


def _packed(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else pack_array(value)


def _unpacked(_: type, value: Any) -> Any:
    return None if value is None else unpack_array(value)
