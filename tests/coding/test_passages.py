from dataclasses import replace

import numpy as np
import pytest

from coding_helpers import Sample, coded, embed, feedback
from samekind.coding import ABSENT, Codes, Passages, Theme, sentiment_themes, theme_sentiments
from samekind.coding.priors import SETTLING_VARIANCE, TONE_VARIANCE
from samekind.features.clauses import MAX_CLAUSES, clauses
from samekind.features.vectors import sentence_vectors


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Great food, but slow service.", ["Great food", "but slow service."]),
        ("It cost 3.50 at a.com", ["It cost 3.50 at a.com"]),
        ("Fish and chips", ["Fish and chips"]),
        ("Quick to use and prices were low", ["Quick to use", "prices were low"]),
        ("菜很好吃，服务太慢但是价格便宜。", ["菜很好吃", "服务太慢", "但是价格便宜。"]),
        ("菜好吃,服务慢", ["菜好吃", "服务慢"]),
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
    spans = Passages(fit).spans(sample.place(["rain", text]))
    assert [text[slice(*span)] for span in spans[1, :2]] == ["the bill filler1", "My nurse filler4"]
    assert spans[0, 3].tolist() == [0, 4]


def test_sentiment_is_told_before_any_code_and_for_each_theme(english, second_english):
    liked = ["delicious", "fantastic", "lovely", "superb"]
    disliked = ["horrible", "disgusting", "dreadful", "useless"]
    things = ["soup", "pizza", "waiter", "manager", "music", "room"]
    texts = [f"The {thing} was {word}." for word in liked + disliked for thing in things]
    texts.append("The pasta was amazing, but the waitress was nasty.")
    sample = Sample(
        texts,
        lambda strings: sentence_vectors(strings, english).vectors,
        lambda strings: sentence_vectors(strings, second_english).vectors,
    )
    themes = sentiment_themes(["en"])
    assert [theme.name for theme in themes] == ["positive", "negative", "neutral", "mixed"]
    sentiment = sample.learner(themes, several=False).fit(Codes.none(4))
    assert (sentiment.sample.decisions[:48].argmax(axis=1) == np.repeat([0, 1], 24)).mean() > 0.9
    topics = sample.learner([Theme("food"), Theme("staff"), Theme("price")]).fit(Codes.none(3))
    held = np.array([[True, True, False]])
    found = theme_sentiments(topics, sentiment, sample.place(texts[-1:]), held)
    assert found.tolist() == [[0, 1, ABSENT]]
    alone = theme_sentiments(topics, sentiment, sample.features.sample.texts, np.eye(49, 3) > 0)
    assert np.diag(alone).tolist() == sentiment.sample.decisions[:3].argmax(axis=1).tolist()


@pytest.mark.parametrize("ready", [False, True])
def test_translating_the_sentiments_names_changes_no_result(ready):
    german = {"positive": "positiv", "negative": "negativ", "neutral": "ohne", "mixed": "gemischt"}
    english = sentiment_themes(["en"]) if ready else [Theme(name) for name in german]
    translated = [replace(theme, name=german[theme.name]) for theme in english]
    texts, truth = feedback(200, most=2)
    # This encoder gives a name and its translation one vector, so only a rule can tell them apart.
    sample = Sample(texts, lambda strings: embed([german.get(one, one) for one in strings]))
    topics = sample.learner().fit(Codes.none(4))

    fits = [sample.learner(own, False).fit(Codes.none(4)) for own in (english, translated)]

    variances = [fit.learner.views.prior.centres.variance for fit in fits]
    assert variances == [TONE_VARIANCE if ready else SETTLING_VARIANCE] * 2
    assert np.array_equal(*(fit.sample.probabilities for fit in fits))
    by_theme = [theme_sentiments(topics, fit, sample.place(texts), truth) for fit in fits]
    assert np.array_equal(*by_theme)
    of_several = truth.sum(axis=1) > 1
    assert fits[1].sample.decisions[of_several, 3].any()
    assert (3 in by_theme[1][of_several]) != ready


def test_chinese_is_coded_by_its_words_and_cut_at_its_clauses():
    openings = ["这家店", "说实话", "昨天去的", "总的来说", "朋友觉得"]
    about = [["价格太贵", "价格便宜", "价格合理"], ["服务很慢", "服务周到", "服务一般"]]
    texts = [f"{opening}{one}" for own in about for one in own for opening in openings]
    sample = Sample([*texts, "价格太贵，但是服务周到。"], embed=None)
    fit = sample.learner([Theme("价格"), Theme("服务")]).fit(Codes.none(2))
    assert fit.sample.decisions.tolist() == [[1, 0]] * 15 + [[0, 1]] * 15 + [[1, 1]]
    spans = Passages(fit).spans(sample.features.sample.texts[np.array([30])])
    assert spans.tolist() == [[[0, 4], [5, 12]]]
