"""Jupyter widgets for samekind. Each shows a model object and calls its methods."""

from samekind_widgets.app import App
from samekind_widgets.controls import Controls
from samekind_widgets.dascm_questions import DascmQuestions
from samekind_widgets.data_picker import DataPicker
from samekind_widgets.experiment_panel import ExperimentPanel
from samekind_widgets.export_panel import ExportPanel
from samekind_widgets.following_figure import FollowingFigure, FollowingTable
from samekind_widgets.learnt_workbench import LearntWorkbench
from samekind_widgets.linked_picker import LinkedDataPicker
from samekind_widgets.live_figure import LiveFigure
from samekind_widgets.log_picker import LogPicker
from samekind_widgets.question_card import QuestionCard
from samekind_widgets.text_map import TextMap
from samekind_widgets.training_panel import TrainingPanel
from samekind_widgets.workbench import Workbench
from samekind_widgets.worker import unattended

__all__ = [
    "App",
    "Controls",
    "DascmQuestions",
    "DataPicker",
    "ExperimentPanel",
    "ExportPanel",
    "FollowingFigure",
    "FollowingTable",
    "LearntWorkbench",
    "LinkedDataPicker",
    "LiveFigure",
    "LogPicker",
    "QuestionCard",
    "TextMap",
    "TrainingPanel",
    "Workbench",
    "unattended",
]
