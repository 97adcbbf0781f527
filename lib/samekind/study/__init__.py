"""`Study` and `Codebook`, the session behind them, its log of events, and the study file."""

from samekind.corpus.variables import VariableEdit
from samekind.deliver.delivery import Delivery
from samekind.deliver.tables import Breakdown, Tables
from samekind.groups.auditing import Estimate
from samekind.groups.question import Choice, Question
from samekind.study.advice import Advice
from samekind.study.codebook import Codebook, Coder, Item
from samekind.study.study import Answerer, Study

__all__ = [
    "Advice",
    "Answerer",
    "Breakdown",
    "Choice",
    "Codebook",
    "Coder",
    "Delivery",
    "Estimate",
    "Item",
    "Question",
    "Study",
    "Tables",
    "VariableEdit",
]
