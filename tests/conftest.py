import os

import pytest
from hypothesis import HealthCheck, settings

from samekind import InputError, Study, datasets
from samekind.features import encoders

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMEKIND_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def _model(name):
    try:
        encoders.load(name)
    except InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"needs a model that could not be downloaded: {error}")
    return name


@pytest.fixture(scope="session")
def english():
    return _model(encoders.ENGLISH)


@pytest.fixture(scope="session")
def multilingual():
    return _model(encoders.MULTILINGUAL)


@pytest.fixture(scope="session")
def second_english():
    return _model(encoders.SECOND_ENGLISH)


@pytest.fixture
def support():
    """96 model-written support messages of six kinds: id, text, label."""
    return datasets.load("support_sample").frame


@pytest.fixture(scope="session")
def scipy_docs():
    return datasets.load("scipy")


@pytest.fixture
def study(support):
    return Study(support, encoder="tfidf")
