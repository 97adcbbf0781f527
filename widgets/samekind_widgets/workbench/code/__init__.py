"""The step Code: the card, the grid, the tree of themes, reviews and audits."""
