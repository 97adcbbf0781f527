"""The CASC paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.papers.casc.experiments import Plan
from samekind.papers.casc.lesson import Lesson
from samekind.papers.casc.tables import findings

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
run_experiments = Plan.run
