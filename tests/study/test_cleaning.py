"""Forms, footers, markup and non-answers stay out of the groups and their names."""

import numpy as np
import pandas as pd
import pytest

from helpers import answerer
from samekind import InputWarning, Study
from samekind.corpus import Columns, Corpus
from samekind.corpus.cleaning import Cleaning
from samekind.corpus.non_answers import say_nothing
from samekind.evaluation import accuracy

WRAPPERS = [
    "### Topic\nOther\n### What went wrong\n{}\n### Attachments\nNone given",
    "{}\n\nSent from my phone",
    "This review was collected as part of a prize draw run by the shop. {}",
    "<p>{}</p><br><a href='https://shop.example/a'>https://shop.example/a</a>",
    "{} 本评论由商家在促销活动期间收集，内容仅代表用户个人观点",
    "{}",
]
NOTHING = ["n/a", "N/A.", "???", "[No abstract available]", "12345", "无", "Did not answer"]


def wrapped(texts):
    return [WRAPPERS[i % len(WRAPPERS)].format(text) for i, text in enumerate(texts)]


def cleaning_of(texts):
    corpus = Corpus.read(texts, Columns(), lambda note: None)
    cleaning = Cleaning.of(corpus)
    return cleaning, corpus.by_unit(np.array(cleaning(corpus.texts), dtype=object), "").tolist()


def test_what_wraps_the_texts_is_left_out_and_their_own_words_stay(support):
    _, read = cleaning_of(wrapped(support["text"]))

    assert [text.strip(". ") for text in read] == [text.strip(". ") for text in support["text"]]


MAILS = [
    "Hello,\n{text}\nKind regards,\nAda {name}",
    "### Branch\n{name}\n### Your story\n{text}\n### Reference\n12-{n}",
    "{text}\nOn {n} May 2025, {name} wrote:\n> Is {name} still broken?",
    "{text}\nAm {n}.05.2025 schrieb {name}:\n> Geht {name} wieder?",
    "{text}\n-----Original Message-----\nFrom: {name}\nSent: {n} May\nAbout {name}",
    "<p>{text}</p><a href='https://shop.example/{n}'>View ticket online</a>",
]


def mails(texts):
    return [MAILS[n % 6].format(text=own, name=f"Name{n}x", n=n) for n, own in enumerate(texts)]


def test_fields_signers_and_quoted_messages_are_left_out_also_after_reopening(support, tmp_path):
    texts = mails(support["text"])
    with pytest.warns(InputWarning, match="replies quote.*with the short fields"):
        Study(texts, encoder="tfidf", path=tmp_path / "s.samekind")

    assert cleaning_of(texts)[1] == support["text"].tolist()
    saved = Study.open(tmp_path / "s.samekind")._session.embedded.settings.cleaning
    assert saved == cleaning_of(texts)[0]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("On 3 May I paid. On 9 May 2025, Jo wrote: > Hi", "On 3 May I paid."),
        ("Kind regards, and my parcel is still not here", "and my parcel is still not here"),
        ("### Branch Too slow", "Too slow"),
        ("See this --- Forwarded message --- From: Jo Date: 9 May It broke", None),
        ("On 9 May 2025, Jo wrote: > Hi. It broke", None),
    ],
)
def test_a_texts_own_words_outlast_the_cleaning(support, text, read):
    assert cleaning_of(mails(support["text"]))[0]([text]) == [read or text]


def test_answers_below_a_quote_are_read(support):
    texts = [f"Dear shop\nOn {n} May, Jo wrote:\n> Well?\n{t}" for n, t in enumerate(support.text)]

    assert all(map(str.endswith, cleaning_of(texts)[1], support["text"]))


def test_a_sentence_that_is_all_that_its_texts_say_is_their_subject():
    texts = [f"My parcel has still not arrived after two whole weeks, order {n}" for n in range(30)]

    assert cleaning_of(texts)[0] == Cleaning()


