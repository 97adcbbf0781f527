"""DEPICT: a denoising convolutional autoencoder with a softmax on its code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samekind._util.arrays import Floats, Ints
from samekind.models.blocks.assignment import target_distribution
from samekind.models.blocks.convolving import ConvDecoder, ConvEncoder, Stage
from samekind.models.blocks.layers import Dense
from samekind.models.blocks.maps import MapModel, Maps
from samekind.models.blocks.model import Job
from samekind.models.blocks.rows import as_array, as_tensor
from samekind.models.blocks.settings import choice, whole
from samekind.models.blocks.spectral import spectral_clusters
from samekind.models.blocks.training import Trainer

# Both as in the authors' code.
DROPOUT = 0.1
HIDDEN_WEIGHT = 0.1
# The standard deviation of the input of tanh.
CODE_SPREAD = 0.5


def _clean(layer: Tensor) -> Tensor:
    return layer


class DenoisingNetwork(nn.Module):  # type: ignore[misc]
    def __init__(
        self,
        size: Sequence[int],
        stages: Sequence[Stage],
        widths: tuple[int, int],
        random: np.random.Generator,
    ) -> None:
        """`widths` are the code's length and the number of clusters."""
        super().__init__()
        self.encoder = ConvEncoder(size, stages, widths[0], random, normalised=False)
        # Ours. At a rate that learns in tens of epochs, not thousands, tanh would stick at ±1.
        self.centring = nn.BatchNorm1d(widths[0], affine=False)
        self.decoder = ConvDecoder(size, stages, widths[0], random)
        self.softmax = Dense(*widths, random)

    def layers(self, pictures: Tensor, corrupt: Callable[[Tensor], Tensor]) -> list[Tensor]:
        """Return the pictures, and each convolution's output."""
        found = [pictures]
        for stage in self.encoder.stages:
            found.append(stage(corrupt(found[-1])))
        return found

    def forward(self, pictures: Tensor, corrupt: Callable[[Tensor], Tensor] = _clean) -> Tensor:
        last = self.layers(pictures, corrupt)[-1]
        return (CODE_SPREAD * self.centring(self.encoder.dense(last.flatten(1)))).tanh()

    def denoise(self, pictures: Tensor, random: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Return the code under dropout, and the reconstruction error of all layers."""

        def drop(layer: Tensor) -> Tensor:
            kept = random.random(tuple(layer.shape), dtype=np.float32) >= DROPOUT
            return layer * torch.as_tensor(kept, device=layer.device) / (1 - DROPOUT)

        with torch.no_grad():
            clean = self.layers(pictures, _clean)
        code = self(pictures, drop)
        first, *hidden = map(functional.mse_loss, self.decoder(code), clean)
        return code, first + HIDDEN_WEIGHT * sum(hidden)


@dataclass(eq=False, repr=False, kw_only=True)
class DEPICT(MapModel):
    """Deep embedded regularised clustering (Dizaji, Herandi, Deng, Cai and Huang, 2017).

    X holds grey images or click maps. It pretrains the autoencoder, clusters the codes, fits the
    softmax to those labels, and then trains all of it towards its own sharpened predictions.
    Ours: both image kernels are 5 x 5, the code is batch-normalised, the output is linear, the
    first labels are spectral clustering's, and the rate is ten times the authors'.

    Args:
        architecture: "image" has two convolutions of stride 2, as the authors' network.
            "shallow" is the C-JWLE paper's, which makes this C-DEPICT.
        filters: The channels of each convolution.
        kernel_size, depth: The side and the number of the shallow network's convolutions.
        code_size: The length of the code. None: `n_clusters`, as the authors have it.
        pretrain_epochs: Passes over the rows of the autoencoder alone.
        epochs: Passes of joint training.
        batch_size: The most rows in a batch.
        learning_rate: Adam's rate.
    """

    architecture: str = choice("image", "shallow")
    code_size: int | None = whole(None)
    pretrain_epochs: int = whole(50, least=0)
    epochs: int = whole(30, least=0)

    def _network(self, random: np.random.Generator) -> nn.Module:
        image = [Stage(self.filters, 5, "stride")] * 2
        stages = image if self.architecture == "image" else self._shallow
        widths = (self.code_size or self.n_clusters, self.n_clusters)
        return DenoisingNetwork(self.map_shape_, stages, widths, random)

    def _fit(self, job: Job) -> None:
        trainer, maps, network = job.trainer, job.rows, self.network_
        random = trainer.random("dropout")

        def denoising(batch: Ints) -> dict[str, Tensor]:
            _, error = network.denoise(self._pictures(trainer, maps, batch), random)
            return {"reconstruction": error}

        pretraining = self._schedule("representation", "adam", self.pretrain_epochs)
        trainer.train(pretraining, network.parameters(), denoising, len(maps))
        codes = self._features(trainer, maps)
        with trainer.timing("clustering"):
            labels = spectral_clusters(codes, self.n_clusters, trainer.random("k-means"))
            self._fit_softmax(codes, labels)
        if not trainer.stopped:
            self._sharpen(trainer, maps, random)
            codes = self._features(trainer, maps)
            labels = as_array(self._predictions(trainer, codes)).argmax(axis=1)
        self._keep(codes, labels)

    def _fit_softmax(self, codes: Floats, labels: Ints) -> None:
        layer, device = self.network_.softmax, self.network_.softmax.weight.device
        inputs, wanted = as_tensor(codes, device), torch.as_tensor(labels, device=device).long()
        solver = torch.optim.LBFGS(layer.parameters(), max_iter=50, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            solver.zero_grad()
            penalty = layer.weight.square().sum() / (2 * len(codes))
            (total := functional.cross_entropy(layer(inputs), wanted) + penalty).backward()
            return total

        solver.step(loss)

    def _predictions(self, trainer: Trainer, codes: Floats) -> Tensor:
        return self.network_.softmax(as_tensor(codes, trainer.device)).softmax(dim=1).detach()

    def _sharpen(self, trainer: Trainer, maps: Maps, random: np.random.Generator) -> None:
        network, target = self.network_, torch.empty(0)

        def renew() -> tuple[Ints, bool]:
            nonlocal target
            predictions = self._predictions(trainer, self._features(trainer, maps))
            target = target_distribution(predictions.clamp_min(1e-12))
            return as_array(predictions).argmax(axis=1), False

        def objective(batch: Ints) -> dict[str, Tensor]:
            code, error = network.denoise(self._pictures(trainer, maps, batch), random)
            clustering = functional.cross_entropy(network.softmax(code), target[batch])
            return {"reconstruction": error, "clustering": clustering}

        renew()
        schedule = self._schedule("clustering", "adam", self.epochs)
        trainer.train(schedule, network.parameters(), objective, len(maps), renew)
