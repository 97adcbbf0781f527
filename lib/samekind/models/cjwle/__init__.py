"""C-JWLE: cluster queries by their click maps, and learn how far to trust each query."""
