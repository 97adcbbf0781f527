"""The form that begins a codebook, or adds a list of themes to one."""

import tempfile
from pathlib import Path, PureWindowsPath
from typing import Any

import traitlets

from samekind import InputError
from samekind.codebooks import frames, pasted
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.code.book_part import BookPart
from samekind_widgets.workbench.screen import queued


class ThemeForm(BookPart):
    """An uploaded file and a model's proposal both become editable lines in its text box."""

    #: Whether a codebook is being begun, which takes a while on many texts.
    busy = traitlets.Bool().tag(sync=True)
    #: The tree that the typed lines would make, or what is wrong with them.
    preview = traitlets.Dict().tag(sync=True)

    #: Whether the user has asked for it. Without a codebook it is on show in any case.
    is_open = False
    _adding = False

    def handlers(self) -> Handlers:
        own: Handlers = {"begin": self._begin, "add": self._add, "upload": self._upload}
        return {**own, "read": self._read, "shut": self._shut, "model": self.screen.open_model}

    def show(self) -> None:
        study = self.study
        self.state = {
            "adding": self.book.name if self._adding and study.codebooks else None,
            "first": not study.codebooks,
            "name": screens.free_name(study),
            "groups": None if study.is_reading else int((study.groups["group"] >= 0).sum()),
            "columns": [str(name) for name in study.columns if name not in study.text_columns],
            "open_ends": study.open_ends,
        }

    @queued
    def visit(self, adding: bool) -> None:
        self.is_open, self._adding = True, adding

    def offer(self, lines: str, source: str) -> None:
        """Put lines into the box, after any that the user has there."""
        self.is_open = True
        self.send({"lines": lines, "source": source})

    def _read(self, lines: str) -> None:
        """Preview the typed lines. It is not queued, since it does not use the study."""
        notes: list[str] = []
        try:
            tree = frames.checked_tree(frames.read_text(lines, notes.append))
        except InputError as error:
            self.preview = {"problem": str(error)}
            return
        rows = [(t.name, len(tree.above(t.id)) - 1, t.number, t.description) for t in tree]
        self.preview = {"rows": rows, "notes": list(map(str, notes))}

    @queued
    def _shut(self) -> None:
        self.is_open = self._adding = False

    @queued
    def _upload(self, content: bytes, name: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder) / PureWindowsPath(name).name).write_bytes(content)
            self.offer(pasted.lines_of_file(file, self.study.notes.append), file.name)

    @queued
    def _begin(self, /, name: str, several: bool, lines: str, **source: Any) -> str:
        if name.strip().casefold() in map(str.casefold, self.study.codebooks):
            raise InputError(f"There is a codebook “{name.strip()}” already. Choose another name.")
        themes = frames.read_text(lines, self.study.notes.append) if lines.strip() else None
        self.busy = True
        try:
            self.study.add_codebook(name, themes, several, **source)
            self.screen.deck.card()
        finally:
            self.busy = False
        return self._finished()

    @queued
    def _add(self, lines: str) -> str:
        self.book.add_themes(frames.read_text(lines, self.study.notes.append))
        return self._finished()

    def _finished(self) -> str:
        self.is_open = self._adding = False
        return self.done(taken=True)
