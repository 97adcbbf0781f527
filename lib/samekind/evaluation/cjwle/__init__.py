"""The C-JWLE paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.evaluation.cjwle.experiments import run_experiments
from samekind.evaluation.cjwle.lesson import Lesson
from samekind.evaluation.cjwle.logs import open_log
from samekind.evaluation.cjwle.plan import Plan
from samekind.evaluation.cjwle.tables import findings

__all__ = ["Lesson", "Plan", "findings", "open_log", "run_experiments"]
