"""The DASCM paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.papers.dascm.experiments import Plan
from samekind.papers.dascm.lesson import Lesson
from samekind.papers.dascm.tables import findings

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
run_experiments = Plan.run
