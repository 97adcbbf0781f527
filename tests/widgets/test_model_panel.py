"""The workbench's panel for a language model, against a scripted server."""

import threading
import time

import pytest

from helpers import agree, send
from samekind import InputError
from samekind_widgets import Workbench

pytestmark = pytest.mark.usefixtures("no_map")


@pytest.fixture
def bench(study):
    bench = Workbench(study, background=False)
    panel = bench.screens["Find"].model
    bench.drawer.show("A language model", panel)
    send(panel.server, "fill", name="small")
    return bench


def test_texts_go_elsewhere_only_once_the_user_agrees_on_screen(bench, server, elsewhere):
    panel = bench.drawer.panel
    send(panel.server, "fill", address=elsewhere)
    send(panel.jobs, "answer", budget=5)
    assert "Up to 10 texts will go to models.invalid" in bench.dialog.question["text"]
    send(bench.dialog, "reply", serial=bench.dialog.question["serial"], choice=None)
    assert server.requests == []

    send(panel.jobs, "answer", budget=5)
    agree(bench)

    assert "small answered 5 questions. That took 535 tokens." in panel.server.status.value
    assert "small: 5 answers, not checked against you" in panel.jobs.records[0]
    send(panel.jobs, "suggest", subgroups=False)
    assert (len(server.requests), bench.dialog.question["title"]) == (5, "Send texts?")


def test_the_key_is_in_no_widget_and_goes_to_one_server(bench, server):
    panel = bench.drawer.panel
    send(panel.server, "fill", address=server.url)
    send(panel.server, "key", key="sk-secret")
    send(panel.jobs, "answer", budget=5)
    assert server.requests[-1]["headers"]["Authorization"] == "Bearer sk-secret"
    assert "sk-secret" not in str(panel.server.get_state())

    send(panel.server, "fill", address=server.url + "2")
    send(panel.jobs, "answer", budget=5)

    assert "sk-secret" not in server.requests[-1]["headers"].as_string()


def test_options_and_the_timeout_are_taken_from_the_panel(bench, server):
    panel = bench.drawer.panel
    send(panel.server, "fill", address=server.url, options='{"seed": 3}')
    send(panel.jobs, "answer", budget=1)
    assert server.requests[-1]["seed"] == 3

    send(panel.server, "fill", timeout="")
    with pytest.raises(InputError, match="seconds to wait"):
        send(panel.jobs, "answer", budget=1)

    assert not panel.jobs.busy


def suggested(bench, server, subgroups):
    panel = bench.drawer.panel
    send(panel.server, "fill", address=server.url)
    send(panel.jobs, "suggest", subgroups=subgroups)
    return [[own["name"], own["suggested"]] for own in panel.jobs.suggested["rows"]]


def test_only_the_ticked_names_are_used_and_in_one_step(bench, study, server):
    before = set(study.groups["name"])
    ticked = suggested(bench, server, subgroups=False)[:2]
    assert set(study.groups["name"]) == before

    send(bench.drawer.panel.jobs, "use", names=dict(ticked), subgroups=False)

    assert {name for name in study.groups["name"] if " › " in name} == {n for _, n in ticked}
    bench.undo()
    assert set(study.groups["name"]) == before
    assert "Renamed 2 groups" in bench.status.value


def test_ticked_sub_groups_become_groups_under_their_suggested_names(bench, study, server):
    ticked = suggested(bench, server, subgroups=True)[:3:2]
    rows = [study.subgroup_members(old).index for old, _ in ticked]

    send(bench.drawer.panel.jobs, "use", names=dict(ticked), subgroups=True)

    names = study.to_frame()["group_name"]
    assert [set(names[own]) for own in rows] == [{new} for _, new in ticked]


@pytest.mark.parametrize("subgroups", [False, True])
def test_one_name_for_two_is_refused(bench, study, server, subgroups):
    ticked = [[old, "Alike"] for old, _ in suggested(bench, server, subgroups)[:2]]

    with pytest.raises(InputError, match="Two groups would be called “Alike”"):
        send(bench.drawer.panel.jobs, "use", names=dict(ticked), subgroups=subgroups)

    assert not study.can_undo


def test_the_user_codes_and_delivers_while_the_model_is_at_work(study, support, server):
    book = study.add_codebook("Kinds", sorted(set(support["label"])))
    for row in range(0, 60, 10):
        book.code(row, [support["label"][row]])
    bench, script = Workbench(study), server.script
    allowed = threading.Semaphore(0)
    server.script = lambda own: (allowed.acquire(timeout=600), script(own))[-1]
    bench.turn_to("Code")
    bench.wait()
    screen, rows = bench.screens["Code"], []
    send(bench.model_server, "fill", name="small", address=server.url, concurrency="1")

    send(screen.model.jobs, "run", budget=9)
    for serial in (1, 2):
        bench.wait_for_card()
        rows.append(screen.card.state["card"]["unit"])
        revision = study.revision
        allowed.release()
        while study.revision == revision and screen.model.jobs.busy:
            time.sleep(0.01)
        send(screen.card, "code", serial=serial, unit=rows[-1], themes=[], new=[])
    bench.turn_to("Deliver")
    bench.wait_for_card()
    assert (bench.step, screen.model.jobs.busy) == ("Deliver", True)
    allowed.release(9)
    bench.wait()

    assert study.to_frame().loc[rows, "Kinds confirmed"].tolist() == [True, True]
    assert "small coded 9 texts. That took 963 tokens." in bench.model_server.status.value
    bench.close()
