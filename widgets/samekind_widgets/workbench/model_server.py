"""The language model that Find and Code both use. Texts leave the machine only with consent."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import traitlets

from samekind import InputError, LanguageModel
from samekind.errors import count
from samekind.llm import ConsentNeeded
from samekind.llm.model import CONCURRENCY, TIMEOUT, options_from_json
from samekind_widgets.base.part import Part, button, row, set_shown
from samekind_widgets.base.status import StatusLine, TaskBar
from samekind_widgets.base.worker import Worker

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench

Job = Callable[[LanguageModel], str]

WHAT_GOES = "No other column is sent. You are asked again before each job."
SETTINGS = dict.fromkeys(["address", "name", "instructions", "options"], "") | {
    "timeout": str(TIMEOUT),
    "concurrency": str(CONCURRENCY),
}


class Form(Part):
    """A part that keeps what is typed in it, since its view is made anew when a drawer opens."""

    settings = traitlets.Dict().tag(sync=True)

    def fill(self, **fields: str) -> None:
        self.settings = self.settings | {name: typed.strip() for name, typed in fields.items()}


class Jobs(Form):
    """The buttons that start a language model's jobs in one step."""

    #: Whether one is running.
    busy = traitlets.Bool().tag(sync=True)
    #: The estimated tokens for `each` request, and the `most` requests for each setting.
    tokens = traitlets.Dict().tag(sync=True)
    suggested = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        server: "ModelServer",
        jobs: Mapping[str, Any],
        use: Callable[..., None],
        **settings: str,
    ) -> None:
        handlers = {name: partial(server.begin, job) for name, job in jobs.items()}
        super().__init__({**handlers, "use": use, "fill": self.fill}, settings=settings)
        traitlets.directional_link((server, "busy"), (self, "busy"))


class ModelServer(Form):
    """Its address, name and key. `begin` runs a job with it, while the user goes on working."""

    #: The key itself is in no trait, since a notebook can be saved with its widgets' values.
    has_key = traitlets.Bool().tag(sync=True)
    busy = traitlets.Bool()

    def __init__(self, bench: "Workbench", background: bool) -> None:
        super().__init__({"fill": self.fill, "key": self._keep_key}, settings=SETTINGS)
        self._bench, self._key = bench, ""
        self.status, self.task = StatusLine(), TaskBar()
        self.worker = Worker(self.status.fail, background)
        self._dismiss = button("Dismiss", lambda: set_shown(self.bar, False))
        #: A line of the footer, with the job's progress and then its outcome.
        self.bar = row(self.status, self.task, self._dismiss).add_class("samekind-model-bar")
        set_shown(self.bar, False)

    def begin(self, job: Callable[..., str], **arguments: Any) -> None:
        """Run `job(model, **arguments)`. What it returns is said, with the tokens used."""
        self._submit(partial(job, **arguments), partial(_model, self._key, **self.settings), None)

    def fill(self, **fields: str) -> None:
        before = self.settings["address"]
        super().fill(**fields)
        if before and self.settings["address"] != before:  # a key is for one server
            self._keep_key("")

    def close(self) -> None:
        self.task.stop()
        super().close()

    def _keep_key(self, key: str) -> None:
        self._key, self.has_key = key.strip(), bool(key.strip())

    def _submit(self, job: Job, model: partial[LanguageModel], agreed: str | None) -> None:
        if not self.busy:
            self.busy = True
            self.worker.submit(partial(self._run, job, model, agreed))

    def _run(self, job: Job, model: partial[LanguageModel], agreed: str | None) -> None:
        study, outcome, plans = self._bench.study, "", list[str]()
        n_notes, revision = len(study.notes), study.revision

        def consent(plan: str) -> bool:
            plans.append(plan)
            return plan == agreed

        for topic in ("error", "done"):
            self.status.say(topic)
        set_shown(self._dismiss, False)
        set_shown(self.bar, True)
        try:
            with self.task.watching():
                done = job(used := model(consent=consent))
                outcome = f"{done} That took {count(used.usage.tokens, 'token')}."
            if not outcome and study.revision - revision > len(study.actions_since(revision)):
                outcome = f"{study.last_run} The rest was cancelled."
            self.status.say("done", outcome or "Cancelled.", *study.notes[n_notes:])
        except ConsentNeeded:
            self.status.say("done", "Nothing has been sent.")
        finally:
            self.busy = False
            set_shown(self._dismiss, True)
        if plans and plans[0] != agreed:
            again = {"Send them": partial(self._submit, job, model, plans[0])}
            self._bench.dialog.ask("Send texts?", f"{plans[0]}\n\n{WHAT_GOES}", again)


def _model(
    key: str, address: str, name: str, timeout: str, concurrency: str, options: str, **more: Any
) -> LanguageModel:
    if not (address and name):
        raise InputError("Give the server's address and the model's name first.")
    if not all(typed.isdecimal() and int(typed) for typed in (timeout, concurrency)):
        raise InputError("Give the seconds to wait and the requests at once as numbers above 0.")
    return LanguageModel(
        name,
        address,
        key,
        concurrency=int(concurrency),
        timeout=int(timeout),
        options=options_from_json(options),
        **more,
    )
