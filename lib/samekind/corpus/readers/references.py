"""Bibliographic records in RIS or in Web of Science's tagged text, a row each."""

import re
from typing import Any

import pandas as pd
import rispy

from samekind.corpus import limits
from samekind.corpus.dictionary import described
from samekind.corpus.readers.decoding import LINE_END
from samekind.corpus.readers.delimited import with_numbers
from samekind.errors import InputError

REFERENCES = (".ris", ".ciw")

# Some databases put a few lines about themselves before the first RIS record.
_RIS = re.compile(r"(?:[^\r\n]*(?:\r\n|\r|\n)){0,10}?TY  - \w+\s*[\r\n][A-Z]\w  -")
_WEB_OF_SCIENCE = re.compile(r"\s*(?:FN [^\r\n]*\s+VR [\d.]+\s+)?PT [A-Z]\s*[\r\n][A-Z]\w ")
_MEDLINE = re.compile(r"\s*PMID- \d+\s+[A-Z]{2,4} *- ")
# Databases differ in which of two RIS tags they use for these.
_SAME_FIELD = {"notes_abstract": "abstract", "primary_title": "title"}
# Web of Science has one of these on each line, though rispy does not count them as lists.
_ADDRESSES = "author_address"


def is_tagged(content: str) -> bool:
    """Return whether a text file is one of tagged records, going by its start."""
    return any(kind.match(content[:5000]) for kind in (_RIS, _WEB_OF_SCIENCE, _MEDLINE))


def read_references(content: str, name: str) -> pd.DataFrame:
    """Return a row for each record. Its abstract is its text or, in a file with none, its title."""
    if _MEDLINE.match(content):
        raise InputError(
            f"{name} is in PubMed's tagged format, which samekind does not read. Save it as RIS "
            "from a reference manager."
        )
    parser = rispy.WokParser if _WEB_OF_SCIENCE.match(content) else rispy.RisParser
    lines = [line for line in LINE_END.split(content) if line.strip()]
    n_records = sum(line[:3] == parser.START_TAG + " " for line in lines)
    limits.check_rows(n_records, name)
    # Every tag as a list and unknown tags allowed, or rispy would drop repeats or fail.
    mapping = {**parser.DEFAULT_MAPPING, parser.UNKNOWN_TAG: "unknown"}
    records = parser(mapping=mapping, list_tags=list(mapping)).parse("\n".join(lines))
    if not records or len(records) < n_records:
        raise InputError(
            f"{name} has {n_records:,} records that start with {parser.START_TAG}, and "
            f"{len(records):,} that end with ER. Export it again as RIS or as tagged plain text."
        )
    lists = {_ADDRESSES, *(mapping[tag] for tag in parser.DEFAULT_LIST_TAGS)}
    frame = pd.DataFrame([_row(record, lists) for record in records], dtype=object).fillna("")
    frame = with_numbers(frame)
    texts = [column for column in ("abstract", "title", "document_title") if column in frame]
    return described(frame, {column: {"is_text": True} for column in texts[:1]})


def _row(record: dict[str, Any], lists: set[str]) -> dict[str, str]:
    row: dict[str, str] = {}
    unknown = record.pop("unknown", {})
    for field, lines in (record | unknown).items():
        cell = lines if isinstance(lines, str) else ("; " if field in lists else " ").join(lines)
        same = _SAME_FIELD.get(field, field)
        row[field if same in record else same] = cell
    return row
