"""The C-JWLE paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.papers.cjwle.experiments import Plan
from samekind.papers.cjwle.lesson import Lesson
from samekind.papers.cjwle.logs import open_log
from samekind.papers.cjwle.tables import findings

__all__ = ["Lesson", "Plan", "findings", "open_log", "run_experiments"]
run_experiments = Plan.run
