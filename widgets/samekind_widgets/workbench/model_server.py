"""The language model that Find and Code both use. Texts leave the machine only if she agrees."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets

from samekind import InputError, LanguageModel
from samekind.errors import count
from samekind.llm import ConsentNeeded
from samekind_widgets.base.part import button, heading, row, set_shown
from samekind_widgets.base.status import StatusLine

Job = Callable[[LanguageModel], str]

NO_KEY, HAS_KEY = "Key, if it needs one", "The key is set, and is not saved"


class ModelServer(ipywidgets.VBox):  # type: ignore[misc]
    """Its address, name and key. `begin` runs a job with it, through `submit`."""

    def __init__(self, submit: Callable[[Callable[[], str]], None]) -> None:
        self._submit = submit
        self._key: str | None = None
        #: The job that waits for her consent.
        self._waiting: Callable[[], str] | None = None
        wide = {"flex": "1 1 120px", "width": "auto", "min_width": "0"}
        self.address = ipywidgets.Text(
            placeholder="Address, such as http://localhost:11434/v1", layout=wide
        )
        self.model = ipywidgets.Text(placeholder="The model's name", layout=wide)
        self.key = ipywidgets.Password(placeholder=NO_KEY, continuous_update=False, layout=wide)
        self.instructions = ipywidgets.Text(
            placeholder="Instructions, such as what “same kind” means", layout=wide
        )
        self.plan = StatusLine()
        self.agree = button("Send them", self._on_agree, button_style="warning")
        self.decline = button("Don't send", self._close_consent)
        #: A panel puts it after this widget, where it stays in view as the panel scrolls.
        self.consent = ipywidgets.VBox([self.plan, row(self.agree, self.decline)])
        self.consent.add_class("samekind-consent")
        self.key.observe(self._on_key, "value")
        self.address.observe(self._on_address, "value")
        self._close_consent()
        about = heading("Server", "Any that speaks the OpenAI chat protocol.")
        rows = row(self.address), row(self.model, self.key), row(self.instructions)
        super().__init__([about, *rows])

    def begin(self, job: Callable[..., str], **arguments: Any) -> None:
        """Queue `job(model, **arguments)`. What it returns is said, with the tokens used."""
        self._close_consent()
        settings = (self.model.value.strip(), self.address.value.strip(), self._key)
        model = partial(LanguageModel, *settings, instructions=self.instructions.value)
        self._submit(partial(self._attempt, partial(job, **arguments), model, None))

    def _on_key(self, change: Any) -> None:
        """Take the key out of the box, since a notebook can be saved with its widgets' values."""
        if change.new:
            self._key, self.key.value, self.key.placeholder = change.new, "", HAS_KEY

    def _on_address(self, change: Any) -> None:
        """A key and a consent are for one server."""
        self._close_consent()
        if change.old and self._key:
            self._key, self.key.placeholder = None, NO_KEY

    def _attempt(self, job: Job, model: partial[LanguageModel], agreed: str | None) -> str:
        """Run a job, unless it would send what she has not agreed to."""

        def consent(plan: str) -> bool:
            if plan != agreed:
                self._waiting = partial(self._attempt, job, model, plan)
                self.plan.say("plan", plan)
                set_shown(self.consent, True)
            return plan == agreed

        if not all(model.args[:2]):
            raise InputError("Give the server's address and the model's name first.")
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
