"""scikit-learn's own checks, on each published method."""

import pickle
from unittest import SkipTest

import pytest
from numpy.testing import assert_array_equal
from sklearn.utils import estimator_checks

from models.topics import input_of, same_topic, small
from samekind import models
from samekind.features.projection import USUAL

QUICK = {"pretrain_epochs": 1, "max_epochs": 1, "retrain_epochs": 1, "pair_epochs": 1, "epochs": 1}
QUICK |= {"n_pairs": 2, "n_questions": 4, "steps": 1, "n_repeats": 1, "max_clusters": 4}
SHORT_TSNE = USUAL._replace(early_steps=50, steps=50)
# The one check that scores the clusters, and so needs some training.
SCORED = "check_clustering"

TOO_FEW_ROWS = "it gives 10 rows, and clusters are not counted in fewer than 12"
EXCEPTIONS = {
    models.SelfClustering: dict.fromkeys(
        ["check_estimators_nan_inf", "check_fit2d_1feature"], TOO_FEW_ROWS
    ),
}
# The checks make only matrices. For a method that reads texts or maps, these remain.
WITHOUT_DATA = [
    estimator_checks.check_estimator_cloneable,
    estimator_checks.check_estimator_repr,
    estimator_checks.check_estimator_tags_renamed,
    estimator_checks.check_valid_tag_types,
    estimator_checks.check_no_attributes_set_in_init,
    estimator_checks.check_parameters_default_constructible,
    estimator_checks.check_get_params_invariance,
    estimator_checks.check_set_params,
    estimator_checks.check_mixin_order,
]


def methods(of_matrices):
    chosen = [method for method in models.EVERY_METHOD if (method.reads == "matrix") == of_matrices]
    return pytest.mark.parametrize("method", chosen, ids=lambda method: method.__name__)


@methods(of_matrices=True)
def test_a_method_of_matrices_passes_all_checks_but_those_named(method, monkeypatch):
    if method in (models.SDEC, models.ADC):  # they need an answerer, which the checks cannot give
        fit = method.fit
        monkeypatch.setattr(
            method, "fit", lambda self, X, y=None: fit(self, X, answerer=lambda *_: None)
        )
    quick = small(method, **{k: v for k, v in QUICK.items() if k in method().get_params()})
    monkeypatch.setattr("samekind.models.blocks.assignment.KMEANS_RESTARTS", 2)
    monkeypatch.setattr("samekind.models.self_clustering.estimator.USUAL", SHORT_TSNE)
    failed = {}

    for _, check in estimator_checks.estimator_checks_generator(quick):
        name = check.func.__name__
        try:
            check(small(method) if name == SCORED else quick)
        except SkipTest:  # of the array API, which is off unless SciPy is started for it
            continue
        except Exception as error:
            failed[name] = error

    assert failed.keys() == EXCEPTIONS.get(method, {}).keys(), failed


@methods(of_matrices=False)
def test_a_method_of_texts_or_maps_passes_the_checks_that_need_no_matrix(method):
    for check in WITHOUT_DATA:
        check(method.__name__, small(method))
    given = {"answerer": same_topic} if "answerer" in method.takes else {}
    fitted = small(method).fit(input_of(method()), **given)

    assert_array_equal(pickle.loads(pickle.dumps(fitted)).labels_, fitted.labels_)
