"""Themes nest, and can be edited at any time without losing a code."""

import pandas as pd
import pytest

from helpers import blob_study
from samekind import InputError, Study


@pytest.fixture
def study():
    return blob_study([20, 20, 20, 20])[0]


@pytest.fixture
def book(study):
    book = study.add_codebook("Topics", ["Staff > Manner", "Staff > Speed", "Price"])
    book.code(range(5), ["Manner", "Speed"])
    book.code(range(20, 25), ["staff>speed"])
    book.code(range(40, 45), ["Price"])
    book.code(range(60, 65), [])
    return book


def rows(book):
    return book.counts()["rows"].to_dict()


def test_a_parent_counts_a_text_once(book):
    assert rows(book) == {"Staff": 40, "Staff > Manner": 20, "Staff > Speed": 40, "Price": 20}
    assert book.table.columns.tolist() == ["Staff > Manner", "Staff > Speed", "Price"]


def test_a_text_coded_before_a_theme_came_says_nothing_of_it(book):
    book.add_theme("Parking", description="No space")

    book.code([65, 66, 67], ["Parking"])
    book.code([5, 25, 45], None)
    book.mark("Parking", no=[5, 25, 45])

    assert book.table["Parking"].tolist() == [False] * 60 + [True] * 20


def test_renamed_and_moved_themes_keep_their_codes(book):
    before = book.table.to_numpy()

    book.rename_theme("Staff", "People")
    book.rename_theme("Price", "Money > Cost")
    book.move_theme("Speed", None)
    book.move_theme("Manner", "Service")

    assert set(rows(book)) == {"Service", "Service > Manner", "Speed", "Money", "Money > Cost"}
    assert (book.table[["Service > Manner", "Speed", "Money > Cost"]].to_numpy() == before).all()


def test_merged_themes_hold_wherever_one_did_and_undo_parts_them(study, book):
    before = book.table

    book.merge_themes("Price", "Manner", name="Other")

    assert rows(book) == {"Staff": 40, "Staff > Speed": 40, "Other": 40}
    assert study.last_step == "Merged “Price” and “Staff > Manner” as “Other”."
    study.undo()
    assert book.table.equals(before)


def test_a_parent_can_take_in_its_themes(book):
    book.merge_themes("Manner", "Speed", "Staff")

    assert book.table["Staff"].tolist() == [True] * 40 + [False] * 40
    assert book.review("Staff", n=80).index.intersection([0, 20, 40, 60]).empty


@pytest.mark.parametrize("several", [True, False])
def test_the_texts_of_a_split_theme_keep_it_and_are_shared_out(study, several):
    book = study.add_codebook("Topics", ["Staff", "Price"], several)
    book.code([*range(5), *range(20, 25)], "Staff")
    book.code(range(40, 45), "Price")
    book.code(range(60, 65), [])

    book.split_theme("Staff", {"Manner": "rude, kind", "Speed": "slow"})
    assert book.table["Staff"][[0, 20, 40]].tolist() == [True, True, False]
    book.code([5, 6, 7], "Manner")
    book.code([25, 26, 27], "Speed")

    assert rows(book) == {"Staff": 40, "Staff > Manner": 20, "Staff > Speed": 20, "Price": 20}


@pytest.mark.parametrize("several", [True, False])
def test_a_theme_that_gets_a_child_goes_on_holding_for_its_other_texts(study, several):
    book = study.add_codebook("Topics", ["Staff", "Price"], several)
    book.code(range(5), "Staff")
    book.code([*range(40, 45), *range(60, 65)], "Price")

    book.add_theme("Staff > Speed")
    book.code(range(20, 25), "Speed")
    book.code([5, 6], "Staff")

    assert rows(book) == {"Staff": 40, "Staff > Speed": 20, "Price": 40}
    assert 40 not in book.review("Speed", n=80).index  # she said that it is not about staff


def test_removing_a_theme_says_so_and_leaves_the_other_codes(study, book):
    book.remove_theme("Manner")
    assert study.last_step == "Removed the theme “Staff > Manner”, which you had given 5 texts."
    book.remove_theme("Staff")

    assert rows(book) == {"Speed": 40, "Price": 20}


