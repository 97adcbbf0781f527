"""Bring the content of a file of any released format up to the present one.

A migration works on plain JSON and arrays, never on the library's classes, so that it stays right
when those change.
"""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from samekind.corpus.packing import pack_array, unpack_array
from samekind.study.file.schema import Stored

FORMAT_VERSION = 3


def migrated(stored: Stored, version: int) -> Stored:
    for older in range(version, FORMAT_VERSION):
        stored = _MIGRATIONS[older](stored)
    return stored


def _from_1(stored: Stored) -> Stored:
    """Give the edited groups identities, and separate each event from its outcome."""
    ids = _IdsOfFormat1()
    log = []
    for row in stored.log:
        old = json.loads(row.details)
        details = {"event": _event_from_1(row.number, row.action, old, ids)}
        details["batch"] = old.get("batch", row.number)
        if "moved" in old and row.action != "audit":
            fields = ("moved", "confidence", "n_groups_before", "n_groups_after")
            details["outcome"] = {name: old[name] for name in fields}
        log.append(row._replace(details=json.dumps(details)))

    about, groups = (json.loads(stored.parts[name]) for name in ("about", "groups"))
    about["first_max_groups"] = about["settings"]["n_clusters"]
    about["arrays"].remove("text_of_row")
    named = {ids.by_name[g["name"]]: g for g in groups["groups"] if g["name"] in ids.by_name}
    groups["numbers"] = {id: group["number"] for id, group in named.items()}
    groups["names"] = {id: group["name"] for id, group in named.items()}
    # Texts that were set aside voted for that. They now abstain.
    labels, confidence = (unpack_array(stored.parts[name]) for name in ("labels", "confidence"))
    largest = np.bincount(labels[labels >= 0], minlength=1).argmax()
    parts = {
        "about": json.dumps(about).encode(),
        "groups": json.dumps(groups).encode(),
        "ballots": pack_array(np.where(labels >= 0, labels, largest)),
        "ballot confidence": pack_array(confidence * (labels >= 0)),
    }
    return Stored(log, stored.parts | parts)


class _IdsOfFormat1:
    """Format 1 knew a group by central texts. Edits that call one by the user's name share it."""

    def __init__(self) -> None:
        self.by_name: dict[str, str] = {}
        self._before: dict[int, dict[str, str]] = {}

    def group(self, id: str, texts: list[str], called: str) -> dict[str, Any]:
        name = called if called in self.by_name else None
        return {"id": self.by_name.get(called, id), "name": name, "texts": texts, "called": called}

    def name(self, number: int, id: str, name: str | None) -> None:
        self._before[number] = self.by_name
        self.by_name = {given: own for given, own in self.by_name.items() if own != id}
        self.by_name |= {name: id} if name else {}

    def reverse(self, numbers: list[int]) -> None:
        """Undo these entries, or redo them."""
        for number in set(numbers) & self._before.keys():
            self.by_name, self._before[number] = self._before[number], self.by_name


def _event_from_1(
    number: int, action: str, old: dict[str, Any], ids: _IdsOfFormat1
) -> dict[str, Any]:
    pairs = enumerate(zip(old.get("groups", []), old.get("called", []), strict=True))
    groups = [ids.group(f"{number}.{i}", texts, called) for i, (texts, called) in pairs]
    new: dict[str, Any] = {"id": f"{number}.new", "name": old.get("name")}
    match action:
        case "answer":
            return {name: old[name] for name in ("left", "right", "same")} | {
                "kind": old["move"],
                "others": old.get("others", []),
                "imported": "batch" in old,
                "decisive": old.get("regrouped", False),
                "applied": old["move"] == "audit",
            }
        case "move":
            if not groups:
                ids.name(number, new["id"], old["name"])
            return {"texts": old["texts"], "to": groups[0] if groups else new}
        case "merge":
            return {"groups": groups}
        case "split":
            return {"group": groups[0], "new": new}
        case "rename":
            ids.name(number, groups[0]["id"], old["name"])
            return {"group": groups[0], "name": old["name"]}
        case "extend":
            return {"change": old["change"], "new_texts": True, "misfits": old["misfits"]}
        case "undo" | "redo":
            ids.reverse(old["entries"])
    outcome = {"moved", "confidence", "n_groups_before", "n_groups_after"}
    return {name: value for name, value in old.items() if name not in outcome}


def _from_2(stored: Stored) -> Stored:
    """Give tables layouts and audits respondents, and write out settings that format 1 omitted."""
    about = json.loads(stored.parts["about"])
    about["tables"] = [
        {"layout": {"texts": [[own["column"], *own.get("also", [])]]}, "origin": own["origin"]}
        for own in about["tables"]
    ]
    pinned = _PINNED_IN_FORMAT_1.get(about["settings"]["encoder"])
    about["settings"] = {"cleaning": None, "pieces": 1, "weights": pinned} | about["settings"]
    log, n_drawn = [], Counter[tuple[str, int, str]]()
    for row in stored.log:
        if row.action == "audit codes":
            details = json.loads(row.details)
            event = details["event"]
            # An audit of passages is no sample of respondents, so it has no places and is not used.
            drawn = [] if about["settings"].get("passages") else event["texts"]
            event["places"], n_rows = [], event.pop("n_rows")
            for key in ((event["book"], n_rows, text) for text in drawn):
                event["places"].append(n_drawn[key])
                n_drawn[key] += 1
            row = row._replace(details=json.dumps(details))
        log.append(row)
    return Stored(log, stored.parts | {"about": json.dumps(about).encode()})


_PINNED_IN_FORMAT_1 = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
_MIGRATIONS: dict[int, Callable[[Stored], Stored]] = {1: _from_1, 2: _from_2}
