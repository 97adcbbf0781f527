"""Re-exports `samekind.papers.cjwle.figures` under its path in release 0.1."""

from samekind.papers.cjwle.figures import (
    clusters_html,
    query_map_figure,
    views_figure,
    weights_figure,
)

__all__ = ["clusters_html", "query_map_figure", "views_figure", "weights_figure"]
