"""Re-exports `samekind.papers.casc` under its path in release 0.1."""

from samekind.papers.casc import Lesson, Plan, findings, run_experiments

__all__ = ["Lesson", "Plan", "findings", "run_experiments"]
