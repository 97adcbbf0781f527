"""The event that saves choices for figures and files."""

from typing import TYPE_CHECKING, Any, ClassVar

from samekind.deliver.delivery import checked_choices
from samekind.errors import and_list
from samekind.study.events.base import Event

if TYPE_CHECKING:
    from samekind.study.session import Session

_WORDS = {
    "by": "tables' columns",
    "mask": "masking",
    "report_on": "results to report",
    "sampling_error": "intervals",
    "nps": "reading of the rating",
    "texts": "texts to export",
    "open_end": "open-end",
    "only_starred": "texts to show",
    "where": "filter",
}


class SetDelivery(Event, frozen=True):
    action: ClassVar = "delivery"
    regroups: ClassVar = False

    #: The fields of `Delivery` that it sets, with lists for tuples. The others stay.
    changes: dict[str, Any]

    @classmethod
    def of(cls, session: "Session", choices: dict[str, Any]) -> "SetDelivery":
        replay = session.replay
        checked = checked_choices(replay.embedded.corpus, replay.variables, choices).items()
        return cls({key: [*own] if isinstance(own, tuple) else own for key, own in checked})

    def checked(self, session: "Session") -> "SetDelivery | None":
        """Drop the fields that it would not change, so that rerunning a cell adds no step."""
        now = session.replay.delivery
        new = now.changed(self.changes)
        changes = {
            key: own
            for key, own in self.changes.items()
            if getattr(new, key) != getattr(now, key) or (key == "nps" and new.rating != now.rating)
        }
        return SetDelivery(changes) if changes else None

    def describe(self, session: "Session") -> str:
        return "Changed " + and_list(f"the {_WORDS.get(key, key)}" for key in self.changes)
