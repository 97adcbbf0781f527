"""A language model answers questions and suggests names."""

from functools import partial
from typing import TYPE_CHECKING

import ipywidgets

from samekind import LanguageModel
from samekind.errors import count
from samekind_widgets.base.part import button, heading, row, set_shown
from samekind_widgets.base.status import StatusLine
from samekind_widgets.workbench.screen import Screen

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class ModelPanel(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._submit = bench.submit
        self.server = server = bench.model_server
        self.budget = ipywidgets.BoundedIntText(
            100, min=1, max=100_000, description="Questions", layout={"width": "170px"}
        )
        self.ask = button("Let it answer", partial(server.begin, self._answer))
        self.suggest = button("Suggest names", partial(server.begin, self._suggest))
        self.trust = StatusLine()
        self.names = ipywidgets.SelectMultiple(rows=9, layout={"width": "auto"})
        self.use = button("Use the selected names", self._on_use)
        self._suggestions = ipywidgets.VBox([self.names, row(self.use)])
        set_shown(self._suggestions, False)
        self.children = [
            server,
            server.consent,
            heading("Answers", "It is checked on your own first. A run is one step to undo."),
            row(self.budget, self.ask),
            self.trust,
            heading("Names", "Suggestions only. Your own names stay."),
            row(self.suggest),
            self._suggestions,
        ]

    def draw(self) -> None:
        authors = self.study.authors
        self.trust.say("trust", " ".join(_record(*own) for own in authors.itertuples()))

    def _answer(self, model: LanguageModel) -> str:
        asked = self.study.run(model, self.budget.value)
        return self.study.last_step if asked else "It was asked nothing."

    def _suggest(self, model: LanguageModel) -> str:
        found = self.study.suggest_names(model).dropna(subset="suggested")
        # By the present name and not by number, which another group may have by then.
        self.names.options = [
            (f"{suggested} ← {name}", (name, suggested))
            for name, suggested in zip(found["name"], found["suggested"], strict=True)
        ]
        set_shown(self._suggestions, len(found) > 0)
        return f"{model.name} suggests {count(len(found), 'name')}."

    def _on_use(self) -> None:
        chosen = self.names.value

        def rename() -> str:
            for pair in chosen:
                self.study.rename(*pair)
                self.names.options = [own for own in self.names.options if own[1] != pair]
            return f"Renamed {count(len(chosen), 'group')}."

        self._submit(rename)


def _record(name: str, n: int, checks: int, agreed: int, error_rate: float, counts: bool) -> str:
    checked = f"agreed with you on {agreed} of {checks}" if checks else "not checked against you"
    verdict = f"About {error_rate:.0%} are taken to be wrong." if counts else "They do not count."
    return f"{name}: {count(n, 'answer')}, {checked}. {verdict}"
