"""The DCISR paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.papers.dcisr.experiments import run_experiments
from samekind.papers.dcisr.lesson import Lesson
from samekind.papers.dcisr.plan import Plan
from samekind.papers.dcisr.tables import findings
from samekind.papers.dcisr.wrong_links import with_wrong_links

__all__ = ["Lesson", "Plan", "findings", "run_experiments", "with_wrong_links"]
