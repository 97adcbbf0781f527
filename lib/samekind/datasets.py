"""Data sets by name. docs/data.md lists them, with their credits."""

from samekind.corpus.catalogue import load, names
from samekind.corpus.dataset import Dataset

__all__ = ["Dataset", "load", "names"]
