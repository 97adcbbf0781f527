from functools import cache

import numpy as np
import pytest

from coding_helpers import THEMES, Sample, asked, coded, embed, feedback
from samekind.coding import NO, UNSAID, YES, Codes, Theme, confusions, progress
from samekind.coding import learner as learner_module
from samekind.coding.ridge import Ridge, leave_one_out

both_kinds = pytest.mark.parametrize("several", [False, True])
NAMELESS = [Theme(f"Q{i}") for i in range(4)]


@cache
def made(several, **settings):
    """Tests share these samples, whose features depend on no theme or code."""
    texts, truth = feedback(300, most=2 if several else 1)
    return Sample(texts, **settings), texts, truth


def right(decisions, truth):
    return (decisions == truth).all(axis=1).mean()


@both_kinds
def test_names_alone_code_most_texts(several):
    sample, _, truth = made(several)
    fit = sample.learner(several=several).fit(Codes.none(4))
    assert right(fit.sample.decisions, truth) > 0.7


@both_kinds
@pytest.mark.parametrize("encoder", [embed, None])
def test_codes_teach_themes_whose_names_say_nothing(several, encoder):
    sample, _, truth = made(several, embed=encoder)
    fit = asked(sample.learner(NAMELESS, several), truth, 60)
    assert right(fit.sample.decisions, truth) > 0.9


@both_kinds
def test_without_an_encoder_examples_code_texts_and_bare_numbers_do_not(several):
    sample, _, truth = made(several, embed=None)
    themes = [Theme("Q0", examples=("price cost bill fee expensive",)), Theme("Q1")]
    themes.append(Theme("Q2", description="parking garage car lot driveway"))
    decisions = sample.learner(themes, several).fit(Codes.none(3)).sample.decisions
    assert decisions[truth[:, 0], 0].mean() > 0.8
    assert decisions[truth[:, 2], 2].mean() > 0.8
    assert not decisions[:, 1].any()


@both_kinds
@pytest.mark.parametrize("n_themes", [1, 3])
def test_texts_like_those_coded_with_no_theme_get_none(several, n_themes):
    sample, _, truth = made(several)
    truth = truth[:, :n_themes]
    fit = asked(sample.learner(THEMES[:n_themes], several), truth, 30)
    assert fit.sample.decisions[~truth.any(axis=1)].any(axis=1).mean() < 0.05
    assert right(fit.sample.decisions, truth) > 0.85


def test_a_new_theme_does_not_take_the_texts_that_fitted_none_before():
    sample, _, truth = made(several=False)
    codes = coded(truth[:, :3], range(60))
    codes.marks[:50, 2] = UNSAID
    decisions = sample.learner(THEMES[:3], several=False).fit(codes).sample.decisions
    assert decisions[truth[:, 3]].any(axis=1).mean() < 0.1
    assert decisions[truth[:, 2], 2].mean() > 0.9


def test_a_text_coded_before_a_theme_existed_says_nothing_of_it():
    sample, _, truth = made(several=True)
    codes = coded(truth, range(120))
    codes.marks[:100, 3] = UNSAID
    decisions = sample.learner().fit(codes).sample.decisions
    assert decisions[:100][truth[:100, 3], 3].mean() > 0.8


@both_kinds
def test_the_users_marks_stand_however_unlikely(several):
    sample, _, truth = made(several)
    codes = coded(truth, range(40))
    codes.marks[0] = np.roll(codes.marks[0], 1)
    codes.marks[1] = np.where(truth[1], NO, UNSAID)
    found = sample.learner(several=several).fit(codes).sample
    assert (found.decisions[0] == np.roll(truth[0], 1)).all()
    assert (found.probabilities[0] == np.roll(truth[0], 1)).all()
    assert not found.decisions[1, truth[1]].any()
    assert several or found.decisions.sum(axis=1).max() == 1


@both_kinds
def test_a_fit_does_not_depend_on_earlier_calls(several):
    sample, texts, truth = made(several, embed_second=embed)
    used = sample.learner(several=several)
    early = asked(used, truth, 27)
    used.fit(coded(truth, range(100, 160)))
    confusions(early)
    again = used.fit(early.codes)
    fresh = Sample(texts, embed_second=embed).learner(several=several).fit(early.codes)
    for fit in (early, again):
        assert np.array_equal(fit.sample.probabilities, fresh.sample.probabilities)
        assert np.array_equal(fit.on_pool.probabilities, fresh.on_pool.probabilities)
        assert fit.next_text() == fresh.next_text()


