"""Re-exports `samekind.papers.self_clustering.figures` under its path in release 0.1."""

from samekind.papers.self_clustering.figures import curves_figure, ellipse, mixture_figure

__all__ = ["curves_figure", "ellipse", "mixture_figure"]
