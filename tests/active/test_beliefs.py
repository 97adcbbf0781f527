import itertools

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from samekind.active import beliefs


def test_messages_give_the_exact_posterior_on_a_chain_of_answers():
    prior = np.array([[0.7, 0.2, 0.1], [0.3, 0.3, 0.4], [0.1, 0.8, 0.1]])
    odds = 9 * np.exp(beliefs.TRUST)
    exact = np.zeros((3, 3))
    for a, b, c in itertools.product(range(3), repeat=3):
        weight = prior[0, a] * prior[1, b] * prior[2, c]
        exact[[0, 1, 2], [a, b, c]] += weight * odds ** (a == b) * odds ** -int(b == c)

    posterior, _ = beliefs.pass_messages(
        np.log(prior), np.array([0, 1, 1, 2]), np.array([True, False]), error_rate=0.1
    )

    np.testing.assert_allclose(posterior, exact / exact.sum(axis=1, keepdims=True), atol=0.01)


def test_an_answer_that_three_others_contradict_is_outvoted_and_doubted():
    log_prior = np.log([[0.5, 0.5]] + [[0.999, 0.001]] * 4)
    ends, same = np.array([0, 1, 0, 2, 0, 3, 0, 4]), np.array([True, True, True, False])

    posterior, doubt = beliefs.pass_messages(log_prior, ends, same, error_rate=0.1)

    assert posterior[0, 0] > 0.99
    assert doubt[3] > 0.9
    assert doubt[:3].max() < 0.1


def test_spreading_is_kernel_ridge_regression():
    generator = np.random.default_rng(0)
    points = generator.normal(size=(30, 4))
    answered, correction = np.array([3, 8, 20]), generator.normal(size=(3, 2))
    kernel = np.exp(-((points[answered, None] - points) ** 2).sum(axis=2))

    peer = KernelRidge(alpha=beliefs.RIDGE, kernel="rbf", gamma=1).fit(points[answered], correction)

    assert beliefs.spread(kernel, answered, correction) == pytest.approx(peer.predict(points))
