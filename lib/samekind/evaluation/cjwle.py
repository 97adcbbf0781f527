"""Re-exports `samekind.papers.cjwle` under its path in release 0.1."""

from samekind.papers.cjwle import Lesson, Plan, findings, open_log, run_experiments

__all__ = ["Lesson", "Plan", "findings", "open_log", "run_experiments"]
