"""The study file: one SQLite database. docs/study-file.md gives its format."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from samekind.arrays import Ints
from samekind.corpus import Corpus
from samekind.errors import InputError
from samekind.study.basis import Basis, Settings
from samekind.study.grouping import Group, Grouping
from samekind.study.log import Entry
from samekind.study.packing import pack_array, pack_frame, unpack_array, unpack_frame

APPLICATION_ID = int.from_bytes(b"SmKd")
FORMAT_VERSION = 1
# SQLite takes at most a gigabyte in one value.
PIECE_BYTES = 2**28

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    """CREATE TABLE IF NOT EXISTS log (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, action TEXT NOT NULL, details TEXT NOT NULL
    )""",
    """CREATE TABLE IF NOT EXISTS parts (
        name TEXT NOT NULL, piece INTEGER NOT NULL, crc INTEGER NOT NULL, content BLOB NOT NULL,
        PRIMARY KEY (name, piece)
    )""",
)


@dataclass(frozen=True)
class Contents:
    """All that a study file holds."""

    basis: Basis
    #: Each distinct text's group before any answer.
    start: Ints
    log: list[Entry]
    grouping: Grouping


class StudyFile:
    """No connection stays open, so the file can be used from any thread, moved or copied."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()

    def read(self) -> Contents | None:
        """Return None where no study has been written yet."""
        if not self.path.parent.is_dir():
            raise InputError(f"There is no folder {str(self.path.parent)!r}. Check the path.")
        if not self.path.exists():
            return None
        try:
            with closing(self._connect("rw")) as database:
                database.execute("BEGIN")
                return _contents(database) if self._holds_study(database) else None
        except InputError:
            raise
        except (sqlite3.Error, ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{self.path} cannot be read as a study ({error}). It was left as it is. Open a "
                "backup of it or, to start a new study, choose another path."
            ) from error

    def write(self, contents: Contents, n_saved: int) -> None:
        """Write a whole study, whose log's first `n_saved` entries the file has already."""
        with self._transaction("rwc") as database:
            for statement in _SCHEMA:
                database.execute(statement)
            self._extend_log(database, n_saved, contents.log[n_saved:])
            database.execute("DELETE FROM parts")
            _put(database, _basis_parts(contents.basis) | {"start": pack_array(contents.start)})
            _put(database, _grouping_parts(contents.grouping))

    def append(self, entry: Entry, grouping: Grouping) -> None:
        """Add an entry with the groups that it led to: both are on disk on return, or neither."""
        with self._transaction("rw") as database:
            self._extend_log(database, entry.number - 1, [entry])
            _put(database, _grouping_parts(grouping))

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self.path.as_uri()}?mode={mode}"
        return sqlite3.connect(address, uri=True, timeout=30, isolation_level=None)

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect(mode)) as database:
                # EXTRA also syncs the journal's removal, which is the moment of the commit.
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("BEGIN IMMEDIATE")
                yield database
                database.execute("COMMIT")
        except sqlite3.Error as error:
            raise InputError(
                f"{self.path} could not be written ({error}), so this step was not taken. Check "
                "that the file is still there, that you may write to it and its folder and that "
                "the disk has room, then try again."
            ) from error

    def _holds_study(self, database: sqlite3.Connection) -> bool:
        (application,) = database.execute("PRAGMA application_id").fetchone()
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if application == 0 and self.path.stat().st_size == 0:
            return False
        if application != APPLICATION_ID:
            raise sqlite3.DatabaseError("it is another program's file")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} was saved in format {version} by a newer samekind; this one reads "
                f"up to format {FORMAT_VERSION}. Upgrade samekind to open it."
            )
        return True

    def _extend_log(self, database: sqlite3.Connection, n_saved: int, new: list[Entry]) -> None:
        if database.execute("SELECT coalesce(max(number), 0) FROM log").fetchone() != (n_saved,):
            raise InputError(
                f"{self.path.name} has been changed from somewhere else, such as another notebook, "
                "so this step was not taken. Open the study again to go on from all the answers."
            )
        database.executemany(
            "INSERT INTO log VALUES (?, ?, ?, ?)",
            [(entry.number, entry.time, entry.action, json.dumps(entry.details)) for entry in new],
        )


def _put(database: sqlite3.Connection, parts: dict[str, bytes]) -> None:
    for name, content in parts.items():
        database.execute("DELETE FROM parts WHERE name = ?", [name])
        for number, start in enumerate(range(0, len(content), PIECE_BYTES)):
            piece = content[start : start + PIECE_BYTES]
            row = (name, number, zlib.crc32(piece), piece)
            database.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", row)


def _basis_parts(basis: Basis) -> dict[str, bytes]:
    corpus = basis.corpus
    origin = None if corpus.origin is None else str(corpus.origin)
    texts = {"column": corpus.column, "origin": origin, "keys": corpus.keys, "texts": corpus.texts}
    cells, layout = pack_frame(corpus.frame)
    arrays = {"text_of_row": corpus.text_of_row, "vectors": basis.vectors, "links": basis.links}
    return {
        "settings": json.dumps(asdict(basis.settings)).encode(),
        "table": cells,
        "table_layout": layout,
        "texts": json.dumps(texts, ensure_ascii=False).encode(errors="replace"),
        **{name: pack_array(array) for name, array in arrays.items() if array is not None},
    }


def _grouping_parts(grouping: Grouping) -> dict[str, bytes]:
    return {
        "labels": pack_array(grouping.labels),
        "confidence": pack_array(grouping.confidence),
        "groups": json.dumps([asdict(group) for group in grouping.groups]).encode(),
    }


def _contents(database: sqlite3.Connection) -> Contents:
    parts: dict[str, bytes] = {}
    for name, crc, piece in database.execute(
        "SELECT name, crc, content FROM parts ORDER BY name, piece"
    ):
        if zlib.crc32(piece) != crc:
            raise sqlite3.DatabaseError(f"its part {name!r} is damaged")
        parts[name] = parts.get(name, b"") + piece

    texts = json.loads(parts["texts"])
    corpus = Corpus(
        frame=unpack_frame(parts["table"], parts["table_layout"]),
        column=texts["column"],
        keys=texts["keys"],
        texts=texts["texts"],
        text_of_row=unpack_array(parts["text_of_row"]),
        origin=None if texts["origin"] is None else Path(texts["origin"]),
    )
    vectors, links = (
        unpack_array(parts[name]) if name in parts else None for name in ("vectors", "links")
    )
    log = database.execute("SELECT number, action, details, time FROM log ORDER BY number")
    return Contents(
        Basis(corpus, Settings(**json.loads(parts["settings"])), vectors, links),
        unpack_array(parts["start"]),
        [Entry(number, action, json.loads(details), time) for number, action, details, time in log],
        Grouping(
            unpack_array(parts["labels"]),
            unpack_array(parts["confidence"]),
            [Group(**group) for group in json.loads(parts["groups"])],
        ),
    )
