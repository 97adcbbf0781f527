"""Errors and notes keep their code and fields wherever they go."""

import json
import pickle

import pytest

from samekind import InputError, InputWarning
from samekind.errors import Message, UnclearInput, tell

NOTE = Message("No sheet {0}.", "no_sheet", way_out="Use sheet=.", sheet="{0}")


@pytest.mark.parametrize("kind", [Message, InputError, UnclearInput, InputWarning])
def test_code_and_fields_survive_pickling(kind):
    made = kind("No sheet {0}.", "no_sheet", way_out="Use sheet=.", sheet="{0}")

    copy = pickle.loads(pickle.dumps(made))

    assert type(copy) is kind
    assert str(copy) == "No sheet {0}. Use sheet=."
    assert (copy.code, copy.fields) == ("no_sheet", {"sheet": "{0}"})


def test_a_note_is_a_string():
    assert json.dumps([NOTE]) == '["No sheet {0}. Use sheet=."]'


def test_a_wrapped_error_keeps_its_code():
    outer = InputError(InputError(NOTE).message.prefixed("Row 3: "))

    assert str(outer) == "Row 3: No sheet {0}. Use sheet=."
    assert (outer.code, outer.fields) == ("no_sheet", {"sheet": "{0}"})
    assert str(outer).code == "no_sheet"
    assert outer.message.cause == "Row 3: No sheet {0}."


def test_a_warning_has_the_code_of_its_note():
    with pytest.warns(InputWarning) as caught:
        list(map(tell, [NOTE, "Plain."]))

    assert [warning.message.code for warning in caught] == ["no_sheet", "general"]


def test_a_note_about_a_file_keeps_its_name_apart():
    note = pickle.loads(pickle.dumps(NOTE.about("a: b.csv")))

    assert note == "a: b.csv: No sheet {0}. Use sheet=."
    assert (note.code, note.fields["file"], note.fields["detail"]) == ("no_sheet", "a: b.csv", NOTE)
    assert NOTE.fields == {"sheet": "{0}"}
