"""The sequential test and the widening, on cases worked by hand."""

from dataclasses import replace

import numpy as np
import pytest

from helpers import blobs
from samekind._util.arrays import normalise
from samekind.active import Answer, Engine, Geometry, GroupRef, edits
from samekind.active.prior_shift import PriorShift
from samekind.active.questions import split
from samekind.active.questions.sequential_test import SequentialTest
from samekind.evaluation import accuracy
from samekind.features.graph import neighbour_graph


def standing(prior, yeses, noes=0, sizes=(50, 80), step=2.0):
    lead = yeses - noes
    return SequentialTest(*map(np.asarray, (prior + step * lead, lead, yeses + noes, *sizes)), step)


@pytest.mark.parametrize(
    ("test", "margin", "won"),
    [
        (standing(0, 1), 0, False),  # log-odds 2, under 3
        (standing(0, 2), 0, True),
        (standing(0, 2), 1.5, False),
        (standing(0, 3, 1), 0, True),
        (standing(5, 0), 0, False),  # no change without an answer in its favour
        (standing(-20, 3), 0, False),
        (standing(-20, 4), 0, True),  # answers worth 8 carry any prior
        (standing(-5, 2, sizes=(1, 2)), 0, True),  # every pair that there is agreed
    ],
)
def test_a_change_is_made_at_long_enough_odds(test, margin, won):
    assert test.won(margin) == won


@pytest.mark.parametrize(
    ("test", "gain"),
    [
        (standing(0, 0), 0.5 * 50),
        (standing(-2, 1), 0.5 * 50 * 100),  # one that leads is finished first
        (standing(-3, 0, 3), 0),  # log-odds -9: turned down
        (standing(0, 4, 4), 0),  # eight pairs, and no lead
        (standing(-4, 5, 3), 0.5 * 50 * 100),  # a lead of two earns more pairs
        (standing(-4, 7, 5), 0),
    ],
)
def test_a_change_is_worth_its_chance_times_its_texts_until_it_is_given_up(test, gain):
    assert test.gain() == pytest.approx(gain)


@pytest.fixture
def engine():
    """Thirty groups of ten texts. Each two neighbours, 0 and 1 and so on, are much alike."""
    fine = np.repeat(np.arange(30), 10)
    noise = np.random.default_rng(0).normal(0, 0.01, (300, 45))
    points = normalise(np.eye(45)[fine] + 2 * np.eye(45)[30 + fine // 2] + noise)
    return Engine(Geometry(points, neighbour_graph(points)), fine, None)


def reply(engine, replies, steps=()):
    steps, kinds = list(steps), []
    engine.replay(steps)
    for same in replies:
        steps.append(Answer(*engine.question(), same))
        kinds.append(steps[-1].kind)
        engine.replay(steps)
    return kinds


def test_two_yeses_halve_the_number_of_groups_by_joining_the_closest(engine):
    assert reply(engine, [True, True]) == ["widen"] * 2

    by_pair = engine.groups().labels.reshape(15, 20)
    assert (by_pair == by_pair[:, :1]).all()
    assert len(np.unique(by_pair)) == 15
    assert engine.question().kind != "widen"  # too few groups are left


@pytest.mark.parametrize(("replies", "n_widening"), [([False] * 5, 3), ([None] * 10, 8)])
def test_three_noes_or_eight_skips_end_the_widening(engine, replies, n_widening):
    assert reply(engine, replies).count("widen") == n_widening
    assert len(np.unique(engine.groups().labels)) == 30


def test_widening_leaves_a_group_with_pins_alone(engine):
    move = edits.MoveTexts((0,), GroupRef("id", texts=tuple(range(10)), share=1 / 30))

    reply(engine, [True, True], [move])

    labels = engine.groups().labels
    assert np.flatnonzero(labels == labels[0]).tolist() == list(range(10))
    assert len(np.unique(labels)) == 16


def test_told_k_a_mixed_group_is_split_and_two_that_are_alike_give_up_a_place():
    kind = np.repeat([0, 1, 2], 100)
    points = normalise(np.eye(8)[kind] + np.random.default_rng(0).normal(0, 0.15, (300, 8)))
    start = np.where(kind < 2, 0, 1 + (points[:, 7] > 0))
    engine, steps = Engine(Geometry(points, neighbour_graph(points)), start, 3), []

    while engine.fit.state.regrouped_at < 0:
        left, right, _ = pair = engine.question()
        # With no answer about the merge, only the split itself can free a place.
        steps.append(Answer(*pair, None if pair.kind == "merge" else kind[left] == kind[right]))
        engine.replay(steps)
        assert len(steps) < 40

    assert steps[-1].kind == "split"
    assert accuracy(kind, engine.groups().labels) == 1


def test_a_doubtful_text_with_many_copies_is_asked_about_first():
    kind = np.repeat([0, 1], 100)
    points = normalise(np.eye(8)[kind] + np.random.default_rng(0).normal(0, 0.5, (200, 8)))
    engine = Engine(Geometry(points, neighbour_graph(points)), kind, 2)
    text = np.argsort(engine.groups().confidence)[25]
    assert engine.question().left != text

    engine.weigh(np.where(np.arange(200) == text, 500, 1))

    assert engine.question().left == text


def test_groups_that_are_mere_mixtures_are_dissolved_and_do_not_multiply():
    generator = np.random.default_rng(0)
    clump = np.repeat(np.arange(96), 8)
    kind = generator.integers(0, 50, len(clump))
    points = (
        np.eye(160)[clump] + np.eye(160)[96 + clump // 2] + generator.normal(0, 0.02, (768, 160))
    )
    points = normalise(points)
    engine, steps = Engine(Geometry(points, neighbour_graph(points)), clump // 2, None), []

    for _ in range(100):
        left, right, _ = pair = engine.question()
        steps.append(Answer(*pair, bool(kind[left] == kind[right])))
        engine.replay(steps)

    assert len(np.unique(engine.groups().labels)) < 40


def test_among_few_texts_kinds_of_one_or_two_are_not_taken_for_splinters():
    clump, kind = np.arange(120) // 6, np.arange(120) // 2
    noise = np.random.default_rng(0).normal(0, 0.03, (120, 140))
    points = normalise(np.eye(140)[clump] + np.eye(140)[20 + kind] + noise)
    engine, steps = Engine(Geometry(points, neighbour_graph(points)), clump, None), []

    while len(steps) < 200 and (pair := engine.question()):
        steps.append(Answer(*pair, bool(kind[pair.left] == kind[pair.right])))
        engine.replay(steps)

    assert accuracy(kind, engine.groups().labels) > 0.9


@pytest.mark.parametrize(("n", "cut", "share"), [(240, 108, 0.45), (240, 60, 1 / 80), (80, 20, 1)])
def test_with_no_k_and_many_texts_a_likely_split_is_worth_less_the_less_it_cuts_off(n, cut, share):
    points = normalise(blobs([n - cut, cut])[1])
    geometry, one_group = Geometry(points, neighbour_graph(points)), np.zeros(n, dtype=np.intp)

    def gain(k, shift):
        fit = Engine(geometry, one_group, k).fit
        fit = replace(fit, state=replace(fit.state, splits=PriorShift(shift)))
        return split.propose(fit, np.ones(n, dtype=np.intp)).gain

    assert gain(None, 0.5) == pytest.approx(gain(5, 0.5) * share)
    assert gain(None, 0.0) == gain(5, 0.0)
