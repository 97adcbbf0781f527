"""Beginning a codebook, coding with it, and its place in the study."""

import numpy as np
import pandas as pd
import pytest

from helpers import blob_study, blobs, coder
from samekind import InputError, InputWarning, Study, datasets
from samekind.embedding import pipeline

KINDS = ["a", "b", "c"]


def themes_of(book, row):
    return book.table.columns[book.table.iloc[row]].tolist()


def accuracy(book, labels):
    return np.mean(
        book.table.to_numpy()[np.arange(len(labels)), book.table.columns.get_indexer(labels)]
    )


@pytest.fixture
def blobbed():
    study, texts, blob = blob_study([30, 30, 30])
    return study, texts, np.array(KINDS)[blob]


def test_names_alone_code_every_text_and_only_manual_codes_are_confirmed(english, support):
    study = Study(support.set_index("id"))
    book = study.add_codebook("Kind", sorted(set(support["label"])), several=False)
    at_first = accuracy(book, support["label"])

    assert book.run(coder(support), 25) == 25

    assert min(at_first, accuracy(book, support["label"])) > 0.85
    assert book.table.index.tolist() == support["id"].tolist()
    assert book.table.sum(axis=1).max() == 1
    book.code(book.codes.index[:5], ["billing"])
    assert study.to_frame()["Kind confirmed"].sum() == 5


def test_a_text_with_two_subjects_gets_both_themes_each_with_its_clause_and_tone(english, support):
    mixed = "The parcel arrived quickly and in perfect shape, but the awful app keeps crashing."
    study = Study([mixed, *support["text"]])
    book = study.add_codebook("Topics", {"Delivery": "parcels, shipping", "App": "crashes, bugs"})
    with pytest.raises(InputError, match="add_sentiment"):
        _ = book.sentiments

    study.add_sentiment()

    assert themes_of(book, 0) == ["Delivery", "App"]
    clauses = book.clauses(0)
    assert ("parcel" in clauses["Delivery"], "parcel" in clauses["App"]) == (True, False)
    assert book.sentiments["App"][0] == "negative"
    assert book.sentiments.notna().equals(book.table)
    tones = study.codebook("sentiment").predict(
        ["I love it, thanks!", "Terrible service, never again."]
    )
    assert tones.idxmax(axis=1).tolist() == ["positive", "negative"]


def test_chinese_is_coded_from_names_and_codes(multilingual):
    frame = datasets.load("zh_sample").frame
    book = Study(frame).add_codebook("类别", sorted(set(frame["label"])), several=False)

    book.run(coder(frame), 10)

    assert accuracy(book, frame["label"]) > 0.85


@pytest.mark.parametrize("several", [True, False])
def test_own_vectors_are_coded_from_codes_alone_until_no_text_is_left(blobbed, several):
    study, texts, kinds = blobbed
    book = study.add_codebook("Kind", KINDS, several)
    ask = dict(zip(texts, ([kind] for kind in kinds), strict=True)).get

    book.run(ask, 12)

    assert (book.table.to_numpy() == (kinds[:, None] == KINDS)).all()
    left = np.setdiff1d(range(90), book.codes.index)[5:]
    for kind in KINDS:
        book.code(left[kinds[left] == kind], [kind])
    assert (book.run(ask, 200), book.next_text()) == (5, None)
    assert book.advice.stop


def test_words_and_examples_code_without_a_model(study, support):
    themes = pd.DataFrame({"name": ["Password", "Other"], "examples": ["", "parcel; delivery"]})

    table = study.add_codebook("Topics", themes).table

    assert table["Password"][support["text"].str.contains("password")].all()
    assert table["Other"][support["text"].str.contains("parcel")].mean() > 0.7


