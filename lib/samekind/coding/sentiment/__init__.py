"""Sentiment: the ready codebook, the tone that is its prior, and the sentiment of each theme."""
