"""Run a paper's notebook unattended, and save its results."""

from samekind._util.bundled import lessons as papers
from samekind.reproduction.run import reproduce
from samekind.reproduction.sweeping import sweep

__all__ = ["papers", "reproduce", "sweep"]
