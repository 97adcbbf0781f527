"""Scores against known labels, and an answerer simulated from them."""

from samekind.evaluation.answerers import LabelAnswerer
from samekind.evaluation.coding_progress import CodingProgress
from samekind.evaluation.metrics import accuracy, matched_scores, scores
from samekind.evaluation.progress import Progress

__all__ = ["CodingProgress", "LabelAnswerer", "Progress", "accuracy", "matched_scores", "scores"]
