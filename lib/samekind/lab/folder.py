"""Write the working folder's notebooks, and read the query of the app's URL."""

import itertools
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import nbformat

from samekind._util.bundled import bundled
from samekind.errors import InputError

MAIN_NOTEBOOK = "00_your_texts.ipynb"


def free_names(name: str) -> Iterator[str]:
    """Yield the names to try for a file."""
    yield name
    yield from (f"{name}-{n}" for n in itertools.count(2))


def asked_for() -> dict[str, str]:
    """Return the query of the page's URL, as `App.go` takes it."""
    query = dict(parse_qsl(os.environ.get("QUERY_STRING", ""), keep_blank_values=True))
    return {name: value for name, value in query.items() if name not in ("theme", "token")}


def prepare(folder: Path, file: Path | None, settings: dict[str, Any]) -> Path:
    """Return the notebook to open: a file's own copy of the main one, or the example.

    A notebook that is there already keeps the user's changes, except for the `settings` given.
    """
    with _working_in(folder, file):
        for original in bundled("notebooks").glob("*.ipynb"):
            if not (folder / original.name).exists():
                shutil.copyfile(original, folder / original.name)
        notebook = folder / MAIN_NOTEBOOK if file is None else _notebook_for(file.resolve(), folder)
        if settings:
            nbformat.write(_with_parameters(_read(notebook), settings), notebook)
    return notebook


def prepare_app(folder: Path, file: Path | None, settings: dict[str, Any]) -> Path:
    """Write the notebook of one cell that Voila runs for each visitor."""
    offer = "pass" if file is None else f"app.offer({str(file.resolve())!r}, **{settings!r})"
    lines = [
        "import warnings, samekind, samekind.lab.folder, samekind_widgets",
        "warnings.simplefilter('ignore', samekind.InputWarning)",
        "app = samekind_widgets.App(background=True)",
        "if place := samekind.lab.folder.asked_for(): app.go(place)",
        f"else: {offer}",
        "app",
    ]
    metadata = {
        "title": "samekind",
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    }
    cells = [nbformat.v4.new_code_cell("\n".join(lines))]
    notebook = folder / f"{'samekind' if file is None else file.resolve().stem}.app.ipynb"
    with _working_in(folder, file):
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), notebook)
    return notebook


@contextmanager
def _working_in(folder: Path, file: Path | None) -> Iterator[None]:
    if file is not None and not file.exists():
        raise InputError(f"There is no file or folder {str(file)!r}. Check the path.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(
            f"The folder {str(folder)!r} cannot be used ({error.strerror}). Choose another with "
            "--folder."
        ) from error


def _notebook_for(file: Path, folder: Path) -> Path:
    """Find the notebook made for this file, or make one under a name that is free."""
    for name in free_names(file.stem):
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
                if not assignment:
                    raise InputError(
                        f"The notebook has no parameter {name}. Rename or delete the notebook to "
                        "get a fresh copy."
                    )
                start, end = assignment.span()
                cell.source = f"{cell.source[:start]}{name} = {value!r}{cell.source[end:]}"
    return notebook


def _read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except ValueError as error:
        raise InputError(f"{path} is not a readable notebook. Move or delete it.") from error
