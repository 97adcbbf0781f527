"""The report, the workbook and the SPSS file of a study with codebooks."""

import io
import re
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pptx
import pypdfium2
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from typer.testing import CliRunner

from client_files import converted, report_tables, shown, slide_charts, workbook_tables
from helpers import blobs, opened_copy
from samekind import InputError, Study, datasets
from samekind.cli import app

HOSTILE = "=1+1 </title><script＞x"
THEMES = ["Staff > Manner", "Staff > Speed", "=SUM(A1) <b & {{ 7 }}"]
SECRET = "The driver Ann Lee was rude; write to jo.secretname@example.org or ring +44 20 7946 0958"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    support = datasets.load("support_sample").frame
    path = tmp_path_factory.mktemp("s") / "s.samekind"
    support.loc[0, "text"], support.loc[1, "text"] = SECRET, "<script>alert(1)</script> late parcel"
    frame = support.assign(
        region=["=North", "<i>South"] * 48, day=pd.date_range("2026-01-01", periods=96, freq="2D")
    )
    study = Study(frame.assign(stars=4), encoder="tfidf", n_clusters=4, path=path)
    book = study.add_codebook("=Topics", THEMES)
    book.code([0, 2, 3], ["Manner"])
    book.code([1, 4], THEMES[1:])
    book.audit(25)
    book.run(lambda text: THEMES[: len(text) % 3], 25)
    study.add_sentiment()
    return path


@pytest.fixture
def study(saved, tmp_path):
    return opened_copy(saved, tmp_path)


def page_of(study, tmp_path, **options):
    return study.report(
        tmp_path / "r.html", positions=study.positions(quick=True), **options
    ).read_text("utf-8")


def cells(row):
    return [cell.text(separator=" ", strip=True) for cell in row.css("th, td")]


def sheets_of(file):
    return pd.read_excel(file, None, engine="calamine")


@settings(max_examples=8)
@given(
    rows=st.lists(
        st.tuples(st.integers(-1, 11), st.sampled_from("NS"), st.integers(1, 3)),
        min_size=8,
        max_size=30,
    ),
    codes=st.lists(st.sets(st.sampled_from(THEMES)), min_size=3, max_size=3),
    base=st.sampled_from(["answered", "all"]),
    weight=st.sampled_from([None, "w"]),
)
def test_every_figure_of_the_report_and_the_workbook_agrees_with_the_rows(
    rows, codes, base, weight
):
    texts, vectors, _ = blobs([4, 4, 4])
    frame = pd.DataFrame(
        [(0, "N", 1), (4, "S", 2), (8, "N", 1), (9, "S", 1), *rows], columns=["n", "region", "w"]
    )
    frame["text"] = [texts[n] if n >= 0 else "" for n in frame["n"]]
    study = Study(frame, "text", embeddings=vectors[frame["n"]], n_clusters=2)
    study.set_aside([3])
    book = study.add_codebook("T", THEMES)
    for row, themes in enumerate(codes):
        book.code(row, themes)
    options = {"by": "region", "base": base, "weight": weight, "rating": "n"}

    with tempfile.TemporaryDirectory() as folder:
        out = sheets_of(file := study.export(Path(folder) / "out.xlsx", **options))["Texts"]
        titles = ["Shares", "By region", "Mean “n” by theme"]
        shares, banner, means = (workbook_tables(file, own)[0] for own in titles)
        html = page_of(study, Path(folder), **options)

    out = out if base == "all" else out[out["group"] >= 0]
    columns = {f"T: {name}": name.split(" > ")[-1] for name in THEMES}
    has = out[[*columns, "T net: Staff"]].set_axis([*columns.values(), "Staff (net)"], axis=1)
    assert (has.isna().all(axis=1) == (out["group"] < 0)).all()
    has = has.fillna(0).astype(int)
    assert has["Staff (net)"].equals(has[["Manner", "Speed"]].max(axis=1))
    w = out["w"] if weight else out["w"] * 0 + 1
    share = has.mul(w, axis=0).sum() / w.sum()
    by_region = (
        has.mul(w, axis=0).groupby(out["region"]).sum().div(w.groupby(out["region"]).sum(), axis=0)
    )
    counts = has.groupby(out["region"]).sum()
    assert shares["Respondents"].to_dict() == has.sum().to_dict()
    assert shares["Share"].to_dict() == pytest.approx(share.to_dict())
    table = report_tables(html, "By region")[0]
    chart = LexborHTMLParser(html).css_first(".shares").css("tbody tr")
    for name, line in zip(shares.index, chart, strict=True):
        at, expected = banner.index.tolist().index(name), [share[name], *by_region[name]]
        percent, n = (banner.iloc[own][["Total", "N", "S"]].tolist() for own in (at, at + 1))
        assert (percent, n) == (pytest.approx(expected), [has[name].sum(), *counts[name]])
        if (own := has[name] == 1).any():
            assert means["Mean"][name] == pytest.approx(np.average(out["n"][own], weights=w[own]))
        assert cells(line) == [name, "", f"{share[name] + 1e-9:.1%}", f"{has[name].sum()}"]
        assert table.loc[name, ["Total", "N", "S"]].tolist() == list(map(shown, expected))


