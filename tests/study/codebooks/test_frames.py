"""A code frame is read as people keep it, and alike from a file and a paste."""

import csv
import uuid
from xml.etree import ElementTree

import pandas as pd
import pytest

from helpers import blob_study
from samekind import InputError, InputWarning
from samekind.codebooks import frames, pasted
from samekind.codebooks.tree import path_of

NETS = ["Room > Bed", "Room > Noise", "Food > Menu"]
WITH_IDS = ["Room > Bed #11", "Room > Noise #12", "Food > Menu #21"]
OUTLINE = ["Room #1", "Room > Bed #1.1", "Room > Noise #1.2", "Food #2", "Food > Menu #2.1"]
DEEP = ["Stay > Room > Bed", "Stay > Room > Noise", "Stay > Food > Menu", "Cost > Fees"]

# Rows are separated by "/" and cells by ",".
LAYOUTS = [
    ("Net,Theme/Room,Bed/Room,Noise/Food,Menu/,Other", [*NETS, "Other"]),
    ("Net,Theme/Room,Bed/,Noise/Food,Menu", NETS),
    ("Net,Label/Room,/,Bed/,Noise/Food,/,Menu", NETS),
    ("Theme,Category/Bed,Room/Noise,Room/Menu,Food", NETS),
    ("Theme,Code/Room,Bed/,Noise/Food,Menu", NETS),
    ("Theme,Sub-theme/Room,Bed/Room,Noise/Food,Menu/Other,Other", [*NETS, "Other"]),
    ("Net,Subnet,Label/Stay,Room,Bed/,,Noise/,Food,Menu/Cost,,Fees", DEEP),
    ("Net,Subnet,Label/Stay,Room,Bed/Stay,Room,Noise/Stay,Food,Menu/Cost,,Fees", DEEP),
    ("Level,Name/1,Stay/2,Room/3,Bed/3,Noise/2,Food/3,Menu/1,Cost/2,Fees", DEEP),
    ("Stay,,/,Room,/,,Bed/,,Noise/,Food,/,,Menu/Cost,,/,Fees,", DEEP),
    ("Room,Bed/Room,Noise/Food,Menu", NETS),
    ("Room,Bed/,Noise/Food,Menu", NETS),
    ("Room,upstairs,/,Bed,soft", ["Room: upstairs", "Room > Bed: soft"]),
    ("Theme,,Definition/Room,,/,Bed,soft", ["Room > Bed: soft"]),
    ("Room/   Bed/   Noise/Food/   Menu", NETS),
    ("Room/- Bed/- Noise/Food/- Menu", NETS),
    ("•,Room/o,Bed/o,Noise/•,Food/o,Menu", NETS),
    ("# Room/Bed/Noise/# Food/Menu", NETS),
    ("Room (NET)/  Bed/Other", ["Room > Bed", "Other"]),
    ("Code,Label/,NET: Room/11,Bed/12,Noise/,Food (net)/21,Menu", WITH_IDS),
    ("Code,Label/Room,/11,Bed/12,Noise/Food,/21,Menu", WITH_IDS),
    ("Room,/11,Bed/12,Noise/Food,/21,Menu", WITH_IDS),
    ("Hotel study,,/,,/CODE,Label,Net/11,Bed,Room/12,Noise,/21,Menu,Food", WITH_IDS),
    ("Net,Code,Description/Room,11,Bed/Room,12,Noise/Food,21,Menu", WITH_IDS),
    ("1. Room/1.1 Bed/1.2 Noise/2. Food/2.1 Menu", OUTLINE),
    ("1 Room/1.1 Bed/1.2 Noise/2 Food/2.1 Menu", OUTLINE),
    ("Code,Label/1,Room/1.1,Bed/1.2,Noise/2,Food/2.1,Menu", OUTLINE),
    ("1.0 Room/1.1 Bed/1.2 Noise/2.0 Food/2.1 Menu", OUTLINE),
    ("Code,Label/101.0,Bed/102.0,Menu", ["Bed #101", "Menu #102"]),
    ("1.,Room,/,1.1,Bed/,1.2,Noise/2.,Food,/,2.1,Menu", OUTLINE),
    ("Net,Label/1. Room,1.1 Bed/1. Room,1.2 Noise/2. Food,2.1 Menu", OUTLINE),
    ("1. Room/  1. Bed/  2. Noise/2. Food/  1. Menu", NETS),
    ("101,Bed,soft/102,Menu,", ["Bed #101: soft", "Menu #102"]),
    ("101 Bed/102 Menu", ["Bed #101", "Menu #102"]),
    ("Kennung,Grund/1,Bed/2,Menu", ["Bed #1", "Menu #2"]),
    ("Theme,Code/Bed,BD/Menu,MN", ["Bed #BD", "Menu #MN"]),
    ("Code,Definition/Bed,soft", ["Bed: soft"]),
    ("tag,description/Bed,soft", ["Bed: soft"]),
    ("1 Star/2 Stars/3 Stars", ["1 Star", "2 Stars", "3 Stars"]),
    ("24 hours/7 days", ["24 hours", "7 days"]),
    ("Net price/Label/Name", ["Net price", "Label", "Name"]),
    ("name,id/Bed,1/ Menu,2", ["Bed #1", "Menu #2"]),
    ("Net,Label/Wait,> 10 min/Wait,<5 min", ["Wait > > 10 min", "Wait > <5 min"]),
]


