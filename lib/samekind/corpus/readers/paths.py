"""Read a file, an archive or a folder into one table, choosing which files of a folder count."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from samekind._util.arguments import expanded
from samekind.corpus import limits
from samekind.corpus.dictionary import described, descriptions
from samekind.corpus.readers import files, grid
from samekind.corpus.readers.archives import ARCHIVES, unpacked
from samekind.corpus.readers.delimited import with_numbers
from samekind.corpus.readers.documents import DOCUMENTS, PAGES, PLAIN_TEXT, read_documents
from samekind.corpus.readers.folders import data_files
from samekind.corpus.readers.options import Options
from samekind.corpus.readers.references import is_tagged
from samekind.corpus.stacking import counts_rows, stacked
from samekind.errors import InputError, Note, count, some

# A table with at most this many rows for each document beside it is taken for their index.
ROWS_OF_AN_INDEX = 2
# The columns of samekind's own exports: of rows, after any prefix, and of answers.
_ADDED = {"group", "group_name", "confidence", "confirmed"}
_ANSWERS = {"left_text", "right_text", "answer"}
_REPORT = re.compile(
    r'<meta name="generator" content="samekind">|<title>Groups( in [^<]*)?</title>'
)
_PARTITION = re.compile(r"([^/=]+)=([^/]*)/")
_HEAD_BYTES = 5000


def read_path(path: Path, options: Options, note: Note) -> pd.DataFrame:
    try:
        path = expanded(path)
        if path.is_dir():
            return _read_folder(path, path.resolve().name, options, note)
        if not path.exists():
            raise InputError(
                f"There is no file or folder {str(path)!r} (looking from {Path.cwd()}). Check "
                "the path. Texts themselves go in a list."
            )
        if path.suffix.lower() in ARCHIVES:
            return _read_archive(path, options, note)
        return _read_one(path, options, note)
    except OSError as error:
        raise InputError(
            f"{str(path)!r:.200} cannot be read ({error.strerror or error}). Check "
            "the path and your permission to read it. Texts themselves go in a list."
        ) from error


def _read_one(path: Path, options: Options, note: Note) -> pd.DataFrame:
    frame = files.read_file(path, options, note)
    options.note_unused(files.options_used(path), path.name, note)
    return frame


def _read_archive(path: Path, options: Options, note: Note) -> pd.DataFrame:
    """Read an archive of one file as that file, and any other as a folder."""
    with unpacked(path.parent, [Path(path.name)], path.name) as folder:
        if len(names := data_files(folder)) == 1:
            return _read_one(folder / names[0], options, note)
        return _read_folder(folder, path.name, options, note, may_unpack=False)


def _read_folder(
    folder: Path, what: str, options: Options, note: Note, may_unpack: bool = True
) -> pd.DataFrame:
    """Read each document as one text or, if the folder is mostly tables, concatenate those."""
    names = data_files(folder)
    tables, documents = _tables_and_documents(folder, names)
    archives = _ending_in(names, ARCHIVES) if may_unpack else []
    if not tables and len(archives) > len(documents) and not _ending_in(documents, PLAIN_TEXT)[1:]:
        _note_left_out(names, archives, note)
        with unpacked(folder, archives, what) as inner:
            return _read_folder(inner, what, options, note, may_unpack=False)
    if not tables and not documents:
        raise InputError(
            f"{what} has no file that samekind reads. These kinds are read: "
            f"{', '.join(files.TABLES + DOCUMENTS)}."
        )
    notes: list[str] = []
    frames: dict[Path, pd.DataFrame] = {}
    n_plain = len(_ending_in(documents, PLAIN_TEXT))
    if n_plain <= len(tables):
        _check_size(folder, tables, what)
        frames = {name: files.read_file(folder / name, options, notes.append) for name in tables}
        if exports := _own_exports(frames, names):
            note(f"{count(len(exports), 'export')} of these rows left out: {some(exports)}.")
            names = [name for name in names if name not in exports]
            frames = {name: frame for name, frame in frames.items() if name not in exports}
    n_rows = sum(map(len, frames.values()))
    if len(documents) > len(frames) and (
        n_plain > len(frames) or n_rows <= ROWS_OF_AN_INDEX * len(documents)
    ):
        _check_size(folder, documents, what)
        _note_left_out(names, documents, note)
        options.note_unused({"encoding"} & set(files.options_used(*documents)), what, note)
        return read_documents(folder, documents, options.encoding, note)
    _note_left_out(names, frames, note)
    options.note_unused(files.options_used(*frames), what, note)
    for message in notes:
        note(message)
    return _joined(frames)


def _ending_in(names: Sequence[Path], endings: Collection[str]) -> list[Path]:
    return [name for name in names if name.suffix.lower() in endings]


def _tables_and_documents(folder: Path, names: list[Path]) -> tuple[list[Path], list[Path]]:
    """Return the tables and the documents, without likely copies such as a PDF beside its .txt."""
    tagged = {name for name in _ending_in(names, [".txt"]) if is_tagged(_head(folder / name))}
    tables = _ending_in(names, files.PLAIN_TABLES) or [
        name for name in names if name in tagged or name.suffix.lower() in files.TABLES
    ]
    plain = {name.with_suffix("") for name in _ending_in(names, PLAIN_TEXT)}
    documents = [
        name
        for name in _ending_in(names, DOCUMENTS)
        if name not in tagged
        and (name.suffix.lower() in PLAIN_TEXT or name.with_suffix("") not in plain)
        and not (name.suffix.lower() in PAGES and _REPORT.search(_head(folder / name)))
    ]
    return tables, documents


def _head(path: Path) -> str:
    """Return the ASCII characters at a file's start, which are all that its tags consist of."""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")


