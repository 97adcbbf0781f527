"""One set of numbers: every figure counts the exported rows, and what was delivered stays.

The texts are made of a few model-written phrases, so that their true themes are known.
"""

import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from client_files import report_tables, shown, slide_charts, slide_tables, workbook_tables
from helpers import results
from samekind import InputError, Study

WORDS = {
    "Staff > Manner": "rude kind polite manner smile",
    "Staff > Speed": "slow quick queue speed wait",
    "Price": "price dear cheap fee cost",
    "Seats": "seats room cramped comfy legs",
}
THEMES = list(WORDS)
FILLERS = [
    "today",
    "again",
    "really",
    "so",
    "the",
    "my",
    "trip",
    "was",
    "bus",
    "ride",
    "home",
    "last",
    "week",
    "very",
    "quite",
]


def wave(n, seed, shares=(0.15, 0.3, 0.45, 0.1), first_id=0, several=True):
    random, texts = np.random.default_rng(seed), []
    for _ in range(n):
        own = random.choice(THEMES, 1 + (several and random.random() < 0.3), False, shares)
        words = [random.choice(WORDS[theme].split()) for theme in own]
        texts.append(" ".join([*words, *random.choice(FILLERS, 4)]))
    columns = {"id": first_id + np.arange(n), "text": texts, "w": random.choice([0.5, 1, 3], n)}
    return pd.DataFrame(columns).assign(
        area=random.choice(["N", "S"], n), stars=random.integers(1, 6, n)
    )


def truth(text):
    return [theme for theme, words in WORDS.items() if {*words.split()} & {*text.split()}]


def true_shares(rows):
    return pd.Series({t: np.mean([t in truth(text) for text in rows["text"]]) for t in THEMES})


def begun(rows, several=True, **more):
    study = Study(rows, "text", encoder="tfidf", n_clusters=2, **more)
    return study, study.add_codebook("T", THEMES, several)


def audit(book, n, **more):
    book.audit(n, **more)
    while (item := book.next_text()) and item.audit:
        book.code(item.row, truth(item.text))


def assert_covers(counts, rows):
    true = true_shares(rows)
    assert true.between(counts["low"][THEMES], counts["high"][THEMES]).all(), (counts, true)


def client_figures(study, folder):
    """Return the banner of the workbook, the report and the slides, and the slides' shares."""
    choices = {"by": "area", "rating": "stars", "report_on": "T"}
    workbook, slides = (study.export(folder / name, **choices) for name in ("o.xlsx", "o.pptx"))
    html = study.report(folder / "o.html", **choices).read_text("utf-8")
    found = workbook_tables(workbook, "By area") + report_tables(html, "By area")
    (chart,) = slide_charts(slides, "T: shares")
    bars = dict(zip(chart.plots[0].categories, chart.series[0].values, strict=True))
    return found + slide_tables(slides, "T: by area"), bars


def assert_files_show(expected, banners, bars):
    """`expected` has the themes' shares in total and by area. The slides leave out low bases."""
    expected = expected.rename(lambda name: name.rpartition(" > ")[2])
    workbook, report, *slides = (
        own.rename(lambda name: str(name).removesuffix(" (net)")).loc[expected.index]
        for own in banners
    )
    np.testing.assert_allclose(workbook[expected.columns].astype(float), expected)
    sound = [own for own in ("N", "S") if not banners[1][own].str.contains(r"\*").any()]
    assert {name for own in slides for name in own} - {"Total"} == set(sound)
    for table in (report, *slides):
        figures = table.map(lambda cell: re.match(r"\d+%", cell)[0])
        assert figures.to_dict() == expected[table.columns].map(shown).to_dict()
    named = {re.search(r"(\w+)( \(net\))? +\d+%$", label)[1]: own for label, own in bars.items()}
    assert named == pytest.approx(expected["Total"].to_dict())


