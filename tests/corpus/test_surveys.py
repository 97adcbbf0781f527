"""Survey tools' exports, laid out as the tools write them, with model-written answers."""

import datetime
import json

import pandas as pd
import pyreadstat
import pytest

from corpus.exports import ANSWERS, delimited, read, saved, workbook
from samekind import InputError
from samekind.corpus.dictionary import value_labels, wording

WHY = "What went wrong with your last order?"
DAYS = [f"2026-03-{day:02} 10:00:00" for day in range(1, 9)]


@pytest.fixture(params=["csv", "tsv", "xlsx"])
def save(request, tmp_path):
    def save(rows):
        if request.param == "xlsx":
            return workbook(tmp_path, Sheet0=[[None if c == "" else c for c in r] for r in rows])
        if request.param == "tsv":
            return saved(tmp_path, delimited(rows, delimiter="\t"), "in.tsv", "utf-16")
        return saved(tmp_path, delimited(rows), encoding="utf-8-sig")

    return save


def qualtrics(n_header_rows=3):
    ids = ["startDate", "progress", "_recordId", "QID1", "QID7_TEXT"]
    header = [
        ["StartDate", "Progress", "ResponseId", "Q1", "Q7"],
        ["Start Date", "Progress", "Response ID", "How was it? - Selected Choice", WHY],
        [json.dumps({"ImportId": i, "timeZone": "Z"}, separators=(",", ":")) for i in ids],
    ]
    rows = [[DAYS[i], 100 - i, f"R_{i}x", ["Good", "Bad"][i % 2], t] for i, t in enumerate(ANSWERS)]
    return header[:n_header_rows] + rows


@pytest.mark.parametrize("n_header_rows", [2, 3])
@pytest.mark.parametrize("name", [None, "Q7", WHY.lower()])
def test_qualtrics_has_ids_for_names_and_keeps_the_wording(save, n_header_rows, name):
    frame, texts, notes = read(save(qualtrics(n_header_rows)), name)

    assert texts == ANSWERS
    assert list(frame) == ["StartDate", "Progress", "ResponseId", "Q1", "Q7"]
    assert frame["Progress"].tolist() == list(range(100, 92, -1))
    assert wording(frame) == {"Q1": "How was it? - Selected Choice", "Q7": WHY}
    assert f"rows 1 to {n_header_rows} are the header" in notes[-1]


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        pytest.param(qualtrics(), "QID7_TEXT", id="by import id"),
        pytest.param([row[-1:] for row in qualtrics()], None, id="one column"),
        pytest.param([row[2::2] for row in qualtrics(2)], None, id="no numbers"),
        pytest.param(qualtrics()[1:], WHY, id="ids deleted"),
        pytest.param([["Wave 2"], [], *qualtrics()], None, id="title"),
        pytest.param([["V1", "V2", "V3", "Q1", "Q7"], *qualtrics(2)[1:]], "Q7", id="legacy"),
    ],
)
def test_qualtrics_as_people_cut_it(save, rows, name):
    assert read(save(rows), name)[1] == ANSWERS


@pytest.mark.parametrize("first", [["StartDate", "Start Date"], ["StartDate", "Startdatum"]])
def test_numbered_and_repeated_questions_over_numbers_are_still_wording(save, first):
    questions = ["Timing - First Click"] * 2 + ["1. Age", "I did not like the shop at all"]
    questions += ["How likely are you to come again?", "Duration (in seconds)", "Your postcode"]
    header = [[first[0], *(f"Q{i}" for i in range(8))], [first[1], *questions, WHY]]

    rows = [[DAYS[i], *[i] * 7, text] for i, text in enumerate(ANSWERS)]

    assert read(save(header + rows))[1] == ANSWERS


def surveymonkey(n_options, open_ended="Open-Ended Response"):
    shops = [f"Shop {i}" for i in range(n_options)]
    return [
        ["Respondent ID", "Start Date", "Email", "Age", "Which shops?", *[""] * n_options, WHY],
        ["", "", "", "Response", *shops, "Other (please specify)", open_ended],
        *(
            [118 + i, DAYS[i], "", 20 + i, *(s * ((i + j) % 2) for j, s in enumerate(shops)), "", t]
            for i, t in enumerate(ANSWERS)
        ),
    ]


