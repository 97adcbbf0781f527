"""Encodings, workbooks, JSON, archives, records, documents and data sets, with made-up texts."""

import datetime
import gzip
import json
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pandas as pd
import polars
import pyarrow.parquet
import pytest
from docx.oxml import OxmlElement

from corpus.exports import ANSWERS, delimited, read, saved, workbook
from samekind import InputError, Study
from samekind.corpus import limits
from samekind.corpus.readers.sheets import sheet_names

TABLE = [["id", "comment"], *enumerate(ANSWERS)]
CSV = delimited(TABLE)

# Encodings


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("cp932", "電車が三十分も遅れました|駅員さんの説明が丁寧でした|座席が狭くて疲れます"),
        ("cp949", "기차가 삼십 분 늦었습니다|직원이 친절하게 설명했어요|좌석이 좁아서 불편합니다"),
        ("cp1251", "Поезд опоздал на полчаса|Проводник всё объяснил|Сиденья слишком узкие"),
        ("cp1254", "Tren yarım saat gecikti|Görevli çok yardımcı oldu|Koltuklar sıkışık değil"),
        ("cp1250", "Pociąg spóźnił się pół godziny|Obsługa była miła|Siedzenia są zbyt wąskie"),
    ],
)
def test_excels_code_pages_are_read_and_named(tmp_path, encoding, texts):
    content = delimited([["id", "text"], *enumerate(texts.split("|"))])

    _, found, (note,) = read(saved(tmp_path, content, encoding=encoding))

    assert found == texts.split("|")
    assert f"read as {encoding}" in note
    assert "--encoding" in note


def test_a_named_encoding_is_used_without_a_note(tmp_path):
    path = saved(tmp_path, "text\nÅs\n", encoding="mac_roman")

    assert read(path, encoding="mac-roman")[1:] == (["Ås"], [])
    with pytest.raises(InputError, match="no encoding 'rot13'"):
        read(path, encoding="rot13")


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_damaged_byte_is_refused_by_its_line(tmp_path, mark, line_end):
    lines = [mark + b"text", "très tard".encode(), b"\xc3 bad", b"fine"]
    (path := tmp_path / "in.csv").write_bytes(line_end.join(lines))

    with pytest.raises(InputError, match="line 3: the byte 0xC3"):
        read(path, encoding="utf-8-sig")


@pytest.mark.parametrize("n_damaged", [1, 3])
@pytest.mark.parametrize("every", [1, 40])
@pytest.mark.parametrize(
    "text",
    ["Très déçu du café", "It’s late", "Late 😀", "Поезд опоздал", "快递太慢了", "تأخر الطلب"],
)
def test_damaged_utf8_is_not_read_as_a_code_page(tmp_path, text, every, n_damaged):
    lines = [(ANSWERS[0] if i % every else text).encode() for i in range(200)]
    for i in range(n_damaged):
        lines[101 + i] += b"\xe9"
    (path := tmp_path / "in.txt").write_bytes(b"\n".join(lines))

    with pytest.raises(InputError, match="line 102: the byte 0xE9 is not valid in utf-8"):
        read(path)


def test_a_few_texts_that_were_garbled_earlier_do_not_get_a_code_page_refused(tmp_path):
    texts = ["It’s late, and the café was closed"] * 19 + ["It wasnâ€™t there"]

    assert read(saved(tmp_path, "\n".join(texts), "in.txt", "cp1252"))[1] == texts


def test_a_letter_far_into_a_file_decides_its_encoding(tmp_path):
    path = saved(tmp_path, "late parcel\n" * 30_000 + "très déçu", "in.txt")

    assert read(path)[1][-1] == "très déçu"


@pytest.mark.parametrize("option", [{"sheet": "Data"}, {"header": 1}])
def test_an_option_that_does_not_apply_is_pointed_out(tmp_path, option):
    path = saved(tmp_path, CSV) if "sheet" in option else saved(tmp_path, '["a"]', "in.json")

    assert "does not apply" in read(path, **option)[2][0]


# Workbooks


