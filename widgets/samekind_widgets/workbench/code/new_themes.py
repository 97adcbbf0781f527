"""Themes that the codebook may lack: groups among the texts that fit none."""

from typing import TYPE_CHECKING

from samekind.figures.style import cut
from samekind_widgets.workbench.code.book_part import BookPart
from samekind_widgets.workbench.screen import queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.code.screen import CodeScreen

EXAMPLE_CHARACTERS = 1_000


class NewThemes(BookPart):
    def __init__(self, screen: "CodeScreen") -> None:
        super().__init__(screen, {"add": self._add})

    def show(self) -> None:
        found = self.book.suggest_themes().drop(columns="rows").to_dict("records")
        for own in found:
            own["examples"] = [cut(text, EXAMPLE_CHARACTERS) for text in own["examples"]]
        self.state = {"found": found}

    @queued
    def _add(self, name: str, examples: list[str]) -> str:
        self.book.add_theme(name, examples=examples)
        tree = self.book.state.tree
        self.screen.review.turn_to(tree.full_names[tree.find(name)], "likeliest")
        return f"{self.study.last_step} Now confirm its likeliest texts."
