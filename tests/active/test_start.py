import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from helpers import blob_study
from samekind import Study
from samekind.active.ward import ward_centres
from samekind.evaluation import accuracy


def test_weighted_ward_agrees_with_scipy_on_repeated_points():
    generator = np.random.default_rng(0)
    points, sizes = generator.normal(size=(20, 3)), generator.integers(1, 6, 20)
    repeated = np.repeat(points, sizes, axis=0)
    groups = fcluster(linkage(repeated, "ward"), 4, "maxclust")
    expected = sorted(repeated[groups == g].mean(axis=0).tolist() for g in range(1, 5))

    np.testing.assert_allclose(sorted(ward_centres(points, sizes, 4).tolist()), expected, atol=1e-6)


def test_clear_groups_are_found_without_k_and_numbered_by_size():
    study, _, blob = blob_study([20, 50, 30, 40])

    assert accuracy(blob, study.labels) == 1
    assert np.bincount(study.labels).tolist() == [50, 40, 30, 20]


def test_texts_with_no_few_clear_kinds_begin_in_about_ten_groups():
    vectors = np.random.default_rng(0).normal(size=(600, 32))
    study = Study([str(i) for i in range(600)], embeddings=vectors)

    assert 7 <= len(study.groups) <= 16
