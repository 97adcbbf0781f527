"""Change a lesson's settings, run it again, and see any two runs side by side."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets
import plotly.graph_objects as go

from samekind.figures.confusion import confusion_figure
from samekind.figures.edge_map import edge_map_figure, with_key
from samekind.figures.tables import frame_html
from samekind_widgets.base.dialog import Dialog
from samekind_widgets.base.live_figure import LiveFigure
from samekind_widgets.base.part import button, row, set_shown
from samekind_widgets.papers.controls import Controls, SettingsPanel
from samekind_widgets.papers.following_figure import Following, FollowingTable, without_webgl
from samekind_widgets.papers.still import StillBox, in_columns
from samekind_widgets.papers.training_panel import TrainingPanel

if TYPE_CHECKING:
    from samekind.papers.common.lesson import BaseLesson
    from samekind.papers.common.runs import Side

MAP_HEIGHT = 420
FORGETTING = "All but the latest training's are deleted, from their file too. Your answers stay."


class RunsPanel(StillBox):
    """The settings and Run, a table of the runs so far, and two of their maps."""

    def __init__(self, lesson: "BaseLesson") -> None:
        self.settings = SettingsPanel(lesson)
        self.training = TrainingPanel(lesson.try_settings, "Run with these settings", curve=False)
        self.table = FollowingTable(
            lesson, lambda: lesson.runs.table(), frame_html, "Each run gets a row here."
        )
        wide = {"flex": "1 1 40%", "width": "auto", "min_width": "0"}
        self.choice = RunChoice(
            lesson,
            colouring=ipywidgets.RadioButtons(
                description="Colour by", orientation="horizontal", layout={"width": "100%"}
            ),
            left=ipywidgets.Dropdown(description="Left", layout=wide),
            right=ipywidgets.Dropdown(description="Right", layout=wide),
        )
        self.maps, self.dialog = TwoRuns(lesson), Dialog()
        forget = {"Forget them": partial(self._act, lesson.forget_runs)}
        ask = partial(self.dialog.ask, "Forget the earlier runs?", FORGETTING, forget)
        self.forget_button = button("Forget earlier runs…", ask)
        self.parts = (self.settings, self.training, self.table, self.choice, self.maps)
        saved = row(self.forget_button, self.status, self.dialog)
        super().__init__([*self.parts[:3], saved, *self.parts[3:]])
        self._after_changes(lesson, lambda: self.status.say("warning", lesson.saving_fault))
        self.add_class("samekind-runs")


class RunChoice(Controls):
    """Sets any of the `left` run, the `right` one and the `colouring`."""

    def __init__(self, lesson: "BaseLesson", **inputs: ipywidgets.Widget) -> None:
        self._lesson = lesson
        super().__init__(lesson, lesson.compare, self._chosen, **inputs)

    def _chosen(self) -> dict[str, str]:
        runs = self._lesson.runs
        set_shown(self, is_shown := {runs.left, runs.right} <= runs.titles().keys())
        chosen = {"left": runs.left, "right": runs.right, "colouring": runs.colouring}
        return chosen if is_shown else {}

    def _options(self) -> dict[str, list[Any]]:
        runs = self._lesson.runs
        titled = [(title, name) for name, title in runs.titles().items()]
        return {"left": titled, "right": titled, "colouring": runs.colourings}


class TwoRuns(Following):
    """Each run's map, over its confusion table."""

    def __init__(self, lesson: "BaseLesson") -> None:
        self.plots = [LiveFigure(toolbar=is_map) for is_map in (True, False) * 2]
        self._drawn: tuple[Side, Side] | None = None
        view = in_columns(ipywidgets.VBox(self.plots[:2]), ipywidgets.VBox(self.plots[2:]))
        absent = "Two maps appear here once a run has been laid out."
        super().__init__(lesson, lambda: lesson.runs.sides(), lambda sides: sides, absent, view)

    def stills(self) -> Iterable[Any]:
        sides = self._read()
        return [self._absent] if sides is None else filter(None, _figures(sides))

    def _put(self, sides: "tuple[Side, Side] | None") -> None:
        # A training tells of each epoch, and these figures are slow to make.
        if sides is not None and sides is not self._drawn:
            for plot, figure in zip(self.plots, _figures(sides), strict=True):
                set_shown(plot, figure is not None)
                if figure is not None:
                    plot.show(without_webgl(figure))
        self._drawn = sides


def _figures(sides: "tuple[Side, Side]") -> Iterable[go.Figure | None]:
    for texts, confusion in sides:
        yield with_key(edge_map_figure(texts, height=MAP_HEIGHT), texts)
        yield None if confusion is None else confusion_figure(confusion)
