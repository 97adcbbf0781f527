"""A corpus larger than the sample that the engine works on."""

import numpy as np
import pytest

from helpers import blobs
from samekind import Study
from samekind.embedding import pipeline
from samekind.evaluation import LabelAnswerer, accuracy

TEXTS, VECTORS, LABELS = blobs([150, 150, 150, 150])


@pytest.fixture
def study(monkeypatch, tmp_path):
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", 120)
    return Study(TEXTS, embeddings=VECTORS, n_clusters=4, path=tmp_path / "s.samekind")


def outside(study):
    return study.distinct.index[120:].to_numpy()


def test_texts_outside_the_sample_get_the_right_groups_and_count_in_the_sizes(study):
    study.run(LabelAnswerer(TEXTS, LABELS), 10)

    assert accuracy(LABELS, study.labels) == 1
    assert study.groups["size"].tolist() == [150] * 4
    assert not set(study.answers["left"]) & set(outside(study))
    assert Study.open(study.path).next_question() == study.next_question()


def test_an_edit_of_a_text_outside_the_sample_moves_that_text_alone(study):
    before, (moved, aside) = study.labels, outside(study)[:2]

    study.move([moved], "mine")
    study.set_aside([aside])

    assert np.flatnonzero(study.labels != before).tolist() == sorted([moved, aside])
    study.run(LabelAnswerer(TEXTS, LABELS), 12)
    study.rename("mine", "still mine")
    study.merge("still mine", 0)
    assert study.to_frame()["group_name"][[moved, aside]].tolist() == ["still mine", "(set aside)"]


def test_no_text_outside_the_sample_follows_those_of_the_sample_that_are_set_aside(study):
    rows = study.distinct.index[:120]
    rows = rows[study.labels[rows] == 0][1:]

    study.set_aside(rows)

    assert np.flatnonzero(study.labels == -2).tolist() == sorted(rows)


def test_two_texts_with_the_same_neighbours_can_be_moved_apart(monkeypatch):
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", 120)
    study = Study(TEXTS, embeddings=np.eye(4)[LABELS] + 0.1, n_clusters=4)
    one, other = outside(study)[np.asarray(LABELS)[outside(study)] == 0][:2]

    study.move([one], "one")
    study.move([other], "other")

    assert study.to_frame()["group_name"][[one, other]].tolist() == ["one", "other"]


def test_the_map_the_neighbours_and_the_audit_take_in_every_text(study):
    positions, labels = study.positions(quick=True), study.distinct["group"].to_numpy()
    centres = np.array([positions[:120][labels[:120] == group].mean(axis=0) for group in range(4)])
    nearest = np.linalg.norm(positions[:, None] - centres, axis=2).argmin(axis=1)
    assert np.mean(nearest[120:] == labels[120:]) > 0.7

    row = outside(study)[0]
    near = study.neighbours(row, 20)
    assert set(near["group"]) == {study.labels[row]}
    assert row not in near.index
    assert set(near.index) & set(outside(study))

    study.audit(20)
    study.run(LabelAnswerer(TEXTS, LABELS), 20)
    assert (study.estimate.share, len(study.history)) == (1, 21)
    assert study.labels_after(0).tolist() == study.labels.tolist()


def test_links_count_outside_the_sample_too(monkeypatch):
    monkeypatch.setattr(pipeline, "WORKING_SAMPLE", 120)
    random = np.random.default_rng(0)
    rows = np.repeat(np.arange(600), 8)
    links = np.column_stack([rows, rows // 150 * 150 + random.integers(150, size=len(rows))])
    noisy = VECTORS + 3 * VECTORS.std() * random.normal(size=VECTORS.shape)

    linked, plain = (Study(TEXTS, embeddings=noisy, n_clusters=4, links=x) for x in (links, None))

    assert accuracy(LABELS, linked.labels) > accuracy(LABELS, plain.labels) + 0.1
