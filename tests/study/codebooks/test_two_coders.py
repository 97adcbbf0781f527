import pytest
from sklearn.metrics import cohen_kappa_score

from samekind import InputError, InputWarning, Study

THEMES = ["Staff > Manner", "=Price", "Cost; fees"]


@pytest.fixture
def books(support):
    support["text"] = "=" + support["text"]
    ours, theirs = (
        Study(own, n_clusters=1, encoder="tfidf").add_codebook("T", THEMES)
        for own in (support, support[::-1])
    )
    for row in range(20):
        ours.code(row, ["Manner"] * (row < 8) + ["=Price", "Cost; fees"] * (row % 2))
        theirs.code(95 - row, ["Manner"] * (2 < row < 10) + ["=Price", "Cost; fees"] * (row % 2))
    theirs.code(0, ["=Price"])
    theirs.mark("Manner", yes=[1])
    return ours, theirs


@pytest.mark.parametrize("name", ["codes.csv", "codes.xlsx"])
def test_pooled_codes_keep_their_author_and_the_users_win(books, tmp_path, name):
    ours, theirs = books
    file, before = theirs.export_codes(tmp_path / name), ours.table[:20]

    assert (ours.import_codes(file, "Sam"), ours.import_codes(file, "Sam")) == (22, 0)

    assert ours.table[:20].equals(before)
    rows = ours.study.to_frame()
    assert rows["T coded by"][[0, 50, 95]].tolist() == ["you", "", "Sam"]
    assert (rows["T"][95], rows["T confirmed"][95]) == ("=Price", False)
    assert ours.codes["left open"][94] == "=Price; Cost; fees"
    ours.study.undo()
    assert set(ours.codes["author"]) == {"you"}


def test_agreement_is_cohens_kappa_and_the_disagreements_are_listed(books):
    ours, theirs = books
    ours.import_codes(theirs.codes, "Sam")

    found, rows = ours.agreement(), range(20)

    expected = cohen_kappa_score([row < 8 for row in rows], [2 < row < 10 for row in rows])
    assert found["kappa"].to_dict() == pytest.approx(
        {"Staff": expected, "Staff > Manner": expected, "=Price": 1, "Cost; fees": 1}
    )
    assert found.loc["Staff", ["texts", "both", "only yours", "only theirs"]].tolist() == [
        20,
        5,
        3,
        2,
    ]
    assert ours.disagreements("Sam").index.tolist() == [0, 1, 2, 8, 9]
    assert ours.disagreements().loc[8, ["yours", "theirs"]].tolist() == ["", "Staff > Manner"]


def test_codes_without_an_author_or_with_an_unknown_theme_are_refused(books, support):
    ours, theirs = books

    with pytest.raises(InputError, match="whose codes"):
        ours.import_codes(theirs.codes)
    with pytest.raises(InputError, match=r"row 0 .* no theme “Prize”"):
        ours.import_codes([{"text": support["text"][0], "themes": "Prize"}], "Sam")
    with pytest.raises(InputError, match="import_codes brings"):
        ours.agreement()


def test_a_colleagues_codes_say_nothing_of_a_theme_that_their_codebook_lacks(books):
    ours, theirs = books
    ours.add_theme("Parking")

    with pytest.warns(InputWarning, match="does not know “Parking”"):
        ours.import_codes(theirs.codes, "Sam")

    assert ours.codes["left open"][95] == "Parking"