@settings(max_examples=8, deadline=None, derandomize=True)
@given(
    several=st.booleans(),
    steps=st.lists(
        st.sampled_from(["code", "audit", "add", "merge", "split", "aside", "recode"]),
        min_size=2,
        max_size=5,
    ),
    weight=st.sampled_from([None, "w"]),
    base=st.sampled_from(["answered", "all"]),
)
def test_every_figure_is_a_count_of_the_exported_rows(several, steps, weight, base):
    rows = wave(90, 0, several=several)
    rows.loc[:5, "text"] = ["", "n/a", *rows["text"][6:10]]
    study, book = begun(rows, several)
    study.add_sentiment()
    study.set_delivery(weight=weight, base=base)
    audit(book, 25)
    names = dict(zip(THEMES, THEMES, strict=True))
    for n, step in enumerate(steps, 1):
        if step == "add":
            study.add(wave(50, n, first_id=100 * n, several=several))
        elif step == "aside":
            study.set_aside([10 + n])
        elif step == "recode":
            book.recode()
        elif step == "merge" and names["Seats"] == "Seats":
            book.merge_themes("Price", "Seats")
            names["Seats"] = "Price"
        elif step == "split" and "Staff > Speed > Queue" not in book.themes.index:
            book.split_theme("Speed", ["Queue", "Wait"])
        elif step in ("code", "audit"):
            book.audit(20 * (step == "audit"))
            book.run(lambda text: [names[own] for own in truth(text)], 22)

    with tempfile.TemporaryDirectory() as folder:
        out = pd.read_csv(study.export(Path(folder) / "out.csv"))
        banners, charts = client_figures(study, Path(folder))

    out = out if base == "all" else out[out["T: Price"].notna()]
    has = out.filter(like="T: ").fillna(0).rename(columns=lambda name: name[3:])
    has["Staff"] = has.filter(like="Staff").max(axis=1)
    assert has["Staff"].equals(out["T net: Staff"].fillna(0))
    w = out["w"] if weight else pd.Series(1, out.index)
    counts, tables = book.counts(), book.tables()

    def shares(by):
        return (
            has.mul(w, axis=0)
            .groupby(by)
            .sum()
            .div(w.groupby(by).sum(), axis=0)
            .T.loc[counts.index]
        )

    assert counts["rows"].to_dict() == has.sum().to_dict()
    np.testing.assert_allclose(counts["share"], shares(w * 0)[0])
    table = tables.by("area")
    np.testing.assert_allclose(table.shares["area"][["N", "S"]], shares(out["area"]))
    np.testing.assert_allclose(
        table.weighted_bases["area"][["N", "S"]], w.groupby(out["area"]).sum()
    )
    expected = pd.concat([shares(w * 0)[0].rename("Total"), shares(out["area"])], axis=1)
    assert_files_show(expected, banners, charts)
    assert not ((table.low > table.shares) | (table.high < table.shares)).any(axis=None)
    assert not (
        (counts["low"] < 0) | (counts["low"] > counts["share"]) | (counts["high"] > 1)
    ).any()
    if "wave" in out:
        changes = tables.changes().loc[counts.index, ["before", "after"]]
        np.testing.assert_allclose(changes, shares(out["wave"])[study.waves[-2:]])
    means = tables.means("stars").dropna()
    assert means[["low", "high"]].stack().between(1, 5).all()
    for theme, own in means.iterrows():
        assert own["mean"] == pytest.approx(np.average(out["stars"], weights=w * has[theme]))
    for theme, own in tables.sentiment().iterrows():
        assert own[own > 0].to_dict() == out[f"T sentiment: {theme}"].value_counts().to_dict()
        assert own.sum() == has[theme].sum()
    assert several or has[["Staff", "Price"]].sum(axis=1).max() == 1


