"""Pretrained models on disk and on the Hugging Face hub: which weights they are, and loading."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

from samekind._util.cache import digest

Model = TypeVar("Model")


def weights(name: str) -> str | None:
    """Return a digest of a model's folder, or the commit of a downloaded one; else None."""
    if (folder := Path(name)).is_dir():
        return _digest(folder, tuple((file, *_stamp(folder / file)) for file in _files(folder)))
    found = snapshot(name, None)
    return found.name if found else None


def loaded(name: str, revision: str | None, build: Callable[[bool], Model]) -> Model:
    """Return `build(offline)`: from disk if it can be, else downloading the missing files.

    The libraries ask the hub at each load unless they are told not to, which takes a minute to
    fail where there is no network.
    """
    if Path(name).is_dir():
        return build(True)
    if snapshot(name, revision):
        # What the libraries raise for the files that an interrupted download left out.
        with suppress(OSError, TypeError, ValueError):
            return build(True)
    return build(False)


def file(name: str, revision: str, path: str, offline: bool) -> str:
    """Return the local path of one of a model's files. Unless `offline`, it may be downloaded."""
    from huggingface_hub import hf_hub_download

    found = snapshot(name, revision)
    cache = found and found.parents[2]
    return hf_hub_download(name, path, revision=revision, cache_dir=cache, local_files_only=offline)


def snapshot(name: str, revision: str | None) -> Path | None:
    """Return a model's folder in the hub's cache, which may be incomplete. It needs no network."""
    from huggingface_hub import snapshot_download

    # sentence-transformers takes a bare name for one of its own models, and has a cache setting.
    repositories = [name] if "/" in name else [f"sentence-transformers/{name}", name]
    find = partial(snapshot_download, revision=revision, local_files_only=True, allow_patterns=[])
    for cache in dict.fromkeys([os.environ.get("SENTENCE_TRANSFORMERS_HOME"), None]):
        for repository in repositories:
            with suppress(OSError, ValueError):  # not on disk, or no name that the hub allows
                return Path(find(repository, cache_dir=cache))
    return None


def _files(folder: Path) -> list[Path]:
    """Return the files that make a model: not hidden ones such as git's, nor its model card."""
    names = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    shown = (name for name in names if not any(part.startswith(".") for part in name.parts))
    return sorted((name for name in shown if name.suffix != ".md"), key=lambda name: name.parts)


def _stamp(file: Path) -> tuple[int, int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=8)
def _digest(folder: Path, stamps: tuple[tuple[Path, int, int, int], ...]) -> str:
    """Digest a folder's content. Cached by the folder and each file's name, size and times."""
    parts = []
    for name, *_ in stamps:
        with (folder / name).open("rb") as file:
            parts.append(f"{name.as_posix()} {hashlib.file_digest(file, 'sha256').hexdigest()}")
    return digest("\n".join(parts).encode())
