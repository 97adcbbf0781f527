"""Themes that the codebook may lack: groups among the texts that fit none."""

from samekind._util.display import cut
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.code.book_part import BookPart
from samekind_widgets.workbench.screen import queued

EXAMPLE_CHARACTERS = 1_000


class NewThemes(BookPart):
    def handlers(self) -> Handlers:
        return {"add": self._add}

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
