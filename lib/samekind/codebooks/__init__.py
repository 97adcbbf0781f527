"""Codebooks: the tree of themes, its codes and their authors, and code frames in and out."""
