"""The notebook that runs the papers' text methods on one collection, and says which suits it."""

from samekind.papers.which_method.lesson import Lesson
from samekind.papers.which_method.methods import Plan

__all__ = ["Lesson", "Plan"]
