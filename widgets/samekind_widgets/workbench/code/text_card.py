"""The card on which a text is given its themes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import traitlets

from samekind_widgets.base.part import Handlers
from samekind_widgets.base.question_card import shortened
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.code.book_part import BookPart
from samekind_widgets.workbench.code.deck import Card
from samekind_widgets.workbench.code.grid_columns import VariableColumn
from samekind_widgets.workbench.places import question
from samekind_widgets.workbench.screen import queued


class TextCard(BookPart):
    """The page has the card after the open one too, and turns to it without waiting."""

    #: All themes, for the search field. It is separate from the state, since it seldom changes.
    themes = traitlets.List(traitlets.Dict()).tag(sync=True)
    advice = traitlets.Dict().tag(sync=True)

    _columns: Sequence[str] = ()
    #: The serial number of the page's last code. It ignores a state from before that.
    _heard = 0

    def handlers(self) -> Handlers:
        return {"code": self._code, "columns": self._pick, "undo": self.bench.undo}

    def show(self) -> None:
        study, book, deck = self.study, self.book, self.screen.deck
        card, n_whole = deck.card(), sum(code.whole for code in book.state.manual_codes.values())
        state = {
            "heard": self._heard,
            "book": book.name,
            "several": book.several,
            "coded": n_whole,
            "reviewed": book.n_coded - n_whole,
            "offered": study.typed_columns.names_beside(study.text_columns),
            "undo": study.can_undo,
            "card": self._packed(card),
            "ahead": self._packed(deck.ahead),
        }
        with self.hold_sync():
            self.themes = screens.palette(book).reset_index().to_dict("records")
            self.state = state

    def show_advice(self) -> None:
        advice = self.book.advice
        self.advice = {"message": advice.message, "stop": bool(advice.stop)}

    def _packed(self, card: Card | None) -> dict[str, Any] | None:
        if card is None:
            return None
        study, unit = self.study, np.array([card.unit])
        shown = (name for name in self._columns if name in study.typed_columns)
        return {
            "unit": card.unit,
            "question": question(study, card.unit),
            "text": shortened(card.text),
            "options": [option._asdict() for option in card.options],
            "is_own": card.is_own,
            "audit": card.audit_left,
            "theirs": card.theirs,
            "cells": {name: VariableColumn(study, name).cells(unit)[0] for name in shown},
        }

    @queued
    def _code(self, serial: int, unit: int, themes: list[str] | None, new: list[str]) -> str:
        self._heard, deck = serial, self.screen.deck
        card = deck.card()
        if card is None or not deck.code(unit, themes, new):
            return "Another step had just changed the card, so that text was not coded."
        if card.audit_left == 1 and not screens.audit_state(self.book).left:
            self.screen.tabs.choose("Audit")
            return f"{self.study.last_step} The audit is complete."
        return self.study.last_step

    @queued
    def _pick(self, names: list[str]) -> None:
        self._columns = names
