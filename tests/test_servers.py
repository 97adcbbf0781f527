"""The processes that `samekind lab`, `app` and `reproduce` start."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest
from jupyter_client import BlockingKernelClient

from samekind import InputError
from samekind.lab import prepare
from samekind.lab.servers import wait_for
from samekind.reproduction import reproduce

SECONDS = 60
TELL = "import sys; print('prefix', sys.prefix.encode().hex())"
OURS = f"prefix {sys.prefix.encode().hex()}"


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """A notebook that tells its Python, for a user whose `python3` kernel is another one."""
    spec = {"argv": [sys.executable, "-c", "exit(1)"], "display_name": "Hers", "language": "python"}
    for name in ("python3", "other"):
        (folder := tmp_path / "jupyter" / "kernels" / name).mkdir(parents=True)
        (folder / "kernel.json").write_text(json.dumps(spec), "utf-8")
    for kind in ("CONFIG", "DATA", "RUNTIME"):
        monkeypatch.setenv(f"JUPYTER_{kind}_DIR", str(tmp_path / "jupyter"))
    # Jupyter's choice in a conda environment that is not active, or a venv of another owner.
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")
    monkeypatch.setenv("JUPYTER_TOKEN", "secret")
    monkeypatch.setenv("PATH", os.defpath)
    cell = nbformat.v4.new_code_cell(TELL)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    content = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    nbformat.write(content, file := tmp_path / "01_tell.ipynb")
    return file


@contextmanager
def serving(launch, notebook, *options):
    """Yield a function that asks the server for a place, or posts to it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    program = f"import pathlib, sys, samekind.lab as lab; lab.{launch}"
    program += "(pathlib.Path(sys.argv[1]), sys.argv[2:])"
    arguments = [notebook, "--no-browser", f"--port={port}", *options]
    server = subprocess.Popen([sys.executable, "-c", program, *arguments])

    def ask(place, body=None):
        request = Request(f"http://127.0.0.1:{port}/{place}?token=secret", body)
        with build_opener(ProxyHandler({})).open(request, timeout=SECONDS) as reply:
            return reply.read().decode()

    try:
        for _ in range(10 * SECONDS):
            assert server.poll() is None
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield ask
    finally:
        server.terminate()
        server.wait(SECONDS)


def test_lab_runs_samekinds_python_and_still_offers_the_users_other_kernels(notebook):
    with serving("launch", notebook) as ask:
        kernels = json.loads(ask("api/kernelspecs"))["kernelspecs"]
        assert kernels["other"]["spec"]["display_name"] == "Hers"
        assert kernels["python3"]["spec"]["display_name"] != "Hers"

        started = json.loads(ask("api/kernels", b'{"name": "python3"}'))
        client, heard = BlockingKernelClient(), []
        client.load_connection_file(str(notebook.parent / f"jupyter/kernel-{started['id']}.json"))
        client.start_channels(hb=False)  # a busy machine misses heartbeats
        client.wait_for_ready(SECONDS)
        client.execute_interactive(TELL, timeout=SECONDS, output_hook=heard.append)
        client.stop_channels()

    assert OURS in str(heard)


def test_app_runs_samekinds_python(notebook):
    with serving("launch_app", notebook, "--Voila.token=secret") as ask:
        assert OURS in ask("")


def test_reproduce_runs_samekinds_python_whatever_the_folders_name(notebook, monkeypatch):
    monkeypatch.setattr("samekind._util.bundled.lessons", lambda: {"tell": notebook})

    folder = reproduce("tell", folder=notebook.parent / "run {1} of {x}")

    assert OURS in (folder / notebook.name).read_text("utf-8")


def test_reproduce_never_writes_over_the_notebook_under_another_path(notebook, monkeypatch):
    monkeypatch.setattr("samekind._util.bundled.lessons", lambda: {"tell": notebook})
    (folder := notebook.parent / "other").mkdir()
    (folder / notebook.name).hardlink_to(notebook)

    with pytest.raises(InputError, match="holds the notebook itself"):
        reproduce("tell", folder=folder)


@pytest.mark.skipif(os.name != "posix", reason="on Windows, os.kill ends the process")
def test_ctrl_c_lets_a_server_that_is_waited_for_end_in_its_own_time():
    program = "import os, signal, time; time.sleep(0.2); os.kill(os.getppid(), signal.SIGINT); "

    assert wait_for([sys.executable, "-c", program + "time.sleep(1); exit(7)"]) == 7


def test_a_notebook_that_lacks_a_parameter_is_refused_and_left_as_it_is(tmp_path):
    notebook = prepare(tmp_path, None, {})
    edited = notebook.read_text("utf-8").replace("n_clusters = ", "k = ")
    notebook.write_text(edited, "utf-8")

    with pytest.raises(InputError, match="no parameter n_clusters"):
        prepare(tmp_path, None, {"n_clusters": 4})

    assert notebook.read_text("utf-8") == edited