def test_a_learner_aside_embeds_nothing_again_and_fits_alike():
    embedded = []
    sample, _, truth = made(True, embed=lambda texts: embedded.append(texts) or embed(texts))
    learner, codes = sample.learner(), coded(truth, range(30))
    first, n_calls = learner.fit(codes), len(embedded)

    again = learner.aside().fit(codes)

    assert len(embedded) == n_calls
    assert np.array_equal(again.sample.probabilities, first.sample.probabilities)


@both_kinds
@pytest.mark.parametrize("encoder", [embed, None])
def test_other_texts_are_coded_as_those_of_the_sample_and_each_alone(several, encoder):
    texts, truth = feedback(360, most=2 if several else 1)
    sample = Sample(texts, embed=encoder, n=300)
    fit = sample.learner(several=several).fit(coded(truth, range(80)))
    together = fit.predict(sample.place(texts[280:]))
    assert np.allclose(together.probabilities[:20], fit.sample.probabilities[280:], atol=5e-3)
    assert np.allclose(fit.on_pool.probabilities, fit.sample.probabilities, atol=1e-3)
    assert right(together.decisions[20:], truth[300:]) > 0.85
    alone = fit.predict(sample.place(texts[-1:]))
    assert np.allclose(alone.probabilities, together.probabilities[-1], atol=1e-3)
    assert np.array_equal(fit.of(np.arange(280, 360)).decisions, together.decisions)


def test_codes_beyond_the_sample_teach_too():
    texts, truth = feedback(260)
    learner = Sample(texts, n=200).learner(NAMELESS, several=False)
    fit = learner.fit(coded(truth, [*range(220, 260), 3, 210]))
    assert right(fit.sample.decisions, truth[:200]) > 0.95


@both_kinds
def test_codes_that_the_kernel_has_no_room_for_teach_too(several, monkeypatch):
    monkeypatch.setattr(learner_module, "BULK_STEP", 10)
    monkeypatch.setattr(learner_module, "KERNEL_CODES", 0)
    sample, _, truth = made(several)
    order = np.argsort(truth[:200].argmax(axis=1), kind="stable")
    fit = sample.learner(NAMELESS, several).fit(coded(truth, order))
    assert right(fit.sample.decisions[200:], truth[200:]) > 0.8


def test_a_code_of_little_weight_teaches_little():
    sample, _, truth = made(several=False)
    codes = coded(truth, range(100), np.r_[np.ones(30), np.full(70, 0.02)])
    codes.marks[30:] = np.roll(codes.marks[30:], 1, axis=1)
    learner = sample.learner(NAMELESS, several=False)
    assert right(learner.fit(codes).sample.decisions[100:], truth[100:]) > 0.9
    equal = learner.fit(Codes(codes.texts, codes.marks))
    assert right(equal.sample.decisions[100:], truth[100:]) < 0.5


@both_kinds
@pytest.mark.parametrize("n_themes", [0, 1, 2, 150])
@pytest.mark.parametrize(
    "texts", [["price fee", "rain"], ["1", "2", "3"], ["价格太贵", "下雨，停车难"]]
)
@pytest.mark.parametrize("encoder", [embed, None])
def test_every_text_of_a_tiny_sample_is_asked_once(several, n_themes, texts, encoder):
    sample = Sample(texts, embed=encoder)
    learner = sample.learner([Theme(f"Theme {i}") for i in range(n_themes)], several)
    truth = np.eye(len(texts), n_themes, dtype=bool)
    fit = asked(learner, truth, len(texts))
    assert fit.next_text() is None
    assert np.array_equal(fit.sample.decisions, truth)
    other = fit.predict(sample.place(["new words", "?"])).probabilities
    assert other.shape == (2, n_themes)
    assert ((other >= 0) & (other <= 1)).all()
    assert all(pair.n_texts > 0 for pair in confusions(fit))


