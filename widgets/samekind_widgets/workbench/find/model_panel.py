"""A language model answers questions and suggests names."""

from functools import partial
from typing import TYPE_CHECKING

import traitlets

from samekind import LanguageModel
from samekind.errors import count
from samekind_widgets.base.part import Part
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class _Jobs(Part):
    #: For each model that has answered, how far it is trusted.
    records = traitlets.List(traitlets.Unicode()).tag(sync=True)
    suggested = traitlets.Dict().tag(sync=True)


class ModelPanel(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self.server = server = bench.model_server
        self.jobs = _Jobs(
            {
                "answer": partial(server.begin, self._answer),
                "suggest": partial(server.begin, self._suggest),
                "use": self._use,
            }
        )
        self.children = [server, self.jobs]

    def draw(self) -> None:
        self.jobs.records = [_record(*own) for own in self.study.authors.itertuples()]

    def _answer(self, model: LanguageModel, budget: int) -> str:
        return self.study.last_step if self.study.run(model, budget) else "It was asked nothing."

    def _suggest(self, model: LanguageModel, subgroups: bool) -> str:
        found = self.study.suggest_names(model, subgroups=subgroups).dropna(subset="suggested")
        rows = found[["name", "suggested", "description"]].fillna("").to_dict("records")
        self.jobs.suggested = {"subgroups": subgroups, "rows": rows}
        return f"{model.name} suggests {count(len(rows), 'name')}."

    @queued
    def _use(self, names: dict[str, str], subgroups: bool) -> str:
        self.study.use_names(names, subgroups=subgroups)
        self.jobs.suggested = {}
        return self.study.last_step


def _record(name: str, n: int, checks: int, agreed: int, error_rate: float, counts: bool) -> str:
    checked = f"agreed with you on {agreed} of {checks}" if checks else "not checked against you"
    verdict = f"About {error_rate:.0%} are taken to be wrong." if counts else "They do not count."
    return f"{name}: {count(n, 'answer')}, {checked}. {verdict}"
