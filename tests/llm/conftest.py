import pytest

from samekind import Study


@pytest.fixture
def study(support):
    return Study(support, encoder="tfidf", n_clusters=6)


@pytest.fixture
def book(study, support):
    return study.add_codebook("Topics", sorted(set(support["label"])), several=False, names=False)