def edited(tmp_path, edit, **sheets):
    book = openpyxl.load_workbook(path := workbook(tmp_path, **sheets or {"Data": TABLE}))
    edit(book if sheets else book["Data"])
    book.save(path)
    return path


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_not_chosen_over_one_in_sight(tmp_path, state):
    def hide(book):
        book["Old"].sheet_state = state

    path = edited(tmp_path, hide, Data=TABLE[:3], Old=TABLE)

    assert read(path)[1] == ANSWERS[:2]
    assert read(path, sheet="Old")[1] == ANSWERS
    assert ("Old" in sheet_names(path)) == (state == "hidden")


def test_a_cell_merged_over_rows_is_in_each_of_them(tmp_path):
    path = edited(tmp_path, lambda sheet: sheet.merge_cells("A3:A5"))

    assert read(path)[0]["id"].tolist() == [0, 1, 1, 1, 4, 5, 6, 7]


def test_error_cells_are_named(tmp_path):
    _, texts, notes = read(edited(tmp_path, lambda sheet: sheet.cell(3, 2, "#NAME?")))

    assert pd.isna(texts[1])
    assert "B3 (#NAME?)" in notes[0]


def test_formulas_that_were_never_calculated_are_pointed_out(tmp_path):
    _, texts, notes = read(edited(tmp_path, lambda sheet: sheet.cell(3, 2, "=B2")))

    assert pd.isna(texts[1])
    assert "formulas were never calculated" in notes[0]


@pytest.mark.parametrize(("shape", "shown"), [("00000", "00007"), (r"000\-00", "000-07")])
def test_numbers_padded_by_their_format_keep_their_zeros(tmp_path, shape, shown):
    def pad(sheet):
        for cell in sheet["A"]:
            cell.number_format = shape

    assert read(edited(tmp_path, pad))[0]["id"][7] == shown


def test_fills_in_far_cells_do_not_make_a_sheet_too_large(tmp_path):
    def fill(sheet):
        sheet["XFD1"].fill = sheet["A13001"].fill = openpyxl.styles.PatternFill("solid", "FFFF00")

    assert read(edited(tmp_path, fill))[1] == ANSWERS


# JSON

TICKETS = [
    {"id": i, "description": text, "via": {"channel": "web"}, "tags": ["a", "b"]}
    for i, text in enumerate(ANSWERS)
]
FRAME = pd.DataFrame(TABLE[1:], columns=TABLE[0])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"tickets": TICKETS, "users": [{"name": "Ada Sample"}], "next_page": None}),
        json.dumps({"status": "All of the records were found", "data": {"items": TICKETS}}),
        json.dumps({"hits": {"total": 8, "hits": [{"_source": t} for t in TICKETS]}}),
        json.dumps({"issues": [{"key": "A-1", "fields": {"body": t}} for t in ANSWERS]}),
        json.dumps({"answers": ANSWERS}),
        json.dumps({f"r{ticket['id']}": ticket for ticket in TICKETS}),
        json.dumps(FRAME.to_dict("list")),
        "\n".join(json.dumps({"page": i, "tickets": TICKETS[i : i + 4]}) for i in (0, 4)),
        *(FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table")),
    ],
    ids=lambda content: content[:24],
)
def test_records_are_found_wherever_json_has_them(tmp_path, content):
    assert read(saved(tmp_path, content, "in.json"))[1] == ANSWERS


@pytest.mark.parametrize("texts", [ANSWERS, ANSWERS[:1], ["too slow", "fine"]])
def test_a_records_own_lists_are_no_rows(tmp_path, texts):
    records = [{"body": text, "tags": ["web"], "seen": [{"by": "ada"}]} for text in texts]

    assert read(saved(tmp_path, "\n".join(map(json.dumps, records)), "in.jsonl"))[1] == texts


def test_a_message_beside_short_records_is_not_taken_for_the_text(tmp_path):
    page = {"message": "It all went as it should", "reviews": [{"body": w} for w in "abc"]}

    assert read(saved(tmp_path, json.dumps(page), "in.json"))[1] == ["a", "b", "c"]


