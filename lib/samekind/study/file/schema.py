"""All that a study file holds, and its parts as bytes."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from samekind._util.arrays import Ints
from samekind.corpus import Corpus, Table
from samekind.study.embedded import EmbeddedCorpus
from samekind.study.features import Features
from samekind.study.file.serialize import pack_array, pack_frame, unpack_array, unpack_frame
from samekind.study.grouping import Group, Grouping
from samekind.study.log import Log
from samekind.study.replay import Replay
from samekind.study.settings import Settings


@dataclass(frozen=True)
class Snapshot:
    #: Random, and the same for as long as the study lives.
    identity: str
    replay: Replay
    #: The group of each text of the first stage's working sample, before any answer.
    start: Ints
    #: None until the groups have been described.
    grouping: Grouping | None

    def packed(self, whole: bool) -> dict[str, bytes]:
        """Return the parts that hold the groups and, if `whole`, all the others."""
        assert self.grouping is not None
        groups = [vars(group) for group in self.grouping.groups]
        parts = {
            "labels": pack_array(self.grouping.labels),
            "confidence": pack_array(self.grouping.confidence),
            "groups": json.dumps({"after": len(self.replay.log), "groups": groups}).encode(),
        }
        if whole:
            parts |= {"identity": self.identity.encode(), "start": pack_array(self.start)}
            parts |= _packed_basis(self.replay.whole)
        return parts

    @classmethod
    def unpacked(cls, parts: dict[str, bytes], log: Log) -> "Snapshot":
        groups = json.loads(parts["groups"])
        if groups["after"] != len(log):
            raise ValueError(f"its log has {len(log)} entries, of {groups['after']}")
        grouping = Grouping(
            unpack_array(parts["labels"]),
            unpack_array(parts["confidence"]),
            [Group(**group) for group in groups["groups"]],
        )
        replay = Replay(log, _unpacked_basis(parts))
        return cls(parts["identity"].decode(), replay, unpack_array(parts["start"]), grouping)


def _packed_basis(embedded: EmbeddedCorpus) -> dict[str, bytes]:
    corpus, features = embedded.corpus, embedded.features
    arrays = {
        "text_of_row": corpus.text_of_row,
        "vectors": features.vectors,
        "links": features.links,
    }
    parts = {name: pack_array(array) for name, array in arrays.items() if array is not None}
    about = {
        "settings": asdict(features.settings),
        "tables": [
            # With forward slashes, so that any system can tell the file's name from its folders.
            {"column": t.column, "origin": t.origin and t.origin.as_posix()}
            for t in corpus.tables
        ],
        "stages": [len(stage.texts) for stage in features.stages],
        "arrays": list(parts),
    }
    for n, table in enumerate(corpus.tables):
        parts[f"table {n}"], parts[f"table {n} layout"] = pack_frame(table.frame)
    texts = json.dumps({"keys": corpus.keys, "texts": corpus.texts}, ensure_ascii=False)
    return parts | {"about": json.dumps(about).encode(), "texts": texts.encode()}


def _unpacked_basis(parts: dict[str, bytes]) -> EmbeddedCorpus:
    about, distinct = json.loads(parts["about"]), json.loads(parts["texts"])
    arrays = {name: unpack_array(parts[name]) for name in about["arrays"]}
    tables = tuple(
        Table(
            unpack_frame(parts[f"table {n}"], parts[f"table {n} layout"]),
            table["column"],
            table["origin"] and Path(table["origin"]),
        )
        for n, table in enumerate(about["tables"])
    )
    corpus = Corpus(tables, distinct["keys"], distinct["texts"], arrays["text_of_row"])
    settings, features = Settings(**about["settings"]), None
    for size in about["stages"]:
        vectors = arrays["vectors"][:size] if "vectors" in arrays else None
        features = Features(corpus.texts[:size], settings, vectors, arrays.get("links"), features)
    if features is None:
        raise ValueError("it has no texts")
    return EmbeddedCorpus(corpus, features)
