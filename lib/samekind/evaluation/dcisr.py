"""Re-exports `samekind.papers.dcisr` under its path in release 0.1."""

from samekind.papers.dcisr import Lesson, Plan, findings, run_experiments

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
