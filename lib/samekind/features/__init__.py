"""Texts to words, sentence vectors, the neighbour graph and the 2-D map."""
