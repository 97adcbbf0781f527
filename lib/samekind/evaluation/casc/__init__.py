"""The CASC paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.evaluation.casc.experiments import run_experiments
from samekind.evaluation.casc.lesson import Lesson
from samekind.evaluation.casc.plan import Plan
from samekind.evaluation.casc.tables import findings

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
