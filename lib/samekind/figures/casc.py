"""Re-exports `samekind.papers.casc.figures` under its path in release 0.1."""

from samekind.papers.casc.figures import matrices_figure

__all__ = ["matrices_figure"]
