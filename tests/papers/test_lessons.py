"""What the five lessons share: settings, runs side by side, and the way out for the clusters."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial import procrustes

from samekind import InputError, Study, datasets
from samekind.errors import InputWarning
from samekind.figures.confusion import confusion_figure
from samekind.figures.network import network_html
from samekind.papers import casc, cjwle, dascm, dcisr, self_clustering
from samekind.papers.common.collection import Collection
from samekind.papers.common.runs import Known, Picture, Run, confusion, renumbered
from samekind.papers.dascm.figures import asking_figure

PAPERS = {"dascm": dascm, "dcisr": dcisr, "self_clustering": self_clustering, "casc": casc}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """The user's table, with ids from 1, an empty row and a copy of a text."""
    table = datasets.load("support_sample").frame
    table = pd.concat([table.head(1).assign(text=""), table, table.iloc[[7]]], ignore_index=True)
    path = tmp_path_factory.mktemp("lessons") / "my tickets.csv"
    table.assign(id=table.index + 1, group="own").to_csv(path, index=False)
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


def test_the_export_is_the_whole_table_with_the_clusters_of_the_latest_map(lesson, file, tmp_path):
    exported = pd.read_csv(lesson.export(tmp_path / lesson.export_name()))

    own, shown = pd.read_csv(file), lesson.texts().set_index("text")
    assert exported[own.columns].equals(own)
    for column in ("group", "group_name"):
        assert (
            exported[f"samekind_{column}"][1:].tolist() == shown[column][own["text"][1:]].tolist()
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
        counts = side.confusion.to_numpy()
        matched = counts[linear_sum_assignment(counts, maximize=True)].sum()
        assert 100 * matched / 96 == pytest.approx(table.loc[name, "ACC"])
        assert side.confusion.index.tolist() == lesson.data.label_names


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
            lesson.set(document + 2)  # the ids begin at 1, on an empty row
            same += (labels[lesson.linked()] == labels[document]).tolist()
        return np.mean(same)

    clean = share_within_a_label()
    lesson.configure(wrong_links=1.0)

    assert clean > 0.5 > 0.25 > share_within_a_label()  # chance is 1 in 6
    assert lesson.run.scores["NMI"] < lesson.runs.get("Run 1").scores["NMI"]
    assert lesson.run.detail == "Wrong links: 100%"


def test_the_run_that_is_chosen_is_the_one_exported(lesson, tmp_path):
    lesson.compare(right="Run 1")
    exported = pd.read_csv(lesson.export(tmp_path / "first.csv"))["samekind_group"][1:97]
    lesson.compare(right="Run 2")

    first, second = (lesson.runs.get(f"Run {n}").picture.labels.tolist() for n in (1, 2))
    assert exported.tolist() == first != second


@pytest.mark.parametrize(
    ("paper", "spoilt"),
    [
        (dascm, {"wrong_answers": 0.5}),
        (dcisr, {"wrong_links": 0.5}),
        (cjwle, {"weighted": False, "rate": 0.0}),
        (self_clustering, {"steps": 0}),
        (casc, {"n_words": 4}),
    ],
)
def test_opening_data_puts_the_settings_back(paper, spoilt, file):
    if paper is cjwle:
        (lesson := cjwle.Lesson(cjwle.Plan.of("smoke"))).open(cjwle.open_log("simulated_small"))
    else:
        lesson = opened(paper, file)
    usual = lesson.settings()

    lesson.configure(**spoilt, random_state=4)
    lesson.open(lesson.data)

    assert (lesson.settings(), lesson.random_state) == (usual, 0)


def test_a_first_run_names_its_wrong_links_and_answers_stay_named_as_wrong(file):
    linked, asked = opened(dcisr, file), opened(dascm, file)
    linked.configure(wrong_links=0.5)
    linked.train()
    asked.train()

    for share in (0.5, 0.0):
        asked.configure(wrong_answers=share)
        asked.simulate(20)

    assert linked.run.title == "Run 1 (Wrong links: 50%)"
    answers, labels = asked.model.answers_, asked.data.labels
    n_wrong = sum(answers["same"] != (labels[answers["left"]] == labels[answers["right"]]))
    assert asked.run.detail == f"{n_wrong} answers wrong on purpose"


def test_unticked_criteria_are_among_a_runs_differences(file):
    lesson = opened(self_clustering, file)
    lesson.set(bic=False, aic=False)
    lesson.configure(max_clusters=10)
    lesson.train()
    lesson.set(silhouette=False)

    assert lesson.runs.table()["differs by"].tolist()[1:] == [
        "Largest k: 10; criteria: silhouette, Calinski-Harabasz",
        "Largest k: 10; criteria: Calinski-Harabasz",
    ]


@pytest.mark.parametrize("paper", [dcisr, casc])
def test_a_document_goes_by_the_users_id_or_else_by_its_row_in_the_file(paper, file, tmp_path):
    table = pd.read_csv(file)
    table.drop(columns="id").to_csv(tmp_path / "no ids.csv", index=False)

    for path, typed, row in [(file, "50", 49), (file, 98, 8), (tmp_path / "no ids.csv", "50", 50)]:
        lesson = opened(paper, path)
        lesson.set(typed)
        assert lesson.data.texts[lesson.chosen] == table["text"][row]
    assert lesson.values()["document"] == "50"
    with pytest.raises(InputError, match="They run from 1 to 96"):
        lesson.set(0)


def test_a_merged_query_is_its_most_clicked_member_on_the_screen_and_in_the_file():
    (lesson := cjwle.Lesson(cjwle.Plan.of("smoke"))).open(cjwle.open_log("simulated_small"))
    lesson.configure(method="V")
    lesson.try_settings()

    for _, rows in lesson.merged_queries().groupby("group"):
        leader = rows.set_index("query").loc[rows["merged_query"].iloc[0]]
        assert leader["clicks"] == rows["clicks"].max()
        assert lesson.run.picture.names[leader["group"]] == leader.name
        lesson.set(query=next(query for query in rows["query"] if query in lesson.split.texts))
        shown = lesson.clusters()["V"]
        assert (shown.n_queries, shown.queries[0]) == (len(rows), (leader.name, leader["clicks"]))


def on_the_example(folder=None, preset="smoke"):
    lesson = dascm.Lesson(dascm.Plan.of(preset))
    if folder is not None:
        lesson.save_runs_in(folder)
    lesson.open(Collection.named("everyday"))
    return lesson


def test_the_first_question_is_about_an_edge_text_and_fifteen_answers_move_map_and_scores():
    lesson = on_the_example(preset="quick")
    lesson.train()
    first, question, truth = lesson.run, lesson.next_question(), lesson.data.answerer()
    before = asking_figure(lesson.asking()).data[0].x

    for _ in range(15):
        asked = lesson.next_question()
        lesson.answer(asked.id, truth(asked.left, asked.right))

    assert (question.left, question.right in first.picture.centres) == (first.picture.edges[0], 1)
    assert "cooking, or football" in question.why
    assert "Left: an edge text" in question.why
    assert lesson.run.scores["ACC"] >= first.scores["ACC"] + 0.02
    assert np.sum(asking_figure(lesson.asking()).data[0].x != before) == lesson.counts()[1] >= 5
    lesson.configure(selection="random")
    lesson.forget_answers()
    lesson.train()
    assert "Left: a random text" in lesson.next_question().why


def test_runs_outlast_the_kernel_and_a_repeated_one_is_kept_once(tmp_path):
    first = on_the_example(tmp_path)
    first.train()
    first.configure(random_state=2)
    first.train()

    for _ in range(2):
        later = on_the_example(tmp_path)
        assert later.runs.table().equals(first.runs.table())
        assert later.runs.sides()[1].texts.equals(first.runs.sides()[1].texts)
        later.train()
        assert later.run.name == "Run 3"
    assert on_the_example(tmp_path, "quick").runs.table() is None
    later.forget_runs()
    assert list(on_the_example(tmp_path).runs.titles()) == ["Before", "Run 3"]


@pytest.mark.parametrize("paper", [cjwle, self_clustering])
def test_runs_on_other_kinds_of_data_come_back_and_can_be_exported(paper, tmp_path):
    specimens = self_clustering.Specimens.named
    data = cjwle.open_log("simulated_small") if paper is cjwle else specimens("everyday")
    first, later = (paper.Lesson(paper.Plan.of("smoke")) for _ in range(2))
    for lesson, setting in [(first, {}), (later, {"random_state": 1})]:
        lesson.save_runs_in(tmp_path)
        lesson.open(data)
        lesson.configure(**setting)
        lesson.try_settings()

    later.compare(right="Run 1")

    assert later.runs.table().iloc[:2].equals(first.runs.table())
    files = [one.export(tmp_path / f"{n}.csv") for n, one in enumerate([first, later])]
    assert files[0].read_text("utf-8") == files[1].read_text("utf-8")


def test_a_file_of_runs_that_cannot_be_used_is_reported_and_stops_nothing(tmp_path):
    on_the_example(tmp_path).train()
    [saved] = (tmp_path / "samekind-runs").iterdir()
    saved.write_text("damaged")

    assert "cannot be read" in on_the_example(tmp_path).saving_fault
    (unsaved := on_the_example(saved)).train()
    assert unsaved.ready
    assert "cannot be saved" in unsaved.saving_fault


def test_an_exercise_is_checked_against_two_runs_that_differ_in_its_setting_alone(file):
    lesson = opened(dcisr, file)
    exercise = lesson.exercises[1]

    for settings in ({}, {"wrong_links": 0.5, "random_state": 1}, {"random_state": 0}):
        with pytest.raises(InputError, match="make one run with “Wrong links: 50%”"):
            exercise.check(lesson.runs, "It falls")
        lesson.configure(**settings)
        lesson.train()

    before, after = lesson.runs.table().loc[["Run 1", "Run 3"], "ACC"]
    verdicts = [exercise.check(lesson.runs, option) for option in exercise.options]
    change = after - before
    assert [right for right, _ in verdicts] == [change < -2, abs(change) <= 2, change > 2]
    assert verdicts[0][1].endswith(f"Run 1 has {before:.3g}, and Run 3 has {after:.3g}.")


@pytest.mark.parametrize("paper", [*PAPERS.values(), cjwle])
def test_each_exercise_has_one_right_answer_and_asks_for_a_value_that_a_widget_offers(paper):
    worked, *tried = paper.Lesson.exercises
    offered = [(one.name, value) for one in paper.Lesson.offered for value in one.values]
    usual = {one.name: "usual" for one in paper.Lesson.offered}
    picture = Picture.of("ab", np.arange(2), "xy", np.eye(2))
    scores = dict.fromkeys(["ACC", "NMI", "accuracy"], 0.5)
    runs = [
        Run(f"Run {n}", "", picture, scores, training=n, settings=usual | dict([change]))
        for n, change in enumerate([("", ""), *offered])
    ]
    runs[0].settings = usual

    assert sum(worked.check([], option)[0] for option in worked.options) == 1
    assert [exercise.check(runs, exercise.options[1])[0] for exercise in tried] == [True, True]
