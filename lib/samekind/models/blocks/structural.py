"""Methods that train an autoencoder and a graph network together, on all the rows at once."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from samekind._util.arrays import Ints
from samekind.models.blocks.encoding import PretrainingModel
from samekind.models.blocks.graph import document_graph, normalised_adjacency
from samekind.models.blocks.model import Job
from samekind.models.blocks.rows import Batch, SparseRows, as_array, as_batch
from samekind.models.blocks.settings import choice, number, whole
from samekind.models.blocks.training import Schedule, Trainer


class Pass(NamedTuple):
    """The result of one forward pass over all the rows."""

    codes: Tensor
    #: Rows by clusters. A row's label is its highest column.
    distribution: Tensor
    #: The named terms whose sum is minimised.
    terms: dict[str, Tensor]


@dataclass(eq=False, repr=False, kw_only=True)
class StructuralModel(PretrainingModel):
    """Base class of the graph methods. A subclass defines `_network` and `_pass`."""

    epochs: int = whole(50)
    optimiser: str = choice("adam", "ranger")
    learning_rate: float = number(1e-3)
    n_neighbours: int = whole(5)

    takes = frozenset({"pretrained", "links"})

    def _pass(self, adjacency: SparseRows, rows: Batch) -> Pass:
        raise NotImplementedError

    def _fit(self, job: Job) -> None:
        self._pretrain(job)
        if job.trainer.stopped:  # the graph network has learnt nothing yet
            codes = self._codes(job.trainer, job.rows)
            self._keep(codes, self._nearest(codes))
            return
        rows = as_batch(job.rows, job.trainer.device)
        self._train_together(job.trainer, self._adjacency(job), rows)

    def _adjacency(self, job: Job) -> SparseRows:
        with job.trainer.timing("clustering"):
            graph = document_graph(job.rows, job.links, self.n_neighbours)
            return SparseRows(normalised_adjacency(graph), job.trainer.device)

    def _train_together(self, trainer: Trainer, adjacency: SparseRows, rows: Batch) -> None:
        latest = torch.empty(0)

        def objective(_: Ints) -> dict[str, Tensor]:
            nonlocal latest
            _, distribution, terms = self._pass(adjacency, rows)
            latest = distribution.detach()
            return terms

        def review() -> tuple[Ints, bool]:
            return as_array(latest).argmax(axis=1), False

        schedule = Schedule("clustering", self.optimiser, self.learning_rate, self.epochs, None)
        trainer.train(schedule, self.network_.parameters(), objective, len(adjacency), review)
        self._read_out(trainer, adjacency, rows)

    def _read_out(self, trainer: Trainer, adjacency: SparseRows, rows: Batch) -> None:
        with trainer.timing("clustering"), torch.no_grad():
            codes, distribution, _ = self._pass(adjacency, rows)
        self.assignment_ = as_array(distribution)
        self._keep(as_array(codes), self.assignment_.argmax(axis=1))
