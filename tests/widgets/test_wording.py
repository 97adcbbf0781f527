"""The library's real messages name only controls that the page has."""

import json

import pytest

from chat_server import failure
from samekind import InputError, LanguageModel, Study
from samekind.corpus import read_table
from samekind.errors import Message
from samekind.features import coverage, encoders, hub
from samekind_widgets.base.status import StatusLine

TEXTS = ["the parcel came two days late", "the driver was very kind", "it is much too dear"]
RECORDS = [{"text": text} for text in TEXTS]
LINES = "\n".join(TEXTS)
NUMBERED = "\n".join(f"{i},{text}" for i, text in enumerate(TEXTS))


def said_of(file):
    messages = []
    try:
        read_table(file, None, None, messages.append)
    except InputError as refusal:
        messages.append(refusal.message)
    return messages


@pytest.mark.parametrize(
    ("name", "content", "on_start_page", "elsewhere"),
    [
        ("a.json", json.dumps({"a": RECORDS, "b": RECORDS}), "under Sheet", "a file of its own"),
        ("a.json", json.dumps({"a": RECORDS, "b": [{"n": 1}]}), "under Sheet", "of their own"),
        ("a.csv", f"text\n{LINES}\nle café était très cher", "under Encoding", "as UTF-8"),
        ("a.csv", f"\xef\xbb\xbftext\n{LINES}\ncafé", "under Encoding", "as UTF-8"),
        ("a.csv", f"id,text\nNumber,Say more\n{NUMBERED}", "type 1-2 under", "header one row"),
        ("a.sav", "not SPSS", "under Encoding", "as UTF-8"),
        ("a.csv", LINES, "type none under Header rows", "put a row of column names"),
        ("a.csv", f"Survey,\n,\nid,text\n1,{TEXTS[0]}\n2,{TEXTS[1]}", "under Header", "first row"),
    ],
)
def test_advice_on_reading_fits_the_page(tmp_path, name, content, on_start_page, elsewhere):
    (file := tmp_path / name).write_bytes(content.encode("latin-1"))
    start, other = StatusLine(on_start_page=True), StatusLine()

    for line in (start, other):
        line.say("notes", *said_of(file))

    assert on_start_page in start.value
    assert elsewhere in other.value
    assert on_start_page not in other.value
    assert "(--" not in start.value + other.value


def shown(action):
    """Return what a page says of an action's error."""
    with pytest.raises(InputError) as raised:
        action()
    (line := StatusLine()).fail(raised.value)
    return line.value


def test_a_users_braces_tags_and_argument_names_stay_text():
    rows = [{"{cause} <b>": text, "n_clusters {0}": text} for text in TEXTS]

    said = shown(lambda: Study(rows))

    assert "{cause} &lt;b&gt;" in said
    assert "n_clusters {0}" in said
    assert "text_column" not in said


def test_a_note_about_one_file_of_a_folder_keeps_its_advice(tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_bytes("Le café était très cher, et déjà froid".encode("cp1252"))

    (line := StatusLine(on_start_page=True)).say("notes", *said_of(tmp_path))

    assert "2 files not in UTF-8" in line.value
    assert "under Encoding" in line.value


def test_the_notes_of_a_new_study_name_no_argument():
    texts = [f"{text} {i} https://example.org" for text in TEXTS for i in range(3)]
    notes = Study([*texts, ""], encoder="tfidf").notes
    notes += [coverage.note(model, ["sw"]) for model in (encoders.ENGLISH, encoders.MULTILINGUAL)]

    (line := StatusLine()).say("notes", *notes)

    assert "1 row of 10 had no text: kept, in no group." in line.value
    assert "The texts are kept as they are." in line.value
    assert line.value.count("under Language") == 2
    assert not [name for name in ("clean=", "encoder=") if name in line.value]


def test_a_missing_model_points_to_the_start_page(monkeypatch, tmp_path):
    monkeypatch.setattr(hub, "loaded", lambda *_: (tmp_path / "no model").read_bytes())

    said = shown(lambda: encoders.load("made/up"))

    assert "could not be loaded" in said
    assert "under Language" in said
    assert "--encoder" not in said


def test_a_servers_limit_names_no_argument(study, server):
    server.script = lambda _: failure(429)

    said = shown(lambda: study.run(LanguageModel("small", server.url, max_retries=0), 20))

    assert "Wait, and try again" in said
    assert "concurrency" not in said


def test_advice_for_code_is_left_out_where_a_screen_has_none_of_its_own():
    (line := StatusLine()).say("notes", Message("Too {dear}.", "new", way_out="Give price=0."))

    assert ">Too {dear}.<" in line.value
