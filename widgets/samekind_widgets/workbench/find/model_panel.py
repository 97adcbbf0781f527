"""A language model answers questions and suggests names."""

from typing import TYPE_CHECKING

import traitlets

from samekind import LanguageModel
from samekind.errors import count
from samekind_widgets.base.part import set_shown
from samekind_widgets.workbench.model_server import Jobs
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class _Jobs(Jobs):
    #: For each model that has answered, how far it is trusted.
    records = traitlets.List(traitlets.Unicode()).tag(sync=True)


class ModelPanel(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self.server = server = bench.model_server
        jobs = {"answer": self._answer, "suggest": self._suggest}
        self.jobs = _Jobs(server, jobs, self._use, budget="100")
        self.children = [server, self.jobs]

    def draw(self) -> None:
        self.jobs.records = [_record(*own) for own in self.study.authors.itertuples()]
        self.jobs.tokens = {"each": self.study.estimate_tokens(1)}

    def _answer(self, model: LanguageModel, budget: int) -> str:
        """Hide the card meanwhile: each of the model's answers closes the open question."""
        card = self.bench.screens["Find"].card
        set_shown(card, False)
        try:
            n_asked = self.study.run(model, budget)
        finally:
            set_shown(card, True)
        return self.study.last_run if n_asked else "There was nothing to ask it."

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
    verdict = f"About {error_rate:.0%} are probably wrong." if counts else "They are not used."
    return f"{name}: {count(n, 'answer')}, {checked}. {verdict}"
