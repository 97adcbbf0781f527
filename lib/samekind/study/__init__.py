"""`Study`, which joins a corpus, its features and the engine; its file, names and exports."""

from samekind.study.question import Question
from samekind.study.study import Answerer, Study

__all__ = ["Answerer", "Question", "Study"]
