"""What self-clustering's notebook opens, and how its results are summed up."""

import wave

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from samekind import InputError
from samekind.evaluation import matched_scores
from samekind.papers.self_clustering import Lesson, Plan, Specimens, findings, specimens
from samekind.papers.self_clustering.specimens import sound_features


def write_tone(file, hertz, rate=8000, seconds=0.4):
    file.parent.mkdir(exist_ok=True)
    samples = 9000 * np.sin(2 * np.pi * hertz * np.arange(int(rate * seconds)) / rate)
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(samples.astype("<i2").tobytes())
    return file


def test_a_folder_of_wav_files_opens_with_its_sub_folders_as_labels(tmp_path):
    files = [write_tone(tmp_path / "high" / "a.WAV", 2000, rate=44_100)]
    files += [
        write_tone(tmp_path / "low" / name, 300, seconds=s)
        for name, s in [("b.wav", 1), ("c.wav", 0)]
    ]

    data = Specimens.open(tmp_path)

    assert (data.shown, data.labels.tolist()) == (
        ["high/a.WAV", "low/b.wav", "low/c.wav"],
        [0, 1, 1],
    )
    assert data.inputs.shape == (3, 44)
    assert sound_features(files[:2])[:, 40] == pytest.approx([2000, 300], rel=0.2)  # the centroid
    (tmp_path / "d.wav").write_text("no sound")
    with pytest.raises(InputError, match=r"d\.wav cannot be read as a sound"):
        Specimens.open(tmp_path)


def test_a_folder_of_images_of_any_size_opens_as_grey_squares(tmp_path):
    Image.new("RGB", (50, 20), "white").save(tmp_path / "a.png")
    Image.new("L", (5, 5)).save(tmp_path / "b.jpg")

    data = Specimens.open(tmp_path)

    assert data.inputs.mean(axis=(1, 2)).tolist() == [255, 0]
    assert data.summary.endswith("2 images, no labels.")


def test_the_folders_that_are_the_labels_do_not_reach_the_workbench(tmp_path):
    for i, pixels in enumerate(np.random.default_rng(0).integers(255, size=(30, 8, 8), dtype="u1")):
        (folder := tmp_path / ("cat", "dog")[i % 2]).mkdir(exist_ok=True)
        Image.fromarray(pixels).save(folder / f"{i}.png")
    lesson = Lesson(Plan.of("smoke", settings={"SelfClustering": {"steps": 5}}))
    lesson.open(Specimens.open(tmp_path))

    lesson.train()

    assert lesson.texts()["text"].str.contains("dog").any()
    assert not lesson.study().distinct["text"].str.contains("dog").any()


def test_ten_subsets_in_a_row_have_3_to_12_classes_of_unequal_size(monkeypatch):
    frame = pd.DataFrame({"text": range(3000), "label": np.arange(3000) % 15})
    monkeypatch.setattr(specimens, "_frame", lambda _: frame)

    sizes = [specimens.subset(number)[1]["label"].value_counts() for number in range(10)]

    assert [len(one) for one in sizes] == list(range(3, 13))
    assert all(one.nunique() > 1 for one in sizes)


def test_every_subset_counts_in_the_tables_the_worst_included():
    found = [(f"subset_{i} (x)", 5, 5 if i > 1 else (6, 24)[i]) for i in range(10)]
    results = pd.DataFrame(found, columns=["data", "true k", "k"])

    tables = findings(results.assign(method="SelfClustering", seed=0)).tables

    titles = [
        "Runs in which k is right (%)",
        "Runs in which k is within one (%)",
        "Mean error of k",
    ]
    assert [tables[t].loc["SelfClustering", "subsets"] for t in titles] == ["80.0", "90.0", "2.0"]


def test_precision_and_recall_are_means_over_the_labels_after_matching():
    found = matched_scores([*"aaabbc", None], [7, 7, 1, 1, 1, 1, 1])

    # a has group 7 (2 of 2, of its 3), b has group 1 (2 of 4, of its 2), and c has none.
    assert found == pytest.approx(
        {"precision": 1.5 / 3, "recall": (2 / 3 + 1) / 3, "F1": (0.8 + 2 / 3) / 3}
    )
