"""Vectors and answers to groups and the next question. docs/engine.md describes the method."""

from samekind.active import edits
from samekind.active.answers import Answer, Move, Pair
from samekind.active.engine import Engine, Groups, Step
from samekind.active.geometry import Geometry
from samekind.active.pins import ASIDE
from samekind.active.start import first_groups

__all__ = [
    "ASIDE",
    "Answer",
    "Engine",
    "Geometry",
    "Groups",
    "Move",
    "Pair",
    "Step",
    "edits",
    "first_groups",
]
