"""Jupyter widgets for samekind. Each shows a model object and calls its methods."""

from samekind_widgets.app import App
from samekind_widgets.live_figure import LiveFigure
from samekind_widgets.question_card import QuestionCard
from samekind_widgets.text_map import TextMap
from samekind_widgets.workbench import Workbench

__all__ = ["App", "LiveFigure", "QuestionCard", "TextMap", "Workbench"]
