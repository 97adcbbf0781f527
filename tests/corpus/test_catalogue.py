import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

from helpers import DATA, needs_data
from samekind import InputError, datasets
from samekind.datasets import catalogue


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Point every pinned address at a folder served on loopback, keeping the pinned hashes."""
    servers = []

    def start(folder):
        handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        files = catalogue.pinned_files()
        files["url"] = [
            f"http://127.0.0.1:{server.server_port}/{name}/{url.rpartition('/')[2]}"
            for name, url in zip(files["dataset"], files["url"], strict=True)
        ]
        monkeypatch.setattr(catalogue, "pinned_files", lambda: files)
        monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("SAMEKIND_DATA", raising=False)

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_the_built_in_example_has_ten_classes_and_links_mostly_within_them(scipy_docs):
    left, right = scipy_docs.labels[scipy_docs.links.T]
    texts = scipy_docs.frame.set_index("function")["text"]

    assert len(scipy_docs) > 1000
    assert len(set(scipy_docs.labels)) == 10
    assert len(left) > 1000
    assert np.mean(left == right) > 0.8
    assert texts["stats.norm"] == "A normal continuous random variable."
    assert not texts.str.contains("out=None").any()


@needs_data
@pytest.mark.parametrize(
    "name", [name for name, public in catalogue.PUBLIC.items() if public.parse]
)
def test_a_download_gives_the_same_set_as_the_data_folder(name, serve, monkeypatch):
    serve(DATA / "upstream")
    fetched = datasets.load(name)
    monkeypatch.setenv("SAMEKIND_DATA", str(DATA))
    kept = datasets.load(name)

    expected = kept.frame.drop(columns="suite", errors="ignore")
    pd.testing.assert_frame_equal(fetched.frame, expected, check_dtype=False)
    assert np.array_equal(fetched.links, kept.links)
    assert np.sum(fetched.features != kept.features) == 0


@needs_data
def test_every_set_loads_from_the_data_folder(monkeypatch):
    monkeypatch.setenv("SAMEKIND_DATA", str(DATA))

    for name in datasets.names():
        loaded = datasets.load(name)
        assert len(loaded.labels) == len(loaded) > 50
        assert loaded.features is None or loaded.features.shape[0] == len(loaded)


@pytest.mark.parametrize(("name", "cause"), [("tweet", "SHA256"), ("agnews", "404")])
def test_a_changed_or_missing_download_is_refused(name, cause, serve, tmp_path):
    (tmp_path / "tweet").mkdir()
    (tmp_path / "tweet" / "tweet-original-order.txt").write_text("1\tnot the pinned file\n")
    serve(tmp_path)

    with pytest.raises(InputError, match=f"{cause}.*SAMEKIND_DATA"):
        datasets.load(name)


@pytest.mark.parametrize(("name", "message"), [("bbc", "mlg.ucd.ie.*bbc.parquet"), ("x", "scipy")])
def test_a_set_that_cannot_be_fetched_says_what_to_do(name, message, monkeypatch):
    monkeypatch.delenv("SAMEKIND_DATA", raising=False)

    with pytest.raises(InputError, match=message):
        datasets.load(name)
