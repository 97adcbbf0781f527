"""Audits of a codebook, and the shares that they correct."""

import re

import numpy as np
import pandas as pd
import pytest

from helpers import blob_study, blobs
from samekind import InputWarning, Study

# The model can see the blobs. It cannot see that a quarter of the second has the theme too.
TRUTH = (np.arange(600) < 200) | ((np.arange(600) < 400) & (np.arange(600) % 4 == 0))


def ask(text):
    return ["Theme"] * int(TRUTH[int(text)])


@pytest.fixture
def study():
    return blob_study([200, 200, 200], n_clusters=3)[0]


@pytest.fixture
def book(study):
    book = study.add_codebook("Topics", ["Theme"])
    book.code(range(10), ["Theme"])
    book.code([*range(201, 240, 4), *range(400, 410)], [])
    return book


def audited(book, n):
    book.audit(n)
    while (item := book.next_text()) and item.audit:
        book.code(item.row, ask(item.text))
    return book.counts().loc["Theme"]


def test_before_an_audit_the_shares_are_the_tables_and_say_so(book):
    with pytest.warns(InputWarning, match="uncorrected"):
        counts = book.counts()

    assert counts.loc["Theme", ["rows", "share"]].tolist() == [200, 1 / 3]
    assert counts[["low", "high"]].isna().all(axis=None)
    assert "uncorrected" in counts.attrs["about"]


def test_an_audit_corrects_a_share_for_what_the_model_cannot_see(book):
    found = audited(book, 250)

    assert 1 / 3 < found["low"] < TRUTH.mean() < found["high"]
    assert "audit of 250 respondents" in book.counts().attrs["about"]
    accuracy = book.accuracy().loc["Theme"]
    assert accuracy["precision"] > 0.95  # a few of the second blob are guessed from its quarter
    assert accuracy["recall low"] < 200 / 250 < accuracy["recall high"] < 1


def test_later_codes_mend_the_rows_and_no_error_is_corrected_twice(book):
    before = audited(book, 80)

    book.run(ask, 40)
    book.code(range(200, 400, 4), ["Theme"])

    after = book.counts().loc["Theme"]
    assert book.table["Theme"][200:400:4].all()
    assert after["share"] == pytest.approx(before["share"], abs=0.02)
    assert after[["low", "high"]].tolist() == pytest.approx(
        before[["low", "high"]].tolist(), abs=0.04
    )
    assert after["low"] <= TRUTH.mean() <= after["high"]


def test_a_second_audit_enlarges_the_first_until_every_row_is_checked(book):
    first = audited(book, 100)
    more = book.audit_needed(0.05)["Theme"]

    second = audited(book, more)

    assert f"audit of {100 + more} respondents" in book.counts().attrs["about"]
    assert second["high"] - second["low"] == pytest.approx(0.05, rel=0.3)
    assert first["high"] - first["low"] > 0.07
    book.audit(600)
    book.code(np.flatnonzero(TRUTH), ["Theme"])
    book.code(np.flatnonzero(~TRUTH), [])
    assert "audit of 600 respondents" in (last := book.counts()).attrs["about"]
    assert last.loc["Theme", ["share", "low", "high"]].tolist() == pytest.approx([TRUTH.mean()] * 3)


def test_an_audit_after_more_coding_adds_to_the_first(book):
    audited(book, 60)
    book.run(ask, 3)

    book.audit(50)
    book.run(ask, 2)
    assert "audit of 62 respondents" in book.counts().attrs["about"]
    book.run(ask, 50)

    assert "audit of 110 respondents" in book.counts().attrs["about"]


def test_another_authors_codes_are_no_audit(book):
    book.audit(30)

    book.run(lambda text: ["Theme"], 30, author="model")

    assert book.counts()["low"].isna().all()
    assert book.next_text().audit


def test_a_theme_that_came_after_the_audit_is_uncorrected_until_its_rows_are_seen_again(book):
    audited(book, 30)

    book.add_theme("Rare")

    assert book.counts()["low"].isna().tolist() == [False, True]
    assert "1 theme that the audit has not checked" in book.counts().attrs["about"]
    while (item := book.next_text()).audit:
        book.code(item.row, ask(item.text))
    rare = book.counts().loc["Rare"]
    assert rare["low"] == 0 < rare["high"]
    assert book.accuracy()["note"]["Rare"] == "too few to tell"