def test_what_the_user_coded_stands_against_all_else_and_none_is_not_forced(blobbed):
    study, _, kinds = blobbed
    book = study.add_codebook("Kind", ["a", "b"], several=False)
    book.code(range(1, 20), "a")
    book.code(range(30, 50), ["b"])
    book.code(range(60, 66), [])

    book.code(0, ["b"])

    assert themes_of(book, 0) == ["b"]
    assert not book.table[kinds == "c"].any(axis=None)
    (suggestion,) = book.suggest_themes(1).itertuples()
    assert set(kinds[suggestion.rows]) == {"c"}


def test_a_skipped_text_is_not_offered_again_and_one_set_aside_is_never(blobbed):
    study, _, _ = blobbed
    study.set_aside(range(3, 90))
    book = study.add_codebook("Kind", KINDS)
    book.code(0, ["a"])

    assert book.run(lambda text: None, 10) == 2

    assert not book.table[3:].any(axis=None)
    assert (book.n_coded, book.counts()["share"]["a"]) == (1, 1)


def test_a_review_settles_one_theme_and_says_nothing_of_the_others(blobbed):
    study, _, kinds = blobbed
    book = study.add_codebook("Kind", ["a", "b", "a or b"])
    for rows, themes in [([0, 1], ["a", "a or b"]), ([30, 31], ["b", "a or b"]), ([60, 61], [])]:
        book.code(rows, themes)
    page = book.review("a", n=5)
    assert set(kinds[page.index]) == {"a"}

    book.mark("a", yes=page.index[:4], no=page.index[4:])

    assert book.table["a"][page.index].tolist() == [True] * 4 + [False]
    assert book.table["a or b"][page.index].all()
    assert book.review("a", n=90).index.intersection([0, 30, *page.index]).empty
    assert not study.to_frame()["Kind confirmed"][page.index].any()


def test_two_names_for_one_kind_are_reported_as_confused(blobbed):
    study, _, _ = blobbed
    book = study.add_codebook("Kind", ["a", "also a", "b"], several=False)
    book.code(range(0, 20, 2), "a")
    book.code(range(1, 20, 2), "also a")
    book.code(range(30, 50), "b")

    assert book.confusions()[["theme", "other"]].to_numpy().tolist() == [["a", "also a"]]


def test_a_partly_coded_column_begins_a_codebook(support):
    cells = ["Price; Staff", "price", "Staff > Manner|Cost, fees", "Price, Staff", None, " "]
    frame = support.assign(codes=pd.Series(cells, dtype=object))

    study = Study(frame, "text", encoder="tfidf")
    book = study.add_codebook("codes", from_column="codes")

    assert book.table.columns.tolist() == ["Cost, fees", "Price", "Staff", "Staff > Manner"]
    rows = study.to_frame()
    listed = ["Price; Staff", "Price", "Cost, fees; Staff > Manner", "Price; Staff"]
    assert rows["samekind_codes"][:4].tolist() == listed
    assert (rows["codes"][0], book.n_coded, "group" in rows) == ("Price; Staff", 4, True)
    study.undo()
    assert study.codebooks == []


def test_a_column_of_ids_is_read_by_the_code_frame_and_differing_copies_are_noted(support):
    frame = pd.concat([support, support[:1]], ignore_index=True)
    frame["code"] = pd.Series({0: 11, 1: 12, 96: 12})
    study = Study(frame, "text", encoder="tfidf")
    themes = pd.DataFrame({"name": ["Price", "Staff"], "id": [11, 12]})

    with pytest.warns(InputWarning, match="Copies of 1 text are coded differently, in row 0 "):
        study.add_codebook("Topics", themes, from_column="code")

    assert study.to_frame()["Topics ids"][[0, 1, 96]].tolist() == ["11; 12", "12", "11; 12"]


