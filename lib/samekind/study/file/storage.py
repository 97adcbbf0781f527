"""The study file: one SQLite database. docs/study-file.md gives its format."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import TypeVar
from urllib.parse import quote

from samekind import tasks
from samekind._util.arguments import expanded
from samekind.errors import InputError
from samekind.study.file.migrations import FORMAT_VERSION, migrated
from samekind.study.file.schema import (
    Row,
    Snapshot,
    Stored,
    Summary,
    changed_parts,
    keys_of,
    origins_of,
    row_of,
    snapshot_of,
    summary_of,
)

APPLICATION_ID = int.from_bytes(b"SmKd")
# SQLite takes at most a gigabyte in one value.
PIECE_BYTES = 2**28
# How long another program may hold the file before that is an error.
LOCKED_SECONDS = 30

_TABLES = {
    "log": "number INTEGER PRIMARY KEY, time TEXT, action TEXT, details TEXT, crc INTEGER",
    "parts": "name TEXT, piece INTEGER, crc INTEGER, content BLOB, PRIMARY KEY (name, piece)",
}
# Conditions on the parts to read. The small ones include all that the migrations need.
_ALL = "TRUE"
_SMALL = (
    "name IN ('identity', 'groups', 'labels', 'confidence', 'text_of_row') OR name LIKE '%about'"
)
_WITH_TEXTS = f"{_SMALL} OR name = 'texts'"
_FOR_SUMMARY = f"{_WITH_TEXTS} AND EXISTS (SELECT 1 FROM log WHERE action = 'rebuild')"

Content = TypeVar("Content")


class OvertakenError(InputError):
    """The file's log is no longer the one that the writer knew."""


