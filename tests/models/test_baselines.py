"""What is each baseline's own."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from models.topics import TOPIC, WORDS, counts, same_topic, small
from samekind import InputError
from samekind.evaluation import accuracy
from samekind.models import ADC, DEC, GAE, IDEC, SDCN, SDEC, AEKMeans, bag_of_words, load

CLIQUES = np.argwhere(np.triu(TOPIC[:, None] == TOPIC, 1))


def test_going_on_from_a_pretrained_autoencoder_equals_training_it_anew():
    shared = small(DEC).fit(WORDS, pretrained=small(AEKMeans).fit(WORDS))

    assert_array_equal(shared.embedding_, small(DEC).fit(WORDS).embedding_)


def test_a_pretrained_autoencoder_of_other_widths_is_refused():
    with pytest.raises(InputError, match=r"layers=\(32, 8\)"):
        small(DEC).fit(WORDS, pretrained=small(AEKMeans, layers=(5,)).fit(WORDS))


def test_dec_draws_the_codes_towards_their_centres():
    def looseness(model):
        off_centre = model.embedding_ - model.cluster_centers_[model.labels_]
        return off_centre.var() / model.embedding_.var()

    sharpened = small(DEC, tol=0, max_epochs=20).fit(WORDS)

    assert looseness(sharpened) < 0.7 * looseness(small(AEKMeans).fit(WORDS))


@pytest.mark.parametrize(("tol", "n_epochs"), [(1e-3, 1), (0, 4)])
def test_dec_ends_when_too_few_labels_change(tol, n_epochs):
    history = small(DEC, tol=tol).fit(WORDS).history_

    assert sum(row["phase"] == "clustering" for row in history) == n_epochs


def test_idec_goes_on_learning_to_reconstruct_and_weighs_clustering_by_gamma():
    plain, double = (
        small(IDEC, gamma=gamma, learning_rate=0).fit(WORDS).history_[-1] for gamma in (0.1, 0.2)
    )
    trained = small(IDEC, tol=0).fit(WORDS).history_[-1]

    assert double["clustering"] == pytest.approx(2 * plain["clustering"])
    assert trained["reconstruction"] < plain["reconstruction"]


def test_sdecs_answers_reach_its_weights():
    def mean_distance(said):
        model = small(SDEC, pair_weight=0.01).fit(WORDS, answerer=lambda *_: said)
        left, right = model.embedding_[model.answers_[:, :2].T]
        return np.linalg.norm(left - right, axis=1).mean()

    assert mean_distance(True) < mean_distance(None) < mean_distance(False)


def test_bounded_no_pairs_stop_repelling_where_the_papers_run_away():
    def spread(**settings):
        model = small(SDEC, pair_weight=0.05, tol=0, max_epochs=3, **settings)
        return model.fit(WORDS, answerer=lambda *_: False).embedding_.var()

    assert spread(bounded=False) > 3 * spread(bounded=True)


def test_adc_can_start_from_an_autoencoder_and_is_saved_without_its_decoder(tmp_path):
    autoencoder = small(AEKMeans).fit(WORDS)

    model = small(ADC, pair_epochs=0, max_epochs=0).fit(WORDS, answerer=same_topic)
    model.save(tmp_path / "adc.npz")

    assert_array_equal(load(tmp_path / "adc.npz").encode(WORDS), autoencoder.embedding_)


def test_adcs_noes_count_only_with_a_margin_as_wide_as_the_codes():
    def first_loss(margin):
        model = small(ADC, margin=margin, n_rounds=1, pair_epochs=1, learning_rate=0)
        model.fit(WORDS, answerer=lambda *_: False)
        return next(row["pairs"] for row in model.history_ if "pairs" in row)

    codes = small(AEKMeans).fit(WORDS).embedding_
    distance = np.sqrt(np.square(codes[:, None] - codes).sum(axis=2).mean())

    assert first_loss(None) == pytest.approx(first_loss(distance), rel=1e-4)
    assert first_loss(None) > 100 * first_loss(distance / 10)


def test_adc_with_words_hidden_does_not_learn_wrong_answers_by_heart():
    def last_loss(share):
        model = small(ADC, word_dropout=share, margin=None, n_rounds=1, pair_epochs=60)
        model.fit(sparse.csr_array(WORDS), answerer=lambda left, right: (left + right) % 2 == 0)
        return [row["pairs"] for row in model.history_ if "pairs" in row][-1]

    assert last_loss(0.5) > 2 * last_loss(0)


def test_adc_keeps_to_its_budget():
    asked = []

    def answerer(left, right):
        asked.append((left, right))
        return same_topic(left, right)

    small(ADC, n_questions=40).fit(WORDS, answerer=answerer)

    assert 25 < len(asked) <= 40


@pytest.mark.parametrize("method", [GAE, SDCN])
def test_links_reveal_topics_that_the_words_barely_show(method):
    faint = counts(on_topic=0.4)

    linked = small(method).fit(faint, links=CLIQUES)
    adjacency = sparse.coo_array((np.ones(len(CLIQUES)), CLIQUES.T), (len(TOPIC),) * 2)

    unlinked = small(method).fit(faint)
    assert accuracy(TOPIC, linked.labels_) > accuracy(TOPIC, unlinked.labels_) + 0.1
    assert_array_equal(small(method).fit(faint, links=adjacency).labels_, linked.labels_)


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        (GAE, {"links": [(0, 90)]}, "not among the 90: 90"),
        (GAE, {"links": [(0, 1, 2)]}, "pairs of row positions"),
        (GAE, {"links": []}, "joins no two rows"),
        (DEC, {"links": [(0, 1)]}, "DEC has no use for links"),
        (SDEC, {}, "Give fit an answerer"),
        (ADC, {"answerer": lambda *_: "yes"}, "True, False or None"),
    ],
)
def test_unusable_links_and_answerers_are_refused(method, given, message):
    with pytest.raises(InputError, match=message):
        small(method).fit(WORDS, **given)


def test_training_that_diverges_says_what_to_do():
    model = small(AEKMeans, pretrain_optimiser="sgd", pretrain_learning_rate=1e6)

    with pytest.raises(InputError, match="Lower its learning rate"):
        model.fit(WORDS)


def test_the_bag_of_words_keeps_the_commonest_words_but_for_stop_words():
    texts = ["The invoice is about the refund", "The refund for the parcel", "A parcel refund"]

    matrix, vocabulary = bag_of_words(texts, n_words=2)

    assert vocabulary == ["parcel", "refund"]
    assert (matrix.toarray() > 0).tolist() == [[False, True], [True, True], [True, True]]
