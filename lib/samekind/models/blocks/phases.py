"""The two training phases that most methods share: autoencoding and DEC's clustering."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from samekind._util.arrays import Floats, Ints, Matrix
from samekind.models.blocks.assignment import kl_divergence, soft_assignment, target_distribution
from samekind.models.blocks.layers import CentredAutoencoder, CentredEncoder
from samekind.models.blocks.rows import as_batch, as_tensor
from samekind.models.blocks.training import Schedule, Trainer

#: Takes the positions of a batch and its codes, and returns more terms for the objective.
MoreTerms = Callable[[Ints, Tensor], dict[str, Tensor]]


def reconstruction_loss(output: Tensor, target: Matrix) -> Tensor:
    """DASCM's equations 2 and 7, as a mean over the features as well as the texts."""
    return functional.mse_loss(output, as_tensor(target, output.device))


def learn_codes(
    trainer: Trainer, schedule: Schedule, network: CentredAutoencoder, rows: Matrix, targets: Matrix
) -> None:
    """Train an autoencoder to map each row to its target."""

    def objective(batch: Ints) -> dict[str, Tensor]:
        output = network(as_batch(rows[batch], trainer.device))
        return {"reconstruction": reconstruction_loss(output, targets[batch])}

    trainer.train(schedule, network.parameters(), objective, rows.shape[0])


def place_centres(network: CentredEncoder, centres: Floats) -> None:
    with torch.no_grad():
        network.centres.copy_(torch.as_tensor(centres))


def sharpen_clusters(
    trainer: Trainer,
    schedule: Schedule,
    network: CentredEncoder,
    rows: Matrix,
    tol: float,
    weight: float = 1.0,
    more: MoreTerms | None = None,
) -> None:
    """DEC: pull the soft assignment towards its sharpened target, renewed after each epoch.

    It ends when an epoch moves less than the share `tol` of the rows to another cluster.
    """

    def assign() -> Tensor:
        return soft_assignment(trainer.encode(network.encoder, rows), network.centres.detach())

    with trainer.timing(schedule.phase):
        assignment = assign()
        target = target_distribution(assignment)

    def objective(batch: Ints) -> dict[str, Tensor]:
        codes = network.encoder(as_batch(rows[batch], trainer.device))
        divergence = kl_divergence(target[batch], soft_assignment(codes, network.centres))
        return {"clustering": weight * divergence} | (more(batch, codes) if more else {})

    def review() -> tuple[Ints, bool]:
        nonlocal assignment, target
        before, assignment = assignment.argmax(dim=1), assign()
        target = target_distribution(assignment)
        labels = assignment.argmax(dim=1)
        return labels.cpu().numpy(), bool((labels != before).float().mean() < tol)

    trainer.train(schedule, network.parameters(), objective, rows.shape[0], review)
