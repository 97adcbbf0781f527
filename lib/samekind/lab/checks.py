"""Refuse options that cannot work before a server starts, where the user still sees the error."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from samekind.errors import InputError, UnclearInput


def check_port(port: int | None) -> None:
    if port:
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError as error:
            raise InputError(
                f"The port {port} cannot be used ({os.strerror(error.errno or 0)}).",
                "bad_port",
                way_out="Choose another, or leave out --port.",
            ) from error


def check_settings(file: Path | None, settings: dict[str, Any]) -> None:
    """Read the file with the settings that were given. What they leave open is chosen later."""
    from samekind._util.arguments import checked_count
    from samekind.corpus import Corpus
    from samekind.embedding.settings import checked_n_clusters

    if (n_clusters := settings.get("n_clusters")) is not None:
        checked_count(n_clusters, "n_clusters", least=1)
    if file is None or file.suffix == ".samekind" or not settings.keys() - {"encoder", "passages"}:
        return
    with suppress(UnclearInput):
        corpus = Corpus.read(
            file,
            settings.get("text_column"),
            settings.get("sheet"),
            lambda _: None,  # the notebook or the page shows the notes
            header=settings.get("header"),
            encoding=settings.get("encoding"),
        )
        checked_n_clusters(n_clusters, len(corpus))
