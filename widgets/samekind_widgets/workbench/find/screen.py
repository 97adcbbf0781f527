"""The screen of Find."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import ipywidgets

from samekind import Choice, Question, Study
from samekind.errors import count
from samekind.figures import progress_figure
from samekind.figures.colouring import Colouring, finer_names
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import style_sheet
from samekind_widgets.base.question_card import QuestionCard
from samekind_widgets.workbench.code.screens import free_name
from samekind_widgets.workbench.find.browser import Browser
from samekind_widgets.workbench.find.draft_panel import DraftPanel
from samekind_widgets.workbench.find.model_panel import ModelPanel
from samekind_widgets.workbench.find.pool_panel import PoolPanel
from samekind_widgets.workbench.find.quality_line import QualityLine
from samekind_widgets.workbench.map_panel import MapPanel
from samekind_widgets.workbench.places import Place, place_of, titles
from samekind_widgets.workbench.screen import Screen, queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class FindScreen(Screen):
    """The groups at the side, and the card over the map. With known labels, a chart of scores."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        study, step, drawer = self.study, bench.take_step, bench.drawer
        self._choosing = False
        self._ahead: tuple[int, dict[bool, Question | None]] = (-1, {})
        self.browser = browser = Browser(
            bench,
            {
                "codebook": self._code,
                "draft": lambda: self.draft.show(),
                "model": lambda: drawer.show("A language model", self.model),
                "pool": lambda: drawer.show("Pool answers", self.pool),
            },
        )
        self.select = self.browser.select
        self.card = QuestionCard(self._answer, bench.undo, partial(step, study.redo), self._switch)
        self.quality = QualityLine(
            partial(step, study.audit), partial(step, study.apply_audit), self._toggle_chart
        )
        self.map = MapPanel(bench, browser.lasso, on_click=browser.read, on_name=browser.open_named)
        # The chart has its own box, since changing `main`'s children would reset the map's zoom.
        self._chart_box = ipywidgets.VBox()
        main = ipywidgets.VBox([self.card, self.quality, self._chart_box, self.map])
        columns = ipywidgets.HBox([main.add_class("samekind-find-main"), self.browser])
        self.children = [style_sheet(__file__), columns.add_class("samekind-find")]
        self._is_charted = False
        if bench.labels is not None:
            self._toggle_chart()

    # These are made when first wanted. The chart brings 4 MB of plotly to the page.

    @cached_property
    def chart(self) -> LiveFigure:
        return LiveFigure(toolbar=False)

    @cached_property
    def draft(self) -> DraftPanel:
        return DraftPanel(self.bench)

    @cached_property
    def model(self) -> ModelPanel:
        return ModelPanel(self.bench)

    @cached_property
    def pool(self) -> PoolPanel:
        return PoolPanel(self.bench)

    def show_card(self) -> None:
        study = self.study
        self.card.titles = {} if study.found_in else titles(study)
        self.card.show(
            self._question(), study.n_answers, can_undo=study.can_undo, can_redo=study.can_redo
        )

    def work_ahead(self) -> None:
        """Send the page the pair that follows a yes and a no, which it then shows at once."""
        study = self.study
        with study.held():
            asked = self._question()
            if self._choosing or asked is None or asked.id != self.card.card.get("id"):
                return
            if self._ahead[0] != study.revision:
                after = {same: study.question_after(same) for same in (True, False)}
                self._ahead = (study.revision, after)
            self.card.show_ahead(self._ahead[1])

    def draw(self) -> None:
        study = self.study
        with study.held():
            texts, question = study.distinct, self._question()
            table = study.subgroup_table
            finer = finer_names(study.subgroups.ravel()[study.corpus.first_unit], table)
            colourings = {
                "group": partial(Colouring.of_groups, texts, finer),
                "confidence": partial(Colouring.of_shares, texts["confidence"]),
            }
            listed = self.browser.show(texts, table)
            self.map.show(texts, colourings, _places(study, question), listed, self.browser.in_find)
        self.quality.show(study.advice, study.estimate, _is_audit(question))
        if self._is_charted:
            self.chart.show(progress_figure(self.bench.progress.frame(), height=130))

    def _question(self) -> Question | Choice | None:
        """Return the open question of the chosen kind. An audit asks pairs."""
        pair = self.study.next_question()
        if self._choosing and not _is_audit(pair):
            return self.study.next_choice() or pair
        return pair

    @queued
    def _answer(self, asked: str, reply: Any) -> str:
        question = self._question()
        # A second key press can be sent before the next card arrives. It is ignored.
        if isinstance(question, Choice) and question.id == asked:
            self.study.choose(question, reply)
        elif isinstance(question, Question) and question.id == asked:
            self.study.answer(question, reply)
            if _is_audit(question) and not _is_audit(self.study.next_question()):
                return "The audit is over. Its result is under the card."
        return self.study.last_step

    @queued
    def _switch(self) -> None:
        self._choosing = not self._choosing

    def _toggle_chart(self) -> None:
        self._is_charted = not self._is_charted
        self._chart_box.children = [self.chart] if self._is_charted else []
        self.bench.redraw()

    def _code(self, finer: bool) -> None:
        add = partial(self._add_codebook, finer)
        if not self.study.codebooks:
            return add()
        return self.bench.dialog.ask(
            "Make another codebook?",
            f"The study has {count(len(self.study.codebooks), 'codebook')} already. A new one "
            "begins with the groups as they are now, and leaves what you have coded as it is.",
            {"Make another": add, "Go to Code": partial(self.bench.turn_to, "Code")},
        )

    @queued
    def _add_codebook(self, finer: bool) -> str:
        study = self.study
        study.add_codebook(
            free_name(study), from_groups=not finer, from_subgroups=finer, open_ends=study.found_in
        )
        self.bench.turn_to("Code")
        return self.study.last_step


def _is_audit(asked: Question | Choice | None) -> bool:
    return isinstance(asked, Question) and asked.move == "audit"


def _places(study: Study, asked: Question | Choice | None) -> list[Place]:
    if isinstance(asked, Question):
        sides = [(asked.left, asked.left_open_end), (asked.right, asked.right_open_end)]
        return [place_of(study, *side) for side in sides]
    return [] if asked is None else [place_of(study, asked.row, asked.open_end)]
