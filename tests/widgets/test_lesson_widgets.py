"""The widgets of the notebooks after DASCM's, driven without a browser."""

import ipywidgets
import numpy as np
import pandas as pd
import pytest

from samekind import InputError
from samekind.figures.tables import frame_html
from samekind.papers import casc, cjwle, dcisr, self_clustering
from samekind.papers.common.collection import Collection
from samekind.papers.self_clustering.figures import ellipse
from samekind_widgets import (
    Controls,
    ExportPanel,
    FollowingTable,
    LearntWorkbench,
    LinkedDataPicker,
    LogPicker,
)


def move(controls, **values):
    for name, value in values.items():
        controls.inputs[name].value = value
        controls.wait()


def test_the_k_slider_follows_the_choice_overrules_it_and_a_refused_tick_is_put_back():
    beyond_the_slider = {"SelfClustering": {"min_clusters": 4}}
    lesson = self_clustering.Lesson(self_clustering.Plan.of("smoke", settings=beyond_the_slider))
    lesson.open(self_clustering.Specimens.open("support_sample"))
    boxes = {name: ipywidgets.Checkbox() for name in lesson.values()}
    controls = Controls(
        lesson, lesson.set, lesson.values, k=ipywidgets.IntSlider(min=2, max=3), **boxes
    )
    n_repeats = []
    lesson.subscribe(lambda: lesson.curves() and n_repeats.append(lesson.curves()[3]))

    lesson.train()
    controls.wait()

    assert n_repeats[:2] == [1, 2]
    assert controls.inputs["k"].value == lesson.curves()[2] > 3
    move(controls, k=2)
    assert (lesson.texts()["group"].nunique(), lesson.study().groups.shape[0]) == (2, 2)
    move(controls, bic=False, aic=False, silhouette=False, calinski_harabasz=False)
    assert "At least one criterion" in controls.status.value
    assert controls.inputs["calinski_harabasz"].value
    assert controls.inputs["k"].value == lesson.model.curves_.choice(["Calinski-Harabasz"])


@pytest.mark.parametrize(
    ("paper", "choice"),
    [(casc, {"document": 1}), (dcisr, {"document": 1}), (cjwle, {"query": "a"})],
)
def test_choosing_before_any_data_are_open_says_so(paper, choice):
    with pytest.raises(InputError, match="No data are open"):
        paper.Lesson(paper.Plan.of("smoke")).set(**choice)


def test_an_ellipse_lies_at_two_standard_deviations():
    covariance = np.array([[4.0, 1], [1, 2]])

    offsets = ellipse(np.array([5.0, -1]), covariance) - [5, -1]

    assert np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1) == pytest.approx(4)


def test_texts_and_links_are_picked_and_an_unknown_id_is_named(tmp_path, support):
    support.to_csv(tmp_path / "texts.csv", index=False)
    first, second = support["id"][:2]
    lesson = dcisr.Lesson(dcisr.Plan.of("smoke"))
    picker = LinkedDataPicker(lesson.open, [])
    picker.file.choose(tmp_path / "texts.csv")
    picker.wait()
    assert picker.id_column.value == "id"
    picker.n_clusters.value = "3"
    picker.links.choose(tmp_path / "links.csv")

    for end, said in [("nobody", "not there: &#x27;nobody"), (second, "1 link")]:
        (tmp_path / "links.csv").write_text(f"from,to\n{first},{end}\n")
        picker.open_button.click()
        picker.wait()
        assert said in picker.status.value
    assert (lesson.chosen, lesson.linked().tolist()) == (0, [1])


def test_a_log_is_picked_with_its_features_and_its_merging_exported(tmp_path):
    rows = [(item, f"{'ab'[item % 2]}{n}", 3) for item in range(8) for n in range(3)]
    pd.DataFrame(rows, columns=["item", "query", "clicks"]).to_csv(
        tmp_path / "log.csv", index=False
    )
    pd.DataFrame({"item": range(8), "class": list("xy") * 4}).to_csv(
        tmp_path / "items.csv", index=False
    )
    np.save(tmp_path / "looks.npy", np.random.default_rng(0).normal(size=(8, 3)))
    lesson = cjwle.Lesson(cjwle.Plan.of("smoke"))
    picker, export = (
        LogPicker(lesson.open, []),
        ExportPanel(lesson.export, str(tmp_path / "out.csv")),
    )
    for one, name in zip(picker.files, ["log.csv", "items.csv", "looks.npy"], strict=True):
        one.choose(tmp_path / name)
    picker.open_button.click()
    picker.wait()

    export.bar.button.click()
    export.wait()
    assert "not trained yet" in export.status.value
    lesson.train()
    export.bar.button.click()
    export.wait()

    assert pd.read_csv(tmp_path / "out.csv")["merged_query"].value_counts().to_dict() == {
        "a0": 3,
        "b0": 3,
    }


def test_a_documents_words_stay_text_and_the_workbench_waits_for_training(
    support, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    texts = ["<b onclick=x>$a$ 银行股票", *support["text"]]
    lesson = casc.Lesson(casc.Plan.of("smoke"))
    lesson.open(Collection.of_texts("own", texts), 4)
    table, learnt = FollowingTable(lesson, lesson.words, frame_html), LearntWorkbench(lesson)

    learnt.open_button.click()
    learnt.wait()
    table.wait()

    assert "&lt;b onclick=x&gt;$a$" in table.table.value
    assert "银行 / 股票" in table.table.value
    assert "not trained yet" in learnt.status.value
    lesson.train()
    learnt.open_button.click()
    learnt.wait()
    assert (len(learnt.workbench.study.labels), len(learnt.study.groups)) == (97, 4)
    learnt.workbench.close()
