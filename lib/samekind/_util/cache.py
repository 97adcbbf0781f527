"""Where results that can be computed again are kept."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs

from samekind._util.atomic_write import draft_of


def cache_folder(kind: str) -> Path:
    """Return the folder for one kind of result, under SAMEKIND_CACHE if that is set."""
    return Path(os.environ.get("SAMEKIND_CACHE") or platformdirs.user_cache_path("samekind")) / kind


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()


@cache
def source_digest() -> str:
    """Return a digest of the library's source, for caches that another release must not use."""
    files = Path(__file__).parents[1].rglob("*.py")
    return digest(b"".join(file.read_bytes() for file in sorted(files)))


def cached_array(kind: str, key: str, compute: Callable[[], np.ndarray], keep: int) -> np.ndarray:
    """Return an array from the cache, or compute and save it. The `keep` newest of a kind stay."""
    file = cache_folder(kind) / f"{key}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.load(file, allow_pickle=False)
    array = compute()
    with suppress(OSError):  # it is only slower to come next time
        file.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(file) as draft:
            np.save(draft, array)
        for old in sorted(file.parent.glob("*.npy"), key=os.path.getmtime)[:-keep]:
            old.unlink()
    return array
