import numpy as np
import pytest
from scipy import stats

from samekind.coding import UNSAID
from samekind.estimate.shares import Sample, more_needed, precision, recall, shares

N_ROWS = 5_000


def population(share, seed=0):
    """Return true marks, and the chances of a model that is good but counts too many."""
    generator = np.random.default_rng(seed)
    truth = np.arange(N_ROWS) < share * N_ROWS
    odds = np.where(truth, 1.5, -4) + generator.normal(0.5, 1.5, N_ROWS)
    return truth[:, None], 1 / (1 + np.exp(-odds[:, None]))


def audits(truth, size, count):
    generator = np.random.default_rng(1)
    for _ in range(count):
        rows = generator.choice(len(truth), size, replace=False)
        yield Sample(rows, truth[rows].astype(np.int8), len(truth))


@pytest.mark.parametrize("share", [0.02, 0.3])
def test_intervals_cover_the_true_share_and_beat_the_audit_alone(share):
    truth, chances = population(share)
    drawn = list(audits(truth, 100, 300))
    found = [shares(chances, np.ones(N_ROWS), audit) for audit in drawn]
    assert 0.85 < np.mean([one.low <= share <= one.high for one in found]) < 0.99
    alone = np.mean([abs(audit.marks.mean() - share) for audit in drawn])
    assert np.mean([abs(one.value - share) for one in found]) < 0.9 * alone


def test_an_audit_of_every_row_gives_the_exact_share_with_copies_counted():
    copies, texts = np.array([3, 1]), np.array([0, 0, 0, 1])
    audit = Sample(texts, np.int8([[1], [1], [1], [0]]), 4)
    found = shares(np.array([[0.2], [0.9]]), copies, audit)
    assert np.allclose([found.value, found.low, found.high], 0.75)


def test_survey_weights_count_in_the_share():
    weights = np.array([1.0, 4.0])
    audit = Sample(np.arange(2), np.int8([[1], [0]]), 2, weights)
    assert np.allclose(shares(np.full((2, 1), 0.5), weights, audit).value, 0.2)


def test_a_theme_that_the_audit_says_nothing_of_has_no_estimate():
    audit = Sample(np.arange(10), np.int8([[1, UNSAID]] * 10), 100)
    found = shares(np.full((100, 2), 0.5), np.ones(100), audit)
    assert found.n.tolist() == [10, 0]
    assert np.isnan(found.value).tolist() == np.isnan(found.high).tolist() == [False, True]


def test_precision_and_recall_have_wilsons_intervals_or_are_too_few_to_tell():
    given = np.arange(40)[:, None] < [10, 3]
    marks = ((np.arange(40)[:, None] >= [2, 1]) & (np.arange(40)[:, None] < [18, 4])).astype("i1")
    audit = Sample(np.arange(40), marks, 10**6)
    for found, n in ((precision(given, audit), 10), (recall(given, audit), 16)):
        expected = stats.binomtest(8, n).proportion_ci(0.9, method="wilson")
        assert np.allclose([found.value[0], found.low[0], found.high[0]], [8 / n, *expected])
        assert np.isnan(found.value[1])


def test_so_many_more_audited_rows_give_about_the_width_that_was_wanted():
    truth, chances = population(0.3)
    first = next(audits(truth, 200, 1))
    assert more_needed(chances, np.ones(N_ROWS), first, 0.5) == 0
    more = int(more_needed(chances, np.ones(N_ROWS), first, 0.03)[0])
    found = shares(chances, np.ones(N_ROWS), next(audits(truth, 200 + more, 1)))
    assert found.high - found.low == pytest.approx(0.03, rel=0.25)
