"""Codebooks in a study: their themes and codes, the learner on them, and the public `Codebook`."""
