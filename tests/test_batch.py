"""Partitioned Parquet, here and on a real Dask scheduler with two worker processes on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest
from distributed import Client, LocalCluster
from typer.testing import CliRunner

from helpers import blobs
from samekind import InputError, Study, batch, tasks
from samekind._util import workers
from samekind.cli import app
from samekind.papers.dascm import Plan, run_experiments

# Enough work that a process can be killed before it is done.
IN_48_PARTS = pytest.mark.parametrize("source", [2], indirect=True)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """The workers have a cache of their own, and one that dies stays dead."""
    environment = os.environ | {"SAMEKIND_CACHE": str(tmp_path_factory.mktemp("workers"))}
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        line = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address]
        line += ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        client.processes = [subprocess.Popen(line, env=environment) for _ in range(2)]
        try:
            client.wait_for_workers(2, 120)
            yield client
        finally:
            for process in client.processes:
                process.kill()
                process.wait()


@pytest.fixture
def source(request, support, tmp_path):
    """Two files of 8 row groups, or 24 with `IN_48_PARTS`. The first six rows have no text."""
    size = getattr(request, "param", 6)
    rows = support.assign(
        group="theirs", text=[None] * 6 + [f"{t} Thanks" for t in support["text"][6:]]
    )
    for year, part in {2025: rows[:48], 2026: rows[48:]}.items():
        (folder := tmp_path / "in" / f"year={year}").mkdir(parents=True)
        part.to_parquet(folder / "part.parquet", index=False, row_group_size=size)
    return tmp_path / "in"


@pytest.fixture
def saved(support, tmp_path):
    study = Study(support, encoder="tfidf", n_clusters=6, path=tmp_path / "s.samekind")
    study.add_codebook("Kind", from_column="label", names=False)
    return study


def written(folder):
    return pyarrow.parquet.read_table(folder).to_pandas(
        types_mapper={pyarrow.int8(): pd.Int8Dtype()}.get
    )


def test_predicting_in_parts_gives_what_assign_gives(saved, source, tmp_path):
    result = CliRunner().invoke(
        app, ["predict", f"{saved.path}", f"{source}", "-o", f"{tmp_path}/out"]
    )

    assert "Wrote 96 rows" in result.output
    found, expected = written(tmp_path / "out"), saved.assign(pd.read_parquet(source))
    pd.testing.assert_frame_equal(found, expected, check_like=True)
    assert found["samekind_group"][:7].tolist().count(-1) == 6


@pytest.mark.parametrize("is_long", [False, True])
def test_predicting_in_parts_takes_several_open_ends(support, tmp_path, is_long):
    texts = support["text"].tolist()
    rows = pd.DataFrame({"id": range(48), "Good": texts[::2], "Bad": texts[1::2]})
    new = rows[:6].assign(Good=[None] * 4 + texts[10:12], Bad=[None] * 2 + texts[20:24])
    columns = {"open_ends": ["Good", "Bad"]}
    if is_long:
        rows, new = (own.melt("id", var_name="Q", value_name="text") for own in (rows, new))
        columns = {"open_end_column": "Q"}
    study = Study(rows, encoder="tfidf", path=tmp_path / "s.samekind", **columns)
    study.add_codebook("Kind", ["Parcel", "Refund"])
    study.add_codebook("Faults", ["Broken"], open_ends=["Bad"])
    new.to_parquet(tmp_path / "new.parquet", row_group_size=2)

    batch.predict(study.path, tmp_path / "new.parquet", tmp_path / "out")

    pd.testing.assert_frame_equal(written(tmp_path / "out"), study.assign(new))


def test_the_study_is_read_once_for_all_row_groups(saved, source, tmp_path):
    steps = []

    with tasks.watched(lambda what, share: steps.append(what)):
        batch.predict(saved.path, source, tmp_path / "out")

    assert steps.count("Opening s.samekind") == 1


def test_a_folder_gives_every_parquet_file_but_a_writers_own_records(saved, source, tmp_path):
    (source / "_delta_log").mkdir()
    for name in ("LOUD.PARQUET", "_delta_log/0.parquet", "._part.parquet"):
        pd.DataFrame({"text": ["Where is my parcel?"]}).to_parquet(source / name)

    assert batch.predict(saved.path, source, tmp_path / "out") == 96 + 1


def test_a_missing_study_is_named(source, tmp_path):
    with pytest.raises(InputError, match="no study at"):
        batch.predict(tmp_path / "missing.samekind", source, tmp_path / "out")


def test_a_study_of_own_vectors_takes_them_from_a_column(tmp_path):
    texts, vectors, blob = blobs([40, 40])
    study = Study(texts[::2], embeddings=vectors[::2], n_clusters=2, path=tmp_path / "s.samekind")
    rows = pd.DataFrame({"text": texts[1::2], "v": list(vectors[1::2])})
    rows.to_parquet(tmp_path / "in.parquet", row_group_size=7)

    batch.predict(study.path, tmp_path / "in.parquet", tmp_path / "out", vector_column="v")

    assert (
        pd.read_parquet(tmp_path / "out")["group"].tolist()
        == study.labels[blob[1::2] * 20].tolist()
    )


def test_nothing_is_overwritten_and_a_failed_run_leaves_nothing(saved, source, tmp_path):
    for taken in (source, source / "more", saved.path):
        with pytest.raises(InputError, match="Name a new folder"):
            batch.predict(saved.path, source, taken)
    pd.DataFrame({"other": ["a"]}).to_parquet(source / "z.parquet")

    with pytest.raises(InputError, match="no column 'text'"):
        batch.predict(saved.path, source, tmp_path / "out")

    assert sorted(file.name for file in tmp_path.iterdir()) == ["in", "s.samekind"]


def test_an_address_that_is_none_is_refused():
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        workers.results(str, [1], "", "nonsense://127.0.0.1:0")


def test_workers_encode_as_this_process_does(english, client, source, tmp_path):
    batch.encode(source, tmp_path / "here")
    line = [
        "encode",
        f"{source}",
        "-o",
        f"{tmp_path}/there",
        "--scheduler",
        client.scheduler.address,
    ]
    assert CliRunner().invoke(app, line).exit_code == 0

    here, there = (pd.read_parquet(tmp_path / name) for name in ("here", "there"))
    pd.testing.assert_frame_equal(here, there)
    assert here["vector"][:6].isna().all()
    np.testing.assert_allclose(np.linalg.norm(np.stack(here["vector"][6:]), axis=1), 1, rtol=1e-5)


def test_workers_run_a_grid_as_this_process_does(client):
    plan = Plan.of("smoke", data_sets="support_sample", methods="DEC,DASCM", n_seeds=2)

    here, there = run_experiments(plan), run_experiments(plan, client=client)

    untimed = [name for name in here if "seconds" not in name]
    pd.testing.assert_frame_equal(here[untimed], there[untimed])


@IN_48_PARTS
def test_killing_a_worker_midway_changes_no_prediction(client, saved, source, tmp_path):
    batch.predict(saved.path, source, tmp_path / "here")

    with ThreadPoolExecutor() as pool:
        run = pool.submit(batch.predict, saved.path, source, tmp_path / "there", client=client)
        while not (run.done() or list(tmp_path.glob(".samekind-*/there/*/*.parquet"))):
            time.sleep(0.002)
        assert all(client.processing().values())
        client.processes[0].kill()
        assert run.result(120) == 96

    assert len(client.nthreads()) == 1
    pd.testing.assert_frame_equal(*(pd.read_parquet(tmp_path / name) for name in ("here", "there")))
    assert not list((tmp_path / "there").rglob(".*"))


@pytest.fixture
def cluster(monkeypatch):
    """A scheduler and one worker, each a process of its own, which a test may kill."""
    monkeypatch.setattr(workers, "RETURN_SECONDS", 1)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    scheduler = subprocess.Popen([*dask, "scheduler", f"--port={port}", *local])
    worker = subprocess.Popen([*dask, "worker", address, "--no-nanny", "--nthreads=1", *local])
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(1, 120)
        yield SimpleNamespace(address=address, scheduler=scheduler, worker=worker)
    finally:
        for process in (scheduler, worker):
            process.kill()
            process.wait()


@pytest.mark.parametrize(
    ("lost", "how", "message"),
    [
        ("scheduler", signal.SIGTERM, "scheduler has stopped|cancelled the jobs"),
        ("worker", signal.SIGKILL, "lost its last worker"),
    ],
)
@IN_48_PARTS
def test_a_run_that_loses_its_cluster_ends_and_the_next_goes_on(
    cluster, saved, source, tmp_path, lost, how, message
):
    def end_it(what, share):
        if what == "Row groups" and share == 3 / 48:
            getattr(cluster, lost).send_signal(how)

    with tasks.watched(end_it), pytest.raises(workers.ClusterError, match=message):
        batch.predict(saved.path, source, tmp_path / "out", client=cluster.address)
    cluster.worker.kill()
    cluster.worker.wait()
    done = {f.parts[-2:]: f.stat().st_ino for f in tmp_path.glob(".samekind-*/out/*/*.parquet")}
    assert not (tmp_path / "out").exists()
    assert 3 <= len(done) < 48

    assert batch.predict(saved.path, source, tmp_path / "out") == 96

    assert all(tmp_path.joinpath("out", *name).stat().st_ino == n for name, n in done.items())
    expected = saved.assign(pd.read_parquet(source))
    pd.testing.assert_frame_equal(written(tmp_path / "out"), expected, check_like=True)
    assert not list(tmp_path.rglob(".*"))


def test_a_job_that_kills_its_workers_is_explained(request, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    address = request.getfixturevalue("cluster").address

    with pytest.raises(ValueError, match="invalid literal"):
        workers.results(int, ["a job's own error"], "", address)
    with pytest.raises(workers.ClusterError, match="too little memory"):
        workers.results(os._exit, [1], "", address)


def test_a_run_does_not_go_on_from_one_on_another_study(saved, source, tmp_path):
    def interrupt(what, share):
        if what == "Row groups" and share > 0.5:
            raise KeyboardInterrupt

    with tasks.watched(interrupt), pytest.raises(KeyboardInterrupt):
        batch.predict(saved.path, source, tmp_path / "out")
    for group in saved.groups["group"]:
        saved.rename(group, f"Mine {group}")

    batch.predict(saved.path, source, tmp_path / "out")

    assert pd.read_parquet(tmp_path / "out")["samekind_group_name"][6:].str.match("Mine").all()
    assert not list(tmp_path.glob(".*"))
