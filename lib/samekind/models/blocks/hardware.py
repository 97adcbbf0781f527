"""Where training runs."""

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
