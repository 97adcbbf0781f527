"""What a client's files hide, and that the choices for them are saved."""

import io
import os
import re
import zipfile

import pandas as pd
import pyreadstat
import pytest
from selectolax.lexbor import LexborHTMLParser
from typer.testing import CliRunner

from helpers import opened_copy
from samekind import InputError, Study, datasets
from samekind.cli import app
from samekind.deliver.masking import Mask

SECRET = "Dr Priya Patel was rude; write to jo.secretname@example.org or ring +44 20 7946 0958"
CONTACT, NAME = "secretname|7946 0958", "priya|patel"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    support = datasets.load("support_sample").frame
    path = tmp_path_factory.mktemp("s") / "s.samekind"
    support.loc[0, "text"], support.loc[1, "text"] = SECRET, "Thanks Priya! My parcel came"
    frame = support.assign(
        id=[f"{n:09}" for n in range(96)], doctor=["Priya Patel", "Sam Lee"] * 48, w=[1, 3] * 48
    )
    study = Study(frame, "text", encoder="tfidf", n_clusters=4, path=path)
    study.move([0], followers=False)
    book = study.add_codebook("Topics", {"Staff": "such as Patel", "Priya's clinic": ""})
    book.code([0, 1], ["Staff"])
    book.star("Staff", [0, 1])
    return path


@pytest.fixture
def study(saved, tmp_path):
    return opened_copy(saved, tmp_path)


def page_of(study, **choices):
    file = study.path.with_name("r.html")
    return study.report(file, positions=study.positions(quick=True), **choices).read_text("utf-8")


def has(pattern, text):
    return bool(re.search(pattern, text, re.IGNORECASE))


def unzipped(file):
    """Return all that an archive holds, with the workbooks behind its charts."""
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    texts = (own.decode() for name, own in parts.items() if name.endswith(".xml"))
    inner = (unzipped(io.BytesIO(own)) for name, own in parts.items() if name.endswith(".xlsx"))
    return "".join([*texts, *inner])


def content(file):
    if file.suffix == ".xlsx":
        return "".join(
            own.to_csv() for own in pd.read_excel(file, None, dtype=str, engine="openpyxl").values()
        )
    if file.suffix == ".pptx":
        return unzipped(file)
    if file.suffix == ".sav":
        rows, about = pyreadstat.read_sav(file)
        return f"{rows.to_csv()} {about.column_labels} {about.variable_value_labels}"
    return pd.read_parquet(file).to_csv() if file.suffix == ".parquet" else file.read_text("utf-8")


def test_a_report_hides_addresses_and_numbers_unless_told_not_to(study):
    page = page_of(study)

    assert not has(CONTACT, page)
    assert "was rude" in page
    assert "no guarantee of anonymity" in page
    assert SECRET in LexborHTMLParser(page_of(study, mask=False)).text(separator="")


def test_slides_hide_addresses_and_numbers_unless_told_not_to(study, tmp_path):
    assert not has(CONTACT, written := content(study.export(tmp_path / "out.pptx")))
    assert "was rude" in written
    assert SECRET in content(study.export(tmp_path / "out.pptx", mask=False))


def test_an_export_without_texts_has_the_codes_and_nobodys_words(support, tmp_path):
    support.loc[0, "text"] = "Zebediah Quill never rang me back"
    notes = [f"Spoke to Xavier on line {n}" for n in range(96)]
    study = Study(
        support.assign(notes=notes, area=["Far North", "South"] * 48), "text", 3, encoder="tfidf"
    )
    study.move([0], followers=False)
    study.add_codebook("Found", from_groups=True)
    study.add_codebook("Topics", ["Staff"]).describe_theme("Staff", examples=[support["text"][1]])

    for suffix in ["xlsx", "sav", "csv", "pptx"]:
        written = content(study.export(tmp_path / f"out.{suffix}", texts=False))

        assert has("zebediah|quill", content(study.export(tmp_path / f"all.{suffix}")))
        assert not has("zebediah|quill|xavier", written)
        assert not any(text[:30] in written for text in support["text"])
        assert suffix == "pptx" or all(kept in written for kept in ("Topics: Staff", "Far North"))


