import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_circles

from models.topics import TEXTS, small
from samekind import InputError
from samekind.evaluation import accuracy
from samekind.models import CASC, load
from samekind.models.blocks.spectral import spectral_clusters
from samekind.models.casc.estimator import _end_to_end
from samekind.models.casc.networks import TiedAutoencoder
from samekind.models.casc.segmenting import segmented
from samekind.models.casc.skip_gram import WordVectors


@pytest.fixture(scope="module")
def fitted():
    return small(CASC, steps=150, n_words=12).fit([*TEXTS, "", "的"])


def test_chinese_is_cut_into_words_in_either_script_and_stop_words_go():
    simple, traditional, english = segmented(
        ["我们的网络安全了", "我們的網絡安全了", "The Nets' safety"]
    )

    assert simple == traditional == ["网络安全"]
    assert english == ["nets", "safety"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_users_dictionary_and_stop_list_are_followed(tmp_path, encoding):
    (tmp_path / "words.txt").write_text("海河乳業 100 nz\r\n\r\nC++\r\nAI\r\n", encoding=encoding)
    text = "海河乳业发布新品, 用C++和AI; said the daily"

    plain = segmented([text])[0]
    own = segmented([text], tmp_path / "words.txt", ["發佈"])[0]

    assert plain[:3] == ["海河", "乳业", "发布"]
    assert own == ["海河乳业", "新品", "c++", "ai", "daily"]


def test_a_saved_model_has_its_word_lists_whole_in_it(tmp_path):
    (file := tmp_path / "words.txt").write_text("New York\n云计算 n\n", encoding="utf-8")
    small(CASC, dictionary=file, stop_words={"w1"}, word_epochs=1).fit(TEXTS).save(
        tmp_path / "m.npz"
    )
    file.unlink()

    assert load(tmp_path / "m.npz").words(["w1 new york 云计算 w2"]) == [
        ["new york", "云计算", "w2"]
    ]


def test_a_matrix_stacks_the_known_words_vectors_and_ends_in_zeros():
    lexicon = WordVectors(["a", "b"], np.array([[1.0, 2.0], [3.0, 4.0]]))

    matrices = lexicon.matrices(lexicon.positions([["b", "?", "a"], ["a"] * 9], 3))

    assert matrices.tolist() == [[[3, 4], [1, 2], [0, 0]], [[1, 2]] * 3]


def test_a_short_document_can_be_repeated_in_place_of_zeros():
    lexicon = WordVectors(["a", "b"], np.eye(2))

    assert lexicon.positions([["b", "?", "a"], []], 3, True).tolist() == [[1, 0, 1], [-1] * 3]


@pytest.mark.parametrize("size", [(12, 8), (7, 5)])
def test_the_papers_decoder_has_no_weights_but_the_encoders(size):
    network = TiedAutoencoder(size, 2, 3, np.random.default_rng(0))

    copy = network.decode(torch.ones(4, 3))
    copy.sum().backward()

    assert copy.shape == (4, *size)
    weights = {n: w for n, w in network.named_parameters() if w.ndim > 1 and "bias" not in n}
    assert [name.split(".")[0] for name in weights] == ["encoder"] * 3
    assert all(weight.grad.any() for weight in weights.values())


def test_the_papers_network_learns_on_given_word_vectors_and_is_saved(fitted, tmp_path):
    model = small(CASC, network="paper", n_words=12, steps=90).fit(TEXTS, pretrained=fitted)
    model.save(tmp_path / "m.npz")

    losses = [row["reconstruction"] for row in model.history_ if "reconstruction" in row]
    assert losses[-1] < 0.9 * losses[0]
    assert_array_equal(model.word_vectors_, fitted.word_vectors_)
    words = TEXTS[0].split()
    assert_allclose(load(tmp_path / "m.npz").reconstruct(words)[2], model.reconstruct(words)[2])
    with pytest.raises(InputError, match="Set dimensions=8"):
        CASC(3).fit(TEXTS, pretrained=fitted)


def test_only_one_batchs_matrices_are_made_at_a_time(monkeypatch):
    sizes, make = [], WordVectors.matrices
    monkeypatch.setattr(WordVectors, "matrices", lambda s, p: sizes.append(len(p)) or make(s, p))

    small(CASC, word_epochs=1).fit(TEXTS * 5)

    assert 0 < max(sizes) <= 128 < 5 * len(TEXTS)


def test_joined_batches_keep_their_words_and_have_few_different_lengths():
    random, lengths = np.random.default_rng(0), set()
    for _ in range(100):
        positions = random.integers(1000, size=(32, 256))
        positions[np.arange(256) >= random.integers(100, 256, size=(32, 1))] = -1

        (joined,) = _end_to_end(positions)

        assert_array_equal(joined[joined >= 0], positions[positions >= 0])
        assert np.mean(joined < 0) < 0.05
        lengths.add(len(joined))
    assert len(lengths) < 20


def test_a_words_nearest_are_of_its_topic(fitted):
    assert {int(word[1:]) % 3 for word in fitted.lexicon.nearest("w4", 8)} == {1}


def test_the_autoencoder_learns_to_rebuild_a_matrix(fitted):
    words, matrix, copy = fitted.reconstruct(["unknown", *fitted.words(TEXTS[:1])[0]])

    assert words == TEXTS[0].split()[:12]
    assert np.mean((copy - matrix) ** 2) < 0.5 * np.mean(matrix**2)


def test_a_code_does_not_depend_on_how_long_the_other_texts_of_its_batch_are(fitted):
    network = fitted.network_.eval()
    matrix = torch.from_numpy(fitted.word_vectors_[None, :5])

    tight, loose = (network.codes(torch.nn.functional.pad(matrix, (0, 0, 0, n))) for n in (2, 9))

    assert_allclose(tight.detach(), loose.detach(), atol=1e-6)
    assert_array_equal(*fitted.embedding_[-2:])  # two texts without a word


def test_spectral_clustering_parts_rings_that_k_means_cannot():
    points, ring = make_circles(400, factor=0.4, noise=0.04, random_state=0)

    assert accuracy(ring, spectral_clusters(points, 2, np.random.default_rng(0))) == 1
