import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from helpers import static_model
from samekind import InputError, Study, datasets
from samekind.evaluation import accuracy
from samekind.features import encoders, hub
from samekind.features.long_texts import later_pieces, text_vectors
from samekind.features.vectors import sentence_vectors

TEXTS = ["My parcel is late.", "The delivery has been delayed.", "I forgot my password."]


def test_paraphrases_are_closer_than_other_texts(english):
    vectors = sentence_vectors(TEXTS, english).vectors.astype(float)

    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]


def test_a_vector_does_not_depend_on_the_texts_encoded_with_it(english):
    encoder = encoders.load(english)

    alone, together = encoder.encode(TEXTS[:1]), encoder.encode([*TEXTS, "a long one " * 30])

    assert np.array_equal(alone.vectors[0], together.vectors[0])


@pytest.mark.parametrize("model", ["english", "multilingual"])
def test_only_texts_over_the_token_limit_count_as_cut(model, request):
    encoded = sentence_vectors(["car " * 126, "car " * 127], request.getfixturevalue(model))

    assert encoded.cut.tolist() == [False, True]


def test_cached_vectors_need_no_model(english, monkeypatch):
    first = sentence_vectors(TEXTS, english)
    monkeypatch.delattr(encoders, "load")

    assert np.array_equal(sentence_vectors(TEXTS[::-1], english).vectors, first.vectors[::-1])


@pytest.mark.parametrize("part", ["file", "vectors"])
def test_a_damaged_cache_is_named_and_the_next_try_recovers(english, tmp_path, monkeypatch, part):
    monkeypatch.setenv("SAMEKIND_CACHE", str(tmp_path))
    sentence_vectors(TEXTS, english)
    (file,) = tmp_path.glob("vectors/*")
    if part == "file":
        file.write_bytes(b"rubbish" * 1000)
    else:
        with closing(sqlite3.connect(file)) as cache, cache:
            cache.execute("UPDATE vectors SET vector = ?", [b"\xff" * 768])

    with pytest.raises(InputError, match=f"{file.name}.*damaged.*Try again"):
        sentence_vectors(TEXTS, english)
    assert sentence_vectors(TEXTS, english).vectors.shape == (3, 384)


def test_auto_reads_english_with_the_english_model(english, support):
    assert encoders.choose("auto", ["en"]) == english
    assert accuracy(support["label"], Study(support).labels) > 0.9


def test_auto_reads_chinese_with_the_multilingual_model(multilingual):
    sample = datasets.load("zh_sample")

    study = Study(sample.texts, n_clusters=5)

    assert accuracy(sample.labels, study.labels) > 0.9
    assert study.predict("The team won the football match") == study.predict(
        "球队赢得了足球比赛的冠军"
    )


def test_a_models_folder_is_an_encoder(english_for_torch, support):
    name = english_for_torch
    by_name = Study(support, n_clusters=6, encoder=name)

    study = Study(support, n_clusters=6, encoder=hub.snapshot(name, encoders.REVISIONS[name]))

    assert study.labels.tolist() == by_name.labels.tolist()


def test_with_no_network_and_no_model_the_error_names_tfidf(tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(TEXTS))
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(tmp_path),
        "SAMEKIND_CACHE": str(tmp_path),
    }
    command = [sys.executable, "-m", "samekind", "cluster", "in.txt", "-o", "out.csv"]

    def run(*more):
        return subprocess.run(
            [*command, *more],
            cwd=tmp_path,
            env=os.environ | offline,
            capture_output=True,
            text=True,
        )

    refused = run()
    assert refused.returncode == 2
    assert 'encoder="tfidf"' in refused.stderr
    assert not (tmp_path / "out.csv").exists()
    assert run("--encoder", "tfidf").returncode == 0