@pytest.mark.parametrize("several", [True, False])
def test_the_groups_begin_a_codebook_in_which_only_moves_are_manual_codes(blobbed, several):
    study, _, _ = blobbed
    study.rename(study.labels[0], "Staff > Manner")
    study.move([30], "Staff > Manner", followers=False)

    book = study.add_codebook("Topics", from_groups=True, several=several)

    names = study.to_frame()["group_name"]
    assert book.table.columns.tolist() == study.groups["name"].tolist()
    assert (accuracy(book, names), book.n_coded) == (1, 1)
    book.code([*range(5, 30), *range(31, 90)], [])
    assert book.run(lambda text: [], 200) == 6 - (not several)


def test_a_codebook_is_saved_undone_and_resumed_by_the_same_calls(support, tmp_path):
    def notebook():
        study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
        return study, study.add_codebook("Kind", sorted(set(support["label"])))

    study, book = notebook()
    book.run(coder(support), 9)
    before = (book.table, book.next_text())
    book.run(coder(support), 1)

    with pytest.warns(InputWarning, match="goes on as you left it"):
        again, resumed = notebook()

    pd.testing.assert_frame_equal(again.to_frame(), study.to_frame())
    assert again.history["what"].iloc[-1].startswith("A program coded 1 text: “")
    again.undo()
    assert resumed.table.equals(before[0])
    assert resumed.next_text() == before[1]
    again.remove_codebook("Kind")
    with pytest.raises(InputError, match="no longer in the study"):
        resumed.next_text()


def test_codes_follow_their_texts_through_a_changed_source(support, tmp_path):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    book = study.add_codebook("Topics", ["Odd", "Other"])
    book.code([0, 5], "Odd")

    study = Study(support[:0:-1], encoder="tfidf", path=study.path)

    assert study.codebook("Topics").table["Odd"][5]
    assert "1 of step 2 (Coded 2 texts: “Odd”)" in study.notes[-1]
    assert (
        Study(support, encoder="tfidf", path=study.path).to_frame()["Topics confirmed"].sum() == 2
    )


def test_a_code_from_another_kernel_says_nothing_of_a_theme_that_it_had_not_seen(support, tmp_path):
    study = Study(support, encoder="tfidf", path=tmp_path / "s.samekind")
    book, other = (
        study.add_codebook("Topics", ["A", "B"]),
        Study.open(study.path).codebook("Topics"),
    )
    other.add_theme("New")

    book.code(0, ["A"])

    assert 0 in book.review("New", n=96).index
    book.remove_theme("B")
    with pytest.raises(InputError, match="merged or removed from somewhere else"):
        other.code(1, ["B"])


@pytest.mark.parametrize("working_sample", [1000, 40])
def test_added_rows_get_the_themes_that_assign_gives_and_change_no_others(
    monkeypatch, working_sample
):
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", working_sample)
    texts, vectors, blob = blobs([40, 40, 40], spread=2)
    study = Study(texts[::2], embeddings=vectors[::2])
    book = study.add_codebook("Kind", KINDS)
    for row in range(0, 60, 4):
        book.code(row, KINDS[blob[2 * row]])
    before, later = book.table, ([*texts[1::2], ""], None, vectors[[*range(1, 120, 2), 0]])

    assigned, predicted = study.assign(*later), book.predict(later[0], later[2])
    added = study.add(*later)

    pd.testing.assert_frame_equal(added.reset_index(drop=True), assigned)
    assert book.table[60:].reset_index(drop=True).equals(predicted)
    assert book.table[:60].equals(before)
    assert accuracy(book, np.array(KINDS)[np.r_[blob[::2], blob[1::2]]]) > 0.9
    book.code([row for row in range(120) if row % 10 != 1], [])
    assert book.run(lambda text: [], 200) == 12


