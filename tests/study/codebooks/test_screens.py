import pandas as pd
import pytest

from helpers import blobs, results
from samekind import InputError, Study
from samekind.codebooks import frames, pasted
from samekind.coding import SampleFeatures
from samekind.deliver.findings import Findings
from samekind.embedding import pipeline
from samekind.evaluation import CodingProgress
from samekind.study import Delivery
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.deliver.columns import Columns

TEXTS = ["late van", "late van", "rude driver", "high price", "late van, high price", "hello", ""]
THEMES = ["Delivery > Late", "Delivery > Driver", "Price"]
CODES = {0: ["Late"], 2: ["Driver"], 3: ["Price"], 4: ["Late", "Price"], 5: []}


@pytest.fixture
def study():
    return Study(TEXTS, encoder="tfidf")


@pytest.fixture
def book(study):
    book = study.add_codebook("Topics", THEMES)
    for row, themes in CODES.items():
        book.code(row, themes)
    return book


def test_the_outline_counts_rows_and_coded_texts_and_a_parent_counts_each_once(book):
    outline = screens.counted_outline(book)

    assert outline[["depth", "rows", "yours"]].to_numpy().tolist() == [
        [0, 4, 3],
        [1, 3, 2],
        [1, 1, 1],
        [0, 2, 2],
    ]
    assert outline.attrs == {"answered": 6, "no_theme": 1, "estimated": False}


@pytest.fixture
def large(monkeypatch):
    """A codebook past the working sample, each text's kind, and the texts that are read."""
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", 60)
    texts, vectors, blob = blobs([100, 60, 40], spread=0.5)
    study, read = Study(texts, embeddings=vectors), []
    book = study.add_codebook("Kind", ["0", "1", "2"])
    for row in range(0, 200, 10):
        book.code(row, [str(blob[row])])
    numbered = SampleFeatures.texts

    def noting(features, numbers):
        read.extend(numbers)
        return numbered(features, numbers)

    monkeypatch.setattr(SampleFeatures, "texts", noting)
    return study, book, blob, read


def test_past_the_working_sample_the_screens_of_code_read_only_the_coded_texts(large):
    study, book, blob, read = large
    outside = study.distinct.index[60:].difference(range(0, 200, 10))
    coded, aside = outside[blob[outside] == 0][:2]
    book.code(coded, ["2"])
    study.set_aside([aside])

    outline, main = screens.counted_outline(book), screens.main_themes(book)
    book.suggest_themes(), book.quotes("0"), book.advice

    assert 0 < len(set(read)) <= 21
    assert outline.attrs == {"answered": 199, "no_theme": 0, "estimated": True}
    assert outline["rows"].tolist() == [98, 60, 41]
    assert (main[coded], pd.isna(main[aside])) == ("2", True)


def test_past_the_working_sample_only_a_code_has_all_texts_read_again(large):
    _, book, _, read = large
    before = book.table
    read.clear()

    book.star("0", [1])
    assert book.table.equals(before)
    assert not read

    book.code(1, ["2"])
    assert book.table["2"][1]
    assert len(set(read)) == 140


def test_a_map_takes_each_texts_main_theme_in_a_colour_that_lasts(book):
    main, colours = screens.main_themes(book), screens.palette(book)["colour"]
    assert (main[[0, 2, 3]].tolist(), pd.isna(main[5])) == (THEMES, True)

    book.add_theme(THEMES[0].partition(" > ")[0] + " > Another")

    assert screens.palette(book)["colour"][THEMES].equals(colours[THEMES])