def test_wrapped_texts_are_grouped_as_bare_ones_and_come_out_as_they_went_in(support, tmp_path):
    texts, settings = wrapped(support["text"]), {"n_clusters": 6, "encoder": "tfidf"}
    bare = accuracy(support["label"], Study(support["text"], **settings).labels)

    with pytest.warns(InputWarning, match="ignored: markup.*passages that many share"):
        study = Study(texts, **settings, path=tmp_path / "s.samekind")

    by_wrapper = np.arange(96) % len(WRAPPERS)
    assert accuracy(support["label"], study.labels) > bare - 0.15
    assert accuracy(by_wrapper, study.labels) < 0.45
    assert study.to_frame()["text"].tolist() == texts
    opened, new = Study.open(study.path), "I was charged twice for one order"
    assert len(set(opened.predict(wrapped([new] * 6)))) == 1
    assert accuracy(by_wrapper, Study(texts, **settings, path=study.path, clean=False).labels) > 0.6
    assert Study(texts, **settings, path=study.path).notes == []


def test_non_answers_are_recognised_and_short_answers_are_not():
    nothing = [*NOTHING, "xxx", "-", "...", "<DK>", "<RF>", "[deleted]", "-9", "No comment given."]
    answers = ["No parking", "Price", "👍", "好", "OK", "5 stars", "[app] crashes", "no 5", "A+"]
    answers += ["No", "Yes", "Nein", "нет", "10/10", "$20", "7", ":(", "^^", "[Staff were rude]"]
    answers += ["AAA", "Deleted", "No doctor available", "No refund given", "No reply", "-5"]

    assert [text for text in nothing if not say_nothing([text])[0]] == []
    assert [text for text in answers if say_nothing([text])[0]] == []


@pytest.fixture
def padded(support):
    with pytest.warns(InputWarning, match=r"21 rows \(“.*seem to be no answer"):
        return Study([*support["text"], *NOTHING * 3], n_clusters=6, encoder="tfidf")


def test_non_answers_have_a_group_of_their_own_whatever_is_answered(padded):
    padded.run(lambda left, right: len(left) % 3 == 0, 30)

    rows = padded.to_frame()
    assert np.flatnonzero(rows["group_name"] == "No answer").tolist() == list(range(96, 117))
    assert not rows["confirmed"][96:].any()


def test_no_question_is_spent_on_a_non_answer(padded, support):
    padded.run(answerer(support), 40)

    assert padded.answers[["left", "right"]].max(axis=None) < 96


def test_new_non_answers_join_them_and_all_are_set_aside_in_one_step(padded):
    new = ["No comment", "my parcel is late"]
    assigned = padded.assign(new)["group_name"].tolist()

    assert padded.add(new)["group_name"].tolist() == assigned
    assert assigned[0] == "No answer" != assigned[1]
    padded.set_aside(padded.non_answers.index)
    assert np.flatnonzero(padded.labels == -2).tolist() == list(range(96, 118))
    assert padded.notes[-1].startswith(("21 rows", "No group fits"))


def test_a_much_repeated_text_is_told_of(support):
    with pytest.warns(InputWarning, match=r"20 rows \(“Type here”\) hold a much-repeated"):
        study = Study([*support["text"], *["Type here"] * 20], encoder="tfidf")

    assert study.repeated["copies"].to_dict() == {96: 20}


def test_codes_that_are_all_the_texts_are_no_non_answers():
    assert Study([f"40{n}-{n}" for n in range(30)], encoder="tfidf").non_answers.empty


def named(groups):
    texts = [text for group in groups for text in group]
    vectors = np.eye(len(groups))[[i for i, group in enumerate(groups) for _ in group]]
    study = Study(pd.Series(texts), n_clusters=len(groups), embeddings=vectors)
    return study.to_frame()["group_name"]


def test_a_group_whose_texts_share_no_word_is_named_by_one_of_them():
    dear = ["Absurdly dear", "Way overpriced", "Steep rates", "Barely affordable"]

    assert named([dear, ["late parcel", "lost parcel", "wet parcel"]])[0] in dear


def test_a_korean_noun_is_in_a_name_once():
    late = [f"배송{particle} {rest}" for particle in "이은도" for rest in ("늦어요", "느려요")]

    assert named([late, ["late parcel", "lost parcel", "wet parcel"]])[0].count("배송") == 1


def test_a_name_keeps_its_particle_and_stops_at_an_auxiliary():
    ends = ["today", "again", "abroad", "twice", "online", "here"]
    texts = [f"I cannot top up {end}" for end in ends]
    texts += [f"How long does a transfer take {end}" for end in ends]

    names = Study(texts, n_clusters=2, encoder="tfidf").groups["name"]

    assert any(name.endswith("top up") for name in names)
    assert not any("does" in name for name in names)
