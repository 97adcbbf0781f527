"""Events that change the texts: rows that are added, and a source that has changed."""

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import msgspec

from samekind.active import edits
from samekind.errors import count
from samekind.groups.non_answers import GROUP as NO_ANSWER
from samekind.study.events.base import Event, Keys, Outcome, Positions, Staged
from samekind.study.events.edits import Resize

if TYPE_CHECKING:
    from samekind.study.log import Entry
    from samekind.study.session import Session


class NewTexts(Event, frozen=True, kw_only=True):
    """An event after which all earlier texts are still there, in the groups that they had."""

    #: The new texts that are unlike all earlier ones.
    misfits: Keys = ()
    #: Those of them that are on another subject, and so get no theme.
    foreign: Keys = ()
    #: The new texts that join the group of non-answers.
    non_answers: Keys = ()
    #: All the new texts, if the study has a codebook.
    texts: Keys = ()

    @property
    def joining(self) -> Keys:
        return self.texts

    def steps(self, positions: Positions) -> list[Staged]:
        stages = positions.by_stage(self.non_answers)
        return [(n, edits.MoveTexts(texts, NO_ANSWER, False)) for n, texts in stages]

    def effect(self, outcome: Outcome) -> str:
        return f"no group fits {count(len(self.misfits), 'text')}" if self.misfits else ""


class Add(NewTexts, frozen=True):
    action: ClassVar = "add"
    commutes: ClassVar = False

    n_rows: int
    n_corrected: int = 0

    @property
    def arrives(self) -> bool:
        return True

    def describe(self, session: "Session") -> str:
        added, corrected = (count(n, "row") for n in (self.n_rows, self.n_corrected))
        if not self.n_corrected:
            return f"Added {added}"
        return (
            f"Added {added} and corrected {corrected}" if self.n_rows else f"Corrected {corrected}"
        )


class Extend(NewTexts, frozen=True):
    """The source has changed, and still has all its texts."""

    action: ClassVar = "extend"
    changes_input: ClassVar = True

    change: str
    new_texts: bool
    #: Whether `Study.update` made it, and so kept the input as it was.
    is_update: bool = False

    @property
    def undoable(self) -> bool:
        return self.is_update

    @property
    def arrives(self) -> bool:
        return self.new_texts

    def describe(self, session: "Session") -> str:
        return _described(self)


class Rebuild(Event, frozen=True):
    """The source lost texts or a setting changed, so all texts are embedded as one stage again."""

    action: ClassVar = "rebuild"
    changes_input: ClassVar = True
    tell_below: ClassVar = 0.7

    change: str
    #: Whether the first groups were formed anew for another number, which ends earlier resizes.
    new_k: bool = False
    #: Otherwise another number is reached from the groups as they were, so that the user's survive.
    resize: Resize | None = None
    #: The new texts, if the study has a codebook.
    texts: Keys = ()
    #: Whether only the open-end to group was changed, by `Study.find_in`.
    is_find: bool = False
    #: The present keys of each corrected text. Its old key comes first if other rows still have it.
    corrected: dict[str, Keys] = msgspec.field(default_factory=dict)
    #: Whether `Study.update` made it, and so kept the input as it was.
    is_update: bool = False

    @property
    def undoable(self) -> bool:
        return self.is_update

    @property
    def joining(self) -> Keys:
        return self.texts

    @property
    def amends_from(self) -> int:
        return 1

    def amend(self, standing: dict[int, "Entry[Event]"]) -> None:
        if self.corrected:
            standing |= {n: entry.with_keys(self.corrected) for n, entry in standing.items()}
        for number, entry in list(standing.items()) if self.new_k else []:
            if isinstance(entry.event, Resize):
                del standing[number]
            elif isinstance(entry.event, Rebuild):
                event = msgspec.structs.replace(entry.event, resize=None)
                standing[number] = replace(entry, event=event)

    def steps(self, positions: Positions) -> list[Staged]:
        return [] if self.resize is None else [(0, edits.Resize(self.resize.n_groups))]

    def describe(self, session: "Session") -> str:
        return _described(self)


def _described(event: Extend | Rebuild) -> str:
    if isinstance(event, Rebuild) and event.is_find:
        return f"Formed the groups anew from {event.change}"
    if event.is_update:
        return f"Updated the study: {event.change}"
    return f"The input changed ({event.change})"
