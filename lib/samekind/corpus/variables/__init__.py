"""The columns beside the texts, each read into a type, with the user's corrections."""

from samekind.corpus.variables.collection import Variables
from samekind.corpus.variables.edits import VariableEdit
from samekind.corpus.variables.variable import Variable

__all__ = ["Variable", "VariableEdit", "Variables"]