class StudyFile:
    """A study file. No connection stays open, so any thread can use, move or copy it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = expanded(path).resolve()
        self._is_outdated = False

    def read(self) -> Snapshot | None:
        """Return the saved study, or None if the file does not hold one yet."""
        tasks.announce(f"Opening {self.path.name}")
        return self._read(snapshot_of, _ALL)

    def summary(self) -> Summary:
        """Return the study's size and progress, reading only the log and the small parts."""
        return self._peek(summary_of, _FOR_SUMMARY)

    def text_keys(self) -> list[str]:
        """Return the keys of the study's whole texts, without reading its tables or vectors."""
        return self._peek(keys_of, _WITH_TEXTS)

    def origins(self) -> set[Path]:
        """Return the files and folders that its rows were read from, before any update too."""
        return self._peek(origins_of, _SMALL)

    def _peek(self, interpret: Callable[[Stored], Content], wanted: str) -> Content:
        if (found := self._read(interpret, wanted)) is None:
            raise InputError(f"There is no study at {self.path}.")
        return found

    def _read(self, interpret: Callable[[Stored], Content], wanted: str) -> Content | None:
        try:
            if not self.path.parent.is_dir():
                raise InputError(f"There is no folder {str(self.path.parent)!r}. Check the path.")
            if not self.path.exists():
                return None
            with closing(self._connect("rw")) as database:
                database.execute("BEGIN")
                if (version := self._version(database)) is None:
                    return None
                stored = Stored(_log(database), _parts(database, wanted))
            self._is_outdated = version < FORMAT_VERSION
            return interpret(migrated(stored, version))
        except InputError:
            raise
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            self._explain_lock(error)
            raise InputError(
                f"{self.path} cannot be read as a study ({error}). It was left as it is. Open a "
                "backup of it or, to start a new study, choose another path."
            ) from error

    def write(self, snapshot: Snapshot, saved: Snapshot | None) -> None:
        """Bring a file that holds `saved`, or nothing yet, up to a snapshot in one transaction.

        Only what has changed is written, unless the file is of an earlier format.
        """
        kept = None if self._is_outdated else saved
        parts = changed_parts(snapshot, kept)
        entries = snapshot.replay.log.entries[0 if kept is None else len(kept.replay.log) :]
        with self._transaction("rwc" if saved is None else "rw") as database:
            if saved is None and not database.execute("SELECT * FROM sqlite_master").fetchone():
                database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                for table, columns in _TABLES.items():
                    database.execute(f"CREATE TABLE {table} ({columns})")
            else:
                self._check_unchanged(database, saved)
            if kept is None:
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                for table in _TABLES:
                    database.execute(f"DELETE FROM {table}")
            rows = [(*row, _checksum(row)) for row in map(row_of, entries)]
            database.executemany("INSERT INTO log VALUES (?, ?, ?, ?, ?)", rows)
            _put(database, parts)
        self._is_outdated = False

    def holds(self, snapshot: Snapshot) -> bool:
        """Return False if the file has steps that this snapshot lacks; True if it is unreadable."""
        try:
            with closing(self._connect("ro")) as database:
                self._check_unchanged(database, snapshot)
        except OvertakenError:
            return False
        except sqlite3.Error:
            pass
        return True

    def _connect(self, mode: str) -> sqlite3.Connection:
        return sqlite3.connect(
            address(self.path, mode), uri=True, timeout=LOCKED_SECONDS, isolation_level=None
        )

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
            self._explain_lock(error)
            raise InputError(
                f"{self.path} could not be written ({error}), so this step was not taken. Check "
                "that the file is still there, that you may write to it and its folder and that "
                "the disk has room, then try again."
            ) from error

    def _explain_lock(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise InputError(
                f"{self.path} is locked by another program, such as a notebook that is saving or "
                "a database viewer. The study is sound, and this step was not taken. Let that "
                "program finish or close it, then try again."
            ) from error

    def _version(self, database: sqlite3.Connection) -> int | None:
        """Return the file's format; None if the file is empty."""
        (application,) = database.execute("PRAGMA application_id").fetchone()
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if application == 0 and self.path.stat().st_size == 0:
            return None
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
        return int(version)

    def _check_unchanged(self, database: sqlite3.Connection, saved: Snapshot | None) -> None:
        last = database.execute("SELECT number, time FROM log ORDER BY number DESC LIMIT 1")
        identity = database.execute("SELECT content FROM parts WHERE name = 'identity'")
        if saved is None or (identity.fetchall(), last.fetchall()) != (
            [(saved.identity.encode(),)],
            [(entry.number, entry.time) for entry in saved.replay.log.entries[-1:]],
        ):
            raise OvertakenError(
                f"{self.path.name} was changed from somewhere else at the same moment, such as "
                "another notebook. Try again to go on from what it has now."
            )


def address(path: PurePath, mode: str) -> str:
    """Return SQLite's URI for a path. It refuses the host that `as_uri` gives a Windows share."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


def _checksum(row: Row) -> int:
    return zlib.crc32("\n".join(map(str, row)).encode())


def _log(database: sqlite3.Connection) -> list[Row]:
    rows = []
    # A half-read cursor would keep the file open and locked for as long as an error is held.
    found = database.execute(
        "SELECT time, action, details, crc FROM log ORDER BY number"
    ).fetchall()
    for number, (*cells, crc) in enumerate(found, start=1):
        rows.append(Row(number, *cells))
        if crc != _checksum(rows[-1]):
            raise sqlite3.DatabaseError(f"entry {number} of its log is damaged")
    return rows


def _put(database: sqlite3.Connection, parts: dict[str, bytes | None]) -> None:
    for name, content in parts.items():
        database.execute("DELETE FROM parts WHERE name = ?", [name])
        if content is None:
            continue
        for number, start in enumerate(range(0, len(content), PIECE_BYTES)):
            piece = content[start : start + PIECE_BYTES]
            row = (name, number, zlib.crc32(piece), piece)
            database.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", row)


def _parts(database: sqlite3.Connection, wanted: str) -> dict[str, bytes]:
    pieces: dict[str, list[bytes]] = {}
    for name, crc, piece in database.execute(
        f"SELECT name, crc, content FROM parts WHERE {wanted} ORDER BY name, piece"
    ):
        if zlib.crc32(piece) != crc:
            raise sqlite3.DatabaseError(f"its part {name!r} is damaged")
        pieces.setdefault(name, []).append(piece)
    return {name: b"".join(pieces.pop(name)) for name in list(pieces)}
