"""The event by which the answers change the space that the groups are formed in."""

from typing import TYPE_CHECKING, ClassVar

from samekind import active
from samekind.embedding.views import Mix
from samekind.study.events.base import Event, Keys, Positions, Staged

if TYPE_CHECKING:
    from samekind.study.session import Session

_WORDS = {"meaning": "meaning", "tone": "tone", "form": "spelling", "language": "language"}


class Refocus(Event, frozen=True):
    """It is logged with the answer that led to it, so that no replay has to choose again."""

    action: ClassVar = "refocus"
    tell_below: ClassVar = 0.7

    mix: Mix
    #: Some texts of each new group. With none, the groups go on.
    seeds: tuple[Keys, ...] = ()

    def steps(self, positions: Positions) -> list[Staged]:
        seeds = tuple(filter(None, map(positions.of, self.seeds)))
        stage = max((positions.stage(max(texts)) for texts in seeds), default=0)
        return [(stage, active.Refocus(self.mix, seeds))]

    def describe(self, session: "Session") -> str:
        views = " and ".join(_WORDS[name] for name in self.mix.weights)
        return f"The groups {'were formed anew' if self.seeds else 'now go'} by {views}"
