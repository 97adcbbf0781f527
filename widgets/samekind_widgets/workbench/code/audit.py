"""Begin or end an audit, and see how well each theme is coded by it."""

from functools import partial
from typing import Any

import pandas as pd

from samekind.deliver.shares import percent
from samekind.errors import count
from samekind_widgets.base.part import Handlers
from samekind_widgets.base.table import as_table, interval
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.code.book_part import CARD, BookPart
from samekind_widgets.workbench.screen import queued

ABOUT = (
    "Precision: of the rows that the model gives a theme, those that you would give it. Recall: of "
    "those that you would give it, those that the model finds. A dash is too few to tell."
)


class AuditView(BookPart):
    def handlers(self) -> Handlers:
        to_card = partial(self.screen.visit, view=CARD)
        return {
            "audit": self._audit,
            "card": to_card,
            "deliver": partial(self.bench.turn_to, "Deliver"),
        }

    def show(self) -> None:
        state = screens.audit_state(self.book)
        book = self.book
        accuracy = None
        if state.checked:
            accuracy = _table(
                screens.of_given(book, book.accuracy(wave=None, where=None, weight=None)),
                book.study.delivery.level,
            )
        waves = [["", "the latest wave" if book.state.kept_before else "all waves"]]
        waves += [[name, name] for name in self.study.waves]
        self.state = {**state._asdict(), "accuracy": accuracy, "waves": waves}

    @queued
    def _audit(self, n: int, wave: str = "") -> str:
        self.book.audit(n, wave=wave or None)
        if not n:
            return self.study.last_step
        if left := screens.audit_state(self.book).left:
            self.screen.tabs.choose(CARD)
        return (
            f"{self.study.last_step} That is {count(left, 'text')} for the card: a text is coded "
            "once, and the codes that you gave earlier count."
        )


def _table(accuracy: pd.DataFrame, level: float) -> dict[str, Any]:
    columns: dict[tuple[str, str], Any] = {}
    for name in ("precision", "recall"):
        columns[name.capitalize(), "About"] = accuracy[name]
        ends = accuracy[f"{name} low"], accuracy[f"{name} high"]
        columns[name.capitalize(), f"{percent(level)} interval"] = list(map(interval, *ends))
    frame = pd.DataFrame(columns, accuracy.index)
    return as_table(frame, dict.fromkeys(columns, ".0%")) | {"about": ABOUT}
