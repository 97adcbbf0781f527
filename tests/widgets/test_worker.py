"""The thread on which a widget's slow work runs."""

import inspect
import subprocess
import sys
import threading
from functools import partial

import pytest

from samekind import InputError
from samekind_widgets.base.worker import Worker


def refuse():
    raise InputError("No.")


def test_jobs_run_in_order_and_one_that_is_waiting_is_not_queued_again():
    done, release = [], threading.Event()
    worker = Worker(done.append, background=True)
    first, second = partial(done.append, 1), partial(done.append, 2)

    for job in (release.wait, first, second, first):
        worker.submit(job)
    release.set()
    worker.wait()
    worker.submit(first)
    worker.wait()

    assert done == [1, 2, 1]


def test_wait_includes_the_jobs_that_a_job_queues():
    done = []
    worker = Worker(done.append, background=True, delay=0.05)

    worker.submit(lambda: worker.submit(partial(done.append, "inner")))
    worker.wait()

    assert done == ["inner"]


def test_an_error_is_reported_and_the_next_job_runs():
    done = []
    worker = Worker(done.append, background=True)

    worker.submit(refuse)
    worker.submit(partial(done.append, "next"))
    worker.wait()

    assert list(map(str, done)) == ["No.", "next"]


def test_in_the_foreground_an_error_is_raised():
    with pytest.raises(InputError, match="No"):
        Worker(print, background=False).submit(refuse)


def test_a_program_that_exits_drops_the_jobs_that_are_waiting():
    program = (
        "import runpy, sys, time\n"
        "globals().update(runpy.run_path(sys.argv[1]))\n"  # importing all the widgets is slow
        "worker = Worker(print, True)\n"
        "worker.submit(lambda: [time.sleep(0.01) for _ in iter(is_exiting, True)])\n"
        "worker.submit(lambda: print('ran'))"
    )
    command = [sys.executable, "-c", program, inspect.getfile(Worker)]

    ended = subprocess.run(command, capture_output=True, text=True)

    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")
