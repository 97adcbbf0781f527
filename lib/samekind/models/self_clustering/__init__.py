"""Self-clustering: find the number of clusters by repeated Gaussian mixtures on a map."""