@pytest.mark.parametrize("themes", [[], THEMES[:1]])
def test_the_first_texts_asked_meet_every_topic(themes):
    sample, _, truth = made(several=False)
    fit = asked(sample.learner(themes, several=False), truth[:, : len(themes)], 10)
    assert truth[fit.codes.texts].any(axis=0).all()


def test_the_next_text_comes_from_beyond_the_pool_once_that_is_left_out(monkeypatch):
    monkeypatch.setattr("samekind.coding.views.POOL", 120)
    sample, _, truth = made(several=True)
    learner = sample.learner()
    fit = asked(learner, truth, 3)
    assert fit.next_text() in learner.views.pool
    last = np.setdiff1d(range(300), learner.views.pool)[-1]
    assert fit.next_text(np.arange(300) != last) == last
    assert fit.next_text(np.ones(300, bool)) is None


@both_kinds
def test_reviews_alone_teach_a_theme(several):
    sample, _, truth = made(several)
    marks = np.full((50, 4), UNSAID, np.int8)
    marks[:, 2] = np.where(truth[:50, 2], YES, NO)
    themes = [*THEMES[:2], Theme("Q"), THEMES[3]]
    decisions = sample.learner(themes, several).fit(Codes(np.arange(50), marks)).sample.decisions
    assert (decisions[:, 2] == truth[:, 2]).mean() > 0.9
    assert (decisions[:, 0] == truth[:, 0]).mean() > 0.85


def test_two_halves_of_one_topic_are_the_pair_most_confused():
    sample, _, truth = made(several=False)
    half = np.arange(300) % 2 == 0
    truth = np.column_stack([truth[:, :3], truth[:, 3] & half, truth[:, 3] & ~half])
    fit = sample.learner([*THEMES, Theme("storm")], several=False).fit(coded(truth, range(100)))
    worst = confusions(fit)[0]
    assert (worst.first, worst.second) == (3, 4)


def test_stopping_is_advised_once_codes_change_little():
    sample, _, truth = made(several=False)
    learner = sample.learner(NAMELESS, several=False)
    assert progress(learner.fit(coded(truth, range(10)))).changed is None
    assert not progress(learner.fit(coded(truth, range(26)))).stop
    assert progress(learner.fit(coded(truth, range(120)))).stop


def test_each_column_is_solved_on_its_known_rows_alone():
    generator = np.random.default_rng(0)
    points, targets = generator.normal(size=(30, 5)), generator.normal(size=(30, 6))
    kernel, noise = (points @ points.T).astype(np.float32), generator.uniform(0.5, 1, 30)
    known = generator.random((30, 6)) < [1, 1, 0.9, 0.5, 0.1, 0]
    known[:10, 1] = False
    found = Ridge(kernel, noise, known).solve(targets, known)
    for column, rows in enumerate(known.T):
        matrix = (kernel + np.diag(noise))[rows][:, rows]
        expected = np.linalg.solve(matrix, targets[rows, column])
        assert np.allclose(found[rows, column], expected, atol=1e-3)
    assert not found[~known].any()


def test_the_leave_one_out_error_is_that_of_a_fit_without_the_row():
    generator = np.random.default_rng(0)
    points, targets = generator.normal(size=(12, 5)), generator.normal(size=(12, 1))
    kernel = points @ points.T
    without = kernel[0, 1:] @ np.linalg.solve(kernel[1:, 1:] + np.eye(11), targets[1:])
    assert np.allclose(leave_one_out(kernel, np.ones(12), targets)[0], targets[0] - without)


def test_a_few_slips_do_not_spread_to_the_texts_near_them():
    sample, _, truth = made(several=True)
    codes = coded(truth, range(100))
    codes.marks[::8] = np.roll(codes.marks[::8], 1, axis=1)
    fit = sample.learner().fit(codes)
    assert right(fit.guess(codes.texts[::8]).decisions, truth[:100:8]) > 0.8


def test_a_theme_that_no_text_is_about_gets_few():
    texts, truth = feedback(300)
    kept = np.flatnonzero(~truth[:, 3])
    fit = Sample([texts[i] for i in kept]).learner(several=False).fit(Codes.none(4))
    assert fit.sample.decisions[:, 3].mean() < 0.03
