"""Jupyter widgets for samekind. Each shows a model object and calls its methods."""

from samekind_widgets.app import App
from samekind_widgets.dascm_questions import DascmQuestions
from samekind_widgets.data_picker import DataPicker
from samekind_widgets.experiment_panel import ExperimentPanel
from samekind_widgets.following_figure import FollowingFigure
from samekind_widgets.live_figure import LiveFigure
from samekind_widgets.question_card import QuestionCard
from samekind_widgets.text_map import TextMap
from samekind_widgets.training_panel import TrainingPanel
from samekind_widgets.workbench import Workbench
from samekind_widgets.worker import unattended

__all__ = [
    "App",
    "DascmQuestions",
    "DataPicker",
    "ExperimentPanel",
    "FollowingFigure",
    "LiveFigure",
    "QuestionCard",
    "TextMap",
    "TrainingPanel",
    "Workbench",
    "unattended",
]
