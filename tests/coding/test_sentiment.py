"""Tone before any code, and the sentiment of each theme. All texts are model-written."""

from dataclasses import replace

import numpy as np
import pytest

from coding_helpers import Sample, embed, feedback
from samekind.coding import ABSENT, Codes, Theme, Themed, ThemeSentiments, sentiment_themes
from samekind.coding.priors import SETTLING_VARIANCE, TONE_VARIANCE
from samekind.coding.sentiment.questions import decline, leaning
from samekind.features.vectors import sentence_vectors

LIKED = ["delicious", "fantastic", "lovely", "superb"]
DISLIKED = ["horrible", "disgusting", "dreadful", "useless"]
THINGS = ["soup", "pizza", "waiter", "manager", "music", "room"]
PLAIN = [f"The {thing} was {word}." for word in LIKED + DISLIKED for thing in THINGS]


def encoder(model):
    return lambda strings: sentence_vectors(strings, model).vectors


def by_theme(topics, sentiment, texts, held):
    whole = sentiment.predict(texts).probabilities
    themed = Themed(texts, np.array(held) > 0, whole, np.zeros(len(texts), bool))
    return ThemeSentiments(topics, sentiment).of(themed)


def test_sentiment_is_told_before_any_code_and_for_each_theme(english, second_english):
    texts = [*PLAIN, "The pasta was amazing, but the waitress was nasty."]
    sample = Sample(texts, encoder(english), encoder(second_english))
    themes = sentiment_themes(["en"])
    assert [theme.name for theme in themes] == ["positive", "negative", "neutral", "mixed"]
    sentiment = sample.learner(themes, several=False).fit(Codes.none(4))
    assert sentiment.sample.decisions.argmax(axis=1).tolist() == [0] * 24 + [1] * 24 + [3]
    topics = sample.learner([Theme("food"), Theme("staff"), Theme("price")]).fit(Codes.none(3))

    found = by_theme(topics, sentiment, sample.place(texts[-1:] * 2), [[1, 1, 0], [0, 1, 0]])

    assert found.tolist() == [[0, 1, ABSENT], [ABSENT, 1, ABSENT]]
    alone = by_theme(topics, sentiment, sample.features.sample.texts, np.eye(49, 3))
    assert np.diag(alone).tolist() == [0, 0, 0]


@pytest.fixture(scope="module")
def in_any_language(multilingual):
    sample = Sample(PLAIN, encoder(multilingual))
    sentiment = sample.learner(sentiment_themes(["de"]), several=False).fit(Codes.none(4))
    return sample, sample.learner([Theme("food"), Theme("staff")]).fit(Codes.none(2)), sentiment


@pytest.mark.parametrize(
    "text",
    [
        "Das Essen war köstlich, aber der Kellner war unhöflich.",
        "La comida estaba riquísima pero el camarero fue grosero.",
        "菜很好吃但服务员态度很差。",
        "Đồ ăn rất ngon nhưng nhân viên thô lỗ.",
        "Yemekler çok lezzetliydi ama garson çok kabaydı.",
    ],
)
def test_praise_and_blame_in_one_text_go_to_their_themes_in_any_language(in_any_language, text):
    sample, topics, sentiment = in_any_language

    assert by_theme(topics, sentiment, sample.place([text]), [[1, 1]]).tolist() == [[0, 1]]


def test_a_word_that_no_phrase_has_takes_the_tone_of_the_texts_that_use_it():
    texts = [f"{word} {i}x zorb" for word in ["great", "lovely"] for i in range(20)]
    texts += [f"{word} {i}x quux" for word in ["awful", "terrible"] for i in range(20)]
    sample = Sample(texts, embed=None)
    learner = sample.learner(sentiment_themes(["en"]), several=False)

    cues = learner.views.read(sample.place(["zorb", "quux"])).cues

    assert np.sign(cues[:, 0] - cues[:, 1]).tolist() == [1, -1]


def test_an_added_sentiment_starts_from_the_tone_of_its_name(english, second_english):
    sample = Sample(PLAIN, encoder(english), encoder(second_english))
    themes = [Theme("delighted"), *sentiment_themes(["en"])[1:]]

    fit = sample.learner(themes, several=False).fit(Codes.none(4))

    assert fit.sample.decisions.argmax(axis=1).tolist() == [0] * 24 + [1] * 24


@pytest.mark.parametrize(
    ("expected", "wordings"),
    [
        (1, ["What was good?", "What do you like most?", "What went well?", "Pros"]),
        (1, ["Was hat Ihnen gut gefallen?", "您最满意的是什么？", "¿Qué le gustó más?"]),
        (-1, ["What could be better?", "What did you like least?", "What didn't you like?"]),
        (-1, ["What was not so good?", "How can we improve?", "Why did you cancel?"]),
        (-1, ["Was hat Ihnen nicht gefallen?", "有哪些需要改进的地方？", "Bạn không thích gì?"]),
        (0, ["", "Why that score?", "What did you like or dislike?", "Pros and cons"]),
        (0, ["How good was the food?", "Did you like it?", "What would you like to tell us?"]),
        (0, ["Which best describes your job?", "What is it like to work here?"]),
        (0, ["Which brands like Coke do you know?", "Anything else, good or bad?"]),
    ],
)
def test_a_question_asks_for_praise_for_faults_or_for_neither(expected, wordings):
    assert [own for own in wordings if leaning(own) != expected] == []


def test_only_a_nothing_that_stands_alone_declines_the_question():
    declining = ["Nothing. First class.", "nothing really", "Nichts, danke", "没有，都很好"]
    answering = ["Nothing works", "Nothing, but the wait", "None of the lifts run", "没有停车位"]

    assert decline(declining + answering).tolist() == [True] * 4 + [False] * 4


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
    found = [by_theme(topics, fit, sample.place(texts), truth) for fit in fits]
    assert np.array_equal(*found)
    of_several = truth.sum(axis=1) > 1
    assert fits[1].sample.decisions[of_several, 3].any()
    assert (3 in found[1][of_several]) != ready
