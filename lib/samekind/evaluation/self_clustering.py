"""Re-exports `samekind.papers.self_clustering` under its path in release 0.1."""

from samekind.papers.self_clustering import Lesson, Plan, Specimens, findings, run_experiments

__all__ = ["Lesson", "Plan", "Specimens", "findings", "run_experiments"]
