"""Choose a file, see its first rows, name the text column and start; or resume a study."""

import html
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import pandas as pd

from samekind import InputError
from samekind.corpus import read_table
from samekind.corpus.binning import as_words
from samekind.corpus.columns import find_text_column, titles
from samekind.corpus.readers.files import ARCHIVES, options_used
from samekind.corpus.readers.sheets import sheet_names
from samekind.errors import count
from samekind.figures.style import cut
from samekind_widgets.base.file_picker import FilePicker
from samekind_widgets.base.part import FITTED, button, row, set_shown, typed_number
from samekind_widgets.base.status import StatusLine
from samekind_widgets.base.worker import Job

PREVIEW_ROWS = 5
CELL_CHARACTERS = 120
# Offered as she types. Any other of Python's names works too.
ENCODINGS = (
    "utf-8",
    "utf-16",
    *(f"windows-{n}" for n in range(1250, 1259)),
    "cp932",
    "cp949",
    "gb18030",
    "big5",
)


class StartPanel(ipywidgets.VBox):  # type: ignore[misc]
    """Calls `on_open(file, **settings)` with a file of texts or of a study. `submit` runs jobs."""

    def __init__(
        self,
        folder: Path,
        on_open: Callable[..., None],
        submit: Callable[[Job], None],
        status: StatusLine,
    ) -> None:
        self._folder, self._on_open, self._submit, self._status = folder, on_open, submit, status
        self.picker = FilePicker(folder, self._on_file, status.fail)
        self.picker.layout.flex = "3 1 420px"
        self.studies = ipywidgets.Dropdown(layout={"flex": "1 1 160px", "width": "auto"})
        self.studies.add_class("samekind-studies").observe(self._on_study, "value")
        self.preview = ipywidgets.HTML().add_class("samekind-preview")
        self.sheet = ipywidgets.Dropdown(description="Sheet", **FITTED)
        typed = {"placeholder": "as found", "continuous_update": False, **FITTED}
        self.header = ipywidgets.Text(
            description="Header rows", tooltip="Such as 3, 1-2 or none", **typed
        )
        self.encoding = ipywidgets.Combobox(description="Encoding", options=ENCODINGS, **typed)
        self._is_resetting = False
        for control in (self.sheet, self.header, self.encoding):
            control.observe(self._on_option, "value")
        self.column = ipywidgets.Dropdown(description="Texts are in", **FITTED)
        self.n_clusters = ipywidgets.Text(
            description="Groups", placeholder="found for you", **FITTED
        )
        self.encoder = ipywidgets.Dropdown(
            options={"meaning (a model, downloaded once)": "auto", "words alone": "tfidf"},
            description="Compare by",
            **FITTED,
        )
        self.start = button("Start", lambda: submit(self._start), button_style="primary")
        reading = row(self.sheet, self.header, self.encoding)
        settings = row(self.column, self.n_clusters, self.encoder, self.start)
        self._details = ipywidgets.VBox([self.preview, reading, settings])
        caption = ipywidgets.HTML("<b>Open your texts</b>")
        super().__init__([row(caption, self.picker, self.studies), self._details])
        self.fold()

    def fold(self) -> None:
        """Put the preview away, and list the studies anew."""
        set_shown(self._details, False)
        studies = sorted(self._folder.glob("*.samekind"), key=lambda file: -file.stat().st_mtime)
        self.studies.options = [("Resume a study…", None), *((file.name, file) for file in studies)]
        self.studies.index = self.picker.menu.index = 0

    def _on_study(self, _change: object) -> None:
        if self.studies.value is not None:
            self._on_open(self.studies.value)

    def _on_file(self, file: Path) -> None:
        if file.suffix == ".samekind":
            self._on_open(file)
        else:
            self._submit(partial(self._look_at, file))

    def _on_option(self, _change: object) -> None:
        if not self._is_resetting and self.picker.chosen is not None:
            self._submit(partial(self._show_rows, self.picker.chosen))

    def _look_at(self, file: Path) -> None:
        set_shown(self._details, False)
        sheets = sheet_names(file)
        self._is_resetting = True
        self.header.value = self.encoding.value = ""
        self.sheet.options = [("the one with texts", None), *((name, name) for name in sheets)]
        self.sheet.index = 0
        self._is_resetting = False
        set_shown(self.sheet, len(sheets) > 1)
        used = options_used(file) if file.suffix and not file.is_dir() else ["header", "encoding"]
        for name in ("header", "encoding"):
            set_shown(getattr(self, name), name in used or file.suffix.lower() in ARCHIVES)
        # If the file cannot be read without one of these, they must be there to be set.
        self.preview.value, self.column.options = "", []
        set_shown(self._details, file.exists())
        self._show_rows(file)

    def _show_rows(self, file: Path) -> None:
        notes: list[str] = []
        frame = read_table(file, None, self.sheet.value, notes.append, **self._typed())
        self.preview.value = _as_html(frame)
        self.column.options = [
            ("Choose a column…", None),
            *zip(titles(frame, quoted=False), frame, strict=True),
        ]
        self.column.index = 0
        with suppress(InputError):
            self.column.index = 1 + find_text_column(frame, None)
        self._status.say(
            "notes", " ".join([f"{file.name} has {count(len(frame), 'row')}.", *notes])
        )
        set_shown(self._details, True)

    def _start(self) -> None:
        if self.column.value is None:
            raise InputError("Choose the column that holds the texts.")
        settings = {"text_column": self.column.value, "n_clusters": typed_number(self.n_clusters)}
        settings |= {"sheet": self.sheet.value, "encoder": self.encoder.value}
        self._on_open(self.picker.chosen, **settings, **self._typed())

    def _typed(self) -> dict[str, Any]:
        typed = {"header": self.header.value.strip(), "encoding": self.encoding.value.strip()}
        return {name: value for name, value in typed.items() if value}


def _as_html(frame: pd.DataFrame) -> str:
    def line(tag: str, cells: Any) -> str:
        shown = (html.escape(cut(as_words(cell), CELL_CHARACTERS)) for cell in cells)
        return "<tr>" + "".join(f'<{tag} dir="auto">{text}</{tag}>' for text in shown) + "</tr>"

    rows = frame.head(PREVIEW_ROWS).astype(object).itertuples(index=False, name=None)
    header = line("th", titles(frame, quoted=False))
    return f"<table>{header}{''.join(line('td', cells) for cells in rows)}</table>"