@pytest.mark.parametrize("several", [True, False])
def test_an_audit_moves_the_rows_toward_the_true_shares(several):
    rows = wave(900, 1, several=several)
    study = Study(rows, "text", encoder="tfidf", n_clusters=2)
    # Descriptions that make the model take slow service for a matter of price.
    book = study.add_codebook(
        "T", dict.fromkeys(THEMES, "") | {"Price": "slow queue wait"}, several
    )
    before = (book.counts()["share"] - true_shares(rows)).abs().mean()

    audit(book, 60)

    counts = book.counts()
    assert (counts["share"] - true_shares(rows)).abs().mean() < before / 2
    assert counts["rows"][THEMES].tolist() == book.table[THEMES].sum().tolist()
    assert_covers(book.counts(level=0.99), rows)


def test_the_level_and_the_sampling_error_widen_the_intervals_and_are_stated():
    _, book = begun(wave(300, 2))
    assert book.counts(sampling_error=True)["low"].notna().all()
    assert "sampling error alone" in book.counts(sampling_error=True).attrs["about"]
    audit(book, 60)

    found = [book.counts(), book.counts(level=0.95), book.counts(level=0.95, sampling_error=True)]

    widths = [own["high"] - own["low"] for own in found]
    assert ((widths[0] < widths[1]) & (widths[1] < widths[2])).all()
    assert "90% interval is for the share that the auditor" in found[0].attrs["about"]
    assert "95% interval takes in both" in found[2].attrs["about"]
    with pytest.raises(InputError, match="level is 95"):
        book.counts(level=95)


def test_an_audit_that_has_just_begun_corrects_nothing_and_says_so():
    _, book = begun(wave(200, 3))
    book.audit(50)
    book.run(truth, 3)

    counts = book.counts()

    assert counts["low"].isna().all()
    assert (
        "An audit of 3 respondents so far corrects nothing until it has 20" in counts.attrs["about"]
    )
    with book.reading() as coded:
        assert (
            counts["rows"].tolist() == (coded.embedded.corpus.copies @ coded.all.decisions).tolist()
        )


def test_an_audit_grows_after_other_coding_and_counts_no_row_twice(tmp_path):
    study, book = begun(wave(200, 4), path=tmp_path / "s.samekind")
    Study.open(study.path).codebook("T").audit(30)
    audit(book, 30)
    assert "audit of 30 respondents" in book.counts().attrs["about"]
    book.run(truth, 5)

    audit(book, 25)

    assert "audit of 55 respondents" in book.counts().attrs["about"]


def test_rows_that_come_back_or_come_later_are_not_taken_for_audited(tmp_path):
    rows, path = wave(260, 5), tmp_path / "s.samekind"
    study, book = begun(rows[:200], path=path)
    study.set_aside(range(150, 200))
    audit(book, 40)

    study.move(range(150, 200), "Back")
    assert "50 respondents came later" in book.counts().attrs["about"]
    _, book = begun(rows, path=path)
    assert "110 respondents came later" in book.counts().attrs["about"]
    audit(book, 60)
    assert "came later" not in book.counts().attrs["about"]


def test_examples_from_an_audit_do_not_reach_the_model_that_it_checks():
    _, book = begun(wave(200, 6))
    audit(book, 50)
    before = book.accuracy()

    book.describe_theme("Price", examples=[t for t in book.codes["text"] if "Price" in truth(t)])

    pd.testing.assert_frame_equal(book.accuracy(), before)


def test_merging_with_a_later_theme_gives_about_the_rows_of_either():
    _, book = begun(wave(300, 7))
    book.run(truth, 60)
    book.add_theme("Week", "last week")
    either = (book.table["Seats"] | book.table["Week"]).sum()

    book.merge_themes("Seats", "Week")

    assert book.table["Seats"].sum() == pytest.approx(either, rel=0.2)


@pytest.fixture(params=[True, False], ids=["several themes", "one theme"])
def delivered(request, tmp_path):
    rows = wave(200, 8, several=request.param)
    study, book = begun(rows, request.param, path=tmp_path / "s.samekind", wave="March")
    study.add_sentiment()
    book.run(truth, 6)
    audit(book, 30)
    return study, book, wave(200, 9, (0.4, 0.3, 0.2, 0.1), 1000, request.param)


