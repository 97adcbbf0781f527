"""Begin or end an audit, and show each theme's precision and recall."""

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
    "Precision: how often the model is right when it gives a theme. Recall: how many of the "
    "responses with that theme it finds. A dash means too few cases to tell."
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
        book, accuracy = self.book, None
        if (state := screens.audit_state(book)).checked:
            by_theme = book.accuracy(wave=None, where=None, weight=None)
            accuracy = _table(screens.of_given(book, by_theme), self.study.delivery.level)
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
            f"{self.study.last_step} You have {count(left, 'text')} to code. Identical texts are "
            "coded once, and your earlier codes count."
        )


def _table(accuracy: pd.DataFrame, level: float) -> dict[str, Any]:
    columns: dict[tuple[str, str], Any] = {}
    for name in ("precision", "recall"):
        columns[name.capitalize(), "Estimate"] = accuracy[name]
        ends = accuracy[f"{name} low"], accuracy[f"{name} high"]
        columns[name.capitalize(), f"{percent(level)} interval"] = list(map(interval, *ends))
    frame = pd.DataFrame(columns, accuracy.index)
    return as_table(frame, dict.fromkeys(columns, ".0%")) | {"about": ABOUT}
