"""Lay out a folder to work in, and start JupyterLab there."""

import itertools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat

from samekind.bundled import bundled
from samekind.errors import InputError

MAIN_NOTEBOOK = "00_your_texts.ipynb"


def prepare(folder: Path, file: Path | None, settings: dict[str, Any]) -> Path:
    """Return the notebook to open: a file's own copy of the main one, or the example.

    A notebook that is there already keeps the user's changes, but for the `settings` given.
    """
    if file is not None and not file.exists():
        raise InputError(f"There is no file or folder {str(file)!r}. Check the path.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for original in bundled("notebooks").glob("*.ipynb"):
            if not (folder / original.name).exists():
                shutil.copyfile(original, folder / original.name)
        notebook = folder / MAIN_NOTEBOOK if file is None else _notebook_for(file.resolve(), folder)
        if settings:
            nbformat.write(_with_parameters(_read(notebook), settings), notebook)
    except OSError as error:
        raise InputError(
            f"The folder {str(folder)!r} cannot be used ({error.strerror}). Choose another with "
            "--folder."
        ) from error
    return notebook


def _notebook_for(file: Path, folder: Path) -> Path:
    """Find the notebook made for this file, or make one under a name that is free."""
    for n in itertools.count(1):
        name = file.stem if n == 1 else f"{file.stem}-{n}"
        notebook = folder / f"{name}.ipynb"
        if not notebook.exists():
            break
        if _read(notebook).metadata.get("samekind", {}).get("file") == str(file):
            return notebook
    parameters = {"file": str(file), "study_file": f"{name}.samekind"}
    content = _with_parameters(_read(bundled("notebooks") / MAIN_NOTEBOOK), parameters)
    content.metadata["samekind"] = {"file": str(file)}
    nbformat.write(content, notebook)
    return notebook


def _with_parameters(notebook: Any, values: dict[str, Any]) -> Any:
    """Set values in the cell tagged "parameters", keeping each line's comment."""
    for cell in notebook.cells:
        if "parameters" in cell.metadata.get("tags", []):
            for name, value in values.items():
                assignment = re.search(rf"^{name} = .*?(?=  # [^#]*$|$)", cell.source, re.MULTILINE)
                start, end = assignment.span() if assignment else (0, 0)
                line = f"{name} = {value!r}" + ("" if assignment else "\n")
                cell.source = cell.source[:start] + line + cell.source[end:]
    return notebook


def _read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except ValueError as error:
        raise InputError(f"{path} is not a readable notebook. Move or delete it.") from error


def launch(notebook: Path, jupyter_options: Sequence[str]) -> int:
    """Run JupyterLab, which listens on loopback and asks for its token, until it is stopped."""
    command = [sys.executable, "-m", "jupyterlab", str(notebook.resolve())]
    command.append(f"--ServerApp.root_dir={notebook.resolve().parent}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    if os.name == "posix":
        # In this process's place, so that Ctrl-C and other signals reach the server itself.
        os.execv(sys.executable, [*command, *jupyter_options])
    return subprocess.call([*command, *jupyter_options])