def test_the_base_and_the_weights_are_as_asked_and_stated():
    texts, vectors, _ = blobs([3, 3])
    rows = {"text": [*texts, ""], "w": ["2,5", "1", "1", "1", "1", "7", "0,5"]}
    study = Study(pd.DataFrame(rows), "text", embeddings=vectors[[*range(6), 0]])
    study.set_aside([5])
    book = study.add_codebook("Topics", ["Theme"])
    book.code([0, 1], ["Theme"])
    book.code([2, 3, 4], [])

    shares = [book.counts(base=b, weight=w) for w in (None, "w") for b in ("answered", "all")]

    assert [own["share"].item() for own in shares] == pytest.approx(
        [2 / 5, 2 / 7, 3.5 / 6.5, 3.5 / 14]
    )
    assert (
        "the 5 respondents who answered, of 7 (1 gave no response and 1 was excluded)"
        in shares[0].attrs["about"]
    )
    assert (
        "all 7 respondents, of whom 1 gave no response and 1 was excluded, weighted by “w”"
        in shares[3].attrs["about"]
    )


@pytest.mark.parametrize("several", [True, False])
@pytest.mark.parametrize("edit", ["split", "add and review"])
def test_rows_that_speak_of_a_later_theme_by_choice_or_by_default_correct_nothing(
    study, several, edit
):
    book = study.add_codebook("Topics", ["Theme", "Other"], several)
    book.audit(40)
    book.run(lambda text: ask(text) or ["Other"], 40)

    if edit == "split":
        book.split_theme("Theme", ["New", "Newer"])
    else:
        book.add_theme("New")
        book.mark("New", yes=book.codes.index[:10])

    low = book.counts()["low"]
    assert low.isna().to_dict() == {name: "New" in name for name in low.index}
    assert book.next_text().audit


def test_two_draws_are_both_asked_and_a_tiny_third_counts_too(book):
    book.audit(20)
    audited(book, 20)
    book.run(ask, 1)

    audited(book, 1)

    assert "audit of 41 respondents" in book.counts().attrs["about"]


def test_audited_rows_that_are_set_aside_leave_the_base_until_they_are_coded_again(study, book):
    audited(book, 120)
    n_left = int((book.codes.index >= 200).sum())

    study.set_aside(range(200))

    counts = book.counts()
    assert "the 400 respondents who answered, of 600 (200 were excluded)" in counts.attrs["about"]
    assert counts["low"].item() <= TRUTH[200:].mean() <= counts["high"].item()
    assert study.to_frame()["Topics: Theme"][:200].isna().all()
    assert 60 < int(re.search(r"audit of (\d+)", counts.attrs["about"])[1]) <= n_left

    book.code(range(200), ["Theme"])

    again = book.counts()
    assert "all 600 respondents" in again.attrs["about"]
    assert again["rows"].item() == pytest.approx(counts["rows"].item() + 200, abs=5)


def test_skipped_audit_rows_are_stated_and_widen_the_interval(book):
    book.audit(120)
    n_skipped = 0
    while (item := book.next_text()) and item.audit:
        is_hard = int(item.text) >= 200 and bool(ask(item.text))
        book.code(item.row, None if is_hard else ask(item.text))
        n_skipped += is_hard

    counts = book.counts()

    assert f"The auditor skipped {n_skipped} more" in counts.attrs["about"]
    assert counts["high"].item() >= TRUTH.mean()


def test_accuracy_is_the_latest_models_on_texts_that_it_has_not_seen(study):
    book = study.add_codebook("Topics", ["Theme"])
    audited(book, 20)
    book.code(np.flatnonzero(TRUTH), ["Theme"])
    book.code(np.flatnonzero(~TRUTH), [])
    audited(book, 130)

    found = book.accuracy().loc["Theme"]

    # The first blob is learnt. The quarter of the second cannot be, though all of it is coded.
    assert found["recall low"] < 200 / 250 < found["recall high"] < 0.97


def test_a_codebook_that_is_all_coded_does_not_call_its_shares_uncorrected(book):
    book.code(np.flatnonzero(TRUTH), ["Theme"])
    book.code(np.flatnonzero(~TRUTH), [])

    assert "nothing to correct" in book.counts().attrs["about"]
