"""The DASCM paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.evaluation.dascm.experiments import run_experiments
from samekind.evaluation.dascm.lesson import Lesson
from samekind.evaluation.dascm.plan import Plan
from samekind.evaluation.dascm.tables import findings

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