def shown(themes):
    named = (f"{theme.name} #{theme.number}".removesuffix(" #") for theme in themes)
    return [f"{a}: {b.description}".removesuffix(": ") for a, b in zip(named, themes, strict=True)]


def saved(rows, path):
    if path.suffix == ".xlsx":
        pd.DataFrame(rows).to_excel(path, header=False, index=False)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows(rows)
    return path


@pytest.fixture
def study():
    return blob_study([20, 20])[0]


@pytest.mark.parametrize(("layout", "expected"), LAYOUTS)
def test_a_layout_reads_alike_from_a_paste_a_file_and_an_upload(layout, expected, tmp_path):
    rows, notes = [row.split(",") for row in layout.split("/")], []

    found = frames.read_text("\n".join(map("\t".join, rows)), notes.append)

    assert shown(found) == expected
    for name in ("frame.txt", "frame.csv", "frame.xlsx"):
        file = saved(rows, tmp_path / name)
        assert frames.wanted_themes(file, notes.append) == found
        assert frames.read_text(pasted.lines_of_file(file, notes.append), notes.append) == found


@pytest.mark.parametrize(
    "text",
    [
        'Code,Label\n1,"Bed, linen"\n2,Menu',
        "```csv\nCode;Label\n1;Bed, linen\n2;Menu\n```\n",
        "| Code | Label |\n|---|:--|\n| 1 | Bed, linen |\n| 2 | Menu |\n",
    ],
)
def test_a_table_can_be_pasted_as_csv_or_markdown(text):
    assert shown(frames.read_text(text, pytest.fail)) == ["Bed, linen #1", "Menu #2"]


@pytest.mark.parametrize(
    ("text", "names"),
    [("name\nApp: slow", ["App: slow"]), ("App: slow\nApp: ugly", ["App: slow", "App: ugly"])],
)
def test_a_colon_can_be_part_of_a_name(text, names):
    assert [theme.name for theme in frames.read_text(text, pytest.fail)] == names


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Label\tOwner\tEmpty\tCount\nBed\tAl\t\t0", "2 columns .* not used: “Owner”, “Count”"),
        ("Bed\tsoft\tcheck with Al", "not used: the one that begins with “check with Al”"),
        ("Room\tBed\nRoom\tNoise", "first 2 columns of names are nets and themes"),
        ("Draft\nCode\tLabel\n1\tBed", "1 row above the header"),
        ("Label\nTaste", "“Label” was taken as a header"),
        ("1. Bed\n1. Menu", "not kept as ids"),
        ("Wait > 10 min", "begins a level"),
    ],
)
def test_what_is_left_out_or_guessed_is_noted(study, tmp_path, text, said):
    (file := tmp_path / "frame.txt").write_text(text, "utf-8")

    with pytest.warns(InputWarning, match=said):
        study.add_codebook("T", file)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Code,Label\n1,Bed\n2,\n", "has no name: “2”"),
        ("name,description\nBed,soft, hard\nMenu,food\nBar,drinks\n", "“Bed” has more cells"),
        ("Code,Label\n", "is empty"),
        ("Code,Label\n1,Bed\n1,Menu\n", "Two themes would have the id 1"),
    ],
)
def test_an_unclear_table_is_refused(study, tmp_path, text, said):
    (file := tmp_path / "frame.csv").write_text(text)

    with pytest.raises(InputError, match=said):
        study.add_codebook("T", file)