def test_what_was_delivered_stays_until_it_is_recoded(delivered):
    study, book, later = delivered
    counts, rows = book.counts(), study.to_frame().filter(regex="^(T|Sentiment)")

    assigned = study.assign(later)
    added = study.add(later, wave="April")
    pd.testing.assert_frame_equal(added.reset_index(drop=True), assigned)
    assert "200 respondents came later" in book.counts(wave="April").attrs["about"]
    book.run(truth, 30)
    study.codebook("Sentiment").run(lambda text: ["negative"], 10)
    audit(book, 40)

    for own in (study, Study.open(study.path)):
        pd.testing.assert_frame_equal(own.codebook("T").counts(wave="March"), counts)
        pd.testing.assert_frame_equal(own.to_frame()[rows.columns][:200], rows)
    assert "audit of 40 respondents" in book.counts(wave="April").attrs["about"]
    assert_covers(book.counts(wave="April", level=0.99), later)
    changes = book.tables().changes()
    assert changes["mark"][["Staff > Manner", "Price", "Seats"]].tolist() == ["▲", "▼", ""]
    assert changes["low"]["Staff > Manner"] > 0

    book.add_theme("Week", "last week")
    kept = [f"T: {theme}" for theme in THEMES]
    pd.testing.assert_frame_equal(study.to_frame()[kept][:200], rows[kept])
    book.recode()
    assert not study.to_frame()[kept][:200].equals(rows[kept])


def test_a_code_of_an_earlier_waves_text_changes_that_text_alone(delivered):
    study, book, later = delivered
    study.add(later)
    before = book.table[:200]
    row = int(np.flatnonzero(~before["Seats"])[-1])

    book.code(row, ["Seats"])

    assert np.flatnonzero((book.table[:200] != before).any(axis=1)).tolist() == [row]


def test_an_audit_that_is_finished_after_the_next_wave_came_is_not_called_a_correction():
    study, book = begun(wave(200, 8), wave="March")
    audit(book, 30)
    book.audit(25)
    study.add(wave(100, 9, first_id=1000), wave="April")
    delivered = book.counts(wave="March")["share"]

    while (item := book.next_text()).audit:
        book.code(item.row, truth(item.text))

    counts = book.counts(wave="March")
    assert (
        "corrected for the model's mistakes by an audit of 30 respondents" in counts.attrs["about"]
    )
    assert "An audit of 25 respondents came after their wave's themes" in counts.attrs["about"]
    assert (counts["share"] - delivered).abs().max() <= 25 / 200
    book.recode()
    assert "by an audit of 55 respondents" in book.counts(wave="March").attrs["about"]


def test_the_interval_of_all_waves_allows_for_a_wave_that_has_no_audit(delivered):
    study, book, later = delivered
    study.add(later, wave="April")

    pooled, march, april = (book.counts(wave=name) for name in (None, "March", "April"))

    widths = [(own["high"] - own["low"])[THEMES] for own in (pooled, march, april)]
    assert (widths[0] >= 0.95 * np.hypot(widths[1], widths[2]) / 2).all()
    changes = book.tables().changes().loc[THEMES]
    assert (changes["high"] <= (april["high"] - march["low"])[THEMES] + 1e-9).all()
    assert (changes["low"] >= (april["low"] - march["high"])[THEMES] - 1e-9).all()


def test_an_audit_of_a_wave_with_late_rows_draws_from_no_other_wave():
    study, book = begun(wave(60, 8), wave="March")
    study.add(wave(200, 9, first_id=1000), wave="April")
    study.add(wave(40, 10, first_id=2000), wave="March")

    audit(book, 40, wave="March")

    rows = study.to_frame()
    assert book.n_coded == 40
    assert set(book.codes["text"]) <= set(rows["text"][rows["wave"] == "March"])


