"""The start page: an introduction, a place to drop a file, and the recent studies."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import traitlets

from samekind import InputError
from samekind.corpus.readers.files import ENDINGS
from samekind.datasets.catalogue import example_waves
from samekind.lab import studies
from samekind_widgets.base.file_picker import Upload, files_folder, listed, typed_path
from samekind_widgets.base.part import Handlers

N_NEARBY = 6


class Home(Upload):
    """Calls `on_file(path)` with a file of texts or a study, however the user chose it.

    `managing` has the handlers rename(path, name) and delete(path), of a listed study.
    """

    studies = traitlets.List(traitlets.Dict()).tag(sync=True)
    #: The names of files of texts in the folder that the user started from.
    nearby = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(
        self,
        folder: Path,
        on_file: Callable[[Path], None],
        on_error: Callable[[Exception], None],
        managing: Handlers,
    ) -> None:
        self._work, self._files = folder, files_folder(folder)
        super().__init__(
            folder / studies.UPLOADS,
            on_file,
            on_error,
            {
                "example": lambda: on_file(example_waves()[0]),
                "path": lambda path: on_file(typed_path(path, self._files)),
                "resume": lambda path: on_file(folder / path),
                **managing,
            },
        )

    def refresh(self) -> None:
        self.studies = [_line(self._work, path) for path in studies.listed(self._work)]
        self.nearby = [file.name for file in _newest(listed(self._files))]

    def study_at(self, path: str) -> Path:
        """Return the file of a listed study."""
        if (file := self._work / path) not in studies.listed(self._work):
            raise InputError(f"The study “{file.stem}” is no longer in the folder.")
        return file


def _newest(entries: Iterable[Path]) -> list[Path]:
    files = [own for own in entries if own.suffix.lower() in ENDINGS and own.is_file()]
    return sorted(files, key=lambda file: -file.stat().st_mtime)[:N_NEARBY]


def _line(folder: Path, path: Path) -> dict[str, Any]:
    line = {"path": str(path.relative_to(folder)), "name": path.stem, "time": path.stat().st_mtime}
    return line | ({} if (summary := studies.summary(path)) is None else summary._asdict())
