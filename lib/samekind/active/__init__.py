"""Vectors and answers to groups and the next question. docs/engine.md describes the method."""

from samekind.active import edits
from samekind.active.answers import GROUP_MOVES, Answer, Move, Pair
from samekind.active.engine import Engine, Groups, Step
from samekind.active.following import FollowedEngine, Followers
from samekind.active.geometry import Geometry
from samekind.active.pins import ASIDE
from samekind.active.start import first_groups

__all__ = [
    "ASIDE",
    "GROUP_MOVES",
    "Answer",
    "Engine",
    "FollowedEngine",
    "Followers",
    "Geometry",
    "Groups",
    "Move",
    "Pair",
    "Step",
    "edits",
    "first_groups",
]
