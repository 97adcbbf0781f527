"""The step Code: a codebook, its cards, and what improves it."""