def test_the_report_has_the_audited_shares_and_keeps_markup_as_text(study, tmp_path):
    book = study.codebook("=Topics")
    book.star("Speed", [1])
    counts = book.counts()

    html = page_of(study, tmp_path, by=["region", "day"], rating="stars", title=HOSTILE)

    page = LexborHTMLParser(html)
    assert not page.css("script, b, i, link, img")
    assert page.css_first("h1").text() == HOSTILE
    staff = next(cells(row) for row in page.css(".shares tbody tr") if "Staff" in row.text())
    assert staff[2:4] == [
        f"{counts['share']['Staff']:.1%}",
        "{low:.1%} to {high:.1%}".format(**counts.loc["Staff"]),
    ]
    assert "<script>alert(1)</script> late parcel" in [
        quote.text() for quote in page.css("blockquote")
    ]
    headings = [heading.text() for heading in page.css("h2")]
    assert headings == ["Findings", "The score", "=Topics", "Tables", "Method"]
    assert all(
        words in html
        for words in ["What rose and fell", "From 2026-06", "{{ 7 }}", "base under 30"]
    )
    assert "<polyline" not in html


def test_a_veto_keeps_a_text_from_the_quotes_and_a_star_is_saved(study):
    book = study.codebook("=Topics")
    first, *_, last = book.quotes("Manner").index

    book.veto("Manner", [first])
    book.star("Manner", [last])
    revision = study.revision
    book.star("Manner", book.quotes("Manner").index[:0])
    assert study.revision == revision

    quotes = Study.open(study.path).codebook("=Topics").quotes("Manner")
    assert (first in quotes.index, quotes.index[0], quotes["starred"].sum()) == (False, last, 1)
    assert book.table["Staff > Manner"][quotes.index].all()
    assert all(clause in text for text, clause in quotes[["text", "clause"]].to_numpy())


def test_a_veto_beats_an_earlier_star_in_any_theme_or_codebook(study, tmp_path):
    book, other = study.codebook("=Topics"), study.add_codebook("Other", ["Parcels"])
    book.star("Manner", [2])
    other.star("Parcels", [2])
    text = study.whole_text(2)

    book.veto("Speed", [2])
    other.star("Parcels", [2], starred=False)
    book.merge_themes("Speed", "Manner")
    assert text not in LexborHTMLParser(page_of(study, tmp_path)).text(separator="")

    other.star("Parcels", [2])
    assert other.quotes("Parcels")["text"][2] == text


def test_with_only_starred_no_other_text_is_anywhere_in_the_report(study, tmp_path):
    study.codebook("=Topics").star("Manner", [2])
    study.rename(0, "Mine")

    page = LexborHTMLParser(page_of(study, tmp_path, only_starred=True))

    assert len(page.css(".map circle")) == 96
    assert [text[:25] in page.text(separator="") for text in study.column("text")] == [
        row == 2 for row in range(96)
    ]


def test_libreoffice_opens_the_workbook_with_its_chart_and_computes_no_text(study, tmp_path):
    file = study.export(tmp_path / "out.xlsx", by="region", rating="stars", title=HOSTILE)

    ours, theirs = sheets_of(file), sheets_of(converted(file, "ods"))

    assert list(theirs) == list(ours)
    assert list(ours)[:4] == ["Texts", "Contents", "Findings", "Tables"]
    for name in ("Contents", "Tables", "Shares", "Drivers"):
        pd.testing.assert_frame_equal(theirs[name], ours[name])
    assert {THEMES[2], "=North", "=Topics"} <= set(theirs["Tables"].to_numpy().ravel())
    with zipfile.ZipFile(tmp_path / "out.ods") as archive:
        formulas = re.findall(rb'table:formula="([^"]*)"', archive.read("content.xml"))
        assert set(formulas) <= {b"of:=TRUE()", b"of:=FALSE()"}  # how it keeps a Boolean
        assert b"chart:bar" in archive.read("Object 1/content.xml")
    assert len(Study(file, "text", 2, encoder="tfidf").labels) == 96


