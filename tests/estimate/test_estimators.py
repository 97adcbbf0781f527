from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pytest
import svy
from ppi_py import ppi_mean_ci
from scipy import sparse, stats
from scipy.special import expit, softmax
from statsmodels.stats.proportion import confint_proportions_2indep

from samekind.coding import NO, UNSAID, YES
from samekind.estimate import differences
from samekind.estimate.calibration import calibrate, estimate
from samekind.estimate.cuts import Outline, apply_cuts, cut
from samekind.estimate.respondents import Coding, Sample, any_text
from samekind.estimate.shares import interval, more_needed, precision, recall, tally


@dataclass
class Survey:
    holders: sparse.csr_array
    truth: np.ndarray
    before: Coding
    outline: Outline
    weights: np.ndarray

    @property
    def true_shares(self):
        return np.average(any_text(self.holders, self.truth), axis=0, weights=self.weights)

    def audited(self, size, seed=0, later=()):
        """Return the calibration, the estimate, and the texts' and respondents' themes."""
        drawn = np.random.default_rng(seed).choice(np.flatnonzero(self.weights), size, False)
        marks, texts = self.before.marks.copy(), [*self.holders[drawn].indices, *later]
        marks[texts] = self.truth[texts]
        audit, now = Sample.of(self.holders, marks, drawn), replace(self.before, marks=marks)
        fitted = calibrate(self.holders, self.weights, self.before, marks, audit)
        raw = apply_cuts(np.zeros(marks.shape[1]), now, self.outline)
        shares = estimate(fitted, any_text(self.holders, raw))
        cuts = cut(self.holders, self.weights, now, shares, self.outline)
        themes = apply_cuts(cuts, now, self.outline)
        return fitted, shares, themes, any_text(self.holders, themes)


def uncoded(chances, decisions=None):
    decisions = chances > 0.5 if decisions is None else decisions
    return Coding(chances, decisions, np.full(chances.shape, UNSAID, np.int8))


def simple(truth, chances, weights=None):
    """Each respondent has one text of their own."""
    n, n_themes = truth.shape
    weights = np.ones(n) if weights is None else weights
    holders = sparse.eye_array(n, format="csr")
    return Survey(holders, truth, uncoded(chances), Outline.flat(n_themes), weights)


def biased(shares=(0.03, 0.1, 0.3), n=3_000, bias=1.5):
    """A model that ranks well, but counts too many."""
    random = np.random.default_rng(0)
    truth = random.random((n, len(shares))) < shares
    return simple(truth, expit(np.where(truth, 1, -4) + random.normal(bias, 1.5, truth.shape)))


def tangled(seed, several):
    """A heading over two themes, a parent with one child, copies, several texts and weights."""
    random, n_texts, n = np.random.default_rng(seed), 500, 400
    outline = Outline(several, np.array([-1, 0, 0, -1, 3, -1]), np.arange(6) == 0)
    logits = random.normal(-1, 2, (n_texts, 6))
    logits[:, 0] = -np.inf
    if several:
        chances, truth = expit(logits + 1), random.random(logits.shape) < expit(logits)
        decisions = chances > 0.5
    else:
        chances = softmax(logits + np.array([0, 1, 0, 0, -1, 0]), axis=1)
        truth = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)[:, None] == np.arange(6)
        decisions = chances.argmax(axis=1)[:, None] == np.arange(6)
    for child in (1, 2, 4):
        parent = outline.parents[child]
        chances[:, parent] += chances[:, child] * (1 - chances[:, parent] * several)
    truth, decisions = outline.with_parents(truth), outline.with_parents(decisions)
    marks = np.where(np.arange(n_texts)[:, None] < 30, truth, UNSAID).astype(np.int8)
    before = Coding(chances.clip(0, 1), decisions, marks)
    if not several:
        before = before.with_no_theme(outline.parents < 0)
        truth = np.column_stack([truth, ~truth.any(axis=1)])
        outline = Outline(False, np.append(outline.parents, -1), np.arange(7) == 0)
    respondents = np.r_[np.arange(n), random.integers(n, size=200)]
    at = (respondents, random.integers(n_texts, size=len(respondents)))
    holders = sparse.csr_array((np.ones(len(respondents)), at), (n, n_texts))
    return Survey(holders, truth, before, outline, random.uniform(0.5, 2, n))


