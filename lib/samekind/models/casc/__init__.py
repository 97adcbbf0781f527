"""CASC: spectral clustering of a convolutional autoencoder's codes of word matrices."""
