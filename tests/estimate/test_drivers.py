"""Drivers and tests of means, against statsmodels, SciPy and simulated data."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import sparse, stats

from samekind.estimate.differences import compare_means, rating_sums
from samekind.estimate.drivers import Terms, drivers


def terms(holds, theme_noise=0.0, sentiment_noise=0.0, themes=None):
    ones = np.ones(holds.shape[1])
    themes = np.arange(len(ones)) if themes is None else np.array(themes)
    return Terms(sparse.csr_array(holds), themes, theme_noise * ones, sentiment_noise * ones)


@pytest.fixture
def survey():
    random = np.random.default_rng(0)
    holds = random.random((400, 3)) < [0.5, 0.3, 0.2]
    holds[:, 1] |= holds[:, 0] & (random.random(400) < 0.5)
    return 5 + holds @ [1, 0, -2] + random.normal(size=400), random.uniform(0.3, 3, 400), holds


def test_exact_codes_give_the_weighted_regression_with_robust_errors(survey):
    ratings, weights, holds = survey

    found, p_values = drivers(ratings, weights, terms(holds))

    fit = sm.WLS(ratings, sm.add_constant(holds * 1.0), weights).fit(cov_type="HC1")
    np.testing.assert_allclose(found.value, fit.params[1:])
    np.testing.assert_allclose(np.c_[found.low, found.high], fit.conf_int(0.1)[1:])
    np.testing.assert_allclose(p_values, fit.pvalues[1:], atol=1e-9)


def test_the_models_errors_widen_an_interval_and_leave_the_effect(survey):
    ratings, weights, holds = survey

    exact, noisy = (drivers(ratings, weights, terms(holds, noise))[0] for noise in (0, 0.5))

    np.testing.assert_allclose(noisy.value, exact.value)
    assert ((noisy.low < exact.low) & (exact.high < noisy.high)).all()


def test_wrong_sentiments_dilute_the_effects_and_the_intervals_reach_the_true_ones():
    random = np.random.default_rng(1)
    tone = random.integers(-1, 2, 6_000)
    ratings, is_wrong = tone + random.normal(size=6_000), random.random(6_000) < 0.12
    coded = np.where(is_wrong, -tone, tone)[:, None] == [1, -1]
    unexplained = 4 * 0.12 * 0.88

    plain, found = (
        drivers(ratings, np.ones(6_000), terms(coded, 0, noise, [0, 0]))[0]
        for noise in (0, unexplained)
    )

    assert plain.high[0] < 0.9
    assert found.high[0] > 0.95
    assert found.low[1] < -0.95
    assert found.low[0] > 0.6


def test_themes_that_always_go_together_have_no_effect_of_their_own(survey):
    ratings, weights, holds = survey

    found, _ = drivers(ratings, weights, terms(np.c_[holds, holds[:, 0], np.ones(400, bool)]))

    assert np.isnan(found.value).tolist() == [True, False, False, True, True]
    assert found.value[2] == pytest.approx(drivers(ratings, weights, terms(holds))[0].value[2])


def test_themes_that_exclude_each_other_are_each_compared_with_the_rest():
    holds = np.repeat([0, 1, 2], 2)[:, None] == [0, 1, 2]

    found, _ = drivers(np.array([1, 1, 2, 4, 5, 5.0]), np.ones(6), terms(holds), jointly=False)

    assert found.value.tolist() == pytest.approx([-3, 0, 3])


def test_unweighted_means_are_compared_as_in_welchs_test(survey):
    ratings, _, holds = survey
    groups = sparse.csr_array(np.array([holds[:, 1], ~holds[:, 1]], float))

    sums = rating_sums(ratings, np.ones(400), groups)
    p_values, is_higher = compare_means(sums[:, :1], sums[:, 1:])

    test = stats.ttest_ind(ratings[holds[:, 1]], ratings[~holds[:, 1]], equal_var=False)
    assert (p_values[0], is_higher[0]) == (pytest.approx(test.pvalue), test.statistic > 0)