def test_automatic_quotes_are_whole_thoughts_with_nothing_to_hide(tmp_path):
    good = ["The parcel came late again.", "My parcel was left in the rain"]
    unfit = ["Nothing", "parcel", "The parcel was late and", "The parcel I ordered was..."]
    unfit += ["Ring 07700 900999 about my late parcel", "Patel lost my parcel last week"]
    long = (
        "I have much to say here. " * 20
        + "Then the parcel never came. "
        + "That was all of it. " * 20
    )
    study = Study(
        [*unfit, *good, long], n_clusters=2, encoder="tfidf", path=tmp_path / "s.samekind"
    )
    study.add_codebook("Topics", ["Parcel"]).code(range(9), ["Parcel"])

    page = LexborHTMLParser(page_of(study, mask=["Patel"]))

    *short, excerpt = sorted((own.text() for own in page.css("blockquote")), key=len)
    assert short == good
    assert re.fullmatch(r"(… )?([A-Z][a-z I]+\. ?)+ ?…?", excerpt)
    assert len(excerpt) < 330


def test_names_in_the_quotes_are_found_and_can_be_hidden(study):
    try:
        names = study.find_names()
    except InputError as error:
        if error.code != "no_name_model" or os.environ.get("CI"):
            raise
        pytest.skip("needs a model that could not be downloaded")

    assert "Priya Patel" in names
    study.set_delivery(mask=names)
    assert not has(NAME, page_of(study))
    assert study.find_names() == []


def test_a_report_holds_no_text_that_it_does_not_show(study):
    html = page_of(study, mask=False)
    page = LexborHTMLParser(html)
    shown = " ".join(node.text() for node in page.css("blockquote, h5"))
    starts = [re.match(r"[\w ]*", text)[0][:30] for text in study.column("text")]
    unquoted = [start for start in starts if len(start) == 30 and start not in shown]

    assert len(page.css(".map circle")) == 96
    assert len(unquoted) > 20
    assert [start for start in unquoted if start in html] == []


@pytest.mark.parametrize("suffix", ["html", "pptx", "xlsx", "csv", "sav", "parquet"])
def test_each_part_of_a_saved_name_is_hidden_in_every_file(study, tmp_path, suffix):
    file = tmp_path / f"out.{suffix}"
    study.set_delivery(mask=["Dr Priya Patel"], title="About Priya Patel", by="doctor")

    result = CliRunner().invoke(app, ["report", str(study.path), "-o", str(file), "--mask"])

    assert result.exit_code == 0, result.output
    written = content(file)
    assert not has(f"{NAME}|{CONTACT}", written)
    assert all(kept in written for kept in ("Thanks […]!", "Sam Lee", "was rude"))
    assert suffix in ("html", "pptx") or "000000095" in written


def test_an_export_keeps_every_text_until_masking_is_asked_for(study, tmp_path):
    assert SECRET in content(study.export(tmp_path / "out.xlsx"))
    assert not has(CONTACT, content(study.export(tmp_path / "out.xlsx", mask=True)))
    study.set_delivery(mask="Patel")
    study.add(["ask for Patel"], export=tmp_path / "new.csv")
    assert "ask for […]" in content(tmp_path / "new.csv")


def test_choices_are_saved_and_a_call_overrides_them(study):
    study.set_delivery(weight="W", base="all", title="Spring", only_starred=True, mask=["Patel"])
    study.set_delivery(by=["doctor", "label"])
    revision = study.revision
    study.set_delivery(weight="w", mask=("Patel",), by=study.delivery.by)
    opened = Study.open(study.path)
    book = opened.codebook("Topics")

    assert (opened.delivery, opened.revision) == (study.delivery, revision)
    assert book.counts().attrs["about"].startswith("Base: all 96 respondents, weighted by “w”.")
    assert "weighted" not in book.counts(weight=None).attrs["about"]
    assert "weighted" in opened.tables().totals().attrs["about"]
    page = page_of(opened)
    assert ("Spring" in page, page.count("<blockquote"), has("patel", page)) == (True, 2, False)
    assert not has("patel|thanks", page_of(opened, mask=["thanks"]))
    assert has("patel", page_of(opened, mask=False))
    opened.undo()
    opened.undo()
    assert opened.delivery.weight is None


@pytest.mark.parametrize(
    ("choices", "message"),
    [({"weight": "x"}, "no column 'x'"), ({"base": 1}, "base is 1"), ({"wait": "w"}, "no choice")],
)
def test_a_wrong_choice_is_refused_and_not_saved(study, choices, message):
    revision = study.revision
    with pytest.raises(InputError, match=message):
        study.set_delivery(**choices)
    assert study.revision == revision


