"""Deep visual features of images, and altered copies of images."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from samekind import tasks
from samekind._util.arrays import Floats
from samekind._util.cache import digest
from samekind.errors import InputError
from samekind.features import hub
from samekind.features.vectors import vector_cache

NETWORK = "microsoft/resnet-50"
PIXELS = "pixels"
PIXELS_SIDE = 16
# The network was trained on 224 pixels a side. A thumbnail gains nothing from being blown up so
# far, and takes a twelfth of the time at the smaller size.
SIDE, THUMBNAIL_SIDE = 224, 64
# ImageNet's, by colour, as in the network's preprocessor_config.json.
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
BLOCK = 32
# The side of an occluding square, as a share of the image's.
OCCLUDED = 0.3
NOISE = 20.0
TINT = (0.7, 1.3)


def visual_features(images: Sequence[Callable[[], Image.Image]], network: str = NETWORK) -> Floats:
    """Return a vector per image. Each is given as a function, so that few are in memory at once.

    `network` is a ResNet's name or folder for transformers, or "pixels", which needs no download.
    """
    found = []
    for start in tasks.each(range(0, len(images), BLOCK), "Looking at the images"):
        block = [read() for read in images[start : start + BLOCK]]
        if network == PIXELS:
            found.append(_resized(block, PIXELS_SIDE).reshape(len(block), -1))
        else:
            found.append(_cached(block, network))
    return np.concatenate(found)


def _cached(images: list[Image.Image], network: str) -> Floats:
    keys = [digest(f"{image.size}".encode() + image.tobytes()) for image in images]
    with vector_cache(network, _weights(network)) as store:
        select = "SELECT key, vector FROM vectors WHERE key = ?"
        known = dict(row for key in keys for row in store.execute(select, [key]))
        new = [(key, image) for key, image in zip(keys, images, strict=True) if key not in known]
        for side in {_side(image) for _, image in new}:
            alike = {key: image for key, image in new if _side(image) == side}
            vectors = _pooled(_resized(list(alike.values()), side), network).astype("<f2")
            rows = [(key, vector.tobytes()) for key, vector in zip(alike, vectors, strict=True)]
            with store:
                store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, 0)", rows)
            known.update(rows)
    return np.array([np.frombuffer(known[key], "<f2") for key in keys], dtype=np.float32)


def _side(image: Image.Image) -> int:
    return SIDE if max(image.size) > THUMBNAIL_SIDE else THUMBNAIL_SIDE


def _resized(images: Sequence[Image.Image], side: int) -> Floats:
    squares = [image.resize((side, side), Image.Resampling.BICUBIC) for image in images]
    return ((np.array(squares) / 255 - MEAN) / DEVIATION).astype(np.float32)


def _pooled(pixels: Floats, network: str) -> Floats:
    import torch

    model = _load(network, _weights(network))
    with torch.no_grad():
        output = model(torch.from_numpy(pixels).permute(0, 3, 1, 2).to(model.device))
    return output.pooler_output.flatten(1).cpu().numpy()


def _weights(network: str) -> str:
    if hub.weights(network) is None:
        _load(network, "not downloaded")
    return hub.weights(network) or "unknown"


@cache
def _load(network: str, _weights: str) -> Any:
    import torch
    from transformers import ResNetForImageClassification

    def build(offline: bool) -> Any:
        return ResNetForImageClassification.from_pretrained(
            network, local_files_only=offline, output_loading_info=True
        )

    tasks.announce(f"Loading {network}, which is downloaded once")
    try:
        model, loading = hub.loaded(network, None, build)
    except Exception as error:  # the hub client, safetensors and torch share no error class
        raise InputError(
            f"The image network {network!r} could not be loaded ({str(error).splitlines()[0]:.200}"
            f'). Check the network connection, or set visual="{PIXELS}", which needs no download.'
        ) from error
    # transformers only logs this, and leaves the missing weights random.
    if any(
        key.startswith("resnet.") and "num_batches" not in key for key in loading["missing_keys"]
    ):
        raise InputError(
            f"{network!r} does not hold the weights of a ResNet for transformers, as timm's "
            f"models do not. Name one that does, such as {NETWORK!r}."
        )
    return model.resnet.eval().to("cuda" if torch.cuda.is_available() else "cpu")


def occluded(pixels: Floats, random: np.random.Generator) -> Floats:
    sides = np.maximum(1, np.round(OCCLUDED * np.array(pixels.shape[:2]))).astype(int)
    top, left = random.integers(pixels.shape[:2] - sides + 1)
    hidden = pixels.copy()
    hidden[top : top + sides[0], left : left + sides[1]] = pixels.mean(axis=(0, 1))
    return hidden


def noisy(pixels: Floats, random: np.random.Generator) -> Floats:
    return pixels + random.normal(0, NOISE, pixels.shape)


def tinted(pixels: Floats, random: np.random.Generator) -> Floats:
    return pixels * random.uniform(*TINT, size=3)


CHANGES = (occluded, noisy, tinted)


def altered(image: Image.Image, seed: Sequence[int]) -> Image.Image:
    """The paper's equation 1: one of the three changes, or a mixture of them."""
    random, pixels = np.random.default_rng(seed), np.asarray(image, dtype=np.float32)
    chosen = random.integers(1, 2 ** len(CHANGES))
    for i, change in enumerate(CHANGES):
        if chosen >> i & 1:
            pixels = change(pixels, random)
    return Image.fromarray(pixels.clip(0, 255).round().astype(np.uint8))