@pytest.mark.parametrize("several", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_the_rows_have_the_estimated_shares_and_no_figure_is_impossible(seed, several):
    survey = tangled(seed, several)
    fitted, shares, themes, holds = survey.audited(80, seed)
    counted = np.average(holds, axis=0, weights=survey.weights)
    assert counted[1:] == pytest.approx(shares[1:], abs=0.008 if several else 0.025)
    assert (themes[:30] == survey.truth[:30]).all()
    assert (themes[:, 0] == themes[:, 1:3].any(axis=1)).all()
    assert (themes[:, 3] >= themes[:, 4]).all()
    assert several or (themes[:, [1, 2, 3, 5, 6]].sum(axis=1) == 1).all()

    random = np.random.default_rng(seed)
    groups, weights = random.random((4, 400)) < [[0.01], [0.1], [0.5], [1]], random.random(400)
    groups[0, 0] = True
    for rest in (False, True):
        own = (groups[:3] != rest) * weights
        own /= own.sum(axis=1, keepdims=True)
        counts = tally(fitted, holds, weights, groups[:3], rest=rest)
        found, wider = interval(counts), interval(counts, sampling=True)
        assert found.value == pytest.approx(own @ holds)
        least, most = own @ (fitted.marks == YES), own @ (fitted.marks != NO)
        assert (np.diff([least, found.low, found.value, found.high, most], axis=0) > -1e-9).all()
        assert (
            np.diff([0 * most, wider.low, found.low, found.high, wider.high], axis=0) >= 0
        ).all()
        assert wider.high.max() <= 1


@pytest.mark.parametrize("several", [True, False])
def test_with_nothing_to_correct_the_models_decisions_stand(several):
    survey = tangled(0, several)
    _, shares, themes, _ = survey.audited(0)
    assert np.isnan(shares).all()
    assert (themes[30:] == survey.before.decisions[30:]).all()


@pytest.mark.parametrize("several", [True, False])
def test_an_audit_of_everyone_gives_the_exact_shares(several):
    survey = tangled(1, several)
    fitted, shares, _, holds = survey.audited(400)
    found = interval(tally(fitted, holds, survey.weights))
    assert np.allclose([shares, found.low[0], found.high[0]], survey.true_shares)


def test_a_cut_takes_the_likeliest_texts_and_serves_for_later_ones():
    now, outline = uncoded(np.array([[0.9], [0.4], [0.3], [0.1]])), Outline.flat(1)
    weights = np.array([1.0, 2.0, 3.0, 4.0])
    cuts = cut(sparse.eye_array(4, format="csr"), weights, now, np.array([0.3]), outline)
    assert apply_cuts(cuts, now, outline)[:, 0].tolist() == [True, True, False, False]
    assert apply_cuts(cuts, uncoded(np.array([[0.36], [0.34]])), outline).tolist() == [[1], [0]]


def test_one_theme_cuts_reach_their_shares_on_more_respondents_than_they_are_set_on():
    chances = softmax(np.random.default_rng(0).normal(0, 2, (50_000, 4)), axis=1)
    now = uncoded(chances, chances == chances.max(axis=1, keepdims=True))
    wanted, outline = np.array([0.3, 0.28, 0.22, 0.2]), Outline.flat(4, several=False)
    cuts = cut(sparse.eye_array(50_000, format="csr"), np.ones(50_000), now, wanted, outline)
    assert apply_cuts(cuts, now, outline).mean(axis=0) == pytest.approx(wanted, abs=0.003)


def test_intervals_cover_every_theme_and_the_shares_beat_the_audit_alone():
    survey, covered, errors = biased(), [], []
    for seed in range(120):
        fitted, _, _, holds = survey.audited(100, seed)
        found, true = interval(tally(fitted, holds, survey.weights)), survey.true_shares
        covered.append((found.low[0] <= true) & (true <= found.high[0]))
        errors.append(np.abs([found.value[0] - true, fitted.audit.marks.mean(axis=0) - true]))
    assert np.mean(covered, axis=0).min() > 0.85
    assert np.mean(covered) < 0.98
    error, alone = np.mean(errors, axis=(0, 2))
    assert error < 0.75 * alone


@pytest.mark.parametrize("heavy_weight", [1, 8])
def test_a_large_audit_agrees_with_ppi_python_even_if_heavy_rows_err_more(heavy_weight):
    random, n = np.random.default_rng(0), 100_000
    is_heavy, truth = random.random(n) < 0.05, random.random(n) < 0.3
    chances = np.where(truth ^ (random.random(n) < np.where(is_heavy, 0.3, 0.02)), 0.95, 0.03)
    weights = np.where(is_heavy, heavy_weight, 1.0)
    fitted, shares, _, holds = simple(truth[:, None], chances[:, None], weights).audited(3_000)
    drawn, counts = fitted.audit.respondents, tally(fitted, holds, weights)
    low, high = np.ravel(
        ppi_mean_ci(
            1.0 * truth[drawn],
            chances[drawn],
            chances,
            0.1,
            lam=0.7 if heavy_weight > 1 else 0.95,
            w=weights[drawn],
            w_unlabeled=weights,
        )
    )
    half = counts.per_base(np.sqrt(counts.above) + np.sqrt(counts.below)).item() / 2
    assert half == pytest.approx((high - low) / 2, rel=0.1)
    assert shares.item() == pytest.approx((low + high) / 2, abs=half / 2)


def test_codes_after_the_audit_do_not_mend_the_same_errors_twice():
    truth = np.arange(3_000)[:, None] < 900
    chances = (
        np.where(np.arange(3_000)[:, None] < 450, 0.95, 0.02) + np.linspace(0, 0.01, 3_000)[:, None]
    )
    survey = simple(truth, chances)
    assert survey.audited(600, later=range(450, 900))[1] == pytest.approx(0.3, abs=0.02)


def test_a_theme_that_is_added_later_or_a_tiny_audit_corrects_nothing():
    survey, drawn = biased(), np.arange(50)
    marks = survey.before.marks.copy()
    marks[:50, :2], marks[:40, 2] = survey.truth[:50, :2], survey.truth[:40, 2]
    for n, unknown in ((50, [False, False, True]), (5, [True, True, True])):
        audit = Sample.of(survey.holders, marks, drawn[:n])
        fitted = calibrate(survey.holders, survey.weights, survey.before, marks, audit)
        found = interval(tally(fitted, survey.before.decisions, survey.weights))
        assert np.isnan(estimate(fitted, survey.before.decisions)).tolist() == unknown
        assert np.isnan(found.low[0]).tolist() == unknown


def test_a_higher_level_widens_an_interval_and_waves_add_their_variances():
    survey = biased(n=6_000)
    halves = [1.0 * (np.arange(6_000) % 2 == wave) for wave in (0, 1)]
    waves = [(*replace(survey, weights=half).audited(300)[::3], half) for half in halves]
    one, two = (tally(*wave) for wave in waves)

    def width(counts):
        return (interval(counts).high - interval(counts).low)[0, 2]

    assert width(one + two) == pytest.approx(np.hypot(width(one), width(two)) / 2, rel=0.05)
    assert width(tally(*waves[0], level=0.99)) / width(one) == pytest.approx(2.576 / 1.645, rel=0.1)
    with pytest.raises(ValueError, match="do not add"):
        one + tally(*waves[1], level=0.99)


def fully_coded(truth, weights, groups):
    """Return the tallies of some groups and of their rests, with no error of the model's."""
    coding = Coding(1.0 * truth, truth, truth.astype(np.int8))
    holders = sparse.eye_array(len(truth), format="csr")
    fitted = calibrate(holders, weights, coding, coding.marks, None)
    return [tally(fitted, truth, weights, groups, rest=rest) for rest in (False, True)]


def test_the_sampling_variance_and_a_means_interval_agree_with_svy():
    random = np.random.default_rng(0)
    weights = np.where(random.random(2_000) < 0.15, 8.0, 1.0)
    truth = random.random(2_000) < np.where(weights > 1, 0.3, 0.05)
    ratings = random.integers(1, 6, 2_000).astype(float)
    frame = pl.DataFrame({"y": 1.0 * truth, "rating": ratings, "w": weights})
    share = svy.Sample(frame, svy.Design(wgt="w")).estimation.mean("y").estimates[0]
    counts, _ = fully_coded(truth[:, None], weights, None)
    assert (counts.share.item(), counts.variance.item()) == pytest.approx(
        (share.est, share.se**2), rel=1e-3
    )
    found = interval(counts, sampling=True)
    assert (found.high - found.low).item() == pytest.approx(2 * 1.645 * share.se, rel=0.01)

    mean = (
        svy.Sample(frame.filter(truth), svy.Design(wgt="w")).estimation.mean("rating").estimates[0]
    )
    found = differences.means(ratings, weights, truth[:, None])
    assert found.value.item() == pytest.approx(mean.est)
    assert (found.high - found.low).item() == pytest.approx(2 * 1.645 * mean.se, rel=0.03)


def test_a_means_interval_stays_on_the_scale_and_is_never_a_point():
    ratings, holds = np.array([1, 5, 5, 5, 2, 3, np.nan]), np.zeros((7, 4), bool)
    holds[[0, 1], 0] = holds[[1, 2, 3], 1] = holds[4, 2] = holds[6, 3] = True
    found = differences.means(ratings, np.ones(7), holds)
    assert found.value[:3].tolist() == pytest.approx([3, 5, 2])
    assert (found.low[:3] >= 1).all()
    assert (found.high[:3] <= 5).all()
    assert (found.high - found.low)[:3].min() > 1
    assert np.isnan(found.value[3])


def test_without_coding_errors_a_change_has_fishers_test_and_newcombes_interval():
    truth = np.r_[np.arange(40) < 18, np.arange(60) < 12][:, None]
    one, other = fully_coded(truth, np.ones(100), np.arange(100)[None] < 40)
    p_value, is_higher = differences.compare(one, other)
    assert p_value.item() == pytest.approx(
        2 * stats.fisher_exact([[18, 22], [12, 48]], "greater")[1]
    )
    assert is_higher.item()
    found = differences.change(other, one, sampling=True)
    expected = confint_proportions_2indep(18, 40, 12, 60, method="newcomb", alpha=0.1)
    assert (found.low.item(), found.high.item()) == pytest.approx(expected)


def test_random_groups_are_seldom_marked_where_heavy_rows_differ():
    random = np.random.default_rng(0)
    weights = np.where(random.random(1_500) < 0.15, 8.0, 1.0)
    truth = random.random((1_500, 1)) < np.where(weights > 1, 0.3, 0.02)[:, None]
    p_values, _ = differences.compare(
        *fully_coded(truth, weights, random.random((600, 1_500)) < 0.4)
    )
    assert 0.01 < np.mean(p_values < 0.05) < 0.06


def test_a_difference_that_only_the_model_makes_is_not_marked_once_audited():
    random, n = np.random.default_rng(0), 4_000
    group, truth = np.arange(n) < n / 2, random.random((n, 2)) < 0.2
    truth[group, 1] = random.random(n // 2) < 0.4
    logits = np.where(truth, 2, -4) + random.normal(0, 1.5, (n, 2))
    logits[group, 0] += 3
    survey = simple(truth, expit(logits))
    fitted, _, _, holds = survey.audited(600)
    one, other = (tally(fitted, holds, survey.weights, group[None], rest=r) for r in (False, True))
    assert (one.share - other.share).min() > 0.06
    assert differences.discoveries(differences.compare(one, other)[0]).tolist() == [[False, True]]


def test_with_no_audit_a_doubtful_model_needs_a_larger_difference():
    holds = np.r_[np.arange(2_000) < 520, np.arange(2_000) < 400][:, None]
    group, marks = np.arange(4_000)[None] < 2_000, []
    for doubt in (0.001, 0.2):
        survey = simple(holds, np.where(holds, 1 - doubt, doubt))
        fitted = survey.audited(0)[0]
        both = (tally(fitted, holds, survey.weights, group, rest=rest) for rest in (False, True))
        marks.append(differences.discoveries(differences.compare(*both)[0]).item())
    assert marks == [True, False]


def test_an_empty_group_has_no_figure_and_no_test():
    survey = biased(n=200)
    fitted, _, _, holds = survey.audited(30)
    nobody = np.zeros((1, 200), bool)
    one, other = (tally(fitted, holds, survey.weights, nobody, rest=r) for r in (False, True))
    assert np.isnan(interval(one, sampling=True).low).all()
    assert np.isnan(differences.compare(one, other)[0]).all()
    assert np.isnan(differences.change(one, other, sampling=True).high).all()


def test_precision_and_recall_have_wilsons_intervals_or_are_too_few_to_tell():
    given = np.arange(40)[:, None] < [10, 3]
    marks = ((np.arange(40)[:, None] >= [2, 1]) & (np.arange(40)[:, None] < [18, 4])).astype("i1")
    audit = Sample(np.arange(40), marks)
    for found, n in ((precision(given, audit), 10), (recall(given, audit), 16)):
        expected = stats.binomtest(8, n).proportion_ci(0.9, method="wilson")
        assert np.allclose([found.value[0], found.low[0], found.high[0]], [8 / n, *expected])
        assert np.isnan(found.value[1])


def test_so_many_more_audited_respondents_give_about_the_width_that_was_wanted():
    survey = biased([0.3])

    def found(size):
        return interval(tally(*survey.audited(size)[::3], survey.weights))

    assert more_needed(found(200), np.array([200]), 3_000, 0.5) == 0
    later = found(200 + int(more_needed(found(200), np.array([200]), 3_000, 0.03).item()))
    assert later.high - later.low == pytest.approx(0.03, rel=0.25)
