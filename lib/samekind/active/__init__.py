"""Vectors and answers to groups and the next question. docs/engine.md describes the method."""

from samekind.active import edits
from samekind.active.answers import GROUP_KINDS, Answer, Pair, QuestionKind
from samekind.active.engine import Engine, Groups, Step
from samekind.active.geometry import Geometry
from samekind.active.pins import ASIDE
from samekind.active.sampled import Followers, SampledEngine
from samekind.active.start import first_groups

__all__ = [
    "ASIDE",
    "GROUP_KINDS",
    "Answer",
    "Engine",
    "Followers",
    "Geometry",
    "Groups",
    "Pair",
    "QuestionKind",
    "SampledEngine",
    "Step",
    "edits",
    "first_groups",
]