def test_nested_fields_have_dotted_names_and_do_not_crowd_out_a_records_own_text(tmp_path):
    records = [{"body": text, "user": {"about": {"bio": text[::-1]}}} for text in ANSWERS]
    path = saved(tmp_path, json.dumps(records), "in.json")

    assert read(path)[1] == ANSWERS
    assert (
        read(path, "user.about.bio")[1] == read(path, "bio")[1] == [text[::-1] for text in ANSWERS]
    )


def test_a_long_nested_id_keeps_its_digits_where_other_records_lack_it(tmp_path):
    records = [{"text": ANSWERS[0], "parent": {"id": 2**60 + 1}}, {"text": ANSWERS[1]}]

    frame, _, _ = read(saved(tmp_path, json.dumps(records), "in.json"))

    assert int(frame["parent.id"][0]) == 2**60 + 1


def test_two_keys_with_texts_are_listed_and_can_be_named(tmp_path):
    path = saved(tmp_path, json.dumps({"open": TICKETS[:4], "closed": TICKETS[4:]}), "in.json")

    with pytest.raises(InputError, match=r"--sheet.*'open', 'closed'"):
        read(path)
    assert read(path, sheet="closed")[1] == ANSWERS[4:]


# Archives


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_an_archive_gives_what_its_contents_give(tmp_path):
    (tmp_path / "in.csv.gz").write_bytes(gzip.compress(CSV.encode()))
    members = {"May survey/in.csv": CSV, "__MACOSX/._in.csv": "junk"}

    for path in (tmp_path / "in.csv.gz", zipped(tmp_path / "in.csv.zip", members)):
        pd.testing.assert_frame_equal(read(path)[0], FRAME)
    documents = {f"{i}.txt": text for i, text in enumerate(ANSWERS)}
    assert read(zipped(tmp_path / "all.zip", documents))[1] == ANSWERS


def test_a_folder_of_archives_is_unpacked_unless_it_has_plain_tables(tmp_path):
    for name in ("a.csv.gz", "b.csv.gz"):
        (tmp_path / name).write_bytes(gzip.compress(CSV.encode()))
    assert read(tmp_path)[1] == ANSWERS * 2

    saved(tmp_path, CSV, "a.csv")
    assert read(tmp_path)[1] == ANSWERS


def test_an_archive_past_the_limit_or_cut_short_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    (tmp_path / "big.csv.gz").write_bytes(gzip.compress(b"a\n" * 10_000))
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(CSV.encode())[:-20])

    for path in (tmp_path / "big.csv.gz", zipped(tmp_path / "big.zip", {"a.csv": "a\n" * 10_000})):
        with pytest.raises(InputError, match="unpacked, which is the limit"):
            read(path)
    with pytest.raises(InputError, match=r"cut\.csv\.gz cannot be unpacked"):
        read(tmp_path / "cut.csv.gz")


# Bibliographic records

RIS = (
    "TY  - JOUR\r\nAU  - Ash, A.\r\nAU  - Birch, B.\r\nT1  - On the queues of small shops\r\n"
    "N2  - Queues grow\r\nat noon.\r\nPY  - 2021\r\nZZ  - own\r\nER  - \r\n\r\n"
)
WEB_OF_SCIENCE = (
    "PT J\nAU Ash, A.\n   Birch, B.\nTI On the queues of\n   small shops\nAB Queues grow\n"
    "   at noon.\nC3 Made-up University\nPY 2021\nER\n\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.ris", RIS * 3),
        ("in.txt", "Provider: Made-up\r\n\r\n" + RIS * 3),
        ("savedrecs.txt", f"FN Made-up Index\nVR 1.0\n{WEB_OF_SCIENCE * 3}EF"),
    ],
    ids=["ris", "ris in txt", "web of science"],
)
def test_a_record_is_a_row_and_its_abstract_the_text(tmp_path, name, content):
    frame, texts, _ = read(saved(tmp_path, content, name, "utf-8-sig"))

    assert texts == ["Queues grow at noon."] * 3
    assert {"Ash, A.; Birch, B.", "On the queues of small shops", 2021} <= set(frame.iloc[0])
    saved(tmp_path, content, f"more {name}")
    assert read(tmp_path)[1] == texts * 2


