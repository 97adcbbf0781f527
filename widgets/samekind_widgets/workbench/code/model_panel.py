"""A language model as a second coder: a trial, a run, names, and a proposed codebook."""

from typing import TYPE_CHECKING, Any

import pandas as pd
import traitlets

from samekind import LanguageModel
from samekind._util.display import cut
from samekind.codebooks import pasted
from samekind.errors import count
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.model_server import Jobs
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.code.screen import CodeScreen

N_DISAGREEMENTS = 30
TEXT_CHARACTERS = 240


class _Jobs(Jobs):
    state = traitlets.Dict().tag(sync=True)


class ModelPanel(Screen):
    def __init__(self, screen: "CodeScreen") -> None:
        super().__init__(screen.bench)
        self._screen, server = screen, screen.bench.model_server
        jobs = {"trial": self._try, "run": self._run, "names": self._name, "propose": self._propose}
        self.jobs = _Jobs(server, jobs, self._use, n="30", budget="400", aim="")
        self.children = [server, self.jobs]

    def draw(self) -> None:
        with self.study.held():
            if not self.study.codebooks:
                self.jobs.state = {}
                return
            book = self._screen.deck.book
            authors = book.authors.reset_index().to_dict("records")
            most = {"n": book.n_coded, "budget": len(self.study.corpus)}
            self.jobs.tokens = {"each": book.estimate_tokens(1), "most": most}
            self.jobs.state = {
                "book": book.name,
                "coded": book.n_coded,
                "authors": [own | self._compared(own["author"]) for own in authors],
            }

    def _compared(self, author: str) -> dict[str, Any]:
        book = self._screen.deck.book
        differing = book.disagreements(author)
        shown = differing.assign(text=[cut(text, TEXT_CHARACTERS) for text in differing["text"]])
        return {
            "agreement": screens.agreement_table(book, author),
            "differing": len(differing),
            "disagreements": shown[:N_DISAGREEMENTS].to_dict("records"),
        }

    def _try(self, model: LanguageModel, n: int) -> str:
        self._screen.deck.book.trial(model, n)
        return self.study.last_run

    def _run(self, model: LanguageModel, budget: int) -> str:
        asked = self._screen.deck.book.run(model, budget)
        return self.study.last_run if asked else "There was nothing to ask it."

    def _name(self, model: LanguageModel) -> str:
        book = self._screen.deck.book
        found: pd.DataFrame = book.suggest_names(model).dropna()
        present = book.themes["description"].reindex(found.index, fill_value="")
        rows = found.assign(present=present).reset_index().to_dict("records")
        self.jobs.suggested = {"book": book.name, "rows": rows}
        return f"{model.name} has suggestions for {count(len(rows), 'theme')}."

    def _propose(self, model: LanguageModel, aim: str) -> str:
        themes = self.study.propose_codebook(model, aim)
        self._offer(pasted.lines_of_themes(themes), model.name)
        return f"{model.name} proposes {count(len(themes), 'theme')}."

    @queued
    def _offer(self, lines: str, source: str) -> None:
        self._screen.form.offer(lines, source)
        self.bench.drawer.shut()

    @queued
    def _use(self, book: str, names: dict[str, str], descriptions: dict[str, str]) -> str:
        self.study.codebook(book).reword_themes(names, descriptions)
        self.jobs.suggested = {}
        return self.study.last_step