def test_the_reports_own_large_figures_are_not_taken_for_phone_numbers(support, tmp_path):
    frame = support.assign(income=range(1_000_000, 1_096_000, 1_000), band="1000-1499")
    study = Study(frame, encoder="tfidf", path=tmp_path / "s.samekind")

    tables = LexborHTMLParser(page_of(study, by=["income", "band"], rating="income")).css("table")

    assert all(any(own in table.text() for table in tables) for own in ("1095000", "1,047,500"))
    assert not any("[…]" in table.text() for table in tables)


def test_a_mask_leaves_labels_dates_and_figures_alone(support, tmp_path):
    support.loc[0, "text"] = "Write to help@leeds.example.org or billing@example.org"
    others = {"town": "Leeds", "at": "27/01/26 10:30", "w": "1.034560", "store": "1000234"}
    study = Study(support.assign(**others), "text", encoder="tfidf", path=tmp_path / "s.samekind")
    study.add_codebook("Topics", ["Billing"])
    study.set_delivery(mask=True, by=["town", "store"])

    sheets = pd.read_excel(study.export(tmp_path / "o.xlsx"), None, dtype=str, engine="openpyxl")

    assert sheets["Texts"].loc[0, ["text", *others]].tolist() == [
        "Write to […] or […]",
        *others.values(),
    ]
    for written in (sheets["Tables"].to_csv(), page_of(study)):
        assert all(label in written for label in ("Billing", "Leeds", "1000234"))


@pytest.mark.parametrize("output", ["sorted.csv", "sorted"])
def test_predict_hides_the_saved_names(study, tmp_path, output):
    study.set_delivery(mask=["Priya Patel"])
    rows = pd.DataFrame({"text": ["Thanks Priya 07700 900999"], "tags": [["Patel"]], "n": [7]})
    rows.to_parquet(source := tmp_path / "new.parquet")

    line = ["predict", str(study.path), str(source), "-o", str(target := tmp_path / output)]
    assert CliRunner().invoke(app, line).exit_code == 0

    written = content(target if target.suffix else next(target.rglob("*.parquet")))
    assert "Thanks […] […]" in written
    assert not has(NAME, written)


def test_a_group_is_not_named_by_a_vetoed_text(study):
    study.move([7], followers=False)
    name = study.to_frame()["group_name"][7]
    assert name in study.whole_text(7)
    assert f"<bdi>{name}</bdi>" in page_of(study)

    study.codebook("Topics").veto("Staff", [7])

    assert f"<bdi>{name}</bdi>" not in page_of(study)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("mail a.b+c@x.co.uk.", "mail […]."),
        ("(020) 7946-0958 or 13812345678 or 555-0100", "[…] or […] or […]"),
        ("请联系王伟，电话１３８１２３４５６７８，邮箱ab@qq.cn", "请联系[…]，电话[…]，邮箱[…]"),
        ("On 2026-01-27 I paid 1,250.00 for 3", "On 2026-01-27 I paid 1,250.00 for 3"),
        ("In 2019-2020 I earned 25000-49999", "In 2019-2020 I earned 25000-49999"),
        ("From 2026 (150 rows), ring +44 (0)20 7946 0958", "From 2026 (150 rows), ring […]"),
        ("06\u00a012\u202f34 56 78, 090ー1234ー5678, 03−1234−5678", "[…], […], […]"),
        (
            "On 27/01/26 10:30 or 2026. 1. 27: 12345.50",
            "On 27/01/26 10:30 or 2026. 1. 27: 12345.50",
        ),
        (
            "@mary_webb2, Ｍａｒｙ, Ma\u00adry, Máry and Maryland",
            "@[…]_[…]2, […], […], […] and Maryland",
        ),
        ("王小明医生很好，谢谢小明", "[…]医生很好，谢谢[…]"),
        ("ANN and Anna, Dr. O’Neil (a+b)", "[…] and Anna, Dr. […] ([…])"),
        ("Dr Jones, Mary's ward, the Lloyds", "Dr Jones, […]'s ward, the […]"),
    ],
)
def test_addresses_numbers_and_whole_words_are_masked(text, masked):
    assert Mask(["ann", "王伟", "王小明", "O'Neil", "a+b", "Dr. Mary Lloyd-Webb"])(text) == masked