def test_a_workbooks_frame_is_found_by_its_headers_and_two_are_refused(tmp_path):
    frame, notes = pd.DataFrame({"Code": [1], "Label": ["Bed"]}), []
    with pd.ExcelWriter(file := tmp_path / "study.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"ID": [7], "Answer": ["the bed was hard"]}).to_excel(book, sheet_name="Data")
        frame.to_excel(book, sheet_name="Q1", index=False)

    assert shown(frames.wanted_themes(file, notes.append)) == ["Bed #1"]
    assert notes == ["study.xlsx: read the sheet 'Q1', of 'Data', 'Q1'."]
    with pd.ExcelWriter(file, engine="openpyxl", mode="a") as book:
        frame.to_excel(book, sheet_name="Q2", index=False)
    with pytest.raises(InputError, match=r"which sheet .*: 'Q1', 'Q2'"):
        frames.wanted_themes(file, notes.append)


@pytest.mark.parametrize("name", ["a->b", "a -> b", "a => b", "Wait >10 min", "<b>a", "> 1 hour"])
def test_a_sign_within_a_name_is_no_level(study, tmp_path, name):
    book = study.add_codebook("T", [name, f"Room > {name}", f"{name} > Bed"])

    copy = study.add_codebook("Copy", book.export_themes(tmp_path / "themes.csv"))

    assert [theme.name for theme in copy.state.tree] == [name, "Bed", "Room", name]


@pytest.mark.parametrize("name", ["Room > 24h", "Room>Bed", "Room >Bed", "房间＞床"])
def test_a_sign_between_spaces_or_letters_is_a_level(name):
    assert len(path_of(name)) == 2


def test_an_exported_table_keeps_names_that_look_like_layout(study, tmp_path):
    names = ["1. Bed", "- Menu", "Food (NET)", "App: slow", "Label"]

    file = study.add_codebook("T", names).export_themes(tmp_path / "themes.csv")

    assert study.add_codebook("Copy", file).themes.index.tolist() == names


def test_a_qdc_file_follows_the_schema_and_begins_the_same_codebook(study, tmp_path):
    book = study.add_codebook("T", {"Room > Bed & <pillow>": 'too "soft"', "食物": ""})

    file = book.export_themes(tmp_path / "themes.qdc")

    root, space = ElementTree.parse(file).getroot(), "{urn:QDA-XML:codebook:1.0}"
    tags = ["CodeBook", "Codes", "Code", "Code", "Description", "Code"]
    assert [element.tag for element in root.iter()] == [space + tag for tag in tags]
    codes = list(root.iter(space + "Code"))
    assert [code.get("isCodable") for code in codes] == ["false", "true", "true"]
    assert len({uuid.UUID(code.get("guid")) for code in codes}) == 3
    pd.testing.assert_frame_equal(study.add_codebook("Copy", file).themes, book.themes)
    book.describe_theme("食物", id=3)
    with pytest.warns(InputWarning, match="no ids or examples"):
        book.export_themes(file)


def test_a_qdc_file_adds_themes_and_its_sets_are_noted(study, tmp_path):
    (file := tmp_path / "other.QDC").write_text(
        '<?xml version="1.0" encoding="utf-16"?><CodeBook xmlns="urn:QDA-XML:codebook:0:4"><Codes>'
        '<Code name="Café" isCodable="true"><Code name="cost > worth" isCodable="true"/></Code>'
        '</Codes><Sets><Set name="Round 1"/></Sets></CodeBook>',
        "utf-16",
    )
    book = study.add_codebook("T", [])

    with pytest.warns(InputWarning, match="not used: “Round 1”"):
        book.add_themes(file)

    assert book.themes.index.tolist() == ["Café", "Café > cost › worth"]


@pytest.mark.parametrize(
    "content",
    [
        "<CodeBook><Codes>",
        "<Project/>",
        '<!DOCTYPE a [<!ENTITY b "Bed">]><CodeBook><Codes><Code name="&b;"/></Codes></CodeBook>',
    ],
)
def test_a_qdc_file_that_is_damaged_or_defines_entities_is_refused(study, tmp_path, content):
    (file := tmp_path / "bad.qdc").write_text(content)

    with pytest.raises(InputError, match="REFI-QDA codebook"):
        study.add_codebook("T", file)
