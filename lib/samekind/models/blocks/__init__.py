"""What the published methods share: inputs, layers, losses, the training loop and the file."""
