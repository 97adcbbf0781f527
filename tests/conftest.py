import os

import pytest
from hypothesis import HealthCheck, settings

from chat_server import knowing, serving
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
def english_for_torch():
    return _model(encoders.ENGLISH_ON_GPU)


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


@pytest.fixture
def server(support, tmp_path, monkeypatch):
    """A scripted language model that knows the labels of `support`, with an empty cache."""
    monkeypatch.setattr("samekind.llm.chat.cache_folder", lambda kind: tmp_path / "cache" / kind)
    with serving(knowing(support)) as scripted:
        yield scripted


@pytest.fixture
def elsewhere(server, monkeypatch):
    """An address that is not this machine. A mock transport takes its requests to `server`."""
    import httpx2

    real = httpx2.HTTPTransport.handle_request

    def handle(transport, request):
        request.url = httpx2.URL(server.url).copy_with(path=request.url.path)
        return real(httpx2.HTTPTransport(), request)

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", handle)
    return "https://models.invalid/v1"
