"""Convolutional networks for small pictures: images, click maps, or rows of numbers as strips."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from samekind.models.blocks.layers import Dense, convolution

#: Channels, height and width.
Shape = tuple[int, int, int]


class Stage(NamedTuple):
    """One convolution, padded so that only `halves` changes a picture's size."""

    filters: int
    #: An odd number.
    kernel: int
    #: How it halves the height and the width: "pool", "stride", or "" for not at all.
    halves: str = ""


def shapes_through(size: Sequence[int], stages: Sequence[Stage]) -> list[Shape]:
    """Return the shape of a one-channel picture, and of each stage's output for it."""
    shapes = [(1, size[0], size[1])]
    for stage in stages:
        height, width = (-(-side // 2) if stage.halves else side for side in shapes[-1][1:])
        shapes.append((stage.filters, height, width))
    return shapes


class ConvEncoder(nn.Module):  # type: ignore[misc]
    """Convolutions, each with its activation, and one dense layer."""

    def __init__(
        self,
        size: Sequence[int],
        stages: Sequence[Stage],
        n_outputs: int,
        random: np.random.Generator,
        normalised: bool = True,
    ) -> None:
        """If `normalised`, use batch normalisation and ReLU; otherwise leaky ReLU."""
        super().__init__()
        shapes = shapes_through(size, stages)
        self.stages = nn.ModuleList()
        for (channels, *_), (filters, kernel, halves) in zip(shapes, stages, strict=False):
            stride = 2 if halves == "stride" else 1
            parts = [convolution(nn.Conv2d, random, channels, filters, kernel, stride, kernel // 2)]
            parts += [nn.BatchNorm2d(filters), nn.ReLU()] if normalised else [nn.LeakyReLU()]
            parts += [nn.MaxPool2d(2, ceil_mode=True)] if halves == "pool" else []
            self.stages.append(nn.Sequential(*parts))
        self.dense = Dense(int(np.prod(shapes[-1])), n_outputs, random)

    def forward(self, pictures: Tensor) -> Tensor:
        for stage in self.stages:
            pictures = stage(pictures)
        return self.dense(pictures.flatten(1))


class ConvDecoder(nn.Module):  # type: ignore[misc]
    """The mirror image of a `ConvEncoder` that halves by strides. Its last layer is linear."""

    def __init__(
        self,
        size: Sequence[int],
        stages: Sequence[Stage],
        n_inputs: int,
        random: np.random.Generator,
    ) -> None:
        super().__init__()
        self._shapes = shapes_through(size, stages)[::-1]
        self.dense = Dense(n_inputs, int(np.prod(self._shapes[0])), random)
        self.stages = nn.ModuleList(
            convolution(
                nn.ConvTranspose2d, random, filters, out[0], kernel, 1 + bool(halves), kernel // 2
            )
            for (filters, kernel, halves), out in zip(stages[::-1], self._shapes[1:], strict=True)
        )

    def forward(self, codes: Tensor) -> list[Tensor]:
        """Return the reconstructions of the input and of each encoder stage's output."""
        found = [self.dense(codes).view(-1, *self._shapes[0])]
        for stage, shape in zip(self.stages, self._shapes[1:], strict=True):
            found[-1] = functional.leaky_relu(found[-1])
            found.append(stage(found[-1], output_size=shape[1:]))
        return found[::-1]


class UnitEncoder(ConvEncoder):
    """An encoder whose features have length 1."""

    def forward(self, pictures: Tensor) -> Tensor:
        return functional.normalize(super().forward(pictures))
