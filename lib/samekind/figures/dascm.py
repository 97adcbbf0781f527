"""Re-exports `samekind.papers.dascm.figures` under its path in release 0.1."""

from samekind.figures.edge_map import edge_map_figure
from samekind.papers.dascm.figures import budget_figure, pairing_figure, target_words_figure

__all__ = ["budget_figure", "edge_map_figure", "pairing_figure", "target_words_figure"]
