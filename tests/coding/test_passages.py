import numpy as np
import pytest

from coding_helpers import Sample, coded, embed, feedback
from samekind.coding import Codes, Passages, Theme
from samekind.features.clauses import MAX_CLAUSES, clauses


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great food, but slow service.", ["Great food", "but slow service."]),
        ("It cost 3.50 at a.com", ["It cost 3.50 at a.com"]),
        ("Fish and chips", ["Fish and chips"]),
        ("Quick to use and prices were low", ["Quick to use", "prices were low"]),
        ("菜很好吃，服务太慢但是价格便宜。", ["菜很好吃", "服务太慢", "但是价格便宜。"]),
        ("菜好吃,服务慢", ["菜好吃", "服务慢"]),
        ("It says free and then gives an error", ["It says free and then gives an error"]),
        ("pin tốt nhưng loa rè,giá ổn", ["pin tốt", "nhưng loa rè", "giá ổn"]),
        ("Oda temiz ama çok küçük", ["Oda temiz", "ama çok küçük"]),
        ("الغرفة نظيفة ولكنها صغيرة", ["الغرفة نظيفة", "ولكنها صغيرة"]),
        ("位置好但房间小", ["位置好", "但房间小"]),
        ("不但便宜还好吃", ["不但便宜还好吃"]),
        ("It cost 1,500 euros", ["It cost 1,500 euros"]),
        ("!!! ... 12", ["!!! ... 12"]),
        ("", [""]),
    ],
)
def test_a_text_is_cut_into_clauses(text, expected):
    assert [text[start:end] for start, end in clauses(text)] == expected


def test_a_long_text_has_a_bounded_number_of_clauses():
    assert len(clauses("One thing, and then another. " * 10_000)) == MAX_CLAUSES


@pytest.mark.parametrize("encoder", [embed, None])
def test_each_theme_is_carried_by_its_own_clause(encoder):
    texts, truth = feedback(200, most=2)
    sample = Sample(texts, embed=encoder)
    fit = sample.learner().fit(coded(truth, range(50)))
    text = "the bill filler1, filler2 filler3. My nurse filler4"
    spans = Passages(fit).spans(sample.place(["rain", text]), np.eye(2, 4) > 0)
    assert [text[slice(*span)] for span in spans[1, :2]] == ["the bill filler1", "My nurse filler4"]
    assert spans[0, 3].tolist() == [0, 4]


def test_a_theme_leaves_a_clause_to_the_theme_that_it_fits_better():
    texts, truth = feedback(200, most=2)
    sample = Sample(texts)
    passages = Passages(sample.learner().fit(coded(truth, range(50))))
    text = "nurse waiter team bill, fee filler1 filler2 filler3 filler4 filler5"

    def clause_of_price(held):
        return text[slice(*passages.spans(sample.place([text]), np.array([held]) > 0)[0, 0])]

    assert clause_of_price([1, 1, 0, 0]).startswith("fee")


def test_chinese_is_coded_by_its_words_and_cut_at_its_clauses():
    openings = ["这家店", "说实话", "昨天去的", "总的来说", "朋友觉得"]
    about = [["价格太贵", "价格便宜", "价格合理"], ["服务很慢", "服务周到", "服务一般"]]
    texts = [f"{opening}{one}" for own in about for one in own for opening in openings]
    sample = Sample([*texts, "价格太贵，但是服务周到。"], embed=None)
    fit = sample.learner([Theme("价格"), Theme("服务")]).fit(Codes.none(2))
    assert fit.sample.decisions.tolist() == [[1, 0]] * 15 + [[0, 1]] * 15 + [[1, 1]]
    spans = Passages(fit).spans(sample.features.sample.texts[np.array([30])], np.ones((1, 2), bool))
    assert spans.tolist() == [[[0, 4], [5, 12]]]
