"""Tables as people save them give the same texts as a clean one."""

import datetime
import json

import pandas as pd
import pytest
import xlwt

from corpus.exports import delimited, read, saved, workbook
from samekind import InputError

ROWS = [
    ["007", "Le café était froid, et très cher"],
    ["008", 'They said "soon"; it never came'],
    ["009", "NA"],
    ["010", "First line\nsecond line of the same answer"],
    ["011", "None"],
]
HEADER = ["id", "comment"]
TEXTS = [text for _, text in ROWS]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_delimiters_encodings_and_line_ends(tmp_path, delimiter, encoding, line_end):
    content = delimited([HEADER, *ROWS], delimiter=delimiter, lineterminator="\r\n")
    content = content.replace("\r\n", line_end)

    frame, _, _ = read(saved(tmp_path, content, encoding=encoding))

    assert frame.to_dict("split", index=False) == {"columns": HEADER, "data": ROWS}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le"])
@pytest.mark.parametrize("word", ["鄂按介拜", "魑魅魍魉", "웽섭잖", "Лопе", "é"])
def test_a_few_rare_letters_in_english_are_read_as_unicode(support, tmp_path, word, encoding):
    rows = support.head(12).to_numpy().tolist()
    rows[0][1] += f" {word}"
    content = delimited([support.columns, *rows], lineterminator="\n")

    _, texts, notes = read(saved(tmp_path, content, encoding=encoding))

    assert texts == [row[1] for row in rows]
    assert len(notes) == (encoding == "utf-16-le")


def test_chinese_in_gb18030_is_read_and_the_user_is_told(tmp_path):
    content = "编号,内容\n1,快递太慢了\n2,质量很好，下次再买\n"

    _, texts, notes = read(saved(tmp_path, content, encoding="gb18030"))

    assert texts == ["快递太慢了", "质量很好，下次再买"]
    assert "gb18030" in notes[0]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("text_column", [None, "comment"])
@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([["Survey of May"], [], HEADER, *ROWS], id="title"),
        pytest.param(
            [["Survey", ""], ["Comment", ""], ["", ""], HEADER, *ROWS], id="padded titles"
        ),
        pytest.param([["Report:", "May"], ["By:", "Ada"], [], HEADER, *ROWS], id="captions"),
        pytest.param([["Exported", "2026-05-01"], HEADER, *ROWS], id="dated caption"),
        pytest.param([[], HEADER, *ROWS[:2], [], ["", ""], *ROWS[2:], []], id="blank rows"),
        pytest.param([["ID", "  Comment "], *ROWS], id="header case and spaces"),
        pytest.param([["", "comment"], *ROWS], id="missing name"),
        pytest.param([["comment", "comment"], *(row[::-1] for row in ROWS)], id="repeated name"),
        pytest.param([["", *row] for row in [HEADER, *ROWS]], id="blank first column"),
    ],
)
def test_layouts(tmp_path, kind, text_column, rows):
    path = saved(tmp_path, delimited(rows)) if kind == "csv" else workbook(tmp_path, Data=rows)

    frame, texts, _ = read(path, text_column)

    assert texts == TEXTS
    assert frame.shape == (5, 2)


def test_the_one_column_of_free_text_is_found_among_sixty(tmp_path):
    header = [f"q{i}" for i in range(58)] + ["email", "anything else?"]
    rows = [["Strongly agree"] * 58 + [f"user{n}@example.org", text] for n, text in ROWS]

    assert read(saved(tmp_path, delimited([header, *rows])))[1] == TEXTS


def test_a_column_called_text_is_taken_if_it_has_codes_and_no_words(tmp_path):
    rows = [["E404 X200", "North"], ["E500 X310 P1", "South"]]

    assert read(saved(tmp_path, delimited([["text", "region"], *rows])))[1] == [t for t, _ in rows]


