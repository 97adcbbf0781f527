"""A language model answers questions and suggests names. Texts leave only if she agrees."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind import LanguageModel
from samekind.errors import count
from samekind.llm import ConsentNeeded
from samekind_widgets.base.part import button, heading, row, set_shown
from samekind_widgets.base.status import StatusLine
from samekind_widgets.workbench.screen import Screen

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

Job = Callable[[LanguageModel], str]

NO_KEY, HAS_KEY = "Key, if it needs one", "The key is set, and is not saved"


class ModelPanel(Screen):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._submit = bench.submit
        self._key: str | None = None
        #: The job that waits for her consent.
        self._waiting: Callable[[], str] | None = None
        wide = {"flex": "1 1 120px", "width": "auto", "min_width": "0"}
        self.address = ipywidgets.Text(
            placeholder="Address, such as http://localhost:11434/v1", layout=wide
        )
        self.model = ipywidgets.Text(placeholder="The model's name", layout=wide)
        self.key = ipywidgets.Password(placeholder=NO_KEY, continuous_update=False, layout=wide)
        self.instructions = ipywidgets.Text(placeholder="What “same kind” means", layout=wide)
        self.budget = ipywidgets.BoundedIntText(
            100, min=1, max=100_000, description="Questions", layout={"width": "170px"}
        )
        self.ask = button("Let it answer", partial(self._begin, self._answer))
        self.suggest = button("Suggest names", partial(self._begin, self._suggest))
        self.plan, self.trust = StatusLine(), StatusLine()
        self.agree = button("Send them", self._on_agree, button_style="warning")
        self.decline = button("Don't send", self._close_consent)
        self.consent = ipywidgets.VBox([self.plan, row(self.agree, self.decline)])
        self.names = ipywidgets.SelectMultiple(rows=9, layout={"width": "auto"})
        self.use = button("Use the selected names", self._on_use)
        self._suggestions = ipywidgets.VBox([self.names, row(self.use)])
        self.key.observe(self._on_key, "value")
        self.address.observe(self._on_address, "value")
        self._close_consent()
        set_shown(self._suggestions, False)
        self.children = [
            heading("Server", "Any that speaks the OpenAI chat protocol."),
            row(self.address),
            row(self.model, self.key),
            row(self.instructions),
            heading("Answers", "It is checked on your own first. A run is one step to undo."),
            row(self.budget, self.ask),
            self.trust,
            heading("Names", "Suggestions only. Your own names stay."),
            row(self.suggest),
            self.consent.add_class("samekind-consent"),
            self._suggestions,
        ]

    def draw(self) -> None:
        authors = self.study.authors
        self.trust.say("trust", " ".join(_record(*own) for own in authors.itertuples()))

    def _on_key(self, change: Any) -> None:
        """Take the key out of the box, since a notebook can be saved with its widgets' values."""
        if change.new:
            self._key, self.key.value, self.key.placeholder = change.new, "", HAS_KEY

    def _on_address(self, change: Any) -> None:
        """A key and a consent are for one server."""
        self._close_consent()
        if change.old and self._key:
            self._key, self.key.placeholder = None, NO_KEY

    def _begin(self, job: Job) -> None:
        self._close_consent()
        settings = (self.model.value, self.address.value, self._key)
        model = partial(LanguageModel, *settings, instructions=self.instructions.value)
        self._submit(partial(self._attempt, job, model, None))

    def _attempt(self, job: Job, model: Callable[..., LanguageModel], agreed: str | None) -> str:
        """Run a job, unless it would send what she has not agreed to."""

        def consent(plan: str) -> bool:
            if plan != agreed:
                self._waiting = partial(self._attempt, job, model, plan)
                self.plan.say("plan", plan)
                set_shown(self.consent, True)
            return plan == agreed

        try:
            outcome = job(used := model(consent=consent))
        except ConsentNeeded:
            return "Nothing has been sent yet."
        return f"{outcome} That took {count(used.usage.tokens, 'token')}."

    def _on_agree(self) -> None:
        waiting = self._waiting
        self._close_consent()
        if waiting is not None:
            self._submit(waiting)

    def _close_consent(self) -> None:
        self._waiting = None
        set_shown(self.consent, False)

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
