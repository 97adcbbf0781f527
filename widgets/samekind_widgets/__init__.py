"""Jupyter widgets for samekind. Each shows a model object and calls its methods."""

from samekind_widgets.group_table import GroupTable
from samekind_widgets.live_figure import LiveFigure
from samekind_widgets.question_card import QuestionCard
from samekind_widgets.text_map import TextMap
from samekind_widgets.workbench import Workbench

__all__ = ["GroupTable", "LiveFigure", "QuestionCard", "TextMap", "Workbench"]
