"""Put a lesson's notebook in the working folder."""

from pathlib import Path

import nbformat

from samekind._util.bundled import lesson_notebook
from samekind.errors import InputError
from samekind.lab.folder import prepare

#: The tag of a cell that only makes sense beside the code.
WITH_CODE = "with-code"


def prepare_lesson(folder: Path, name: str, as_app: bool) -> Path:
    """Return the user's copy of a lesson or, for the app, a new one without the notes on code."""
    original = lesson_notebook(name)
    prepare(folder, None, {})
    if not as_app:
        return folder / original.name
    content = nbformat.read(original, as_version=4)
    content.cells = [one for one in content.cells if WITH_CODE not in one.metadata.get("tags", [])]
    content.metadata["title"] = content.cells[0].source.partition("\n")[0].removeprefix("# ")
    notebook = folder / f"{original.stem}.app.ipynb"
    try:
        nbformat.write(content, notebook)
    except OSError as error:
        raise InputError(
            f"{notebook} cannot be written ({error.strerror}). Choose another --folder."
        ) from error
    return notebook
