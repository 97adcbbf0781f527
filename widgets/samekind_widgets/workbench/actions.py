"""What each control of the workbench does to the study. All of it runs in order, on one lane."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

import pandas as pd

from samekind import Choice, Question
from samekind.errors import count
from samekind_widgets.base.question_card import shortened
from samekind_widgets.workbench.text_list import Selection

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

Arguments = ParamSpec("Arguments")


def queued(
    action: Callable[Concatenate["Actions", Arguments], str | None],
) -> Callable[Concatenate["Actions", Arguments], None]:
    """Hand the action to the workbench's lane. What it returns is said in the status line."""

    @wraps(action)
    def queue(self: "Actions", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        self._bench.submit(partial(action, self, *args, **kwargs))

    return queue


class Actions:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._study = bench, bench.study
        self._choosing = False

    def question(self) -> Question | Choice | None:
        """The open question of the chosen kind. An audit asks pairs."""
        pair = self._study.next_question()
        if self._choosing and not (pair and pair.move == "audit"):
            return self._study.next_choice() or pair
        return pair

    # The card

    @queued
    def answer(self, asked: str, reply: Any) -> None:
        question = self.question()
        # A second key press can set out before the next card arrives. It is about no question.
        if isinstance(question, Choice) and question.id == asked:
            self._study.choose(question, reply)
        elif isinstance(question, Question) and question.id == asked:
            self._study.answer(question, reply)

    @queued
    def switch(self) -> None:
        self._choosing = not self._choosing

    @queued
    def step(self, method: Callable[..., object], *arguments: Any) -> str | None:
        """Call one of the study's methods that takes a step."""
        method(*arguments)
        return self._study.last_step

    def move(self, rows: list[int], to: int | str | None, followers: bool) -> None:
        self.step(partial(self._study.move, followers=followers), rows, to)

    # Looking

    @queued
    def search(self, query: str, meaning: bool) -> None:
        if not query.strip():
            self._bench.select(Selection())
            return
        rows = self._study.search(query, meaning=meaning).index
        found = "closest in meaning to" if meaning else "with"
        title = f"{count(len(rows), 'text')} {found} “{query.strip()}”"
        self._bench.select(Selection(title, rows, "none" if meaning else "all"))

    @queued
    def lasso(self, rows: pd.Index) -> None:
        self._bench.select(Selection(f"{count(len(rows), 'text')} in the lasso", rows, "all"))

    @queued
    def read(self, row: int) -> None:
        rows = self._study.neighbours(row).index.insert(0, row)
        text = shortened(str(self._study.column(self._study.text_column).iloc[row]))
        self._bench.select(Selection("This text, and those closest to it", rows, "first", text))

    @queued
    def show_group(self, group: int) -> None:
        members = self._study.members(group)
        title = f"“{members['group_name'].iloc[0]}”, most typical first"
        self._bench.select(Selection(title, members.index))

    @queued
    def clear(self) -> None:
        self._bench.map_panel.search.value = ""
        self._bench.select(Selection())

    # Files

    @queued
    def export(self, name: str) -> str:
        return f"Exported to {self._study.export(name)}."

    @queued
    def report(self, name: str, by: Any) -> str:
        positions = self._bench.map_panel.positions(self._study.distinct)
        return f"Wrote {self._study.report(name, by, positions=positions)}."

    @queued
    def add(self, file: Path, text_column: str | None) -> str:
        n_rows = len(self._study.labels)
        self._study.add(file, text_column)
        texts = self._study.distinct
        if len(rows := texts.index[texts["fits_no_group"]]):
            self._bench.select(Selection(f"No group fits {count(len(rows), 'text')}", rows))
        n_added = len(self._study.labels) - n_rows
        return f"Added {count(n_added, 'row')}." if n_added else ""

    @queued
    def export_answers(self, name: str) -> str:
        return f"Saved the answers in {self._study.export_answers(name)}."

    @queued
    def import_answers(self, file: Path) -> str:
        n_new = self._study.import_answers(file)
        return self._study.last_step if n_new else "The study has all of these answers already."