@pytest.mark.parametrize("n_options", [2, 40])
@pytest.mark.parametrize("name", [None, WHY])
def test_surveymonkeys_options_are_named_after_their_question(save, n_options, name):
    frame, texts, notes = read(save(surveymonkey(n_options)), name)

    assert texts == ANSWERS
    assert list(frame)[3:6] == ["Age", "Which shops? - Shop 0", "Which shops? - Shop 1"]
    assert list(frame)[-2:] == ["Which shops? - Other (please specify)", WHY]
    assert frame["Age"].tolist() == list(range(20, 28))
    assert "SurveyMonkey" in notes[-1]


def test_surveymonkeys_layout_is_known_in_another_language(save):
    rows = surveymonkey(3, "Respuesta abierta")
    rows[1][3:5] = "Respuesta", "1"

    assert read(save(rows), WHY)[1] == ANSWERS


def test_limesurveys_vv_export_has_its_codes_second_and_escapes_its_cells(tmp_path):
    rows = [
        ["Response ID", "Date submitted", "Start language", WHY],
        ["id", "submitdate", "startlanguage", "G01Q02"],
        *([i, DAYS[i], "en", t.replace("\n", "{newline}")] for i, t in enumerate(ANSWERS)),
        [8, "{question_not_shown}", "en", "{question_not_shown}"],
    ]

    frame, texts, _ = read(saved(tmp_path, delimited(rows, delimiter="\t")), "G01Q02")

    assert texts == [*ANSWERS, ""]
    assert wording(frame)["G01Q02"] == WHY


@pytest.mark.parametrize("name", ["G01Q02", WHY, f"G01Q02. {WHY}"])
def test_limesurveys_code_and_question_in_one_cell_each_name_the_column(save, name):
    header = ["id. Response ID", "G01Q01[SQ001]. Rate us [Speed]", f"G01Q02. {WHY}"]

    frame, texts, _ = read(save([header, *([i, 5, t] for i, t in enumerate(ANSWERS))]), name)

    assert (list(frame), texts) == (header, ANSWERS)


@pytest.mark.parametrize(
    "header",
    [
        pytest.param(["Timestamp", "Score", "Rate us [Speed]", WHY], id="Google Forms"),
        pytest.param(["Start time", "ID", "Name", f"{WHY}\xa0\n"], id="Microsoft Forms"),
    ],
)
def test_a_form_with_one_header_row_loses_no_answer(save, header):
    rows = [[DAYS[i], i, "anonymous", text] for i, text in enumerate(ANSWERS[4:] + ANSWERS[:4])]

    _, texts, notes = read(save([header, *rows]), WHY)

    assert texts == ANSWERS[4:] + ANSWERS[:4]
    assert not [note for note in notes if "header" in note]


def test_names_under_group_headings_stay_the_names(save):
    header = [["Customer", "", "Feedback", ""], ["id", "age", "score", "comment"]]

    frame, texts, _ = read(save([*header, *([i, 30, 4, t] for i, t in enumerate(ANSWERS))]))

    assert (list(frame), texts) == (header[1], ANSWERS)
    assert wording(frame)["comment"] == "Feedback - comment"


@pytest.mark.parametrize(
    "first",
    [
        ["n/a", "N/A", "Why so slow?"],
        ["Prefer not to say", "unknown", "It was all fine"],
        ["forty", "", "It was all fine"],
        ["forty", 3, "Comment"],
    ],
)
def test_an_odd_first_answer_is_no_header(save, first):
    rows = [["age", "score", "comment"], first, *([30, 4, text] for text in ANSWERS)]

    assert read(save(rows))[1] == [first[2], *ANSWERS]


def test_a_row_that_may_be_of_the_header_is_pointed_out(save):
    rows = [["id", "comment"], ["Their number", "Tell us more"], *enumerate(ANSWERS)]

    assert 'header="1-2"' in read(save(rows))[2][-1]
    assert read(save(rows), header="1-2")[1] == ANSWERS


