"""The study file: one SQLite database. docs/study-file.md gives its format."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from samekind import tasks
from samekind.errors import InputError
from samekind.study.file.schema import Snapshot
from samekind.study.log import Entry, Log

APPLICATION_ID = int.from_bytes(b"SmKd")
FORMAT_VERSION = 1
# SQLite takes at most a gigabyte in one value.
PIECE_BYTES = 2**28

_TABLES = {
    "log": "number INTEGER PRIMARY KEY, time TEXT, action TEXT, details TEXT, crc INTEGER",
    "parts": "name TEXT, piece INTEGER, crc INTEGER, content BLOB, PRIMARY KEY (name, piece)",
}


class OvertakenError(InputError):
    """The file's log is no longer the one that the writer knew."""


class StudyFile:
    """No connection stays open, so the file can be used from any thread, moved or copied."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()

    def read(self) -> Snapshot | None:
        """Return None where no study has been written yet."""
        try:
            if not self.path.parent.is_dir():
                raise InputError(f"There is no folder {str(self.path.parent)!r}. Check the path.")
            if not self.path.exists():
                return None
            tasks.announce(f"Opening {self.path.name}")
            with closing(self._connect("rw")) as database:
                database.execute("BEGIN")
                if not self._holds_study(database):
                    return None
                return Snapshot.unpacked(_parts(database), _log(database))
        except InputError:
            raise
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{self.path} cannot be read as a study ({error}). It was left as it is. Open a "
                "backup of it or, to start a new study, choose another path."
            ) from error

    def write(self, snapshot: Snapshot, earlier: Log, whole: bool = True) -> None:
        """Bring a file whose log is `earlier` up to these snapshot, in one transaction.

        Unless `whole`, only the log and the groups are written.
        """
        parts = snapshot.packed(whole)
        with self._transaction("rwc" if whole and not len(earlier) else "rw") as database:
            if whole and not database.execute("SELECT * FROM sqlite_master").fetchone():
                database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                for table, columns in _TABLES.items():
                    database.execute(f"CREATE TABLE {table} ({columns})")
            else:
                self._check_unchanged(database, snapshot.identity, earlier)
            new = snapshot.replay.log.entries[len(earlier) :]
            database.executemany("INSERT INTO log VALUES (?, ?, ?, ?, ?)", map(_row, new))
            if whole:
                database.execute("DELETE FROM parts")
            _put(database, parts)

    def _connect(self, mode: str) -> sqlite3.Connection:
        return sqlite3.connect(address(self.path, mode), uri=True, timeout=30, isolation_level=None)

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect(mode)) as database:
                # EXTRA also syncs the journal's removal, which is the moment of the commit.
                database.execute("PRAGMA synchronous = EXTRA")
                # On macOS a plain sync stops at the drive's cache.
                database.execute("PRAGMA fullfsync = ON")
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
        # A view or a trigger is a program, which reading or writing would run.
        if database.execute(
            "SELECT * FROM sqlite_master WHERE type IN ('view', 'trigger')"
        ).fetchone():
            raise sqlite3.DatabaseError("it holds views or triggers, which no study has")
        return True

    def _check_unchanged(self, database: sqlite3.Connection, identity: str, log: Log) -> None:
        last = database.execute("SELECT * FROM log ORDER BY number DESC LIMIT 1").fetchall()
        theirs = database.execute("SELECT content FROM parts WHERE name = 'identity'").fetchone()
        if theirs != (identity.encode(),) or last != [_row(e) for e in log.entries[-1:]]:
            raise OvertakenError(
                f"{self.path.name} was changed from somewhere else at the same moment, such as "
                "another notebook. Try again to go on from what it has now."
            )


def address(path: PurePath, mode: str) -> str:
    """Not `as_uri`, which gives a Windows share a host name, and SQLite refuses any."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


def _row(entry: Entry) -> tuple[int, str, str, str, int]:
    cells = (entry.number, entry.time, entry.action, json.dumps(entry.details))
    return (*cells, _checksum(*cells))


def _checksum(*cells: object) -> int:
    return zlib.crc32("\n".join(map(str, cells)).encode())


def _log(database: sqlite3.Connection) -> Log:
    entries = []
    # A half-read cursor would keep the file open and locked for as long as an error is held.
    rows = database.execute("SELECT * FROM log ORDER BY number").fetchall()
    for expected, (number, time, action, details, crc) in enumerate(rows, start=1):
        if crc != _checksum(expected, time, action, details):
            raise sqlite3.DatabaseError(f"entry {expected} of its log is damaged")
        entries.append(Entry(number, action, json.loads(details), time))
    return Log(tuple(entries))


def _put(database: sqlite3.Connection, parts: dict[str, bytes]) -> None:
    for name, content in parts.items():
        database.execute("DELETE FROM parts WHERE name = ?", [name])
        for number, start in enumerate(range(0, len(content), PIECE_BYTES)):
            piece = content[start : start + PIECE_BYTES]
            row = (name, number, zlib.crc32(piece), piece)
            database.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", row)


def _parts(database: sqlite3.Connection) -> dict[str, bytes]:
    parts: dict[str, bytes] = {}
    for name, crc, piece in database.execute(
        "SELECT name, crc, content FROM parts ORDER BY name, piece"
    ):
        if zlib.crc32(piece) != crc:
            raise sqlite3.DatabaseError(f"its part {name!r} is damaged")
        parts[name] = parts.get(name, b"") + piece
    return parts