def test_libreoffice_opens_the_slides_and_their_charts_compute_no_text(study, tmp_path):
    study.codebook("=Topics").star("Speed", [1])
    study.codebook("=Topics").rename_theme("Manner", "<r>{=1}%s\x0b</r>")
    file = study.export(tmp_path / "out.pptx", by="region", rating="stars", title=HOSTILE)

    pages = pypdfium2.PdfDocument(converted(file, "pdf"))

    text = " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())
    assert len(pages) == len(pptx.Presentation(file).slides)
    assert all(own in text for own in ["=1+1 </title>", THEMES[2], "<i>South", "<script>alert(1)"])
    assert len(slide_charts(file)) > 2
    for chart in slide_charts(file):
        sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
        assert all(cell.data_type != "f" for row in sheet for cell in row)
        for own in chart.element.xpath(".//c:numRef"):
            cells = sheet[own.find("{*}f").text.partition("!")[2].replace("$", "")]
            drawn = [float(value.text) for value in own.iterfind(".//{*}v")]
            assert [c.value for (c,) in cells if c.value is not None] == pytest.approx(drawn)


def test_spss_gets_the_0_1_columns_with_their_labels(study, tmp_path):
    rows, about = pyreadstat.read_sav(study.export(tmp_path / "out.sav", report_on="(groups)"))

    name = {label: name for name, label in about.column_names_to_labels.items()}
    frame = study.to_frame()
    assert list(name) == list(frame.columns)
    for theme in THEMES:
        assert rows[name[f"=Topics: {theme}"]].tolist() == frame[f"=Topics: {theme}"].tolist()
        assert about.variable_value_labels[name[f"=Topics: {theme}"]] == {0: "No", 1: "Yes"}
    assert (
        rows["group"].map(about.variable_value_labels["group"]).tolist()
        == frame["group_name"].tolist()
    )
    assert (rows["text"][0], rows["id"][0], rows["day"][1]) == (SECRET, "0001", frame["day"][1])


def test_the_command_writes_a_report_or_a_workbook(study, tmp_path):
    def run(name, *options):
        return CliRunner().invoke(
            app, ["report", str(study.path), "-o", str(tmp_path / name), *options]
        )

    assert run("r.html", "--by", "region", "--by", "day", "--mask-word", "parcel").exit_code == 0
    assert run("r.xlsx", "--by", "day", "--period", "quarter").exit_code == 0

    html = (tmp_path / "r.html").read_text("utf-8")
    assert ("=North" in html, re.search(r"\bparcel\b", html)) == (True, None)
    assert "2026Q2" in sheets_of(tmp_path / "r.xlsx")["Tables"].to_numpy()
    assert "holds every text" in run("m.xlsx", "--only-starred").stderr
    with pytest.raises(InputError, match="Only a workbook"):
        study.export(tmp_path / "r.csv", by="day")


def test_an_address_in_a_text_hides_no_theme_and_a_vetoed_text_is_nowhere(support, tmp_path):
    support.loc[0, "text"] = "I wrote to refund@card.com"
    study = Study(support, encoder="tfidf")
    study.rename(0, "Card")
    vetoed = study.members(0).index[0]
    study.add_codebook("Topics", ["Refund"]).veto("Refund", [vetoed])

    text = LexborHTMLParser(page_of(study, tmp_path, mask=True)).text(separator="")

    assert ("Refund" in text, "Card" in text, support["text"][vetoed][:30] in text) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize("start", ["from_groups", "from_subgroups"])
def test_a_theme_made_from_one_text_does_not_give_it_away(study, tmp_path, start):
    study.move([0], followers=False)
    study.add_codebook("Found", **{start: True})

    assert not re.search("secretname|Ann Lee", page_of(study, tmp_path, only_starred=True))


def test_the_workbooks_sentiment_by_theme_is_that_of_its_rows(study, tmp_path):
    rows = sheets_of(study.export(tmp_path / "out.xlsx"))["Texts"]

    for theme, counts in study.codebook("=Topics").tables().sentiment().iterrows():
        assert (
            rows[f"=Topics sentiment: {theme}"].value_counts().to_dict()
            == counts[counts > 0].to_dict()
        )
