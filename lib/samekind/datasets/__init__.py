"""Data sets by name. docs/data.md lists them, with their credits."""

from samekind.datasets.catalogue import load, names
from samekind.datasets.dataset import Dataset

__all__ = ["Dataset", "load", "names"]