def test_the_english_model_for_a_gpu_gives_nearly_the_same_vectors(english, support, monkeypatch):
    """Where there is no GPU, torch's model runs on the CPU."""
    monkeypatch.setattr(encoders, "_has_gpu", lambda: True)
    texts = [*support["text"][:5], " ".join(support["text"])]
    few, many = (encoders.load(encoders.choose("auto", ["en"], n)) for n in (10, 10**6))

    ours, theirs = few.encode(texts), many.encode(texts)

    assert (type(few), type(many)) == (encoders.OnnxModel, encoders.SentenceModel)
    assert cosine_similarity(ours.vectors, theirs.vectors).diagonal().min() > 0.97
    assert ours.cut.tolist() == theirs.cut.tolist() == [False] * 5 + [True]


def test_only_english_by_a_built_in_model_has_a_second_encoder():
    assert encoders.second(encoders.ENGLISH, ["en"]) == "intfloat/e5-small-v2"
    assert encoders.second(encoders.MULTILINGUAL, ["de", "en"]) is None
    assert encoders.second("her/own-model", ["en"]) is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("intfloat/multilingual-e5-large", "query: "),
        ("/models/e5-base-v2", "query: "),
        ("/models/intfloat_e5-small-v2", "query: "),
        ("intfloat/multilingual-e5-large-instruct", ""),
        (encoders.MULTILINGUAL, ""),
    ],
)
def test_e5_models_get_their_prefix(name, expected):
    assert encoders.prefix(name) == expected


@pytest.mark.parametrize("model", ["second_english", "multilingual"])
def test_a_quantised_model_has_the_vectors_of_the_published_one(model, request, support):
    from sentence_transformers import SentenceTransformer

    name, texts = request.getfixturevalue(model), [*support["text"][::8], "汤是凉的 ", "Zu teuer!"]
    published = SentenceTransformer(name, revision=encoders.REVISIONS[name])
    theirs = published.encode([encoders.prefix(name) + t for t in texts], normalize_embeddings=True)

    ours = sentence_vectors(texts, name).vectors

    # Centred, since any two vectors of E5 have a high cosine.
    mean = theirs.mean(axis=0)
    assert cosine_similarity(ours - mean, theirs - mean).diagonal().min() > 0.97


@pytest.mark.parametrize("model", ["english", "multilingual"])
def test_a_vector_does_not_depend_on_the_texts_that_are_encoded_with_it(model, request, support):
    encoder, texts = encoders.load(request.getfixturevalue(model)), support["text"].tolist()

    together = encoder.encode(texts).vectors

    assert np.array_equal(together[::6], [encoder.encode([t]).vectors[0] for t in texts[::6]])


def test_the_second_encoder_reads_a_prefixed_and_bounded_text(second_english):
    from sentence_transformers import SentenceTransformer

    plain = SentenceTransformer(second_english, revision=encoders.REVISIONS[second_english])
    encoded = sentence_vectors(["The soup was cold", "word " * 200], second_english)
    with_prefix, without = plain.encode(["query: The soup was cold", "The soup was cold"])
    assert encoded.vectors[0] @ with_prefix > 0.995 > encoded.vectors[0] @ without
    assert encoded.cut.tolist() == [False, True]


def test_a_static_model_reads_a_text_whole(tmp_path):
    model = static_model(tmp_path, ["late kind"], seed=0)
    texts = ["late", "kind", "late " * 5000 + "kind " * 5000]

    late, kind, both = encoders.load(model).encode(texts).vectors

    assert both == pytest.approx((late + kind) / 2, abs=1e-3)


def test_a_folder_saved_again_gives_its_new_vectors_and_a_copy_has_the_same_weights(tmp_path):
    first = sentence_vectors(TEXTS, model := static_model(tmp_path / "a", TEXTS, seed=0))
    copy = str(shutil.copytree(model, tmp_path / "copy"))
    assert encoders.weights(copy) == encoders.weights(model)

    static_model(tmp_path / "a", TEXTS, seed=1)

    other = sentence_vectors(TEXTS, static_model(tmp_path / "b", TEXTS, seed=1))
    assert np.array_equal(sentence_vectors(TEXTS, model).vectors, other.vectors)
    assert not np.allclose(first.vectors, other.vectors)