def test_the_users_own_texts_are_reviewed_the_latest_first(book):
    assert screens.review_page(book, "Price", "yours", 1).index.tolist() == [4]
    assert screens.review_page(book, "Price", "yours", 1, 1).index.tolist() == [3]
    assert screens.review_page(book, "Price", "doubtful", 5).empty


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Price: cost, fees\n\nApp", {"Price": "cost, fees", "App": ""}),
        ("- Staff:\n  - Manner\n  - Speed\n- App", ["Staff > Manner", "Staff > Speed", "App"]),
        ("1. Staff\n\t1.1 Manner\n2) 24 hours", ["Staff", "Staff > Manner", "24 hours"]),
        ("Price\tcost: fees\r\nStaff > Speed\t", {"Price": "cost: fees", "Staff > Speed": ""}),
        ("id\tName\tparent\n7\tSpeed\tStaff\n8\tNA\t", ["Staff > Speed", "NA"]),
        ("价格：太贵\n服务", {"价格": "太贵", "服务": ""}),
        (" \n", []),
        ("Theme\nPrice: cost\nStaff\n  Speed", {"Price": "cost", "Staff > Speed": ""}),
        ("Name", ["Name"]),
        ("3.5 mm jack", ["3.5 mm jack"]),
        ("Price\n4.5 stars", ["Price", "4.5 stars"]),
    ],
)
def test_pasted_lines_become_themes(study, lines, expected):
    themes = study.add_codebook("Pasted", frames.read_text(lines, pytest.fail)).themes

    expected = expected if isinstance(expected, dict) else dict.fromkeys(expected, "")
    assert themes["description"].to_dict() == expected


@pytest.mark.parametrize("row", ["Price\tcost\tmore", 'Price\t"cost'])
def test_pasted_cells_that_are_no_table_are_refused(row):
    with pytest.raises(InputError, match="cannot be read as a table"):
        frames.read_text(f"name\tdescription\n{row}", pytest.fail)


def test_a_proposal_survives_being_shown_as_lines():
    table = pd.DataFrame({"name": ["Cards: lost", "App"], "description": ["gone\nfor good", ""]})

    again = frames.read_text(pasted.lines_of_themes(table), pytest.fail)

    assert again == [frames.Wanted("Cards – lost", "gone for good"), frames.Wanted("App")]


def test_several_themes_are_added_in_one_step(study, book):
    book.add_themes(["App", "Delivery > Slots"])
    assert len(book.themes) == 5
    study.undo()
    assert book.themes.index.tolist() == THEMES
    with pytest.raises(InputError, match="“Price” already"):
        book.add_themes(["App", "price"])


def test_scores_match_themes_by_name_and_the_rest_by_their_texts(book):
    labels = ["late", "late", "manner", "Price", "late; manner", "", ""]

    scores = CodingProgress(book, labels).frame()

    # Of the 6 mentions, 5 are found, and one more is given: late 3/3, manner 1/2, price 1/1 of 2.
    assert scores.loc[5].to_dict() == pytest.approx({"micro F1": 10 / 12, "macro F1": 7 / 9})
    assert scores.index[0] == 0


def test_scores_follow_rows_that_come_and_go():
    study = Study(pd.DataFrame({"text": ["late van", "dear"], "is": ["A", "B"]}), encoder="tfidf")
    book = study.add_codebook("Topics", ["A", "B"])
    book.code(0, ["A"])
    book.code(1, ["B"])
    study.add(pd.DataFrame({"text": ["late van"], "is": ["B"]}))
    progress = CodingProgress(book, "is")
    assert progress.frame()["micro F1"].iloc[-1] == pytest.approx(2 / 3)

    study.undo()

    assert progress.frame()["micro F1"].iloc[-1] == 1
    with pytest.raises(InputError, match="more labels than rows"):
        CodingProgress(book, ["A", "B", "B"])


def test_tables_are_offered_by_columns_that_have_bands(support):
    frame = support.assign(id="T" + support["id"], weight=1.5)
    study = Study(frame, "text", encoder="tfidf")

    assert Columns.of(study).banner == ["label", "weight"]
    assert Columns.of(study).weights == ["weight"]


def test_an_added_table_shows_what_changed_and_what_fits_no_theme(study, book):
    study.add(["high price", "zebra quilt", "n/a", ""])

    changes = Findings(results(book), Delivery()).changes

    assert results(book).misfits().to_dict() == {8: "zebra quilt"}
    assert changes.loc["Delivery > Late", ["before", "after"]].tolist() == [0.5, 0]


def test_a_copy_of_a_study_without_a_file_opens_whole(study, book, tmp_path):
    copy = Study.open(study.save_copy(tmp_path / "copy.samekind"))

    assert copy.codebook("Topics").codes.equals(book.codes)
    assert study.path is None
