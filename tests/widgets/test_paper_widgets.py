"""The widgets of the papers' notebooks, on DASCM's lesson."""

import threading

import numpy as np
import pandas as pd
import pytest

from samekind import InputError, tasks
from samekind.figures.edge_map import EDGE_COLOUR
from samekind.papers.common.collection import Collection
from samekind.papers.dascm import Lesson, Plan
from samekind.papers.dascm.figures import pairing_figure, target_words_figure
from samekind_widgets import (
    DascmQuestions,
    DataPicker,
    Exercises,
    ExperimentPanel,
    ExportPanel,
    FollowingFigure,
    LearntWorkbench,
    RunsPanel,
    TrainingPanel,
)


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where answers and studies are saved
    lesson = Lesson(Plan.of("smoke", methods="DEC,DASCM"))
    lesson.open(Collection.named("support_sample"))
    return lesson


def press(button, widget):
    button.click()
    widget.wait()


def reply(dialog, choice):
    serial = dialog.question["serial"]
    dialog.receive(action="reply", serial=serial, choice=choice)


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


def test_any_panels_stop_ends_the_lessons_training(lesson):
    first, other = TrainingPanel(lesson.train), TrainingPanel(lesson.retrain)
    enabled = []

    def press_stop():
        if lesson.training and not enabled:
            enabled.extend(not one.disabled for one in (other.start_button, other.stop_button))
            other.stop_button.click()

    lesson.subscribe(press_stop)
    press(first.start_button, first)

    assert enabled == [False, True]
    assert "Stopped after 1 epoch. Result: Run 1 (stopped early)." in first.status.value
    assert (other.start_button.disabled, other.stop_button.disabled) == (False, True)


def test_an_export_names_the_run_that_was_chosen_for_it(lesson):
    export = ExportPanel.of(lesson)
    lesson.configure(random_state=2)
    lesson.train()
    export.wait()
    press(export.bar.button, export)
    assert "Exported Run 1 (Seed: 2) to" in export.status.value

    export.parts[0].inputs["right"].value = "Before"
    export.bar.file_name.value = "before.csv"
    export.wait()
    press(export.bar.button, export)

    assert "Exported Before (k-means on the input) to" in export.status.value


def test_an_exercise_says_what_is_missing_and_whether_an_answer_is_right(lesson):
    worked, tried, _ = Exercises(lesson).parts
    said = []
    for exercise, index in [(worked, None), (worked, 1), (worked, 2), (tried, 0)]:
        exercise.options.index = index
        press(exercise.check_button, exercise)
        said.append(exercise.status.value)

    for words, status in zip(["Choose an", "✗ No.", "✓ Right.", "make one run"], said, strict=True):
        assert words in status


def test_answering_simulating_and_retraining_reach_the_model_and_the_chart(lesson):
    panel = DascmQuestions(lesson, n_simulated=60)
    lesson.train()
    press(panel.retraining.start_button, panel)
    assert "Answer some first" in panel.retraining.status.value

    first = panel.card.card
    for _ in range(2):  # the second is a late key press
        panel.card.receive(action="answer", id=first["id"], same=True)
    panel.simulate()
    panel.wait()
    press(panel.retraining.start_button, panel)

    edge, centre, same = lesson.model.answers_.iloc[0][["left", "right", "same"]]
    assert (first["left"], first["right"]) == (lesson.data.texts[edge], lesson.data.texts[centre])
    assert same
    assert panel.card.card["answers"] == 61
    accuracy = panel.chart.figure.data[0]
    assert accuracy.x == (0, *range(1, 62, 6))
    first, last = lesson.runs.get("Run 1").scores, lesson.data.scores(lesson.model.labels_)
    assert accuracy.y[-1] == pytest.approx(100 * (last["ACC"] - first["ACC"]))
    assert accuracy.name == f"ACC {last['ACC']:.1%}"
    assert "1 answer by you: saved in dascm_support_sample_answers.csv" in panel.status.value
    for choice, n_left in [(None, 61), ("Forget them", 0)]:
        panel.forget_button.click()
        reply(panel.dialog, choice)
        panel.wait()
        assert panel.card.card["answers"] == n_left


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
    assert np.isnan(traces["possible question"].x).sum() == 5 * 6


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
    picker.data_set.index = 0
    assert picker.n_clusters.value == ""


def test_a_setting_is_tried_and_the_runs_are_set_side_by_side(lesson):
    panel = RunsPanel(lesson)
    lesson.train()
    lesson.configure(n_simulated=7)
    panel.wait()
    sliders = panel.settings.inputs
    assert sliders["n_simulated"].options[:3] == ("0", "7", "25")

    sliders["wrong_answers"].value = "20%"
    panel.wait()
    assert "Not tried yet: Simulated answers: 7; Wrong answers: 20%" in panel.training.status.value
    press(panel.training.start_button, panel)
    panel.choice.inputs["left"].value = "Before"
    panel.choice.inputs["colouring"].value = "known label"
    panel.wait()

    assert "Not tried" not in panel.training.status.value
    assert "Wrong answers: 20%" in panel.table.table.value
    left, counts, right, _ = (plot.figure for plot in panel.maps.plots)
    assert np.array_equal(left.data[0].marker.color, right.data[0].marker.color)
    matched = sum(int(row[i] or 0) for i, row in enumerate(counts.data[0].text))
    assert matched / 96 == pytest.approx(lesson.runs.get("Before").scores["ACC"])


def test_after_a_new_training_she_chooses_what_her_corrections_go_on_with(lesson, tmp_path):
    lesson.train()
    learnt = LearntWorkbench(lesson)
    export = ExportPanel.of(lesson, learnt)
    learnt.wait()
    learnt.study.move([0], "mine", followers=False)
    first = learnt.study.labels.tolist()

    def exported():
        press(export.bar.button, export)
        if export.dialog.question:
            reply(export.dialog, "Replace")
            export.wait()
        return pd.read_csv(tmp_path / "dascm_support_sample_clusters.csv")

    assert exported()["group"].tolist() == first
    lesson.configure(random_state=5)
    lesson.train()
    learnt.wait()
    assert "have changed since your last export" in export.status.value
    exported()
    assert "which to go on with" in export.status.value

    press(learnt.keep_button, learnt)
    assert exported()["group"].tolist() == first
    press(learnt.open_button, learnt)
    assert exported()["group_name"][0] == "mine"
    assert exported()["group"][1:].tolist() == lesson.texts()["group"][1:].tolist() != first[1:]

    lesson.open(Collection.named("zh_sample"))
    learnt.wait()
    assert learnt.study is None
    assert "are saved in" in learnt.status.value
    assert export.bar.file_name.value == "dascm_zh_sample_clusters.csv"


def test_the_experiments_run_at_the_press_of_a_button(lesson):
    panel = ExperimentPanel(lesson.experiment)

    press(panel.start_button, panel)

    results = panel.findings.results
    assert f"<td>{results['ACC'].iloc[0]:.1f}</td>" in panel.tables.value
    assert list(panel.plot.figure.data[0].y) == results["ACC"].iloc[1:].tolist()


def test_a_cancelled_training_is_not_said_to_be_done():
    def train(_):
        raise tasks.Cancelled

    panel = TrainingPanel(train)
    panel.start_button.click()
    panel.wait()

    assert "Cancelled." in panel.status.value
