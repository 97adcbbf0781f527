import os

import numpy as np
import pytest
from PIL import Image

from samekind import InputError
from samekind._util.arrays import unit
from samekind.papers.cjwle import visual


def stripes(upright, width):
    pattern = np.tile((np.arange(48) // width % 2 * 255).astype(np.uint8), (48, 1))
    return Image.fromarray(pattern if upright else pattern.T).convert("RGB")


def test_the_network_sees_what_pixels_do_not_and_is_not_asked_twice(monkeypatch):
    readers = [lambda how=how: stripes(*how) for how in [(True, 3), (True, 4), (False, 3)]]
    try:
        found = visual.visual_features(readers)
    except InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"needs a model that could not be downloaded: {error}")
    upright, wider, lying = unit(found)

    assert found.shape == (3, 2048)
    assert upright @ wider > upright @ lying
    monkeypatch.delattr(visual, "_pooled")
    assert np.array_equal(visual.visual_features(readers[::-1]), found[::-1])


def test_a_network_that_cannot_be_loaded_names_the_way_out(tmp_path):
    with pytest.raises(InputError, match='set visual="pixels"'):
        visual.visual_features([lambda: stripes(True, 3)], str(tmp_path))


def test_each_change_does_what_it_says():
    random, pixels = np.random.default_rng(0), np.asarray(stripes(True, 3), dtype=np.float32)

    assert (visual.occluded(pixels, random) != pixels).mean() == pytest.approx(14**2 / 48**2)
    assert (visual.noisy(pixels, random) - pixels).std() == pytest.approx(20, abs=1)
    assert len(np.unique(visual.tinted(pixels, random))) == 4  # black, and one level per colour


def test_a_copy_differs_from_its_original_and_repeats_under_a_seed():
    image = stripes(True, 3)

    copies = [visual.altered(image, [0, number]).tobytes() for number in (1, 1, 2)]

    assert copies[0] == copies[1] != copies[2] != image.tobytes()


def test_a_network_whose_weights_are_another_models_is_refused(tmp_path):
    import torch
    from safetensors.torch import save_file
    from transformers import ResNetConfig

    ResNetConfig(hidden_sizes=[8], depths=[1]).save_pretrained(tmp_path)
    save_file({"conv1.weight": torch.zeros(1)}, tmp_path / "model.safetensors")

    with pytest.raises(InputError, match="does not hold the weights of a ResNet"):
        visual.visual_features([lambda: stripes(True, 3)], str(tmp_path))
