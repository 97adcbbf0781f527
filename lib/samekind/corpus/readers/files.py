"""Read a file or a folder of any supported kind into one table."""

import json
import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd
import pyarrow.parquet

from samekind.corpus import limits
from samekind.corpus.readers import grid
from samekind.corpus.readers.delimited import read_delimited
from samekind.corpus.readers.folders import files_under
from samekind.corpus.readers.sheets import WORKBOOKS, read_workbook
from samekind.corpus.stacking import counts_rows, stacked
from samekind.errors import InputError, Note, count, some

JSON = (".jsonl", ".ndjson", ".json")
TABLES = (".csv", ".tsv", *WORKBOOKS, ".parquet", *JSON)
DOCUMENTS = (".txt", ".md")

# Left to choose among all code pages, the detector reads short Western files as Central European.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030"]

_OPENING_FENCE = re.compile(r"\s*(`{3,})[\w +-]*(?=[\r\n])")


def read_path(path: Path, text_column: Any, sheet: str | None, note: Note) -> pd.DataFrame:
    try:
        path = path.expanduser()
        if path.is_dir():
            return _read_folder(path, text_column, sheet, note)
        if not path.exists():
            raise InputError(
                f"There is no file or folder {str(path)!r} (looking from {Path.cwd()}). Check "
                "the path. Texts themselves go in a list."
            )
        return _read_file(path, text_column, sheet, note)
    except OSError as error:
        raise InputError(
            f"{str(path)!r:.200} cannot be read ({error.strerror or error}). Check the path and "
            "your permission to read it. Texts themselves go in a list."
        ) from error


def _read_file(path: Path, text_column: Any, sheet: str | None, note: Note) -> pd.DataFrame:
    try:
        limits.check_file(path)
        return _parse_file(path, text_column, sheet, note)
    except (pyarrow.ArrowException, zipfile.BadZipFile, zlib.error) as error:
        kind = "Parquet" if isinstance(error, pyarrow.ArrowException) else "a workbook"
        raise InputError(
            f"{path.name} cannot be read as {kind} ({error}). Write or copy it again."
        ) from error


def _parse_file(path: Path, text_column: Any, sheet: str | None, note: Note) -> pd.DataFrame:
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        return read_workbook(path, text_column, sheet, note)
    if suffix in (".csv", ".tsv"):
        delimiter = "\t" if suffix == ".tsv" else None
        return read_delimited(_content(path, note), path.name, text_column, delimiter, note)
    if suffix in JSON:
        return _read_json(_content(path, note), path)
    if suffix in DOCUMENTS:
        content = decode(path, note)
        if (inside := _inside_fence(content)) is not None:
            content = inside.lstrip("\r\n")
        lines = re.split(r"\r\n|\r|\n", content.rstrip("\r\n"))
        # A spreadsheet saves tab-separated tables as .txt.
        if len(lines) > 1 and all("\t" in line.strip(" ")[1:] for line in lines[:2]):
            return read_delimited(content, path.name, text_column, "\t", note)
        return pd.DataFrame({"text": lines})
    if suffix == ".parquet":
        return _read_parquet(path)
    if suffix == ".samekind":
        raise InputError(f"{path.name} is a saved study. Open it with Study.open({path.name!r}).")
    raise InputError(
        f"{path.name} is not a kind of file that samekind reads. Save it as one of these: "
        f"{', '.join(TABLES + DOCUMENTS)}."
    )


def _read_parquet(path: Path) -> pd.DataFrame:
    """Whole numbers with gaps stay whole. As floats, long identifiers would lose digits."""
    frame = pyarrow.parquet.read_table(path).to_pandas(integer_object_nulls=True)
    return grid.narrowed(frame)


def decode(path: Path, note: Note) -> str:
    content = path.read_bytes()
    # Bytes past ASCII are not valid UTF-8 by chance, yet for a few rare letters among English the
    # detector prefers Windows-1252. Plain ASCII may still be UTF-16.
    if not content.isascii():
        with suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig")
    # No limit on "chaos", or a file full of emoji and markup would be turned down.
    match = charset_normalizer.from_bytes(
        content, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(f"{path.name} is in no encoding that samekind reads. Save it as UTF-8.")
    if not match.encoding.startswith("utf"):
        note(f"{path.name}: read as {match.encoding}. If letters look wrong, save it as UTF-8.")
    return str(match).removeprefix("\ufeff")


def _content(path: Path, note: Note) -> str:
    content = decode(path, note)
    return _inside_fence(content) or content


def _inside_fence(content: str) -> str | None:
    """Return the one Markdown code block that a file consists of, if it does, on the same lines."""
    if opening := _OPENING_FENCE.match(content):
        fence, rest = opening[1], content[opening.end() :].rstrip()
        inside = rest.removesuffix(fence)
        if inside.endswith(("\r", "\n")) and f"\n{fence}" not in inside:
            return "\n" * opening[0].count("\n") + inside
    return None


def _read_json(content: str, path: Path) -> pd.DataFrame:
    """Read values one after another, each a record, a string or a list of either."""
    decoder, space = json.JSONDecoder(strict=False), re.compile(r"\S")
    values: list[Any] = []
    end = 0
    while start := space.search(content, end):
        try:
            value, end = decoder.raw_decode(content, start.start())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path.name}, line {error.lineno}: this is not JSON ({error.msg}). Mend that line."
            ) from error
        values += value if isinstance(value, list) else [value]
        limits.check_rows(len(values), path.name)
    records = [value if isinstance(value, dict) else {"text": value} for value in values]
    return grid.narrowed(pd.DataFrame(records, dtype=object))


def _read_folder(folder: Path, text_column: Any, sheet: str | None, note: Note) -> pd.DataFrame:
    """Read each document as one text or, where tables are the more, the rows of them all."""
    names = files_under(folder)
    documents = [name for name in names if name.suffix.lower() in DOCUMENTS]
    tables = [name for name in names if name.suffix.lower() in TABLES]
    chosen = documents if len(documents) > len(tables) else tables
    if not chosen:
        raise InputError(
            f"The folder {str(folder)!r} has no file that samekind reads. These kinds are read: "
            f"{', '.join(TABLES + DOCUMENTS)}."
        )
    limits.check_rows(len(chosen), folder.name)
    limits.check_bytes(sum((folder / name).stat().st_size for name in chosen), folder.name)
    if others := sorted(set(names) - set(chosen)):
        note(f"{count(len(others), 'file')} of another kind left out: {some(others)}.")

    if chosen is documents:
        recoded: list[str] = []
        texts = [decode(folder / name, recoded.append) for name in documents]
        if recoded:
            note(f"{count(len(recoded), 'file')} not in Unicode, such as {recoded[0]}")
        return pd.DataFrame({"file": [name.as_posix() for name in documents], "text": texts})

    frames = [_read_file(folder / name, text_column, sheet, note) for name in tables]
    whole = stacked([frame.reset_index(drop=counts_rows(frame)) for frame in frames])
    files = pd.Index([name.as_posix() for name in tables]).repeat([len(f) for f in frames])
    whole[grid.distinct_names([*whole.columns, "file"])[-1]] = files
    return whole
