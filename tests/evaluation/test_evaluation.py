import itertools
import math

import pytest

from helpers import answerer
from samekind import InputError
from samekind.evaluation import LabelAnswerer, Progress, accuracy, scores


def test_scores_of_a_hand_worked_case():
    # The table of labels by groups is [[2, 0], [1, 1]].
    information = 0.5 * math.log(4 / 3) + 0.25 * math.log(2 / 3) + 0.25 * math.log(2)
    entropies = math.log(2) - 0.75 * math.log(0.75) - 0.25 * math.log(0.25)

    assert scores("aabb", [7, 7, 7, 3]) == pytest.approx(
        {"ACC": 0.75, "NMI": 2 * information / entropies, "ARI": 0}
    )


def test_accuracy_matches_one_to_one_and_not_greedily():
    assert accuracy("aaaa", [0, 1, 2, 3]) == 0.25
    assert accuracy("aaaaabb", [0, 0, 0, 1, 1, 0, 0]) == pytest.approx(4 / 7)


def test_rows_without_a_label_are_left_out():
    assert accuracy(["a", None, "", "b", float("nan")], [0, 0, 0, 1, 0]) == 1


def test_the_answerer_errs_at_its_rate_on_pairs_that_the_seed_fixes():
    texts, labels = [f"text {i}" for i in range(80)], [i % 4 for i in range(80)]
    truthful, erring = (LabelAnswerer(texts, labels, rate) for rate in (0, 0.1))
    pairs = list(itertools.combinations(texts, 2))

    assert sum(truthful(*pair) for pair in pairs) == 4 * math.comb(20, 2)
    assert sum(truthful(*pair) != erring(*pair) for pair in pairs) == pytest.approx(316, abs=50)
    assert all(erring(a, b) == erring(b, a) for a, b in pairs)


def test_the_answerer_goes_by_the_commonest_label_and_cannot_tell_without_one():
    ask = LabelAnswerer(["a", "A ", "a", "b", "c"], ["x", "y", "y", "y", None])

    assert ask("a", "b") is True
    assert ask("a", "c") is None


def test_progress_follows_answers_and_undos(study, support):
    progress = Progress(study, "label")
    study.run(answerer(support), 12)
    assert progress.frame().index.tolist() == list(range(13))

    for _ in range(6):
        study.undo()
    study.run(answerer(support, error_rate=1), 6)

    expected = [accuracy(support["label"], study.labels_after(n)) for n in range(13)]
    assert progress.frame()["ACC"].tolist() == expected


def test_labels_of_the_wrong_length_are_refused_at_once(study):
    with pytest.raises(InputError, match="2 labels for 96 rows"):
        Progress(study, ["a", "b"])


def test_a_text_with_several_labels_is_neither_scored_nor_answered_for(study, support):
    labels = support["label"].copy()
    labels[:10] = labels[:10] + "; another"

    assert Progress(study, labels).frame().loc[0].to_dict() == pytest.approx(
        scores(labels[10:], study.labels[10:])
    )
    assert LabelAnswerer(support["text"], labels)(*support["text"][:2]) is None
    assert LabelAnswerer("ab", ["Smith; Jones"] * 2)("a", "b") is True
