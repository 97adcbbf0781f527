"""The self-clustering notebook without its widgets: the lesson, the experiments and the tables."""

from samekind.papers.self_clustering.experiments import Plan
from samekind.papers.self_clustering.lesson import Lesson
from samekind.papers.self_clustering.specimens import Specimens
from samekind.papers.self_clustering.tables import findings

__all__ = ["Lesson", "Plan", "Specimens", "findings", "run_experiments"]
run_experiments = Plan.run
