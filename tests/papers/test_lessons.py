"""What the five lessons share: settings, runs side by side, and the way out for the clusters."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import procrustes

from samekind import InputError, Study, datasets
from samekind.errors import InputWarning
from samekind.figures.confusion import confusion_figure
from samekind.figures.network import network_html
from samekind.papers import casc, cjwle, dascm, dcisr, self_clustering
from samekind.papers.common.collection import Collection
from samekind.papers.common.runs import Known, Picture, confusion, renumbered

PAPERS = {"dascm": dascm, "dcisr": dcisr, "self_clustering": self_clustering, "casc": casc}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """Her table, with ids from 1, an empty row and a copy of a text."""
    table = datasets.load("support_sample").frame
    table = pd.concat([table.head(1).assign(text=""), table, table.iloc[[7]]], ignore_index=True)
    path = tmp_path_factory.mktemp("lessons") / "my tickets.csv"
    table.assign(id=table.index + 1, group="hers").to_csv(path, index=False)
    return path


def opened(paper, file):
    lesson = paper.Lesson(paper.Plan.of("smoke"))
    kind = self_clustering.Specimens if paper is self_clustering else Collection
    with pytest.warns(InputWarning, match="had no text"):
        lesson.open(kind.read(file, "text", "label"))
    return lesson


@pytest.fixture(scope="module", params=PAPERS)
def lesson(request, file):
    """Trained twice, the second time with another seed."""
    lesson = opened(PAPERS[request.param], file)
    lesson.train()
    lesson.configure(random_state=3)
    assert lesson.untried() == ["Seed: 3"]
    lesson.train()
    return lesson


def test_the_export_is_her_whole_table_with_the_clusters_of_the_latest_map(lesson, file, tmp_path):
    exported = pd.read_csv(lesson.export(tmp_path / lesson.export_name()))

    hers, shown = pd.read_csv(file), lesson.texts().set_index("text")
    assert exported[hers.columns].equals(hers)
    for column in ("group", "group_name"):
        assert (
            exported[f"samekind_{column}"][1:].tolist() == shown[column][hers["text"][1:]].tolist()
        )
    assert exported["samekind_group"][0] == -1
    assert lesson.export_name() == f"{lesson.paper}_my_tickets_clusters.csv"
    with pytest.raises(InputError, match="would overwrite"):
        lesson.export(file)


def test_a_study_begins_with_those_clusters_and_its_corrections_are_exported(lesson, tmp_path):
    trained = pd.read_csv(lesson.export(tmp_path / "trained.csv"))["samekind_group"].tolist()
    study = lesson.study()

    study.answer(study.next_question(), None)
    assert study.labels.tolist() == trained
    study.move([1], "mine", followers=False)

    corrected = pd.read_csv(lesson.export(tmp_path / "corrected.csv", study))
    assert corrected["samekind_group_name"][1] == "mine"
    assert corrected["samekind_group"][2:].tolist() == trained[2:]
    assert corrected["id"].tolist() == list(range(1, 99))
    assert pd.crosstab(lesson.known_labels(), corrected["label"]).gt(0).sum().tolist() == [1] * 6


def test_each_run_is_listed_with_what_sets_it_apart_and_the_last_two_are_shown(lesson):
    table = lesson.runs.table()

    assert table["differs by"].to_dict() == {
        "Before": "k-means on the input",
        "Run 1": "",
        "Run 2": "Seed: 3",
    }
    assert (lesson.model.random_state, lesson.untried()) == (3, [])
    assert (lesson.runs.left, lesson.runs.right) == ("Run 1", "Run 2")
    for name, side in zip(["Run 1", "Run 2"], lesson.runs.sides(), strict=True):
        assert 100 * np.trace(side.confusion) / 96 == pytest.approx(table.loc[name, "ACC"])


def test_by_known_label_both_maps_have_the_same_colours(lesson):
    lesson.compare(colouring="known label")
    left, right = (side.texts for side in lesson.runs.sides())
    lesson.compare(colouring="cluster")

    assert left["group"].equals(right["group"])
    assert left["group_name"].tolist() == datasets.load("support_sample").labels.tolist()


def test_the_diagram_has_the_sizes_of_the_model(lesson):
    blocks = lesson.network()

    widths = [layer.shape[-1] for block in blocks for layer in block.layers]
    assert lesson.model.embedding_.shape[1] in widths
    assert network_html(blocks).count("→") == len(widths) - 1


@pytest.mark.parametrize("paper", [*PAPERS.values(), cjwle])
def test_each_offered_value_is_taken_and_a_wrong_one_is_named(paper, file):
    if paper is cjwle:
        (lesson := cjwle.Lesson(cjwle.Plan.of("smoke"))).open(cjwle.open_log("simulated_small"))
    else:
        lesson = opened(paper, file)

    for setting in lesson.offered:
        for value in setting.values:
            lesson.configure(**{setting.name: value})
        with pytest.raises(InputError, match=f"{setting.name} is 'x'"):
            lesson.configure(**{setting.name: "x"})

    assert lesson.settings() == {setting.name: setting.values[-1] for setting in lesson.offered}
    with pytest.raises(InputError, match="There is no setting 'colour'"):
        lesson.configure(colour=1)


def test_a_later_map_lines_up_with_the_first_however_its_vectors_are_turned(caplog):
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(6), 15)
    points = np.eye(6)[labels] + random.normal(0, 0.1, (90, 6))
    runs, maps = dcisr.Lesson(dcisr.Plan.of("smoke")).runs, []

    for vectors in (points, np.eye(6)[5 - labels] + random.normal(0, 0.1, (90, 6))):
        maps.append(runs.laid_out(Picture.of(["t"] * 90, labels, "abcdef", vectors), 0))

    assert procrustes(*maps)[2] < 0.1
    assert min(np.corrcoef(*axis)[0, 1] for axis in zip(maps[0].T, maps[1].T, strict=True)) > 0.9
    assert caplog.text == ""  # or the notebook shows openTSNE's warning of a wide start


def test_a_confusion_table_and_the_colours_follow_the_best_match():
    known = Known(np.array([0, 0, 0, 1, 1, -1]), ["<b>cats", "dogs"])
    clusters = np.array([2, 2, 1, 0, 0, 1])

    counts = confusion(known, Picture.of("abcdef", clusters, "xyz", np.eye(6)))

    assert counts.to_dict("index") == {
        "<b>cats": {"z": 2, "x": 0, "y": 1},
        "dogs": {"z": 0, "x": 2, "y": 0},
    }
    assert list(counts.columns) == ["z", "x", "y"]
    assert "<b>" not in confusion_figure(counts).to_json().replace("\\u003c", "<")
    assert renumbered(known.labels, clusters).tolist() == [2, 2, 2, 0, 0, -1]
    assert renumbered(clusters, np.array([0, 0, 0, 1, 1, 1])).tolist() == [0, 0, 2, 1, 1, 2]


def test_more_clusters_than_texts_are_refused_at_once():
    with pytest.raises(InputError, match="96 texts, too few for 200 clusters"):
        casc.Lesson(casc.Plan.of("smoke")).open(Collection.named("support_sample"), 200)


def test_links_by_row_that_also_fit_the_ids_are_told_of(support, tmp_path):
    support.assign(id=support.index + 1).to_csv(file := tmp_path / "texts.csv", index=False)

    with pytest.warns(InputWarning, match="also fit the column 'id'"):
        by_row = Collection.read(file, links=[(1, 2)])

    assert by_row.links.tolist() in ([[1, 2]], [[2, 1]])
    assert sorted(Collection.read(file, links=[(1, 2)], id_column="id").links[0]) == [0, 1]


def test_dascms_answers_by_hand_outlast_a_training_other_data_and_the_kernel(file, tmp_path):
    lesson = opened(dascm, file)
    lesson.train()
    data, given = lesson.data, []
    for same in (False, True, None, True):
        lesson.answer((question := lesson.next_question()).id, same)
        given.append([question.left, question.right, same])
        lesson.save_answers_in(tmp_path)
    lesson.undo()
    lesson.simulate(20)

    lesson.open(Collection.named("support_sample"))
    lesson.open(data)
    (later := opened(dascm, file)).save_answers_in(tmp_path)
    later.configure(random_state=1)

    for one in (lesson, later):
        one.train()
        assert one.model.answers_[["left", "right", "same"]].to_numpy().tolist() == given[:3]
        assert one.texts()["group"][given[1][:2]].nunique() == 1
    assert Study(data.texts, encoder="tfidf").import_answers(later.by_hand.file) == 3
    later.forget_answers()
    assert (later.counts(), len(lesson.by_hand)) == ((0, 0), 0)


def test_dascms_simulated_answers_are_wrong_as_often_as_asked(file):
    lesson = opened(dascm, file)
    lesson.configure(wrong_answers=0.3, n_simulated=150)

    lesson.try_settings()

    answers, labels = lesson.model.answers_, lesson.data.labels
    wrong = answers["same"] != (labels[answers["left"]] == labels[answers["right"]])
    assert wrong.mean() == pytest.approx(0.3, abs=0.15)  # four standard errors
    assert list(lesson.runs.titles()) == ["Before", "Run 1", "Run 1, answered", "Run 1, retrained"]
    assert (lesson.runs.left, lesson.runs.right) == ("Run 1", "Run 1, retrained")


def test_dcisr_is_trained_on_the_wrong_links_that_its_map_draws(file):
    lesson = opened(dcisr, file)
    labels = lesson.data.labels

    def share_within_a_label():
        lesson.train()
        same = []
        for document in range(96):
            lesson.set(document)
            same += (labels[lesson.linked()] == labels[document]).tolist()
        return np.mean(same)

    clean = share_within_a_label()
    lesson.configure(wrong_links=1.0)

    assert clean > 0.5 > 0.25 > share_within_a_label()  # chance is 1 in 6
    assert lesson.run.scores["NMI"] < lesson.runs.get("Run 1").scores["NMI"]
    assert lesson.run.detail == "Wrong links: 100%"