@pytest.mark.parametrize("cell", ["17", "a1b2c3", "2026-01-02 10:00"])
def test_a_column_called_text_is_passed_over_if_it_has_ids_numbers_or_dates(tmp_path, cell):
    rows = [[cell, text] for text in TEXTS]

    assert read(saved(tmp_path, delimited([["text", "comment"], *rows])))[1] == TEXTS


def test_two_columns_of_free_text_are_listed(tmp_path):
    path = saved(tmp_path, delimited([["liked", "disliked"], *zip(TEXTS, TEXTS, strict=True)]))

    with pytest.raises(InputError, match=r"text_column.*'liked', 'disliked'"):
        read(path)
    with pytest.raises(InputError, match=r"no column 'text'.*'liked', 'disliked'"):
        read(path, "text")


@pytest.mark.parametrize(
    "texts",
    [
        ["slow, very slow", "fine", "", "late, wet, torn", "ok"],
        ["slow, very slow", "late, wet"],
        ['not "fast" shipping', 'a 5" screen'],
    ],
)
def test_one_column_typed_without_quotes(tmp_path, texts):
    assert read(saved(tmp_path, "\n".join(["comment", *texts])))[1] == texts


def test_numbers_become_numbers_only_where_they_can_be_typed_back(tmp_path):
    content = "zip,age,score,price,text\n01234,7,0.5,1.50,late parcel\n99999,,2.25,2.00,bad box\n"

    frame, _, _ = read(saved(tmp_path, content))

    assert frame.iloc[0].tolist() == ["01234", 7, 0.5, "1.50", "late parcel"]
    assert frame.to_csv(index=False, lineterminator="\n") == content


def test_a_workbooks_cells_keep_their_types(tmp_path):
    day = datetime.date(2026, 5, 1)
    rows = [["n", "day", "text"], [1, day, "the parcel was late"], [None, day, 42]]

    frame, _, _ = read(workbook(tmp_path, Data=rows))

    assert frame.iloc[0].tolist() == [1, day, "the parcel was late"]
    assert str(frame["n"].dtype) == "Int64"
    assert frame["text"][1] == 42


def test_the_sheet_that_holds_the_texts_is_found_or_else_asked_for(tmp_path):
    _, texts, notes = read(workbook(tmp_path, About=[["Version"], ["May"]], Data=[HEADER, *ROWS]))
    assert texts == TEXTS
    assert "'Data'" in notes[0]

    path = workbook(tmp_path, May=[HEADER, *ROWS], June=[HEADER, *ROWS[:4]])
    with pytest.raises(InputError, match=r"--sheet.*'May', 'June'"):
        read(path)
    assert read(path, sheet="june")[1] == TEXTS[:4]


def test_xls_and_ods_give_what_xlsx_gives(tmp_path):
    rows = [["Survey of May", None], [None, None], HEADER, *ROWS]
    old_sheet = (old_book := xlwt.Workbook()).add_sheet("Answers")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            old_sheet.write(i, j, cell)
    old_book.save(tmp_path / "in.xls")
    pd.DataFrame(rows).to_excel(tmp_path / "in.ods", header=False, index=False, engine="odf")

    for name in ("in.xls", "in.ods"):
        assert read(tmp_path / name)[0].to_numpy().tolist() == ROWS


def test_other_formats(tmp_path):
    frame = pd.DataFrame(ROWS, columns=HEADER)
    frame.to_parquet(tmp_path / "in.parquet")
    records = frame.to_dict("records")
    paths = [
        tmp_path / "in.parquet",
        saved(tmp_path, "\r\n\n".join(map(json.dumps, records)), "in.jsonl", "utf-8-sig"),
        saved(tmp_path, json.dumps(records, indent=2), "in.json"),
        saved(tmp_path, delimited([HEADER, *ROWS], delimiter="\t"), "IN.TSV"),
        saved(tmp_path, delimited([HEADER, *ROWS], delimiter="\t"), "excel.txt", "utf-16"),
        saved(tmp_path, "sep=;\n" + delimited([HEADER, *ROWS], delimiter=";")),
    ]

    for path in paths:
        assert read(path)[0].to_numpy().tolist() == ROWS, path.name


