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
        return cls(*session.replay.variables.checked_edit(name, changes))

    def checked(self, session: "Session") -> "SetVariable | None":
        """Drop the fields that it would not change, so that rerunning a cell adds no step."""
        now = session.replay.variables.edits.get(self.name, VariableEdit())
        changes = {key: own for key, own in self.changes.items() if now.changed({key: own}) != now}
        return SetVariable(self.name, changes) if changes else None

    def describe(self, session: "Session") -> str:
        if "source" not in self.changes:
            return f"Changed the variable “{self.name}”"
        if self.changes["source"] is None:
            return f"Removed the variable “{self.name}”"
        return f"Derived the variable “{self.name}” from “{self.changes['source']}”"


def edits_of(events: Iterable[SetVariable]) -> dict[str, VariableEdit]:
    """Return each variable's edit after these events."""
    edits: dict[str, VariableEdit] = {}
    for event in events:
        edits[event.name] = edits.get(event.name, VariableEdit()).changed(event.changes)
        if event.changes.get("source", "") is None:
            del edits[event.name]
    return edits
