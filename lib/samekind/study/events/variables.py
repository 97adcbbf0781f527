"""The event that corrects a variable or derives a new one."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from samekind.corpus.variables import VariableEdit
from samekind.study.events.base import Event

if TYPE_CHECKING:
    from samekind.study.session import Session


class SetVariable(Event, frozen=True):
    action: ClassVar = "variable"
    regroups: ClassVar = False

    name: str
    #: The fields of `VariableEdit` that it sets. The others stay.
    changes: dict[str, Any]

    @classmethod
    def of(cls, session: "Session", name: Any, changes: dict[str, Any]) -> "SetVariable":
        return cls(name if "source" in changes else session.replay.variables.name_of(name), changes)

    def describe(self, session: "Session") -> str:
        return f"Changed the variable “{self.name}”"


def edits_of(events: Iterable[SetVariable]) -> dict[str, VariableEdit]:
    """Return each variable's edit after these events."""
    edits: dict[str, VariableEdit] = {}
    for event in events:
        edits[event.name] = edits.get(event.name, VariableEdit()).changed(event.changes)
    return edits