@pytest.mark.parametrize("name", ["themes.csv", "themes.xlsx", "themes.parquet"])
def test_a_codebook_saved_as_a_table_begins_the_same_in_another_study(book, tmp_path, name):
    book.describe_theme("Price", "=too dear", examples=["costs a lot", "-50%, really?"], id=7)
    book.describe_theme("Manner", examples=["rude; curt"])
    book.add_theme("Staff > Speed > 排队", id="07b")

    other = blob_study([5, 5])[0].add_codebook("T", book.export_themes(tmp_path / name))

    pd.testing.assert_frame_equal(other.themes, book.themes)


def test_a_table_names_parents_by_row_or_by_id_in_any_order_and_case(study, tmp_path):
    (file := tmp_path / "themes.csv").write_text(
        "ID,Name,Parent\n111,Rude,11\n11,Manner,staff\n1,Staff,\n,,\n2,Fees,Money\n"
    )

    names = study.add_codebook("Topics", file).themes.index.tolist()

    assert names == ["Staff", "Staff > Manner", "Staff > Manner > Rude", "Money > Fees"]


def test_a_text_file_has_a_theme_on_each_line(study, tmp_path):
    (file := tmp_path / "themes.txt").write_text("Price\n\nStaff > Manner\n")

    assert study.add_codebook("Topics", file).themes.index.tolist() == ["Price", "Staff > Manner"]


@pytest.mark.parametrize("parents", [["A", None], ["B", "A"]])
def test_a_table_in_which_a_theme_is_its_own_parent_is_refused(study, parents):
    with pytest.raises(InputError, match="“A” is its own parent"):
        study.add_codebook("Topics", pd.DataFrame({"name": ["A", "B"], "parent": parents}))


def test_a_codebook_can_begin_with_nothing(study):
    book = study.add_codebook("Topics", [])
    item = book.next_text()
    assert (item.suggested, book.table.shape, len(book.counts())) == ([], (80, 0), 0)
    assert len(book.suggest_themes()) == 4

    book.add_theme("First")
    book.code(item.row, ["First"])

    assert study.to_frame()["Topics"][item.row] == "First"


def test_every_text_of_a_split_theme_gets_a_part_and_keeps_it_when_a_part_goes(study, book):
    book.split_theme("Price", ["Fees", "Rates"])
    book.code(45, "Fees")

    table = book.table
    assert table["Price"].sum() == table[["Price > Fees", "Price > Rates"]].any(axis=1).sum() == 20
    book.remove_theme("Fees")
    assert book.codes["themes"][45] == "Price"


def test_with_one_theme_to_a_text_a_later_theme_is_reviewed_among_her_codes(study):
    book = study.add_codebook("Topics", ["Card", "Price"], several=False)
    book.code(range(5), "Card")

    book.add_theme("PIN")

    assert set(range(5)) <= set(book.review("PIN", n=80).index)
    book.mark("PIN", yes=[0], no=[1])
    assert study.to_frame()["Topics"][:3].tolist() == ["PIN", "Card", "Card"]
    assert "“PIN” replaces your “Card”" in study.notes[-1]


def test_two_kernels_keep_each_others_edits_of_one_theme(support, tmp_path):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    one, other = study.add_codebook("T", ["Price"]), Study.open(study.path).codebook("T")

    one.rename_theme("Price", "Cost")
    other.describe_theme("Price", "too dear")

    assert other.themes["description"].to_dict() == {"Cost": "too dear"}


def test_many_leftovers_are_suggested_in_finer_groups():
    book = blob_study([60, 60])[0].add_codebook("Topics")

    assert [len(book.suggest_themes(n)) for n in (2, 10)] == [2, 120 // 20]


def test_a_parent_is_found_with_or_without_a_full_stop(support):
    frame = pd.DataFrame({"name": ["Delivery", "Late"], "parent": ["", "Delivery."]})

    book = Study(support, encoder="tfidf").add_codebook("Topics", frame)

    assert book.themes.index.tolist() == ["Delivery", "Delivery > Late"]
