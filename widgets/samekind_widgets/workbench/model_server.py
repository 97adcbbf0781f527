"""The language model that Find and Code both use. Texts leave the machine only if she agrees."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import traitlets

from samekind import InputError, LanguageModel
from samekind.errors import count
from samekind.llm import ConsentNeeded
from samekind_widgets.base.part import Part

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

Job = Callable[[LanguageModel], str]

WHAT_GOES = "No other column goes with them. You are asked again before each job."


class ModelServer(Part):
    """Its address, name and key. `begin` runs a job with it."""

    settings = traitlets.Dict({"address": "", "name": "", "instructions": ""}).tag(sync=True)
    #: The key itself is in no trait, since a notebook can be saved with its widgets' values.
    has_key = traitlets.Bool().tag(sync=True)

    def __init__(self, bench: "Workbench") -> None:
        super().__init__({"fill": self._fill, "key": self._keep_key})
        self._bench, self._key = bench, ""

    def begin(self, job: Callable[..., str], **arguments: Any) -> None:
        """Queue `job(model, **arguments)`. What it returns is said, with the tokens used."""
        name, address, instructions = itemgetter("name", "address", "instructions")(self.settings)
        model = partial(LanguageModel, name, address, self._key or None, instructions=instructions)
        self._bench.submit(partial(self._attempt, partial(job, **arguments), model, None))

    def _fill(self, **fields: str) -> None:
        before = self.settings["address"]
        self.settings = self.settings | {name: typed.strip() for name, typed in fields.items()}
        if before and self.settings["address"] != before:  # a key is for one server
            self._keep_key("")

    def _keep_key(self, key: str) -> None:
        self._key, self.has_key = key.strip(), bool(key.strip())

    def _attempt(self, job: Job, model: partial[LanguageModel], agreed: str | None) -> str:
        """Run a job, unless it would send what she has not agreed to."""

        def consent(plan: str) -> bool:
            if plan != agreed:
                again = partial(self._attempt, job, model, plan)
                self._bench.confirm("Send texts?", f"{plan}\n\n{WHAT_GOES}", "Send them", again)
            return plan == agreed

        if not all(model.args[:2]):
            raise InputError("Give the server's address and the model's name first.")
        try:
            outcome = job(used := model(consent=consent))
        except ConsentNeeded:
            return "Nothing has been sent."
        return f"{outcome} That took {count(used.usage.tokens, 'token')}."
