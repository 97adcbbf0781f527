"""The readers' real messages name only controls that the page has."""

import json

import pytest

from samekind import InputError
from samekind.corpus import read_table
from samekind_widgets.base.status import StatusLine

TEXTS = ["the parcel came two days late", "the driver was very kind", "it is much too dear"]
RECORDS = [{"text": text} for text in TEXTS]
LINES = "\n".join(TEXTS)


def said_of(file):
    messages = []
    try:
        read_table(file, None, None, messages.append)
    except InputError as refusal:
        messages.append(str(refusal))
    return " ".join(messages)


@pytest.mark.parametrize(
    ("name", "content", "on_start_page", "elsewhere"),
    [
        ("a.json", json.dumps({"a": RECORDS, "b": RECORDS}), "under Sheet", "a file of its own"),
        ("a.json", json.dumps({"a": RECORDS, "b": [{"n": 1}]}), "under Sheet", "of their own"),
        ("a.csv", f"text\n{LINES}\nle café était très cher", "under Encoding", "as UTF-8"),
        ("a.csv", f"\xef\xbb\xbftext\n{LINES}\ncafé", "under Encoding", "as UTF-8"),
        ("a.sav", "not SPSS", "under Encoding", "as UTF-8"),
        ("a.csv", LINES, "type none under Header rows", "put a row of column names"),
        ("a.csv", f"Survey,\n,\nid,text\n1,{TEXTS[0]}\n2,{TEXTS[1]}", "under Header", "first row"),
    ],
)
def test_advice_on_reading_fits_the_page(tmp_path, name, content, on_start_page, elsewhere):
    (file := tmp_path / name).write_bytes(content.encode("latin-1"))
    start, other = StatusLine(on_start_page=True), StatusLine()

    for line in (start, other):
        line.say("notes", said_of(file))

    assert on_start_page in start.value
    assert elsewhere in other.value
    assert on_start_page not in other.value
    assert "(--" not in start.value + other.value
