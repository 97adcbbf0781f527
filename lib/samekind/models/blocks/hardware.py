"""Where training runs, and in which number format."""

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


def has_fast_bfloat16(device: torch.device) -> bool:
    """Whether the device multiplies in bfloat16 natively. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # Older versions of torch do not say what the processor can do.
    capabilities = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))