def test_a_record_that_is_cut_short_is_not_dropped_in_silence(tmp_path):
    with pytest.raises(InputError, match="2 records that start with TY, and 1 that end"):
        read(saved(tmp_path, RIS + RIS[:60], "in.ris"))


# Documents


def pdf(text, answer=None):
    """Return a PDF of one page. PDFium finds its objects without a table of offsets."""
    stream = f"BT /F 12 Tf 20 700 Td ({text}) Tj ET"
    form, field = ("/AcroForm<</Fields[5 0 R]>>", "/Annots[5 0 R]") if answer else ("", "")
    return (
        f"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R{form}>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page{field}/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources"
        "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\n"
        f"5 0 obj<</Type/Annot/Subtype/Widget/FT/Tx/T(q1)/V({answer})/F 4"
        "/Rect[20 600 400 640]/DA(/Helv 12 Tf 0 g)>>endobj\n"
        "trailer<</Root 1 0 R>>\n%%EOF"
    )


def test_each_kind_of_document_is_one_text(tmp_path):
    word = docx.Document()
    paragraph = word.add_paragraph("The café was ")
    paragraph._p.append(tracked := OxmlElement("w:ins"))
    tracked.append(paragraph.add_run("closed")._r)
    word.add_table(1, 1).cell(0, 0).text = "in a table"
    word.save(tmp_path / "a.docx")
    saved(tmp_path, pdf("The bill is wrong"), "b.pdf")
    page = "<title>No</title><script>no()</script><p>Un<b>kind</b>\n staff</p><p>&amp; slow<br>too"
    saved(tmp_path, page, "c.html")
    mail = EmailMessage()
    mail["Subject"], mail["Date"] = "Отзыв", "Fri, 01 May 2026 09:30:00 +0300"
    mail.set_content("<p>Очень долго</p>", subtype="html", charset="koi8-r")
    mail.add_attachment("not the text", filename="log.txt")
    (tmp_path / "d.eml").write_bytes(b"From: cut@\n" + bytes(mail))

    frame, texts, notes = read(tmp_path)

    assert texts == [
        "The café was closed\nin a table",
        "The bill is wrong",
        "Unkind staff\n& slow\ntoo",
        "Очень долго",
    ]
    assert frame.loc[3, ["subject", "date"]].tolist() == ["Отзыв", pd.Timestamp("2026-05-01 09:30")]
    assert notes == []


def test_the_answers_in_a_pdf_form_are_read(tmp_path):
    saved(tmp_path, pdf("What went wrong?", "The bill"), "a.pdf")

    assert read(tmp_path)[1] == ["What went wrong?\nThe bill"]


def test_what_a_document_does_not_show_is_not_read(tmp_path):
    word = docx.Document()
    paragraph = word.add_paragraph("Slow")
    paragraph.add_run(" secret").font.hidden = True
    paragraph.add_run(" staff").font.hidden = False
    paragraph._p.append(field := OxmlElement("w:sdt"))
    field.extend([about := OxmlElement("w:sdtPr"), content := OxmlElement("w:sdtContent")])
    about.append(OxmlElement("w:showingPlcHdr"))
    content.append(paragraph.add_run("Click or tap here to enter text.")._r)
    word.save(tmp_path / "a.docx")
    page = '<p><ruby>駅<rt>えき</rt></ruby><i hidden>a<b hidden>b</b></i><i style="DISPLAY: none">c'
    saved(tmp_path, page, "b.html")

    assert read(tmp_path)[1] == ["Slow staff", "駅"]


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("gb2312", "gb18030", "朱镕基"),
        ("Shift_JIS", "cp932", "①遅い"),
        ("ks_c_5601-1987", "cp949", "똠얌꿍"),
        ("iso-8859-8-i", "iso-8859-8", "שלום"),
        ("windows-874", "cp874", "ช้ามาก"),
        ("iso-2022-jp", "iso-2022-jp", "遅い"),
        ("iso-8859-2", "iso-8859-2", "Świetna"),
        ("iso-8859-2", "utf-8", "Świetna"),
        ("made-up", "utf-8", "Świetna"),
    ],
)
def test_mail_and_pages_are_read_in_the_charset_that_their_label_means(
    tmp_path, label, encoding, text
):
    head = f"Subject: x\nContent-Type: text/plain; charset={label}\n\n"
    (tmp_path / "a.eml").write_bytes((head + text).encode(encoding))
    (tmp_path / "b.html").write_bytes(f'<meta charset="{label}"><p>{text}'.encode(encoding))

    assert read(tmp_path)[1:] == ([text, text], [])


