"""Vectors and answers to groups and the next question. docs/engine.md describes the method."""

from samekind.active.answers import Answer, Move, Pair
from samekind.active.engine import Engine
from samekind.active.geometry import Geometry
from samekind.active.start import first_groups

__all__ = ["Answer", "Engine", "Geometry", "Move", "Pair", "first_groups"]
