"""`Study`, which joins a corpus, its features and the engine; its file, names and exports."""

from samekind.study.advice import Advice
from samekind.study.audit import Estimate
from samekind.study.codebooks.codebook import Codebook, Coder, Item
from samekind.study.output.breakdowns import Breakdown, Tables
from samekind.study.question import Choice, Question
from samekind.study.study import Answerer, Study

__all__ = [
    "Advice",
    "Answerer",
    "Breakdown",
    "Choice",
    "Codebook",
    "Coder",
    "Estimate",
    "Item",
    "Question",
    "Study",
    "Tables",
]
