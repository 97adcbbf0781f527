"""DCISR: a graph network that feeds an autoencoder at every layer."""
