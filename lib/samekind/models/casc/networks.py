"""CASC's two autoencoders of a document's matrix: the paper's, and ours."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samekind.models.blocks.convolving import ConvEncoder, Stage, shapes_through
from samekind.models.blocks.layers import convolution

# The side of a convolution.
KERNEL = 3
#: How many words to each side can affect a word's reconstruction, in our network.
REACH = 3 * (KERNEL // 2)


class WordAutoencoder(nn.Module):  # type: ignore[misc]
    """Our network: two convolutions along the words, a hidden layer and a deconvolution.

    Each word is compressed by itself, so the decoder never reads the document's code.
    """

    def __init__(
        self, dimensions: int, filters: int, code_size: int, random: np.random.Generator
    ) -> None:
        super().__init__()
        sizes = [(dimensions, filters, KERNEL), (filters, filters, KERNEL), (filters, code_size, 1)]
        self.encoder = nn.Sequential()
        for inputs, outputs, kernel in sizes:
            layer = convolution(nn.Conv1d, random, inputs, outputs, kernel, padding=kernel // 2)
            self.encoder.extend([layer, nn.BatchNorm1d(outputs), nn.ReLU()])
        self.decoder = convolution(
            nn.ConvTranspose1d, random, code_size, dimensions, KERNEL, padding=KERNEL // 2
        )

    def forward(self, matrices: Tensor) -> Tensor:
        return self.decoder(self.encoder(matrices.mT)).mT

    def codes(self, matrices: Tensor) -> Tensor:
        """Return the hidden layer's mean over a document's words."""
        present = matrices.any(dim=2)[:, None]
        return (self.encoder(matrices.mT) * present).sum(dim=2) / present.sum(dim=2).clamp_min(1)


class TiedAutoencoder(nn.Module):  # type: ignore[misc]
    """The paper's network (equations 4 and 5), which encodes the matrix as an image.

    Two two-dimensional convolutions lead to a dense hidden layer. The decoder has the
    encoder's weights, transposed, and biases of its own. The strides of 2 are ours.
    """

    def __init__(
        self, size: tuple[int, int], filters: int, code_size: int, random: np.random.Generator
    ) -> None:
        super().__init__()
        stages = [Stage(filters, KERNEL, "stride")] * 2
        self._shapes = shapes_through(size, stages)
        self.encoder = ConvEncoder(size, stages, code_size, random)
        self.hidden = nn.BatchNorm1d(code_size)
        self.biases = nn.ParameterList(torch.zeros(shape[0], 1, 1) for shape in self._shapes)

    def codes(self, matrices: Tensor) -> Tensor:
        pictures = matrices[..., None].permute(0, 3, 1, 2)  # channels last, as the weights are
        return self.hidden(self.encoder(pictures)).relu()

    def decode(self, codes: Tensor) -> Tensor:
        found = (codes @ self.encoder.dense.weight.T).view(-1, *self._shapes[-1]) + self.biases[-1]
        found = found.contiguous(memory_format=torch.channels_last)
        for i in reversed(range(len(self.encoder.stages))):
            weight, (_, *sides) = self.encoder.stages[i][0].weight, self._shapes[i]
            lost = [1 - side % 2 for side in sides]  # a stride halves 2n - 1 and 2n alike
            bias = self.biases[i].flatten()
            found = functional.conv_transpose2d(found.relu_(), weight, bias, 2, KERNEL // 2, lost)
        return found[:, 0]

    def forward(self, matrices: Tensor) -> Tensor:
        return self.decode(self.codes(matrices))


def penalty(network: nn.Module) -> Tensor:
    """The second term of equation 3."""
    weights = (w for name, w in network.named_parameters() if name.endswith("weight"))
    return sum(weight.square().sum() for weight in weights if weight.ndim > 1)
