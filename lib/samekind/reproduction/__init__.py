"""Run a paper's notebook without a person, and keep what it leaves."""

from samekind._util.bundled import lessons as papers
from samekind.reproduction.run import reproduce
from samekind.reproduction.sweeping import sweep

__all__ = ["papers", "reproduce", "sweep"]
