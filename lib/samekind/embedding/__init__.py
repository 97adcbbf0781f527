"""The texts of a study with their vectors, space and neighbour graph. No step changes these."""
