"""What every published method promises, tried on each of them."""

import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from models.topics import TOPIC, WORDS, input_of, same_topic, small
from samekind import InputError, models
from samekind.evaluation import accuracy


@pytest.fixture(params=models.EVERY_METHOD, ids=lambda method: method.__name__, scope="module")
def method(request):
    return request.param


def of_matrices(*more):
    return pytest.mark.parametrize("method", [*models.METHODS, *more], scope="module")


def fit(model, matrix=None, **more):
    matrix = input_of(model) if matrix is None else matrix
    return model.fit(matrix, **{"answerer": same_topic} | more if asks(model) else more)


def asks(model):
    return "answerer" in model.takes


@pytest.fixture(scope="module")
def fitted(method):
    return fit(small(method))


@pytest.fixture(scope="module")
def refitted(method):
    """A second fit under the same seed, with all that was given to it and heard from it."""
    original = input_of(method())
    given = original.astype(np.float32) if hasattr(original, "astype") else list(original)
    heard, random_state = [], torch.get_rng_state()
    model = fit(small(method), given, callback=heard.append)
    kept_random_state = torch.equal(torch.get_rng_state(), random_state)
    return SimpleNamespace(model=model, given=given, heard=heard, kept=kept_random_state)


def test_it_finds_plain_topics(fitted):
    assert accuracy(TOPIC, fitted.labels_) > 0.9
    assert fitted.embedding_.shape == (len(TOPIC), getattr(fitted, "layers", [8])[-1])
    assert not fitted.stopped_


def test_a_seed_repeats_it_and_another_does_not(fitted, refitted):
    assert_array_equal(refitted.model.embedding_, fitted.embedding_)
    other = fit(clone(fitted).set_params(random_state=1))
    assert not np.allclose(other.embedding_, fitted.embedding_)


@of_matrices(models.SelfClustering)
@pytest.mark.parametrize("form", [sparse.csr_array.toarray, sparse.coo_matrix])
def test_the_form_of_the_matrix_makes_no_difference(fitted, form):
    assert_array_equal(fit(clone(fitted), form(WORDS)).embedding_, fitted.embedding_)


@of_matrices()
def test_it_clusters_dense_signed_vectors(method):
    points = np.eye(8)[TOPIC] - 0.3 + np.random.default_rng(0).normal(0, 0.05, (len(TOPIC), 8))

    assert accuracy(TOPIC, fit(small(method), points).labels_) > 0.9


def test_it_changes_neither_its_input_nor_the_global_random_state(method, refitted):
    inputs = (refitted.given, input_of(method()))

    assert_array_equal(*(x.toarray() if sparse.issparse(x) else x for x in inputs))
    assert refitted.kept


def test_it_ends_a_pipeline_and_never_reads_y(fitted):
    pipeline = make_pipeline(FunctionTransformer(), clone(fitted))
    given = {f"{pipeline.steps[-1][0]}__answerer": same_topic} if asks(fitted) else {}

    assert_array_equal(pipeline.fit_predict(input_of(fitted), TOPIC, **given), fitted.labels_)


def test_the_callback_hears_of_every_epoch(fitted, refitted):
    heard = refitted.heard

    assert [epoch.as_row() for epoch in heard] == fitted.history_
    assert len(heard) > 5
    assert all(1 <= epoch.number <= epoch.n_epochs for epoch in heard)
    assert heard[0].losses


def test_the_callback_stops_it_and_there_are_clusters_all_the_same(method):
    model = fit(small(method), callback=lambda epoch: epoch.number == 2)

    assert model.stopped_
    assert len(model.history_) == 2
    assert set(model.labels_) == {0, 1, 2}


def test_it_is_saved_without_pickle_and_loaded_whole(fitted, tmp_path):
    fitted.save(tmp_path / "model.npz")
    loaded = models.load(tmp_path / "model.npz")

    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        assert all(arrays[name].dtype != object for name in arrays)
    assert type(loaded) is type(fitted)
    assert (loaded.get_params(), loaded.history_) == (fitted.get_params(), fitted.history_)
    assert_array_equal(loaded.labels_, fitted.labels_)
    torch.testing.assert_close(loaded.network_.state_dict(), fitted.network_.state_dict())
    if hasattr(fitted, "predict"):
        assert_array_equal(loaded.predict(WORDS[:7]), fitted.labels_[:7])


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_it_trains_on_a_gpu_and_is_loaded_on_the_cpu(method, tmp_path):
    model = fit(small(method, device="cuda"))
    model.save(tmp_path / "model.npz")

    assert next(model.network_.parameters()).is_cuda
    assert accuracy(TOPIC, models.load(tmp_path / "model.npz", "cpu").labels_) > 0.9


@of_matrices()
@pytest.mark.parametrize(
    ("settings", "matrix", "message"),
    [
        ({}, ["a text", "another"], "bag_of_words"),
        ({}, np.full((9, 4), np.nan), "finite numbers"),
        ({}, WORDS[:2], "too few for n_clusters=3"),
        ({"n_clusters": 2.5}, WORDS, "n_clusters is 2.5"),
        ({"layers": ()}, WORDS, "the width of each layer"),
        ({"device": "abacus"}, WORDS, "Use 'auto' or 'cpu'"),
    ],
)
def test_bad_input_is_refused_with_the_way_out(method, settings, matrix, message):
    with pytest.raises(InputError, match=message):
        fit(small(method, **settings), matrix)


@pytest.mark.parametrize(
    ("method", "settings", "given", "message"),
    [
        (models.CASC, {}, WORDS, "CASC reads texts"),
        (models.CASC, {}, "one text", "CASC reads texts"),
        (models.CASC, {}, ["的 了", "the", "and"], "no words but stop words"),
        (models.CASC, {"dictionary": [1]}, None, "a list of words"),
        (models.CASC, {"stop_words": "no such file"}, None, "There is no word list"),
        (models.CJWLE, {}, WORDS, "click maps or grey images"),
        (models.CJWLE, {"kernel_size": 4}, None, "an odd number"),
        (models.JULE, {}, np.full((9, 4, 4), np.nan), "finite numbers"),
        (models.DEPICT, {}, np.ones((2, 4, 4)), "too few for n_clusters=3"),
        (models.SelfClustering, {}, WORDS[:5], "Give at least 12"),
        (models.SelfClustering, {"min_clusters": 8}, None, "more than min_clusters"),
        (models.SelfClustering, {"criteria": ()}, None, "one or more of 'BIC'"),
        (models.DCISR, {"lambda1": 1.5}, None, "from 0 to 1"),
    ],
)
def test_so_is_what_only_one_method_cannot_use(method, settings, given, message):
    with pytest.raises(InputError, match=message):
        fit(small(method, **settings), given)


def test_before_fit_it_cannot_be_saved(method, tmp_path):
    with pytest.raises(NotFittedError, match="Call fit first"):
        small(method).save(tmp_path / "model.npz")


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "text.npz").write_text("not a model")
    np.savez(tmp_path / "pickled.npz", samekind=np.array([{}], dtype=object))
    zipfile.ZipFile(tmp_path / "empty.npz", "w").close()

    for file in tmp_path.iterdir():
        with pytest.raises(InputError, match="not a samekind model"):
            models.load(file)
