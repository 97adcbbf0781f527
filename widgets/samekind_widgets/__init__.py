"""Jupyter widgets for samekind. Each shows a model object and calls its methods."""

from samekind_widgets.base.worker import unattended
from samekind_widgets.papers.controls import Controls, SettingsPanel
from samekind_widgets.papers.dascm_questions import DascmQuestions
from samekind_widgets.papers.exercises import Exercises
from samekind_widgets.papers.experiment_panel import ExperimentPanel
from samekind_widgets.papers.export_panel import ExportPanel
from samekind_widgets.papers.following_figure import FollowingFigure, FollowingTable, NetworkDiagram
from samekind_widgets.papers.learnt_workbench import LearntWorkbench
from samekind_widgets.papers.lesson_page import LessonPage
from samekind_widgets.papers.pair_judge import PairJudge
from samekind_widgets.papers.pickers import DataPicker, LinkedDataPicker, LogPicker
from samekind_widgets.papers.runs_panel import RunsPanel
from samekind_widgets.papers.still import SideBySide
from samekind_widgets.papers.training_panel import TrainingPanel
from samekind_widgets.workbench.app import App
from samekind_widgets.workbench.workbench import Workbench

__all__ = [
    "App",
    "Controls",
    "DascmQuestions",
    "DataPicker",
    "Exercises",
    "ExperimentPanel",
    "ExportPanel",
    "FollowingFigure",
    "FollowingTable",
    "LearntWorkbench",
    "LessonPage",
    "LinkedDataPicker",
    "LogPicker",
    "NetworkDiagram",
    "PairJudge",
    "RunsPanel",
    "SettingsPanel",
    "SideBySide",
    "TrainingPanel",
    "Workbench",
    "unattended",
]