def test_a_text_file_has_a_text_on_each_line(tmp_path):
    assert read(saved(tmp_path, "one, two\r\n\r\nthree\r\n", "in.txt"))[1] == [
        "one, two",
        "",
        "three",
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("in.csv", ["id,text", "1,late parcel", "2,torn box"]),
        ("in.csv", ["text", "late parcel", "torn box"]),
        ("in.tsv", ["id\ttext", "1\tlate parcel", "2\ttorn box"]),
        ("in.txt", ["id\ttext", "1\tlate parcel", "2\ttorn box"]),
        ("in.md", ["late parcel", "torn box"]),
        ("in.json", ['["late parcel",', '"torn box"]']),
    ],
)
def test_a_code_fence_round_the_whole_file_is_no_data(tmp_path, name, lines, line_end):
    content = line_end.join(["```" + name[3:], *lines, "```", ""])

    _, texts, notes = read(saved(tmp_path, content, name))

    assert (texts, notes) == (["late parcel", "torn box"], [])


def test_fences_among_the_texts_are_texts(tmp_path):
    lines = ["```", "one", "```", "two", "```", "three", "```"]

    assert read(saved(tmp_path, "\n".join(lines), "in.txt"))[1] == lines


def test_a_folder_is_read_in_one_order_on_every_system(tmp_path):
    for name in ["a.txt", "B.txt", "a/z.txt", "~$a.txt", "__MACOSX/._a.txt"]:
        saved(tmp_path, name, name)

    assert read(tmp_path, "text")[1] == ["B.txt", "a/z.txt", "a.txt"]


def test_a_folder_of_documents_has_a_text_in_each_file(tmp_path):
    for name in ["b.txt", "sub/a.md", ".hidden.txt", "photo.png"]:
        saved(tmp_path, f"all of\n{name}", name)

    frame, texts, notes = read(tmp_path)

    assert frame["file"].tolist() == ["b.txt", "sub/a.md"]
    assert texts == ["all of\nb.txt", "all of\nsub/a.md"]
    assert "photo.png" in notes[0]


def test_a_folder_of_tables_has_the_rows_of_them_all(tmp_path):
    saved(tmp_path, delimited([HEADER, *ROWS[:2]]), "a.csv")
    workbook(tmp_path, Data=[["ID", "Comment"], *ROWS[2:]])

    frame, texts, _ = read(tmp_path)

    assert texts == TEXTS
    assert frame["file"].tolist() == ["a.csv"] * 2 + ["in.xlsx"] * 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "", "no rows"),
        ("in.csv", "id,text\n", "no rows"),
        ("in.csv", "id,text\n1,\n2, \n", "every row of the column 'text' is empty"),
        ("in.csv", 'id,text\n1,ok\n2,"never closed\n3,lost\n', "line 3: a double quote"),
        ("in.csv", 'text\nok\n"Fast" shipping was not\n', "line 3: a double quote"),
        ("in.csv", "id,text\n1,ok\n2,fine\n3,a bare, comma\n4,good\n", "line 4: 3 cells"),
        ("in.csv", "\n```\nid,text\n1,ok\n2,fine\n3,a, b\n4,good\n```", "line 6: 3 cells"),
        ("in.jsonl", '{"text": "ok"}\n{"text": oops}\n', "line 2: this is not JSON"),
        ("in.xlsx", "id,text\n", "cannot be read as a workbook"),
        ("in.parquet", "id,text\n", "cannot be read as Parquet"),
        ("in.pdf", "%PDF", r"Save it as one of these: \.csv"),
    ],
)
def test_unusable_files_get_their_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, content, name))


@pytest.mark.parametrize("path", ["missing.csv", "a text, not a path " * 100, "a\0b"])
def test_a_string_that_is_no_path_is_refused(path):
    with pytest.raises(InputError, match="Texts themselves go in a list"):
        read(path)
