"""Files of format 1. Those in formats/ were saved by release 0.1, from the data of topics.py."""

from pathlib import Path

import numpy as np

from models.topics import TOPIC, same_topic
from samekind import models
from samekind.evaluation import accuracy
from samekind.models.dascm.estimator import PLAIN

FORMATS = Path(__file__).with_name("formats")


def test_dascm_goes_on_with_the_questions_that_it_had_and_without_our_additions(tmp_path):
    models.load(FORMATS / "1_dascm.npz").save(tmp_path / "again.npz")

    for model in map(models.load, [FORMATS / "1_dascm.npz", tmp_path / "again.npz"]):
        assert model.get_params().items() >= PLAIN.items()
        assert (model.n_questions_, model.n_pairs_) == (19, 5)
        assert model.questions(3) == [(85, 12), (85, 32), (85, 75)]
        model.ask(same_topic, n_pairs=2)
        assert (model.retrain().n_rounds_, model.n_pairs_) == (1, 7)


def test_self_clustering_reclusters_and_has_no_structure():
    model = models.load(FORMATS / "1_self_clustering.npz").recluster()

    assert (model.n_clusters_, accuracy(TOPIC, model.labels_)) == (3, 1)
    assert np.isnan(model.structure_)