def test_a_theme_that_is_added_after_a_wave_is_checked_by_the_earlier_audit(delivered):
    study, book, later = delivered
    study.add(later)

    book.add_theme("Week", "last week")

    while (item := book.next_text()).audit:
        book.code(item.row, truth(item.text))
    assert book.counts()["low"].notna().all()


def test_a_waves_audit_holds_when_the_source_takes_the_wave_in(delivered):
    study, book, later = delivered
    study.add(later)
    audit(book, 100)
    counts = book.counts()

    both = study.to_frame()[later.columns]
    _, book = begun(both, book.several, path=study.path)

    assert book.study.waves == ["March", "table 2"]
    assert "audit of 100 respondents" in book.counts(wave="table 2").attrs["about"]
    assert "audit of 130 respondents" in book.counts().attrs["about"]
    np.testing.assert_allclose(book.counts()["share"], counts["share"], atol=0.03)


def test_new_texts_that_fit_no_theme_are_counted_in_none_until_they_have_one(english, support):
    study = Study(support, "text")
    book = study.add_codebook("T", sorted(set(support["label"])), several=False)
    planets = ["Jupiter", "Saturn", "Neptune", "Uranus", "Mars", "Venus"]
    study.add([f"{name} has rings and moons that a telescope shows" for name in planets])

    assert not book.table[96:].any(axis=None)
    assert len(results(book).misfits()) == 6
    book.add_theme("Planets and astronomy")
    assert book.table["Planets and astronomy"][96:].all()


def test_a_low_base_is_flagged_and_is_never_marked():
    rows = wave(120, 10).assign(month=["2026-01-05"] * 100 + ["2026-02-05"] * 20)
    rows.loc[100:, "text"] = [
        f"seats cramped {word} {n}" for n, word in enumerate(FILLERS + FILLERS[:5])
    ]
    _, book = begun(rows)
    book.run(truth, 120)

    table, changes = book.tables().by("month", "month"), book.tables().changes("month", "month")

    assert table.shares["month"]["2026-02"]["Seats"] == 1
    assert table.to_frame().iloc[0].tolist() == ["100", "20*"]
    assert set(table.marks["month"]["2026-02"]) == set(changes["mark"]) == {""}
    assert "(20 respondents*)" in changes.attrs["about"]


def test_a_file_has_the_steps_of_another_kernel_and_covers_what_was_chosen(tmp_path):
    study, _ = begun(wave(60, 11), path=tmp_path / "s.samekind")
    Study.open(study.path).codebook("T").code(range(10), ["Price"])

    sheets = pd.read_excel(study.export(tmp_path / "out.xlsx"), None, engine="calamine")
    groups = pd.read_excel(
        study.export(tmp_path / "g.xlsx", report_on="(groups)"), None, engine="calamine"
    )

    assert sheets["Texts"]["T confirmed"].sum() == 10
    assert not {"Summary", "confidence"} & {*sheets, *sheets["Texts"]}
    assert groups["Shares"].iloc[0, 0] == "Groups"
    assert "T" not in groups["Contents"].to_numpy()
    assert "confidence" in groups["Texts"]


def test_the_report_compares_the_waves_by_name_and_draws_trends_of_sound_bases(tmp_path):
    months = np.repeat(["2026-01-05", "2026-02-05", "2026-03-05", "2026-04-05"], [50, 50, 50, 2])
    rows = wave(152, 12).assign(day=months)
    study, book = begun(rows[:100], wave="Winter")
    audit(book, 30)
    study.add(rows[100:], wave="Spring")

    html = study.report(tmp_path / "out.html", by="day", period="month").read_text("utf-8")

    assert "What rose and fell from Winter to Spring" in html
    lines = re.findall(r'<polyline[^>]* points="([^"]*)"', html)
    assert [len(line.split()) for line in lines] == [2] * 4 + [3] * 4
