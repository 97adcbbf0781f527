"""Where training runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from samekind.errors import InputError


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
    """On a GPU, have torch use the algorithms that give one result for one seed.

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
