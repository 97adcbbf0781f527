"""The DCISR paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.papers.dcisr.experiments import Plan, with_wrong_links
from samekind.papers.dcisr.lesson import Lesson
from samekind.papers.dcisr.tables import findings

__all__ = ["Lesson", "Plan", "findings", "run_experiments", "with_wrong_links"]
run_experiments = Plan.run