def test_damaged_and_scanned_documents_keep_their_rows_and_are_named(tmp_path):
    contents = {"a.pdf": pdf("Fine"), "b.pdf": pdf(""), "c.pdf": "junk", "d.docx": "junk"}
    for name, content in contents.items():
        saved(tmp_path, content, name)

    _, texts, notes = read(tmp_path)

    assert texts == ["Fine", "", "", ""]
    assert "c.pdf" in notes[0]
    assert "d.docx" in notes[0]
    assert "OCR: b.pdf" in notes[1]


def test_a_few_documents_beside_a_table_do_not_replace_it(tmp_path):
    saved(tmp_path, CSV)
    for name in ("questionnaire.pdf", "briefing.pdf"):
        saved(tmp_path, pdf("About the survey"), name)

    assert read(tmp_path)[1] == ANSWERS


# Folders and tables in memory


@pytest.mark.parametrize("kind", ["table", "documents"])
def test_what_was_exported_into_the_input_folder_is_not_read_again(tmp_path, kind):
    for name, content in ({"in.csv": CSV} if kind == "table" else {"a.txt": "late box"}).items():
        saved(tmp_path, content, name)
    study = Study(tmp_path, encoder="tfidf")
    before = read(tmp_path)[1]
    study.export(tmp_path / "out.xlsx")
    study.export(tmp_path / "out.csv")
    study.report(tmp_path / "report.html", positions=study.positions(quick=True))

    assert read(tmp_path)[1] == before


def parquet(path, texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame({"text": texts}).to_parquet(path)


def test_hive_folders_give_their_columns(tmp_path):
    parquet(tmp_path / "year=2025/shop=Caf%C3%A9/0.parquet", ANSWERS[:1])
    parquet(tmp_path / "year=2026/shop=Deli/0.parquet", ANSWERS[1:3])

    frame, _, _ = read(tmp_path)

    assert frame[["year", "shop"]].to_numpy().tolist() == [[2025, "Café"], *[[2026, "Deli"]] * 2]


@pytest.mark.parametrize("given", [".", "table", "table/year=2026"])
@pytest.mark.parametrize(
    ("kind", "log"),
    [
        ("Delta", f"_delta_log/{0:020}.json"),
        ("Delta", f"_delta_log/{10:020}.checkpoint.parquet"),
        ("Iceberg", "metadata/v1.metadata.json"),
        ("Hudi", ".hoodie/hoodie.properties"),
    ],
)
def test_a_table_whose_files_may_hold_deleted_rows_is_refused(tmp_path, given, kind, log):
    parquet(tmp_path / "table/year=2026/0.parquet", ANSWERS)
    saved(tmp_path, "{}", f"table/{log}")

    with pytest.raises(InputError, match=f"table is a table in the {kind} format.*plain Parquet"):
        read(tmp_path / given)


def test_sparks_last_day_stays_in_the_year_9999(tmp_path):
    last = datetime.datetime(9999, 12, 31)
    table = pyarrow.table({"text": ["late box"], "until": [last]})
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet", **options)

    assert read(tmp_path / "in.parquet")[0]["until"][0] == last


@pytest.mark.parametrize("kind", [polars.DataFrame, pyarrow.table, pyarrow.record_batch])
def test_polars_and_arrow_tables_are_read_as_a_dataframe_is(kind):
    table = kind({"id": [2**60 + 1, None], "comment": [ANSWERS[0], None]})

    assert read(table)[0]["id"][0] == 2**60 + 1
    for source in (table, table["comment"]):
        first, second = read(source)[1]
        assert first == ANSWERS[0]
        assert pd.isna(second)
