"""Where results that can be computed again are kept."""

import hashlib
import os
from pathlib import Path

import platformdirs


def cache_folder(kind: str) -> Path:
    """Return the folder for one kind of result, under SAMEKIND_CACHE if that is set."""
    return Path(os.environ.get("SAMEKIND_CACHE") or platformdirs.user_cache_path("samekind")) / kind


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()
