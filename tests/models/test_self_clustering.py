import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.datasets import make_blobs
from sklearn.metrics import calinski_harabasz_score, silhouette_score
from sklearn.mixture import GaussianMixture

from samekind import InputWarning
from samekind.evaluation import accuracy
from samekind.models import SelfClustering
from samekind.models.self_clustering.baselines import BASELINES, baseline_labels
from samekind.models.self_clustering.criteria import LEAST_VARIANCE, criteria_of, mixture
from samekind.models.self_clustering.rule import Curves, knee_heights
from samekind.papers.self_clustering.figures import curves_figure

QUICK = {"max_clusters": 14, "n_repeats": 2, "n_jobs": 1, "steps": 100}


def blobs(k, n_rows=200):
    return make_blobs(n_rows, 16, centers=k, random_state=0)


def test_the_criteria_are_equations_5_to_8():
    points = np.array([[0, 0], [0, 2], [10, 0], [10, 2]], dtype=float)
    model = mixture(points, 2, 0)
    parts = zip(model.means, model.covariances, strict=True)
    likelihood = np.log(sum(multivariate_normal(*part).pdf(points) / 2 for part in parts)).sum()
    to_other = (10 + 104**0.5) / 2

    found = criteria_of(model, points, cdist(points, points))

    n_parameters = 2 * (2 + 3) + 1
    bic, aic = (cost * n_parameters - 2 * likelihood for cost in (np.log(4), 2))
    assert_allclose(found, [bic, aic, 1 - 2 / to_other, (100 / 1) / (4 / 2)])


@pytest.mark.parametrize(("k", "n_starts"), [(3, 1), (25, 3)])
def test_the_mixture_and_its_criteria_are_scikit_learns(k, n_starts):
    points = make_blobs(80, centers=4, cluster_std=2, random_state=0)[0]
    floor = LEAST_VARIANCE * points.var(axis=0).mean()
    theirs = GaussianMixture(k, reg_covar=floor, n_init=n_starts, random_state=1).fit(points)
    labels = theirs.predict(points)

    ours = mixture(points, k, 1, n_starts)

    assert_allclose(ours.assign(points)[0].T, theirs.predict_proba(points), atol=1e-9)
    separation = [score(points, labels) for score in (silhouette_score, calinski_harabasz_score)]
    expected = [theirs.bic(points), theirs.aic(points), *separation]
    assert_allclose(criteria_of(ours, points, cdist(points, points)), expected)


def curves(*repeats):
    return Curves(np.arange(2, 7), np.array([np.column_stack(one) for one in repeats], float))


FALLS_TO_3, FALLS_TO_4 = [9, 1, 0.8, 0.4, 0], [9, 5, 1, 0.5, 0]
PEAKS_AT_3, PEAKS_AT_5 = [0, 8, 4, 2, 1], [0, 1, 2, 8, 1]


def test_a_knee_is_highest_above_the_line_though_the_optimum_is_at_the_end():
    one = curves([[8, 2, 1, 0.5, 0], FALLS_TO_3, PEAKS_AT_3, PEAKS_AT_5])

    assert_allclose(knee_heights(one.values[0])[:, 0], [0, 0.5, 0.375, 0.1875, 0])
    assert (one.choice(), one.choice(["Calinski-Harabasz"])) == (3, 5)


def test_the_choice_is_as_sure_as_the_repeats_agree():
    steady = curves(*[[FALLS_TO_3] * 2 + [PEAKS_AT_3] * 2] * 4)
    torn = curves([FALLS_TO_3] * 2 + [PEAKS_AT_3] * 2, [FALLS_TO_4] * 2 + [PEAKS_AT_3] * 2)

    assert steady.shares()[3] == 1
    assert 0.1 < torn.shares(["BIC"])[4] < 0.9
    assert torn.frame().query("criterion == 'BIC' and k == 3").iloc[0, 2:4].tolist() == [3, 2]


@pytest.mark.parametrize("k", [3, 6])
def test_it_counts_blobs_whatever_the_units_of_the_columns(k):
    points, truth = blobs(k)
    points[:, 0] = np.random.default_rng(0).normal(0, 1000, len(points))

    model = SelfClustering(**QUICK).fit(points)

    assert model.n_clusters_ == k
    assert model.structure_ > 0.2
    assert accuracy(truth, model.labels_) > 0.95


def test_positive_measurements_that_differ_only_in_size_are_told_apart():
    points, truth = make_blobs(150, centers=np.outer([10, 50, 100], np.ones(4)), random_state=0)

    assert accuracy(truth, SelfClustering(**QUICK).fit_predict(points)) > 0.95


def test_processes_give_the_same_curves_as_one_and_rows_beyond_the_map_are_placed():
    points, truth = blobs(4)

    alone, shared = (
        SelfClustering(**QUICK | {"n_jobs": n, "map_size": 120}).fit(points) for n in (1, 2)
    )

    assert_allclose(shared.curves_.values, alone.curves_.values)
    assert accuracy(truth, shared.labels_) > 0.95


def test_a_choice_at_a_bound_is_told_and_can_be_overruled():
    with pytest.warns(InputWarning, match="at an end of the range"):
        model = SelfClustering(**QUICK | {"max_clusters": 3}).fit(blobs(3)[0])
    chosen = model.labels_

    assert len(set(model.recluster(5).labels_)) == len(model.means_) == 5
    assert model.confidence_ == 0
    assert_array_equal(model.recluster().labels_, chosen)


def test_the_curve_that_decides_is_the_sum_of_the_heights_in_use():
    one = curves([[8, 2, 1, 0.5, 0], FALLS_TO_3, PEAKS_AT_3, PEAKS_AT_5])
    used = ["BIC", "silhouette"]
    frame = one.frame().assign(used=lambda rows: rows["criterion"].isin(used))

    figure = curves_figure((frame, one.shares(used), one.choice(used), 1))

    by_hand = np.add([0, 0.5, 0.375, 0.1875, 0], [0, 0.75, 0, -0.5, -0.875])
    assert_allclose(one.deciding(used), by_hand)
    assert_allclose(next(figure.select_traces({"name": "sum"})).y, by_hand)


def uniform_disc():
    points = np.random.default_rng(1).uniform(-1, 1, (250, 2))
    return points[np.hypot(*points.T) < 1]


def figure_of(model):
    found = model.curves_
    return curves_figure((found.frame().assign(used=True), found.shares(), found.choice(), 2))


def test_a_uniform_disc_is_told_to_have_no_clusters_in_a_warning_and_in_the_figure():
    with pytest.warns(InputWarning, match="no clear clusters: the"):
        model = SelfClustering(**QUICK).fit(uniform_disc())

    assert "No clear clusters" in figure_of(model).to_json()


def test_loose_clusters_do_not_hide_that_the_range_was_narrow():
    with pytest.warns(InputWarning, match="at an end of the range.*no clear clusters"):
        model = SelfClustering(**QUICK | {"max_clusters": 3}).fit(uniform_disc())

    assert "At a bound, and no clear clusters" in figure_of(model).to_json()


def test_mean_shift_narrows_a_window_that_holds_everything():
    points, _ = make_blobs(300, 30, centers=3, cluster_std=9, random_state=0)

    assert len(set(baseline_labels("mean shift", points))) > 1


@pytest.mark.parametrize("name", BASELINES)
def test_each_baseline_finds_plain_blobs(name):
    points, truth = blobs(4, 300)

    labels = baseline_labels(name, points, max_clusters=8)

    assert accuracy(truth, labels) > 0.8
