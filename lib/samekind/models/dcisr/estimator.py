"""DCISR as an estimator."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samekind._util.arrays import Ints
from samekind.errors import InputError
from samekind.models.blocks.assignment import (
    kl_divergence,
    kmeans,
    soft_assignment,
    target_distribution,
)
from samekind.models.blocks.layers import factored_mse
from samekind.models.blocks.model import Job
from samekind.models.blocks.phases import place_centres
from samekind.models.blocks.rows import Batch, SparseRows, as_array, as_batch
from samekind.models.blocks.settings import choice, number, optional, share, whole
from samekind.models.blocks.structural import Pass, StructuralModel
from samekind.models.blocks.training import Schedule, Trainer
from samekind.models.dcisr.network import (
    Both,
    FusedNetwork,
    fuse,
    principal_axes,
    start_as_projection,
)

ABLATIONS = ("H", "S", "C", "Sen", "Sde")


@dataclass(eq=False, repr=False, kw_only=True)
class DCISR(StructuralModel):
    """Deep document clustering via multi-layer enhanced internal semantic representation.

    By Ren and Yao. A graph network feeds an autoencoder at every encoder and decoder layer. The
    losses are ours: beta MSE(X, X̂) + beta1 KL(P || Q) + beta2 KL(P || Qs), with Q from the fused
    code and Qs from the graph's. It has the settings of `AEKMeans`, and these.

    Args:
        lambda1: The autoencoder's share of what its encoder's layers read, and of the code.
        lambda2: Its share of what its decoder's layers read, and of the output.
        beta: The weight of the reconstruction loss.
        beta1: The weight of the fused code's clustering loss.
        beta2: The weight of the graph code's.
        epochs: Steps, each over the whole graph.
        optimiser: "ranger" or "adam".
        learning_rate: Its rate.
        n_neighbours: Without `links`, each row is linked to this many of the most similar.
        without: An ablation. "H": no autoencoder, and `pretrained` is not used. "S": no graph
            network. "C": k-means in place of the clustering losses. "Sen", "Sde": no fusion in
            the encoder, or in the decoder.
        start: Ours: the initial weights of both branches. "projection" projects on the principal
            axes of the rows averaged over the links, and hardly depends on the seed.
            "autoencoder" pretrains one; with `without="H"`, it pretrains the graph network for
            as many steps. A `pretrained` autoencoder given to `fit` overrides this setting.
        code_length: Ours. Codes are scaled to this length before they are clustered, since
            their own depends on the links. None leaves them as they are.

    Attributes:
        assignment_: Q, rows by clusters.
    """

    lambda1: float = share(0.5)
    lambda2: float = share(0.5)
    beta: float = number(1.0)
    beta1: float = number(0.1)
    beta2: float = number(0.01)
    epochs: int = whole(3000, least=0)
    optimiser: str = choice("ranger", "adam")
    learning_rate: float = number(1e-4)
    without: str | None = choice(None, *ABLATIONS)
    start: str = choice("projection", "autoencoder")
    code_length: float | None = optional(number(2.0))

    def _network(self, random: np.random.Generator) -> nn.Module:
        return FusedNetwork((self.n_features_in_, *self.layers), self.n_clusters, random)

    def _fit(self, job: Job) -> None:
        trainer = job.trainer
        adjacency, rows = self._adjacency(job), as_batch(job.rows, trainer.device)
        if self.start == "projection" and (job.pretrained is None or self.without == "H"):
            self._project(job, adjacency)
            self.network_.copy_to_graph()
        elif self.without == "H":
            self._pretrain_graph(trainer, adjacency, rows)
        else:
            self._pretrain_codes(job)
            self.network_.copy_to_graph()
        self._place_centres(trainer, adjacency, rows)
        self._train_together(trainer, adjacency, rows)
        if self.without == "C":
            self._place_centres(trainer, adjacency, rows)
            self._read_out(trainer, adjacency, rows)

    def _pretrain_graph(self, trainer: Trainer, adjacency: SparseRows, rows: Batch) -> None:
        def objective(_: Ints) -> dict[str, Tensor]:
            output = self.network_.decode(adjacency, self._encode(adjacency, rows), self.lambda2)
            return {"reconstruction": factored_mse(output, rows)}

        steps = self.pretrain_epochs * math.ceil(len(adjacency) / self.batch_size)
        optimiser, rate = self.pretrain_optimiser, self.pretrain_learning_rate
        schedule = Schedule("representation", optimiser, rate, steps, None)
        trainer.train(schedule, self.network_.parameters(), objective, len(adjacency))

    def _project(self, job: Job, adjacency: SparseRows) -> None:
        if min(self.layers[:-1], default=2) < 2:
            raise InputError(
                f"layers is {self.layers}. A projection needs hidden layers of 2 or more."
            )
        n_axes = min([self.layers[-1], *(width // 2 for width in self.layers[:-1])])
        # If the graph network does not reach the code, neither may the links through the axes.
        is_fused = self.without == "H" or (self.without != "S" and self._encoder_share < 1)
        steps, random = len(self.layers) * is_fused, job.trainer.random("axes")
        with job.trainer.timing("representation"):
            axes = principal_axes(job.rows, adjacency.matrix, steps, n_axes, random)
            start_as_projection(self.network_, axes)

    def _place_centres(self, trainer: Trainer, adjacency: SparseRows, rows: Batch) -> None:
        with trainer.timing("clustering"), torch.no_grad():
            codes = as_array(self._fused(self._encode(adjacency, rows)))
            found = kmeans(codes, self.n_clusters, trainer.random("k-means"))
        place_centres(self.network_, found.cluster_centers_)

    @property
    def _encoder_share(self) -> float:
        return 1.0 if self.without == "Sen" else self.lambda1

    def _encode(self, adjacency: SparseRows, rows: Batch) -> Both:
        inner, outer = self.without != "H", self.without != "S"
        return self.network_.encode(adjacency, rows, self._encoder_share, inner, outer)

    def _fused(self, codes: Both) -> Tensor:
        return self._scaled(fuse(codes, self._encoder_share))

    def _scaled(self, codes: Tensor) -> Tensor:
        return codes if self.code_length is None else self.code_length * functional.normalize(codes)

    def _pass(self, adjacency: SparseRows, rows: Batch) -> Pass:
        network, codes = self.network_, self._encode(adjacency, rows)
        decoded = Both(codes.inner, None) if self.without == "Sde" else codes
        output = network.decode(adjacency, decoded, self.lambda2)
        terms = {"reconstruction": self.beta * factored_mse(output, rows)}
        fused = self._fused(codes)
        assignment = soft_assignment(fused, network.centres)
        if self.without != "C":
            target = target_distribution(assignment.detach())
            terms["clustering"] = self.beta1 * kl_divergence(target, assignment)
            if codes.outer is not None:
                of_graph = soft_assignment(self._scaled(codes.outer), network.centres)
                terms["graph"] = self.beta2 * kl_divergence(target, of_graph)
        return Pass(fused, assignment, terms)