def _check_size(folder: Path, names: list[Path], what: str) -> None:
    limits.check_rows(len(names), what)
    limits.check_bytes(sum(limits.unpacked_size(folder / name) for name in names), what)


def _note_left_out(names: list[Path], chosen: Collection[Path], note: Note) -> None:
    if others := sorted(set(names) - set(chosen)):
        note(f"{count(len(others), 'file')} of another kind left out: {some(others)}.")


def _own_exports(frames: dict[Path, pd.DataFrame], names: list[Path]) -> list[Path]:
    """Return the tables that samekind wrote from the folder's other files.

    An export of rows that are not in the folder otherwise is input like any other.
    """
    columns = {
        name: {str(column).replace("samekind_", "") for column in frame}
        for name, frame in frames.items()
    }
    written = [name for name, own in columns.items() if own >= _ADDED or own == _ANSWERS]
    if not written or len(written) == len(names):
        return []
    sources = {name.as_posix() for name in names if name not in written}
    cells = sources.union(*(_strings(frames[name]) for name in frames if name not in written))

    def is_copy(frame: pd.DataFrame) -> bool:
        own = [found for _, column in frame.items() if (found := _strings(column.to_frame()))]
        longest = max(own, key=lambda found: sum(map(len, found)), default=set())
        return any(found <= sources for found in own) or 2 * len(longest & cells) > len(longest)

    return [name for name in written if columns[name] == _ANSWERS or is_copy(frames[name])]


def _strings(frame: pd.DataFrame) -> set[str]:
    return {cell for cell in frame.to_numpy(object).ravel() if isinstance(cell, str) and cell}


def _joined(frames: dict[Path, pd.DataFrame]) -> pd.DataFrame:
    """Stack the tables, and add each row's file and the values in folders named as year=2026."""
    whole = stacked([frame.reset_index(drop=counts_rows(frame)) for frame in frames.values()])
    values = [
        {unquote(key): unquote(value) for key, value in _PARTITION.findall(name.as_posix())}
        for name in frames
    ]
    keys = pd.DataFrame(values, dtype=object).fillna("").replace("__HIVE_DEFAULT_PARTITION__", "")
    added = with_numbers(keys[[key for key in keys if key not in whole]])
    added[grid.distinct_names([*whole.columns, *added.columns, "file"])[-1]] = [
        name.as_posix() for name in frames
    ]
    added = added.loc[added.index.repeat([len(frame) for frame in frames.values()])]
    return described(pd.concat([whole, added.set_axis(whole.index)], axis=1), descriptions(whole))
