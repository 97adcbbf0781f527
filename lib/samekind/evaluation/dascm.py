"""Re-exports `samekind.papers.dascm` under its path in release 0.1."""

from samekind.papers.dascm import Lesson, Plan, findings, run_experiments

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
