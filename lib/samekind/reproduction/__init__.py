"""Run a paper's notebook without a person, and keep what it leaves."""

from samekind.reproduction.run import papers, reproduce

__all__ = ["papers", "reproduce"]
