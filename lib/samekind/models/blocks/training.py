"""The training loop that all models share, with its device, batches, seeds and timing."""

import math
import os
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from samekind._util.arrays import Floats, Ints, Matrix
from samekind.errors import InputError
from samekind.models.blocks.rows import Batch, as_array, as_batch


def find_device(name: str) -> torch.device:
    """Resolve "auto" to a CUDA GPU if there is one, else the CPU; check any other name."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    # torch reports a backend that it was built without in each of these ways.
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            f"device={name!r} cannot be used ({cause:.120}). Use 'auto' or 'cpu'."
        ) from error


@contextmanager
def repeatable(device: torch.device) -> Iterator[None]:
    """Make torch use deterministic algorithms on a GPU.

    An operation that has no such algorithm warns. The user's own settings are put back afterwards.
    """
    if device.type != "cuda":
        yield
        return
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # from torch's notes on randomness
    was_on = torch.are_deterministic_algorithms_enabled()
    only_warned = torch.is_deterministic_algorithms_warn_only_enabled()
    timed, torch.backends.cudnn.benchmark = torch.backends.cudnn.benchmark, False
    torch.use_deterministic_algorithms(True, warn_only=only_warned or not was_on)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(was_on, warn_only=only_warned)
        torch.backends.cudnn.benchmark = timed


def _ranger(parameters: Iterable[Tensor], lr: float) -> torch.optim.Optimizer:
    from pytorch_optimizer import Ranger

    weights = list(parameters)

    # The library centres each gradient over its second axis, which holds the inputs in torch's
    # layers. Ours have the inputs on the first axis.
    def centralise(*_: Any) -> None:
        for weight in weights:
            if weight.ndim == 2 and weight.grad is not None:
                weight.grad -= weight.grad.mean(dim=0)

    ranger = Ranger(weights, lr=lr, degenerated_to_sgd=True, use_gc=False)
    ranger.register_step_pre_hook(centralise)
    return ranger


OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adam": partial(torch.optim.Adam, fused=True),
    "sgd": partial(torch.optim.SGD, momentum=0.9, fused=True),
    "rmsprop": partial(torch.optim.RMSprop, alpha=0.9),
    "ranger": _ranger,
}
# Rows encoded at a time outside training: few enough for a layer's output to stay in the cache.
ENCODING_BATCH = 512
CONVOLVING_BATCH = 128


class DivergedError(InputError):
    """The loss is no longer finite."""


@dataclass(frozen=True)
class Epoch:
    """The report that training makes after each pass over the data."""

    #: Such as "representation" or "clustering".
    phase: str
    #: Counting from 1. A phase that converges ends before `n_epochs`.
    number: int
    n_epochs: int
    #: The mean of each weighted term of the objective.
    losses: dict[str, float]
    #: The clusters so far, in the phases that have any.
    labels: Ints | None = field(default=None, repr=False)
    #: Each row's weight in the objective, in a method that learns them.
    weights: Floats | None = field(default=None, repr=False)

    def as_row(self) -> dict[str, Any]:
        """Return its entry in a model's `history_`."""
        return {"phase": self.phase, "epoch": self.number} | self.losses


#: Called after each epoch. Returning True stops training.
Callback = Callable[[Epoch], bool | None]
#: Takes the positions of a batch, and returns the named terms whose sum is minimised.
Objective = Callable[[Ints], dict[str, Tensor]]
#: Runs after each epoch. Returns the clusters so far, and whether they have converged.
Review = Callable[[], tuple[Ints, bool]]


@dataclass(frozen=True)
class Schedule:
    phase: str
    optimiser: str
    learning_rate: float
    epochs: int
    #: None takes all the rows at once, in order, as a graph layer needs them.
    batch_size: int | None