@pytest.mark.parametrize(
    ("header", "first_name", "n_rows"),
    [
        (1, "StartDate", 10),
        (2, "Start Date", 9),
        ([1, 2, 3], "StartDate", 8),
        ("1-3", "StartDate", 8),
        ("none", "column 1", 11),
        (False, "column 1", 11),
    ],
)
def test_header_overrides_what_would_be_found(save, header, first_name, n_rows):
    frame, _, _ = read(save(qualtrics()), first_name, header=header)

    assert (frame.columns[0], len(frame)) == (first_name, n_rows)


@pytest.mark.parametrize(
    ("header", "message"),
    [(0, "from 1"), ([0, 1], "from 1"), ("top", "from 1"), (1.5, "from 1"), (99, "has 11 rows")],
)
def test_a_header_that_is_no_row_is_refused(save, header, message):
    with pytest.raises(InputError, match=message):
        read(save(qualtrics()), header=header)


@pytest.mark.parametrize("above", [[["Survey of May"], ["Comment"]], [["May survey"], [], [WHY]]])
def test_a_title_over_one_column_is_no_header(save, above):
    frame, texts, _ = read(save([*above, *([text] for text in ANSWERS)]))

    assert (list(frame), texts) == (above[-1], ANSWERS)


@pytest.mark.parametrize("rows", [[[text] for text in ANSWERS], list(enumerate(ANSWERS))])
def test_a_first_text_that_is_taken_as_the_header_is_pointed_out(save, rows):
    assert ANSWERS[0] in read(save(rows))[2][-1]
    assert read(save(rows), header="none")[1] == ANSWERS


def test_a_refusal_lists_the_open_questions_first_with_their_wording(save):
    closed = [f"Q{i}" for i in range(90)]
    header = [[*closed, "Q90", "Q91"], [*(f"Rate {q}" for q in closed), WHY, "Anything else?"]]
    rows = [[*[i] * 90, text, text + " at all"] for i, text in enumerate(ANSWERS)]

    with pytest.raises(InputError, match=r"are: 'Q91' \(Anything else\?\), 'Q90' \(What went"):
        read(save(header + rows))


def test_wording_that_fits_two_columns_is_refused(save):
    header = [["ResponseId", "Q1", "Q2"], ["Response ID", "Why?", "Why?"]]

    with pytest.raises(InputError, match=r"several columns.*'Q\d' \(Why\?\), 'Q\d'"):
        read(save([*header, *([i, t, t[:9]] for i, t in enumerate(ANSWERS))]), "Why?")


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_spss_and_stata_bring_their_labels(tmp_path, suffix):
    day = datetime.date(2026, 5, 1)
    data = {"region": [2, 1] * 4, "nps": [0, 10, 5, None] * 2, "day": [day] * 8, "q7": ANSWERS}
    labels = {"region": {1: "South", 2: "North"}, "nps": {0: "Never", 10: "Surely"}}
    getattr(pyreadstat, f"write_{suffix}")(
        pd.DataFrame(data),
        path := tmp_path / f"in.{suffix}",
        column_labels={"q7": WHY},
        variable_value_labels=labels,
    )

    frame, texts, _ = read(path, WHY)

    assert texts == ANSWERS
    assert frame.iloc[0].tolist()[:3] == ["North", 0, day]
    assert frame["region"].cat.categories.tolist() == ["South", "North"]
    assert str(frame["nps"].dtype) == "Int64"
    assert value_labels(frame) == labels


def test_waves_in_a_folder_keep_their_wording(tmp_path):
    for name in ("may.csv", "june.csv"):
        saved(tmp_path, delimited(qualtrics()), name)

    assert read(tmp_path, WHY)[1] == ANSWERS * 2


def test_a_list_without_a_header_keeps_the_commas_of_its_first_text(tmp_path):
    texts = ["slow, very slow", "fine", "late"]

    assert read(saved(tmp_path, "\n".join(texts)), header="none")[1] == texts


def test_a_row_of_units_is_of_the_header(save):
    rows = [["wait", "comment"], ["(minutes)", ""], *enumerate(ANSWERS)]

    assert read(save(rows))[1] == ANSWERS
