"""The workbench's panel for a language model, against a scripted server."""

import pytest

from samekind_widgets import Workbench


@pytest.fixture
def bench(study):
    bench = Workbench(study, background=False)
    panel = bench.screens["Find"].model
    bench.drawer.show("A language model", panel)
    panel.server.model.value, panel.budget.value = "small", 5
    return bench


def test_texts_go_elsewhere_only_once_she_agrees_on_screen(bench, server, elsewhere):
    panel = bench.drawer.panel
    panel.server.address.value = elsewhere
    panel.ask.click()
    assert "Up to 10 texts will go to models.invalid" in panel.server.plan.value
    panel.server.decline.click()
    panel.server.agree.click()
    assert server.requests == []

    panel.ask.click()
    panel.server.agree.click()

    assert "small answered 5 questions. That took 535 tokens." in bench.status.value
    assert "small: 5 answers, not checked against you" in panel.trust.value
    panel.suggest.click()
    assert (len(server.requests), panel.server.consent.layout.display) == (5, None)


def test_the_key_is_in_no_widget_and_goes_to_one_server(bench, server):
    panel = bench.drawer.panel
    panel.server.address.value, panel.server.key.value = server.url, "sk-secret"
    panel.ask.click()
    assert server.requests[-1]["headers"]["Authorization"] == "Bearer sk-secret"
    assert "sk-secret" not in str(panel.server.key.get_state())

    panel.server.address.value = server.url + "2"
    panel.ask.click()

    assert "sk-secret" not in server.requests[-1]["headers"]["Authorization"]


def test_only_the_names_that_she_selects_are_used(bench, study, server):
    panel, before = bench.drawer.panel, set(study.groups["name"])
    panel.server.address.value = server.url
    panel.suggest.click()
    assert set(study.groups["name"]) == before

    panel.names.index = [0]
    ((old, new),) = panel.names.value
    panel.use.click()

    assert set(study.groups["name"]) == before - {old} | {new}
