"""The DCISR paper's notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.papers.dcisr.experiments import run_experiments
from samekind.papers.dcisr.lesson import Lesson
from samekind.papers.dcisr.plan import Plan
from samekind.papers.dcisr.tables import findings

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
