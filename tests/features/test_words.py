import unicodedata

import pytest

from samekind.features import coverage, encoders
from samekind.features.language import languages, stop_words, unlisted_stop_words
from samekind.features.words import WordCounts, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t lose Anna's MP3, 42 times!", ["don't", "lose", "anna", "mp3", "times"]),
        (unicodedata.normalize("NFD", "L'été à Orléans"), ["été", "à", "orléans"]),
        ("الطلب وصل متأخراً", ["الطلب", "وصل", "متأخراً"]),
        ("डिलीवरी धीमी", ["डिलीवरी", "धीमी"]),
        ("银行下调利率", ["银行", "下调", "利率"]),
        ("配送がとても遅いサービス", ["配送", "がとても", "遅", "い", "サービス"]),
        ("iPhone手机", ["iphone", "手机"]),
        ("ส่งของ", ["ส่งข", "งขอ", "ของ"]),
        ('<p class="x">late&nbsp;again</p> https://example.org/a 👍', ["late", "again", "👍"]),
        ("size <five and> ten", ["size", "five", "and", "ten"]),
    ],
)
def test_words_of_any_script(text, expected):
    assert words(text) == expected


def test_new_texts_are_counted_in_the_corpuss_vocabulary():
    counted = WordCounts.of(["late late parcel", "parcel"])

    assert counted.vocabulary == ["late", "parcel"]
    assert counted.counts.toarray().tolist() == [[2, 1], [0, 1]]
    assert counted.count(["lost parcel"]).toarray().tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["slow delivery", "late parcel"], ["en"]),
        (["good", "bad", "ok", "price"], ["en"]),
        (["123", "456"], ["en"]),
        (["La livraison est arrivée en retard.", "Le colis était abîmé."], ["fr"]),
        (["Mein Paket ist noch nicht angekommen.", "My parcel has not arrived yet."], ["de", "en"]),
        (["我们的包裹到现在还没有送到，请尽快处理。"] * 5 + ["手机", "北京", "天天"], ["zh"]),
    ],
)
def test_languages_are_recognised(texts, expected):
    assert languages(texts) == expected


def test_stop_words_leave_topic_words_alone():
    stop = stop_words(["en", "fr"])

    assert {"the", "don't", "les", "的"} <= stop
    assert not {"bill", "computer", "problem", "été"} & stop


@pytest.mark.parametrize(
    ("model", "languages", "told"),
    [
        (encoders.MULTILINGUAL, ["ta"], "The texts seem to be in Tamil"),
        (encoders.BEST_MULTILINGUAL, ["bn", "en", "sw"], "Some texts seem to be in Bangla and Swa"),
        (encoders.MULTILINGUAL, ["und"], "in a language that could not be named"),
        ("all-mpnet-base-v2", ["de"], "German. The model all-mpnet-base-v2 has learnt only Eng"),
    ],
)
def test_a_language_that_the_model_lacks_is_named(model, languages, told):
    assert told in coverage.note(model, languages)


@pytest.mark.parametrize("model", [encoders.MULTILINGUAL, "a/model-of-her-own", None])
def test_nothing_is_said_of_a_language_that_the_model_may_have(model):
    assert coverage.note(model, ["de", "zh"]) is None


def test_a_language_with_no_stop_list_gets_a_neighbours_or_its_own_short_common_words():
    things = ["ауа райы", "дабыл", "кітап", "музыка", "мейрамхана", "кездесу"]
    texts = [f"бүгін {thing} бар ма" for thing in things]

    assert {"je", "za"} <= stop_words(["sr"])
    assert unlisted_stop_words(texts, ["kk"]) == {"бар", "ма"}
    assert not unlisted_stop_words(["the car is red"] * 9, ["en"])
