"""Read one file, choosing the reader by its extension."""

import re
from pathlib import Path

import pandas as pd

from samekind.corpus import limits
from samekind.corpus.readers import documents
from samekind.corpus.readers.archives import ARCHIVES
from samekind.corpus.readers.arrow import read_parquet
from samekind.corpus.readers.decoding import LINE_END, decode
from samekind.corpus.readers.delimited import read_delimited
from samekind.corpus.readers.documents import DOCUMENTS, PAGES, PLAIN_TEXT
from samekind.corpus.readers.labelled import LABELLED, read_labelled
from samekind.corpus.readers.options import Options
from samekind.corpus.readers.records import read_json
from samekind.corpus.readers.references import REFERENCES, is_tagged, read_references
from samekind.corpus.readers.sheets import WORKBOOKS, read_workbook
from samekind.errors import InputError, Note

__all__ = ["ARCHIVES", "DOCUMENTS", "ENDINGS", "TABLES", "options_used", "read_file"]

DELIMITED = (".csv", ".tsv")
JSON = (".jsonl", ".ndjson", ".json")
PLAIN_TABLES = (*DELIMITED, *WORKBOOKS, ".parquet", *JSON)
TABLES = (*PLAIN_TABLES, *LABELLED, *REFERENCES)
ENDINGS = (*TABLES, *DOCUMENTS, *ARCHIVES)

_ENDINGS_OF_OPTION = {
    "sheet": (*WORKBOOKS, *JSON),
    "header": (*DELIMITED, *WORKBOOKS, *PLAIN_TEXT),
    "encoding": (*DELIMITED, *JSON, *LABELLED, *REFERENCES, *PLAIN_TEXT, *PAGES, ".eml"),
}
_SAVE_AS = f"Save it as one of these: {', '.join(TABLES + DOCUMENTS)}."
_OPENING_FENCE = re.compile(r"\s*(`{3,})[\w +-]*(?=[\r\n])")


def options_used(*paths: Path) -> list[str]:
    """Return the names of the options that apply to any of these files."""
    endings = {path.suffix.lower() for path in paths}
    return [name for name, kinds in _ENDINGS_OF_OPTION.items() if endings.intersection(kinds)]


def read_file(path: Path, options: Options, note: Note) -> pd.DataFrame:
    limits.check_bytes(limits.unpacked_size(path), path.name)
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        return read_workbook(path, options, note)
    if suffix == ".parquet":
        return read_parquet(path)
    if suffix in LABELLED:
        return read_labelled(path, options.encoding)
    if suffix in (*DELIMITED, *JSON, *REFERENCES, *PLAIN_TEXT):
        return _parse_text(decode(path, note, options.encoding), path, options, note)
    if suffix in DOCUMENTS:
        try:
            row = documents.read_document(path, options.encoding, note)
        except documents.DamagedDocument as error:
            raise InputError(f"{error} {_SAVE_AS}") from error
        note(f"{path.name} was read as one text. For a text from each file, give their folder.")
        return pd.DataFrame([{"file": path.name, **row}])
    if suffix == ".samekind":
        way_out = f"Open it with Study.open({path.name!r})."
        raise InputError(f"{path.name} is a saved study.", "saved_study", way_out=way_out)
    raise InputError(f"{path.name} is not a kind of file that samekind reads. {_SAVE_AS}")


def _parse_text(content: str, path: Path, options: Options, note: Note) -> pd.DataFrame:
    suffix, inside = path.suffix.lower(), inside_fence(content)
    if suffix in DELIMITED:
        delimiter = "\t" if suffix == ".tsv" else None
        return read_delimited(inside or content, path.name, options, delimiter, note)
    if suffix in JSON:
        return read_json(inside or content, path.name, options, note)
    if inside is not None:
        content = inside.lstrip("\r\n")
    if suffix in REFERENCES or is_tagged(content):
        return read_references(content, path.name)
    lines = LINE_END.split(content.rstrip("\r\n"))
    first = options.header[0] if options.header else 0
    # A spreadsheet saves tab-separated tables as .txt.
    if lines[first + 1 :] and all("\t" in line.strip(" ")[1:] for line in lines[first : first + 2]):
        return read_delimited(content, path.name, options, "\t", note)
    if options.header:
        name = " - ".join(lines[i].strip() for i in options.header if i < len(lines))
        return pd.DataFrame({name or "text": lines[options.header[-1] + 1 :]})
    return pd.DataFrame({"text": lines})


def inside_fence(content: str) -> str | None:
    """Return the one Markdown code block that a file consists of, if it does, on the same lines."""
    if opening := _OPENING_FENCE.match(content):
        fence, rest = opening[1], content[opening.end() :].rstrip()
        inside = rest.removesuffix(fence)
        if inside.endswith(("\r", "\n")) and f"\n{fence}" not in inside:
            return "\n" * opening[0].count("\n") + inside
    return None
