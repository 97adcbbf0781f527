"""Tables of themes, against statsmodels, SciPy and cases worked by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW

from helpers import blobs
from samekind import InputError, Study


def coded_study(frame, codes):
    """A study in which every row is coded as its cell says."""
    texts, vectors, _ = blobs([len(frame)])
    study = Study(frame.assign(text=texts, codes=codes), "text", embeddings=vectors, n_clusters=2)
    themes = ["P > a", "P > b", "c"]
    book = study.add_codebook("T", themes, from_column="codes" if any(codes) else None)
    if not all(codes):
        book.code([not own for own in codes], [])
    return study, book


@pytest.fixture(scope="module")
def survey():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"region": np.repeat(["N", "S", "W"], 80), "w": random.uniform(0.5, 2, 240)}
    )
    frame["day"] = random.choice(pd.date_range("2026-01-01", "2026-09-30"), 240)
    frame["stars"] = random.integers(1, 6, 240)
    chances = np.array([[0.6, 0.2, 0.1], [0.2, 0.2, 0.2], [0.3, 0.25, 0.1]]).repeat(80, axis=0)
    has = pd.DataFrame(random.random((240, 3)) < chances, columns=["P > a", "P > b", "c"])
    codes = ["; ".join(has.columns[row]) for row in has.to_numpy()]
    has.insert(0, "P", has["P > a"] | has["P > b"])
    return frame, has, coded_study(frame, codes)[1]


def test_counts_percentages_and_marks_are_those_of_fishers_test_with_a_correction(survey):
    frame, has, book = survey

    table = book.tables().by("region")

    counts = has.groupby(frame["region"]).sum().T
    assert table.counts["region"].to_dict() == counts.to_dict()
    assert np.allclose(table.shares["region"], counts / 80)
    p_values = [
        2
        * min(
            fisher_exact([[n, 80 - n], [row.sum() - n, 160 - row.sum() + n]], side).pvalue
            for side in ("less", "greater")
        )
        for row in counts.to_numpy()
        for n in row
    ]
    passes = multipletests(np.minimum(p_values, 1), 0.05, "fdr_bh")[0].reshape(4, 3)
    assert ((table.marks != "").to_numpy() == passes).all()
    assert table.marks["region"].loc["P > a", ["N", "S"]].tolist() == ["▲", "▼"]
    assert passes.sum() < np.sum(np.array(p_values) < 0.2)


def test_weights_change_the_percentages_and_not_the_counts(survey):
    frame, has, book = survey

    table = book.tables(weight="w").by(["region", "day"], period="quarter")

    for name, band in {
        "region": frame["region"],
        "day": frame["day"].dt.to_period("Q").astype(str),
    }.items():
        weighted = (
            has.mul(frame["w"], axis=0).groupby(band).sum().T / frame["w"].groupby(band).sum()
        )
        assert np.allclose(table.shares[name][weighted.columns], weighted)
        assert table.counts[name].sum(axis=1).tolist() == has.sum().tolist()
    assert "weighted by “w”" in table.about


def test_the_mean_of_a_rating_has_nearly_students_interval(survey):
    frame, has, book = survey

    means, weighted = (book.tables(weight=w).means("stars").loc["c"] for w in (None, "w"))

    own = frame[has["c"]]
    expected = DescrStatsW(own["stars"])
    assert means.tolist()[:2] == pytest.approx([len(own), expected.mean])
    # A score interval, which keeps to the scale, is a little narrower in the middle of it.
    assert means.tolist()[2:] == pytest.approx(expected.tconfint_mean(0.1), abs=0.03)
    assert weighted["mean"] == pytest.approx(np.average(own["stars"], weights=own["w"]))


def test_themes_together_have_their_lift_and_no_parent():
    _, book = coded_study(
        pd.DataFrame(index=range(8)), ["a; c", "a; c", "a", "a; b", "b", "", "", ""]
    )

    pairs = book.tables().together().to_numpy().tolist()

    assert pairs == [["P > a", "c", 2, 0.25, 2.0], ["P > a", "P > b", 1, 0.125, 1.0]]


def test_what_rose_is_told_between_numbered_waves_and_between_added_tables():
    waves = pd.DataFrame(
        {"wave": np.repeat(["Wave 10", "Wave 9", "Wave 2"], 40), "stars": "4 stars"}
    )
    study, book = coded_study(waves, ["c"] * 30 + ["a"] * 20 + ["c"] * 4 + ["b"] * 66)

    rose = book.tables().changes("wave")

    assert rose.iloc[0][["before", "after", "change", "mark"]].tolist() == [0.1, 0.75, 0.65, "▲"]
    assert "From Wave 9 (40 respondents) to Wave 10 (40 respondents)" in rose.attrs["about"]
    assert book.tables().means("stars")["mean"]["c"] == 4
    with pytest.raises(InputError, match="only one wave"):
        book.tables().changes()
    study.add(["0", "1"], embeddings=blobs([120])[1][:2])
    assert book.tables().changes().loc["c", "after"] == 1


def test_the_groups_have_the_same_tables(support):
    study = Study(support, n_clusters=4, encoder="tfidf")
    study.set_aside(range(6))
    rows = study.to_frame()[6:]

    table = study.tables().by("label")

    assert (
        table.counts["label"].to_dict() == pd.crosstab(rows["group_name"], rows["label"]).to_dict()
    )
    assert np.allclose(table.shares.sum(), 1)
    assert study.tables(base="all").totals()["share"].sum() == pytest.approx(90 / 96)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda book: book.tables(weight="region"), "no weight in rows 0, 1"),
        (lambda book: book.tables(base="some"), '"answered" or "all"'),
        (lambda book: book.tables().by("region", "month"), "needs dates"),
        (lambda book: book.tables().by("day", "fortnight"), "day, week, month"),
        (lambda book: book.tables().means("region"), "holds no ratings"),
        (lambda book: book.tables().changes("region"), "have no order"),
        (lambda book: book.tables().sentiment(), "add_sentiment"),
    ],
)
def test_a_table_that_cannot_be_made_says_why(survey, ask, message):
    with pytest.raises(InputError, match=message):
        ask(survey[2])


def test_quarters_go_by_their_year_and_dont_know_is_no_rating():
    frame = pd.DataFrame(
        {"wave": ["Q3 25", "Q1 26", "Q4 25"], "stars": ["1 - Bad", "99 - Don't know", "5"]}
    )
    tables = coded_study(frame, ["c"] * 3)[1].tables()

    assert "From Q4 25 (1 respondent*) to Q1 26" in tables.changes("wave").attrs["about"]
    assert tables.means("stars").loc["c", ["rows", "mean"]].tolist() == [2, 3]
