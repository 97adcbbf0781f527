"""The tasks that remain before the figures are final, each with a button that leads to it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, starmap
from typing import NamedTuple

from samekind.codebooks.auditing import Audits
from samekind.deliver import shares
from samekind.deliver.document import Document
from samekind.deliver.results import Base
from samekind.errors import and_list, count
from samekind.estimate.audit import ENOUGH
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.code.book_part import CARD
from samekind_widgets.workbench.deliver.deliver_part import DeliverPart

ONE_GROUP = (
    "Each text is in one group. With a codebook it can have several themes, and the shares get "
    "intervals."
)


class Task(NamedTuple):
    sentence: str
    #: The text of its button.
    verb: str
    act: Callable[[], object]


class ToDo(DeliverPart):
    _tasks: tuple[Task, ...] = ()

    def handlers(self) -> Handlers:
        return {"act": self._act}

    def show(self, document: Document) -> None:
        bases: dict[str, list[Base]] = {}
        for findings in (own.findings for own in document.chapters):
            if findings.results.kind != "group":
                bases.setdefault(findings.results.title, []).append(findings.base)
        self._list(*self._narrowing(), *chain.from_iterable(starmap(self._audit, bases.items())))

    def show_problem(self, message: str) -> None:
        """The view says what the problem is. It may be a filter, which can be removed here."""
        self._list(*self._narrowing())

    def ask_to_recode(self, codebook: str) -> None:
        text = "Their figures may change. Your own codes are kept, and you can undo this."
        title = f"Recode the earlier waves of “{codebook}”?"
        self.bench.confirm_step(title, text, "Recode", self.study.codebook(codebook).recode)

    def _list(self, *tasks: Task) -> None:
        if not self.study.codebooks:
            tasks += (Task(ONE_GROUP, "Go to Code", self.screen.go_to_code),)
        self._tasks = tasks
        self.state = {"tasks": [{"sentence": own.sentence, "verb": own.verb} for own in tasks]}

    def _act(self, sentence: str) -> None:
        for task in self._tasks:
            if task.sentence == sentence:
                task.act()

    def _narrowing(self) -> Iterator[Task]:
        """Yield the choices that were saved from code and leave something out of the files."""
        chosen, ask_for = self.study.delivery, self.screen.ask_for
        if chosen.where:
            clause = self.study.typed_columns.filter_in_words(chosen.where)
            said = f"Only respondents are counted where {clause}."
            yield Task(said, "Count everyone", partial(ask_for, where=None))
        if chosen.sections:
            said = f"The files have only these parts: {and_list(chosen.sections)}."
            yield Task(said, "Include all", partial(ask_for, sections=None))

    def _audit(self, name: str, bases: list[Base]) -> Iterator[Task]:
        """Yield the next thing to do about a codebook's audit, given the base of each chapter."""
        with self.study.codebook(name).reading() as coded:
            n_left, is_audited = len(set(Audits(coded).to_code)), bool(coded.book.draws)
        waves = dict.fromkeys(wave for own in bases for wave in shares.unaudited_waves(own))
        go_to = partial(self.screen.go_to_code, name)
        if n_left:
            said = f"The audit of “{name}” has {count(n_left, 'text')} left to code."
            yield Task(said, "Continue", partial(go_to, CARD))
        elif waves:
            whom = f"{ENOUGH} respondents" + " for each open-end" * bool(bases[1:])
            if self.study.waves[1:]:
                whom += " in " + and_list(f"“{own}”" for own in waves)
            said = f"“{name}” needs an audit of at least {whom}."
            if not is_audited:
                said = f"“{name}” has no audit, so its shares include the model's mistakes."
            yield Task(said, "Audit…", partial(go_to, "Audit"))
        elif any(map(shares.awaits_recoding, bases)):
            said = f"An audit of “{name}” corrects its earlier wave only once that is recoded."
            yield Task(said, "Recode…", partial(self.ask_to_recode, name))
