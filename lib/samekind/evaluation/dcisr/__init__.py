"""The DCISR paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.evaluation.dcisr.experiments import run_experiments
from samekind.evaluation.dcisr.lesson import Lesson
from samekind.evaluation.dcisr.plan import Plan
from samekind.evaluation.dcisr.tables import findings

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
