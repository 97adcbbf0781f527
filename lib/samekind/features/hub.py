"""Pretrained models on disk and on the Hugging Face hub: which weights they are, and loading."""

import hashlib
import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from samekind._util.cache import digest

Model = TypeVar("Model")


def weights(name: str) -> str | None:
    """Return a digest of a model's folder, or the commit of a downloaded one; else None."""
    if (folder := Path(name)).is_dir():
        return _digest(folder, tuple((file, *_stamp(folder / file)) for file in _files(folder)))
    found = _snapshot(name, None)
    return found[1].name if found else None


def loaded(name: str, revision: str | None, build: Callable[[bool], Model]) -> Model:
    """Return `build(offline)`: from disk if it can be, else downloading what is missing or damaged.

    The libraries ask the hub at each load unless they are told not to, which takes a minute to
    fail where there is no network.
    """
    if Path(name).is_dir():
        return build(True)
    if (found := _snapshot(name, revision)) is None:
        return build(False)
    try:
        return build(True)
    except Exception:  # the hub client, onnxruntime, tokenizers and torch share no error class
        try:
            return build(False)
        except Exception:
            _download_again(*found)
            return build(False)


def _snapshot(name: str, revision: str | None) -> tuple[str, Path] | None:
    """Return a downloaded model's full name, and its folder in the hub's cache."""
    from huggingface_hub import try_to_load_from_cache

    # sentence-transformers takes a bare name for one of its own models, and has a cache setting.
    repositories = [name] if "/" in name else [f"sentence-transformers/{name}", name]
    for cache in dict.fromkeys([os.environ.get("SENTENCE_TRANSFORMERS_HOME"), None]):
        for repository in repositories:
            for file in ("modules.json", "config.json", "tokenizer.json"):
                try:
                    path = try_to_load_from_cache(repository, file, cache, revision)
                except ValueError:  # no name that the hub allows
                    return None
                if isinstance(path, str):
                    return repository, Path(path).parent
    return None


def _download_again(repository: str, snapshot: Path) -> None:
    from huggingface_hub import hf_hub_download

    for file in _files(snapshot):
        hf_hub_download(
            repository,
            file.as_posix(),
            revision=snapshot.name,
            cache_dir=snapshot.parents[2],
            force_download=True,
        )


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
    """By content, so that a copy of the folder has the same. It is read again only if touched."""
    parts = []
    for name, *_ in stamps:
        with (folder / name).open("rb") as file:
            parts.append(f"{name.as_posix()} {hashlib.file_digest(file, 'sha256').hexdigest()}")
    return digest("\n".join(parts).encode())