@pytest.fixture
def downloaded(tmp_path, monkeypatch):
    """The folder of the model made/up in a cache of the hub, which is offline."""
    repository, commit = tmp_path / "cache" / "models--made--up", "a" * 40
    shutil.copytree(
        static_model(tmp_path / "hub", TEXTS, seed=0), repository / "snapshots" / commit
    )
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return repository / "snapshots" / commit


def test_a_damaged_download_is_refused_with_the_folder_to_delete(downloaded):
    (downloaded / "tokenizer.json").write_text("{ cut sh")

    with pytest.raises(InputError) as raised:
        encoders.load("made/up")

    assert f"delete {downloaded.parents[1]}." in str(raised.value)
    assert encoders.weights("made/up") == downloaded.name


def test_a_model_without_its_tokenizer_is_refused(english_for_torch, tmp_path):
    whole = hub.snapshot(english_for_torch, encoders.REVISIONS[english_for_torch])
    shutil.copytree(whole, tmp_path / "cut", ignore=shutil.ignore_patterns("*token*", "vocab.*"))

    with pytest.raises(InputError, match="could not be loaded"):
        encoders.load(str(tmp_path / "cut"))


def test_only_a_missing_file_makes_a_model_on_disk_ask_the_hub(downloaded):
    def build(offline):
        if offline:
            (downloaded / "modules.json").read_bytes()
        return "disk" if offline else "hub"

    def run_out_of_memory(offline):
        assert offline
        raise MemoryError

    assert hub.loaded("made/up", None, build) == "disk"
    with pytest.raises(MemoryError):
        hub.loaded("made/up", None, run_out_of_memory)
    (downloaded / "modules.json").unlink()
    assert hub.loaded("made/up", None, build) == "hub"


WHOLE_JOB = """
import os, sys

def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments, flush=True)
        os._exit(3)

sys.addaudithook(forbid)
from samekind import Study, datasets
from samekind.features import encoders

rows = datasets.load("support_sample").frame
rows.to_excel("in.xlsx")
study = Study("in.xlsx", path="s.samekind")
study.run(lambda left, right: False, budget=2)
study.export("out.xlsx"), study.report("out.html"), Study.open("s.samekind").predict("Too dear")
assert not {"numba", "pynndescent"} & set(sys.modules), "the first map would wait for these"
Study(rows[:20], encoder=encoders.MULTILINGUAL)
study.add_codebook("Topics", ["Price", "Delivery"]).next_text()
assert "torch" not in sys.modules or encoders._has_gpu()
assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"
"""


def test_a_whole_job_with_its_models_on_disk_opens_no_connection_and_needs_no_torch(
    english, multilingual, second_english, tmp_path
):
    """Python's sockets are watched. ONNX Runtime has its own, and is told by the environment."""
    ours = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    ours |= {"SAMEKIND_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"}

    subprocess.run([sys.executable, "-c", WHOLE_JOB], cwd=tmp_path, env=ours, check=True)


@pytest.mark.parametrize(
    ("languages", "model"), [(["en"], encoders.BEST_ENGLISH), (["de"], encoders.BEST_MULTILINGUAL)]
)
def test_quality_is_a_larger_pinned_model_for_the_language(languages, model):
    assert encoders.choose("quality", languages) == model
    assert model in encoders.REVISIONS


def test_the_end_of_a_long_text_counts_and_a_short_text_is_as_it_was(english):
    opening = "Thank you very much for taking the time to read this message today. " * 12
    texts = [opening + f"{text} " * 30 for text in TEXTS]

    heads, whole = (text_vectors([*texts, *TEXTS], english, most).vectors for most in (1, 4))

    assert np.array_equal(heads[0], heads[2])
    assert (cosine_similarity(whole[:3], whole[3:]).argmax(axis=1) == [0, 1, 2]).all()
    assert np.array_equal(whole[3:], heads[3:])


@pytest.mark.parametrize("text", ["word " * 200, "字" * 400, "x" * 10**6])
def test_a_text_is_read_in_a_bounded_number_of_pieces_up_to_its_end(text):
    pieces = later_pieces(text, 4)

    assert 1 <= len(pieces) <= 3
    assert text.endswith("".join(pieces))
