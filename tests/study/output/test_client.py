"""The findings, banner tables, scores and drivers in a client's files, on simulated surveys."""

import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pptx
import pyreadstat
import pytest
import statsmodels.api as sm
from selectolax.lexbor import LexborHTMLParser
from typer.testing import CliRunner

from client_files import (
    pspp,
    report_tables,
    shapes,
    shown,
    slide_charts,
    slide_tables,
    workbook_tables,
)
from helpers import blobs
from samekind import InputError, Study
from samekind.cli import app

THEMES = ["Staff > Manner", "Staff > Speed", "Price"]


def wave(n, seed, price):
    """The North mentions manner most, the South has a low base, and price costs 3 points."""
    random = np.random.default_rng(seed)
    region = np.repeat(["North", "East", "West", "South"], [n // 3, n // 3, n // 3 - 5, 5])
    chances = np.c_[np.where(region == "North", 0.7, 0.2), [0.25] * n, [price] * n]
    chances[region == "South"] = [0, 1, 0]
    has = pd.DataFrame(random.random((n, 3)) < chances, columns=THEMES)
    recommend = (9 - 3 * has["Price"] + random.normal(0, 1.5, n)).round().clip(0, 10)
    texts = [f"reply {seed} {i}" for i in range(n)]
    w = random.choice([0.5, 1, 2], n)
    return has.assign(text=texts, region=region, w=w, recommend=recommend.astype(int))


def code(book, rows, first=0):
    for themes, own in rows.groupby(THEMES):
        book.code(
            list(first + own.index), [t for t, has in zip(THEMES, themes, strict=True) if has]
        )


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    """Two waves in which every text is coded, and their rows."""
    waves, path = (
        [wave(240, 0, 0.2), wave(240, 1, 0.55)],
        tmp_path_factory.mktemp("s") / "s.samekind",
    )
    waves[0].loc[:9, ["text", *THEMES]] = ["", False, False, False]
    old, new = (own.drop(columns=THEMES) for own in waves)
    vectors = blobs([240, 240])[1]
    study = Study(old, "text", 2, embeddings=vectors[:240], wave="March", path=path)
    book = study.add_codebook("Topics", THEMES)
    code(book, waves[0][10:])
    study.add(new, embeddings=vectors[240:], wave="April")
    code(book, waves[1], 240)
    study.set_delivery(by="region", weight="w", rating="recommend", title="Spring")
    rows = pd.concat(waves, keys=["March", "April"], names=["wave"]).reset_index()
    return study, rows.assign(Staff=rows[THEMES[:2]].any(axis=1), answered=rows["text"] != "")


@pytest.fixture(scope="module")
def files(survey, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    html = survey[0].report(folder / "r.html").read_text("utf-8")
    return html, survey[0].export(folder / "r.xlsx"), survey[0].export(folder / "r.pptx")


def mean(rows, column):
    return np.average(rows[column], weights=rows["w"])


def nps(rows):
    points = 100.0 * (rows["recommend"] >= 9) - 100.0 * (rows["recommend"] <= 6)
    return mean(rows.assign(points=points), "points")


def findings(html):
    return [" ".join(own.text().split()) for own in LexborHTMLParser(html).css(".finding")]


def test_the_findings_state_what_was_put_in_with_its_figures_and_bases(survey, files):
    everyone = survey[1]
    rows = everyone[everyone["answered"]]
    is_north, is_old = rows["region"] == "North", rows["wave"] == "March"
    north, others = (shown(mean(own, THEMES[0])) for own in (rows[is_north], rows[~is_north]))
    old, new = (shown(mean(own, "Price")) for own in (rows[is_old], rows[~is_old]))

    said = findings(files[0])

    assert said[0].startswith("The largest themes are ")
    assert f"“Price” ({shown(mean(rows, 'Price'))})" in said[0]
    assert said[1] == (
        f"“Staff › Manner” is more common where region is “North”: {north}, against {others} of "
        "all others. Bases: 150 and 320 respondents."
    )
    assert f"“Price” rose from {old} in March to {new} in April." in " ".join(said)
    assert any(own.startswith(f"NPS is {nps(everyone):+.0f}".replace("-", "−")) for own in said)
    assert any(re.match(r"NPS fell from .* in March to .* in April", own) for own in said)
    assert re.match(r"A mention of “Price” goes with an NPS \d+ points lower", said[-1])
    assert not any("South" in own or "Speed” is" in own for own in said)


def test_all_three_files_have_the_same_findings(files):
    html, workbook, slides = files
    in_workbook = {
        own
        for (own,) in openpyxl.load_workbook(workbook)["Findings"].iter_rows(
            max_col=1, values_only=True
        )
    }
    on_slides = " ".join(own.text for own in shapes(slides, "Findings") if own.has_text_frame)

    sentences = [own.text(deep=False).strip() for own in LexborHTMLParser(html).css(".finding")]

    assert len(sentences) > 5
    assert all(own in in_workbook and own in on_slides for own in sentences)
    assert "does not show that a theme causes" in on_slides


def test_a_low_base_gives_no_finding_and_its_changes_are_shown_with_a_flag(survey, tmp_path):
    html = survey[0].report(tmp_path / "r.html", where={"region": "South"}).read_text("utf-8")

    assert not any("%" in own for own in findings(html))
    assert "the base is under 30" in findings(html)[0]
    (changes,) = report_tables(html, "What rose and fell from March to April")
    assert changes.loc["Staff › Speed"].tolist()[:3] == ["100.0%", "100.0%", "0.0*"]


def test_the_banner_has_a_total_three_bases_nets_above_their_themes_and_letters(survey, files):
    rows = survey[1][survey[1]["answered"]]
    (table,), (sheet,) = (
        report_tables(files[0], "By region"),
        workbook_tables(files[1], "By region"),
    )
    letters = survey[0].codebook("Topics").tables().by("region").column_letters["region"]

    bases = ["Unweighted base", "Weighted base", "Effective base"]
    assert table.index.tolist() == [*bases, "Staff (net)", "Manner", "Speed", "Price"]
    assert table.columns[0] == "Total"
    w = rows["w"]
    assert sheet["Total"][bases].tolist() == pytest.approx([470, w.sum(), w.sum() ** 2 / (w @ w)])
    lower = " ".join(sorted(letters[["East", "West"]]))
    north = shown(mean(rows[rows["region"] == "North"], THEMES[0]))
    assert table["North"]["Manner"] == f"{north}▲ {lower}"
    at = sheet.index.tolist().index("Manner")
    assert sheet["North"].iloc[at + 1 : at + 3].tolist() == [
        rows.query("region == 'North'")[THEMES[0]].sum(),
        lower,
    ]
    assert (table["South"]["Speed"], table["South"]["Effective base"][-1]) == ("100%", "*")
    assert "South" not in slide_tables(files[2], "Topics: by region")[0]


def test_overlapping_columns_get_no_letters(support):
    frame = support.assign(owns=["Car; Bike", "Car", "Bike; Boat", "Boat; Car"] * 24)
    study = Study(frame, "text", 2, encoder="tfidf")
    study.set_variable("owns", type="multiple choice")

    table = study.tables().by(["owns", "label"])

    assert table.column_letters.tolist() == ["", "", "", *"ABCDEF"]


def test_nps_counts_all_who_gave_the_rating_by_segment_and_wave(survey, files):
    study, rows = survey
    tables = study.codebook("Topics").tables()

    score = tables.score("recommend", by=["region", "wave"])

    expected = {
        (name, value): nps(own) for name in ("region", "wave") for value, own in rows.groupby(name)
    }
    assert score["score"].to_dict() == pytest.approx(expected | {("Total", "Total"): nps(rows)})
    total, passives = score.iloc[0], rows.assign(own=rows["recommend"].between(7, 8))
    assert (total["respondents"], total["passives"]) == (480, pytest.approx(mean(passives, "own")))
    assert total["low"] < total["score"] < total["high"] < total["score"] + 10
    assert score.loc["wave", "mark"].tolist() == ["▲", "▼"]
    (sheet,) = workbook_tables(files[1], "NPS from “recommend” by region and wave")
    assert sheet.loc["NPS", ["Total", "April"]].tolist() == pytest.approx(
        [nps(rows), expected["wave", "April"]]
    )
    chart = slide_charts(files[2], "NPS from")[0]
    assert chart.series[1].values[0] == pytest.approx(total["passives"])
    assert tables.score("recommend", nps=False)["score"].item() == pytest.approx(
        mean(rows, "recommend")
    )


def test_only_a_question_from_0_to_10_is_read_as_nps(support):
    frame = support.assign(happy=[0, 7, 10] * 32, recommend=[1, 3, 5] * 32)
    study = Study(frame, "text", 2, encoder="tfidf")

    assert study.tables().score("happy")["score"].item() == pytest.approx(17 / 3)
    assert study.tables().score("recommend")["score"].item() == pytest.approx(3)
    with pytest.raises(InputError, match="runs from 1 to 5"):
        study.tables().drivers("recommend", nps=True)
    study.set_delivery(rating="happy", nps=True)
    assert study.tables().score("happy")["score"].item() == pytest.approx(0)
    study.set_delivery(rating="recommend")
    assert study.delivery.nps is None


def test_drivers_are_the_regression_that_a_client_gets_from_the_rows(survey, files):
    study, rows = survey
    rows = rows[rows["answered"]]

    found = study.codebook("Topics").tables().drivers("recommend", nps=False)

    design = sm.add_constant(rows[THEMES] * 1.0)
    fit = sm.WLS(rows["recommend"], design, rows["w"]).fit(cov_type="HC1")
    assert found["effect"].to_dict() == pytest.approx(fit.params[THEMES].to_dict())
    np.testing.assert_allclose(found.loc[THEMES, ["low", "high"]], fit.conf_int(0.1)[1:], atol=1e-6)
    assert found["mark"][THEMES].tolist() == ["", "", "▼"]
    assert found["share"]["Price"] == pytest.approx(mean(rows, "Price"))
    on_nps = study.codebook("Topics").tables().drivers("recommend")["effect"]
    (chart,), (sheet,) = (
        slide_charts(files[2], "goes with NPS"),
        workbook_tables(files[1], "What goes with NPS"),
    )
    assert sorted(y for own in chart.series for y in own.values) == pytest.approx(sorted(on_nps))
    assert sheet["Effect"].tolist() == pytest.approx(on_nps.tolist())


def test_drivers_and_the_reports_bars_go_by_weighted_sentiment(tmp_path):
    texts = [f"{word} price {n}" for n in range(40) for word in ("great", "awful")]
    frame = pd.DataFrame({"text": texts + [f"seats {n}" for n in range(40)]})
    frame = frame.assign(w=[3, 1] * 60, stars=[5, 1] * 40 + [2, 4] * 20)
    study = Study(frame, "text", 2, embeddings=blobs([80, 40])[1])
    book, tone = study.add_codebook("T", ["Price", "Seats"]), study.add_sentiment()
    book.code(range(80), ["Price"]), book.code(range(80, 120), [])
    tone.code(range(0, 80, 2), ["positive"]), tone.code(range(1, 80, 2), ["negative"])

    found = book.tables().drivers("stars")
    html = study.report(tmp_path / "r.html", weight="w", report_on="T").read_text("utf-8")

    assert found["effect"].to_dict() == pytest.approx(
        {("Price", "positive"): 3, ("Price", "negative"): -3}
    )
    assert [own.text() for own in LexborHTMLParser(html).css(".stack div")] == ["75%", "25%"]
    assert book.tables(weight="w").sentiment().loc["Price", "positive"] == 40


def test_each_table_says_what_its_own_intervals_are_for(files):
    notes = {
        own.css_first("h4").text(): own.css(".note")[-1].text()
        for own in LexborHTMLParser(files[0]).css("figure:has(h4)")
    }

    assert "interval here is for sampling error" in notes["Mean “recommend” by theme"]
    assert "allows for sampling error and the model's errors" in notes["What goes with NPS"]
    assert "sampling error" in notes["Trends by wave"]


def test_trends_have_their_dates_and_intervals(survey, files):
    rows = survey[1][survey[1]["answered"]]
    picture = LexborHTMLParser(files[0]).css_first("svg[aria-label='Trend of Price']")
    (chart,) = [own for own in slide_charts(files[2], "trends") if own.series[0].name == "Price"]

    expected = [mean(rows[rows["wave"] == own], "Price") for own in ("March", "April")]
    assert (list(chart.plots[0].categories), chart.series[0].values) == (
        ["March", "April"],
        pytest.approx(expected),
    )
    assert chart.element.xpath(".//c:errBars")
    assert re.fullmatch(
        rf"April: {shown(expected[1])} \(\d+% to \d+%\)", picture.css("title")[1].text()
    )
    assert picture.css("polygon")


def test_a_clients_files_speak_of_respondents(support, tmp_path):
    study = Study(support, "text", 3, encoder="tfidf")
    study.set_aside([0, 1])
    book = study.add_codebook("Topics", ["Parcels", "Money"])
    book.audit(25), book.run(lambda text: ["Money"] * (len(text) % 2), 25)
    study.set_delivery(
        by="label", sections=["findings", "shares", "tables", "method"], report_on="Topics"
    )

    page = LexborHTMLParser(study.report(tmp_path / "r.html").read_text("utf-8")).body.text()
    sheets = pd.read_excel(study.export(tmp_path / "r.xlsx"), None, engine="calamine")
    slides = [own.text for own in shapes(study.export(tmp_path / "r.pptx")) if own.has_text_frame]

    del sheets["Texts"]
    for text in (page, "".join(own.to_csv() for own in sheets.values()), " ".join(slides)):
        assert "2 were excluded" in text
        assert not re.search(r"\brows?\b|set aside", text, re.IGNORECASE)


def test_saved_sections_give_the_same_files_from_the_command(survey, tmp_path):
    study = Study.open(survey[0].save_copy(tmp_path / "copy.samekind"))
    study.set_delivery(sections=["shares", "score"], nps=False)

    for name in ("c.html", "c.pptx"):
        assert (
            CliRunner()
            .invoke(app, ["report", str(study.path), "-o", str(tmp_path / name)])
            .exit_code
            == 0
        )

    html = study.report(tmp_path / "own.html").read_text("utf-8")
    assert (tmp_path / "c.html").read_text("utf-8") == html
    assert [own.text() for own in LexborHTMLParser(html).css("h2")] == ["The score", "Topics"]
    titles = [own.shapes.title.text for own in pptx.Presentation(tmp_path / "c.pptx").slides]
    assert titles == ["Spring", "Mean “recommend” by region and wave", "Topics: shares"]
    with pytest.raises(InputError, match="no section 'charts'"):
        study.set_delivery(sections="charts")


@pytest.mark.parametrize("ending", ["pptx", "potx"])
def test_slides_take_the_templates_design_and_none_of_its_slides(survey, tmp_path, ending):
    deck = pptx.Presentation()
    deck.slide_master.name = "Agency"
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Another client's secret"
    deck.save(tmp_path / "made.pptx")
    with (
        zipfile.ZipFile(tmp_path / "made.pptx") as made,
        zipfile.ZipFile(template := tmp_path / f"t.{ending}", "w") as copy,
    ):
        kind = b"ml.template.main" if ending == "potx" else b"ml.presentation.main"
        for name in made.namelist():
            copy.writestr(name, made.read(name).replace(b"ml.presentation.main", kind))

    file = survey[0].export(tmp_path / "out.pptx", template=template)

    found = pptx.Presentation(file)
    assert (found.slide_master.name, found.slide_width) == ("Agency", deck.slide_width)
    assert all(
        own.left + own.width <= deck.slide_width and own.top + own.height <= deck.slide_height
        for own in shapes(file)
    )
    with zipfile.ZipFile(file) as archive:
        assert not any(b"secret" in archive.read(name) for name in archive.namelist())
        assert not any("thumbnail" in name for name in archive.namelist())


def test_a_template_that_cannot_be_used_is_refused(survey, tmp_path):
    (tmp_path / "t.pptx").write_text("not slides")

    for name, message in [
        ("o.pptx", "cannot be read"),
        ("t.pptx", "overwrite"),
        ("o.csv", "for slides"),
    ]:
        with pytest.raises(InputError, match=message):
            survey[0].export(tmp_path / name, template=tmp_path / "t.pptx")
    assert [own.name for own in tmp_path.iterdir()] == ["t.pptx"]


@pytest.mark.parametrize("base", ["answered", "all"])
def test_pspp_gets_the_reports_shares_from_the_file_and_its_syntax(survey, tmp_path, base):
    study = Study.open(survey[0].save_copy(tmp_path / "copy.samekind"))
    study.set_delivery(base=base, where={"region": ["North", "East"]})
    file = study.export(tmp_path / "out.sav")
    names = "Topics_net_Staff Topics_Staff_Manner Topics_Staff_Speed Topics_Price"

    output = pspp(file, f"MRSETS /DISPLAY NAME=ALL.\nDESCRIPTIVES {names} /STATISTICS=MEAN.")

    means = dict(re.findall(r"^Topics(?: net)?: ([^,]+),[\d.]+,([\d.]+)$", output, re.MULTILINE))
    shares = study.codebook("Topics").counts()["share"]
    assert {name: float(own) for name, own in means.items()} == pytest.approx(
        shares.to_dict(), abs=0.005
    )
    assert "$Topics" in output


def test_pspp_counts_no_answer_as_no_only_in_waves_that_had_the_open_end(support, tmp_path):
    texts = support["text"].tolist()
    old = pd.DataFrame({"Q1": texts[:20], "Q2": [*texts[20:30], *[""] * 10]})
    study = Study(old, open_ends=["Q1", "Q2"], n_clusters=2, encoder="tfidf")
    book = study.add_codebook("T", ["A'. ERASE", "B"], open_ends=["Q2"])
    book.code(range(10), ["B"], open_end="Q2")
    study.add(pd.DataFrame({"Q1": texts[40:60]}), wave="Later")
    study.set_delivery(base="all")

    output = pspp(study.export(tmp_path / "out.sav"), "DESCRIPTIVES Q2_T_B /STATISTICS=MEAN.")

    assert book.counts()["share"]["B"] == 0.5
    assert "Q2 T: B,20,.50" in output


def test_files_have_the_groups_columns_only_if_the_groups_were_used(survey, tmp_path):
    study, of_groups = survey[0], {"group", "confidence", "confirmed", "subgroup"}

    spss = pyreadstat.read_sav(study.export(tmp_path / "out.sav"))[0]
    plain, asked = (
        pd.read_csv(study.export(tmp_path / "out.csv", report_on=own))
        for own in (None, ["Topics", "(groups)"])
    )

    assert not of_groups & {*spss, *plain}
    assert of_groups <= {*asked} & {*study.to_frame()}


def test_a_wave_of_non_answers_is_not_taken_for_no_wave(support):
    study = Study(support, "text", 2, encoder="tfidf", wave="May")
    book = study.add_codebook("T", ["Parcels"])
    study.add(["n/a", "no comment", "idk"], wave="June")

    with pytest.raises(InputError, match="Only the wave 'May' has respondents in the base"):
        book.tables().changes()


def test_each_open_end_has_a_section_and_a_sheet(support, tmp_path):
    texts = support["text"].tolist()
    wording = {
        "Q1": "What went well?",
        "Shares": "And badly?",
        "a/b: 'c'?" * 6: "Else?",
        "Q4": "Unanswered?",
    }
    columns = [texts[:32], texts[32:64], texts[64:], ["n/a"] * 32]
    frame = pd.DataFrame(dict(zip(wording, columns, strict=True))).assign(age=range(20, 52))
    frame.iloc[:8, 1] = ""
    study = Study(frame, open_ends=wording, n_clusters=2, encoder="tfidf")
    book = study.add_codebook("T", ["Parcel delivery", "Refund"])
    study.set_delivery(by="age")

    html = study.report(tmp_path / "r.html").read_text("utf-8")
    file = study.export(tmp_path / "r.xlsx")

    headings = [own.text() for own in LexborHTMLParser(html).css("h2")]
    assert headings[1:5] == ["What went well?", "And badly?", "Else?", "All questions together"]
    workbook = openpyxl.load_workbook(file)
    assert (workbook.sheetnames[3:5], workbook.active.title) == (["Q1", "Shares 2"], "Contents")
    tables = workbook_tables(file, "By age")
    for table, open_end in zip(tables, [*list(wording)[:3], None], strict=True):
        assert table["Total"]["Refund"] == pytest.approx(
            book.counts(open_end=open_end)["share"]["Refund"]
        )
        assert table.columns[-1] == "45 to 51"
