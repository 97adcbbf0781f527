"""The widgets of the papers' notebooks, on DASCM's lesson."""

import threading

import numpy as np
import pytest

from samekind import InputError
from samekind.figures.edge_map import EDGE_COLOUR
from samekind.papers.common.collection import Collection
from samekind.papers.dascm import Lesson, Plan
from samekind.papers.dascm.figures import pairing_figure, target_words_figure
from samekind_widgets import (
    DascmQuestions,
    DataPicker,
    ExperimentPanel,
    FollowingFigure,
    TrainingPanel,
)


@pytest.fixture
def lesson():
    lesson = Lesson(Plan.of("smoke", methods="DEC,DASCM"))
    lesson.open(Collection.named("support_sample"))
    return lesson


def press(button, widget):
    button.click()
    widget.wait()


def test_stop_ends_training_and_keeps_the_clusters(lesson):
    reached, pressed = threading.Event(), threading.Event()

    def train(callback):
        def pausing(epoch):
            if epoch.number == 3:
                reached.set()
                pressed.wait(60)
            return callback(epoch)

        lesson.train(pausing)

    panel = TrainingPanel(train)
    panel.start_button.click()
    assert reached.wait(60)
    assert panel.curve.figure is not None
    with pytest.raises(InputError, match="is training"):
        lesson.simulate(5)
    panel.stop_button.click()
    pressed.set()
    panel.wait()

    assert "Stopped after 3 epochs" in panel.status.value
    assert list(panel.curve.figure.data[0].y) == [
        e["reconstruction"] for e in lesson.model.history_
    ]
    assert lesson.next_question() is not None
    assert not panel.start_button.disabled


def test_answering_simulating_and_retraining_reach_the_model_and_the_chart(lesson):
    panel = DascmQuestions(lesson, n_simulated=60)
    lesson.train()
    press(panel.retraining.start_button, panel)
    assert "Answer some first" in panel.retraining.status.value

    first = panel.card.card
    for _ in range(2):  # the second is a late key press
        panel.card._receive(None, {"action": "answer", "id": first["id"], "same": True}, [])
    panel.simulate()
    panel.wait()
    press(panel.retraining.start_button, panel)

    edge, centre, same = lesson.model.answers_.iloc[0][["left", "right", "same"]]
    assert (first["left"], first["right"]) == (lesson.data.texts[edge], lesson.data.texts[centre])
    assert same
    assert panel.card.card["answers"] == 61
    accuracy = panel.chart.figure.data[0]
    assert accuracy.x == (0, 61)
    assert accuracy.y[-1] == lesson.data.scores(lesson.model.labels_)["ACC"]


def test_a_figure_fills_in_when_its_turn_comes(lesson):
    figure = FollowingFigure(lesson, lesson.target_words, target_words_figure, "Needs a yes.")
    lesson.train()
    figure.wait()
    assert figure.figure is None
    assert "Needs a yes." in figure.status.value

    question = lesson.next_question()
    lesson.answer(question.id, True)
    figure.wait()

    before, after = figure.figure.data
    gained = [lesson.data.vocabulary.index(word) for word in figure.figure.layout.xaxis.ticktext]
    centre = lesson.model.rows_[[question.right]].toarray()[0]
    assert np.subtract(after.y, before.y) == pytest.approx(centre[gained], abs=1e-4)


def test_the_map_has_red_edge_texts_and_a_line_from_five_of_them_to_each_centre(lesson):
    lesson.train()
    texts, edges = lesson.pairing()

    traces = {trace.name: trace for trace in pairing_figure(texts, edges).data}

    doubtful = np.sort(lesson.model.edge_texts(5))
    assert traces["edge text"].marker.color == EDGE_COLOUR
    assert traces["edge text"].x == pytest.approx(texts.loc[doubtful, "x"])
    assert traces["centre text"].x == pytest.approx(texts["x"][np.sort(lesson.model.centre_texts_)])
    assert np.isnan(traces["question"].x).sum() == 5 * 6


def test_the_picker_opens_a_data_set_or_a_file_and_says_what_is_missing(lesson, support, tmp_path):
    support.head(40).to_csv(tmp_path / "<b>mine.csv", index=False)
    picker = DataPicker(lesson.open, ["zh_sample"])
    press(picker.open_button, picker)
    assert lesson.data.name == "zh_sample"

    picker.data_set.index = 1
    picker.file.path.value = str(tmp_path / "<b>mine.csv")
    picker.wait()
    press(picker.open_button, picker)
    assert "Give the number of clusters" in picker.status.value

    picker.n_clusters.value = "4"
    press(picker.open_button, picker)
    assert "&lt;b&gt;mine.csv: 40 texts" in picker.status.value
    lesson.train()
    assert set(lesson.model.labels_) == {0, 1, 2, 3}
    assert "confidence" in lesson.progress()


def test_the_experiments_run_at_the_press_of_a_button(lesson):
    panel = ExperimentPanel(lesson.experiment)

    press(panel.start_button, panel)

    results = panel.findings.results
    assert f"<td>{results['ACC'].iloc[0]:.1f}</td>" in panel.tables.value
    assert list(panel.plot.figure.data[0].y) == results["ACC"].iloc[1:].tolist()
