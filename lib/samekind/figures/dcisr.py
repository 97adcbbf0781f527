"""Re-exports `samekind.papers.dcisr.figures` under its path in release 0.1."""

from samekind.papers.dcisr.figures import branches_figure, linked_map_figure

__all__ = ["branches_figure", "linked_map_figure"]