class Trainer:
    """Runs the phases of one fit. After the callback stops a phase, later phases are skipped.

    Each phase has its own random stream, so its result is the same whether the previous phase was
    run or copied from another model. No global random state is used.
    """

    def __init__(self, seed: int, device: str, callback: Callback | None) -> None:
        self.device = find_device(device)
        self.stopped = False
        #: Process time by phase.
        self.cpu_seconds: dict[str, float] = {}
        self._seed = seed
        self._callback = callback

    def random(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self._seed, zlib.crc32(purpose.encode())])

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        """Add the CPU time of the block to `phase`, excluding any nested phases."""
        started = time.process_time() - sum(self.cpu_seconds.values())
        try:
            yield
        finally:
            spent = time.process_time() - sum(self.cpu_seconds.values()) - started
            self.cpu_seconds[phase] = self.cpu_seconds.get(phase, 0.0) + spent

    def report(self, epoch: Epoch) -> None:
        if self._callback is not None and self._callback(epoch):
            self.stopped = True

    def in_batches(
        self, network: torch.nn.Module, apply: Callable[[Ints], Tensor], n_rows: int
    ) -> Floats:
        """Evaluate `apply` on all row positions in batches, with the network in eval mode."""
        batches = in_blocks(np.arange(n_rows), CONVOLVING_BATCH)
        network.to(self.device).eval()
        with torch.no_grad():
            found = np.concatenate([as_array(apply(batch)) for batch in batches])
        network.train()
        return found

    def encode(self, encoder: Callable[[Batch], Tensor], rows: Matrix) -> Tensor:
        """Apply a network to all the rows, a batch at a time, without gradients."""
        starts = range(0, rows.shape[0], ENCODING_BATCH)
        with torch.no_grad():
            batches = (as_batch(rows[i : i + ENCODING_BATCH], self.device) for i in starts)
            return torch.cat([encoder(batch) for batch in batches])

    def train(
        self,
        schedule: Schedule,
        parameters: Iterable[Tensor],
        objective: Objective,
        n_rows: int,
        review: Review | None = None,
    ) -> None:
        optimiser = OPTIMISERS[schedule.optimiser](parameters, lr=schedule.learning_rate)
        random = self.random(f"batches of {schedule.phase}")
        with self.timing(schedule.phase):
            for number in range(1, schedule.epochs + 1):
                if self.stopped:
                    break
                losses = self._epoch(optimiser, objective, _batches(n_rows, schedule, random))
                if not math.isfinite(sum(losses.values())):
                    raise DivergedError(
                        f"Training diverged in epoch {number} of the {schedule.phase} phase. "
                        f"Lower its learning rate, which is {schedule.learning_rate:g}."
                    )
                labels, converged = (None, False) if review is None else review()
                self.report(Epoch(schedule.phase, number, schedule.epochs, losses, labels))
                if converged:
                    break
        optimiser.zero_grad()

    def _epoch(
        self, optimiser: torch.optim.Optimizer, objective: Objective, batches: list[Ints]
    ) -> dict[str, float]:
        n_rows = sum(map(len, batches))
        means: Counter[str] = Counter()
        for batch in batches:
            optimiser.zero_grad()
            terms = objective(batch)
            torch.stack(list(terms.values())).sum().backward()
            optimiser.step()
            # Kept as tensors until the epoch ends, so that a GPU is not made to wait.
            means.update({name: t.detach() * len(batch) / n_rows for name, t in terms.items()})
        return {name: float(mean) for name, mean in means.items()}


def in_blocks(rows: Ints, most: int) -> list[Ints]:
    """Split rows into the fewest blocks of about one size that hold at most `most` each."""
    return np.array_split(rows, math.ceil(len(rows) / most))


def epochs_for(steps: int, n_rows: int, batch_size: int) -> int:
    """Return the number of epochs needed for at least `steps` steps."""
    return math.ceil(steps / math.ceil(n_rows / batch_size))


def _batches(n_rows: int, schedule: Schedule, random: np.random.Generator) -> list[Ints]:
    if schedule.batch_size is None:
        return [np.arange(n_rows)]
    # Batches are of equal size, since a tiny last batch would get a full-size step.
    return in_blocks(random.permutation(n_rows), schedule.batch_size)