@pytest.fixture(scope="module")
def untouched():
    study = Study(datasets.load("support_sample").frame, encoder="tfidf")
    themes = ["Price", "Staff > Manner", "Staff > Speed", "App > Speed"]
    return study, study.add_codebook("Topics", themes, several=False)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda study, book: book.code(0, ["Prize"]), "no theme “Prize”. The nearest is “Price”"),
        (lambda study, book: book.code(0, ["Speed"]), "could be any of “Staff > Speed”, “App > Sp"),
        (lambda study, book: book.code(0, ["Price", "Manner"]), "at most one theme"),
        (lambda study, book: book.code(99, []), "no positions of rows: 99"),
        (lambda study, book: book.code(0, True), "Give a list of themes"),
        (lambda study, book: book.mark("Price", [0], [0]), "both"),
        (lambda study, book: book.add_theme(" price "), "“Price” already"),
        (lambda study, book: book.add_theme("Staff >"), "no name for a theme"),
        (lambda study, book: book.rename_theme("Manner", "Speed"), "two themes called"),
        (lambda study, book: book.move_theme("Staff", "Manner"), "under itself"),
        (lambda study, book: book.merge_themes("Price", "price"), "two or more"),
        (lambda study, book: book.split_theme("Price", ["High"]), "two or more"),
        (lambda study, book: book.accuracy(), "has not been audited"),
        (lambda study, book: study.codebook("Tropics"), "The study has “Topics”"),
        (lambda study, book: study.add_codebook("topics", ["A"]), "“Topics” already"),
        (lambda study, book: study.add_codebook("X", ["A", "a "]), "“a” is there twice"),
        (lambda study, book: study.add_codebook("X", ["A > A"]), "its own parent"),
        (lambda study, book: study.add_codebook("X", pd.DataFrame({"name": []})), "is empty"),
        (
            lambda study, book: study.add_codebook("X", pd.DataFrame({"n": ["A"]})),
            "no column 'name'",
        ),
        (lambda study, book: study.add_codebook("X", map(str, range(10**9))), "at most 1,000"),
        (
            lambda study, book: study.add_codebook("X", ["A"], from_column="label"),
            "row 0 .* no theme",
        ),
        (lambda study, book: study.add_codebook("X", ["A"], from_groups=True), "leave out themes"),
    ],
)
def test_an_unusable_step_is_refused_and_changes_nothing(untouched, step, message):
    study, book = untouched

    with pytest.raises(InputError, match=message):
        step(study, book)

    assert len(study.history) == 1


def test_running_the_call_again_takes_in_the_cells_that_were_coded_since(support, tmp_path):
    for n_coded in (30, 50):
        frame = support.assign(codes=support["label"][:n_coded])
        study = Study(frame, "text", encoder="tfidf", path=tmp_path / "s.samekind")
        book = study.add_codebook("Kind", from_column="codes")

    assert (book.n_coded, study.notes[-1]) == (
        50,
        "It took in the column's codes of 20 more texts.",
    )


@pytest.mark.parametrize(
    ("open_ends", "expected"),
    [
        (None, [("a", "x"), ("b", "x"), ("a", "y"), ("b", "z")]),
        (["b"], [("b", "x"), ("b", "y"), ("b", "z")]),
    ],
)
def test_a_text_that_is_frequent_in_its_open_end_is_offered_first_and_once(open_ends, expected):
    # Of the 1,000 responses, "x" has over 1% under each open-end. "y" and "z" have 1% of one.
    answers = {"a": {"x": 20, "y": 9}, "b": {"x": 12, "Y": 8, "z": 6}}
    cells = {name: [t for t, n in own.items() for _ in range(n)] for name, own in answers.items()}
    columns = {
        name: [f"zone {text}" for text in own]
        + [f"other {name}{i // 4}" for i in range(500 - len(own))]
        for name, own in cells.items()
    }
    study = Study(pd.DataFrame(columns), n_clusters=1, encoder="tfidf", open_ends=["a", "b"])
    book, offered = study.add_codebook("Topics", KINDS, open_ends=open_ends), []

    for _ in expected:
        item = book.next_text()
        offered.append((item.open_end, item.text.removeprefix("zone ").lower()))
        book.code(item.row, ["a"], open_end=item.open_end)

    assert offered == expected
