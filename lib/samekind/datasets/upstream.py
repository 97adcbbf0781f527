"""Parse public data sets from the files in which their makers or keepers publish them."""

import ast
import gzip
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from samekind.corpus.links import each_link_once
from samekind.datasets.dataset import Dataset

_AGNEWS = ("World", "Sports", "Business", "Sci/Tech")
_STACKOVERFLOW = (
    "wordpress oracle svn apache excel matlab visual-studio cocoa osx bash spring hibernate "
    "scala sharepoint ajax qt drupal linq haskell magento"
)


def _lines(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def _label_then_text(file: Path) -> pd.DataFrame:
    rows = [line.split("\t", 1) for line in _lines(file)]
    return pd.DataFrame(rows, columns=["label", "text"])[["text", "label"]]


def banking77(train: Path, test: Path) -> Dataset:
    parts = [pd.read_csv(train).assign(split="train"), pd.read_csv(test).assign(split="test")]
    return Dataset(pd.concat(parts, ignore_index=True).rename(columns={"category": "label"}))


def clinc150(queries: Path, domains: Path) -> Dataset:
    splits, intents = (json.loads(file.read_bytes()) for file in (queries, domains))
    domain_of = {intent: domain for domain in intents for intent in intents[domain]}
    rows = [
        (text, intent, domain_of[intent], split)
        for split in ("train", "val", "test")
        for text, intent in splits[split]
    ]
    return Dataset(pd.DataFrame(rows, columns=["text", "label", "domain", "split"]))


def stackoverflow(titles: Path, numbers: Path) -> Dataset:
    tags = _STACKOVERFLOW.split()
    labels = [tags[int(number) - 1] for number in _lines(numbers)]
    return Dataset(pd.DataFrame({"text": _lines(titles), "label": labels}))


def agnews(file: Path) -> Dataset:
    frame = _label_then_text(file)
    numbers = frame["label"].astype(int)
    return Dataset(frame.assign(label=[_AGNEWS[n - 1] for n in numbers], label_id=numbers))


def tweet(file: Path) -> Dataset:
    return Dataset(_label_then_text(file))


def zh_titles(titles: Path, classes: Path) -> Dataset:
    names = _lines(classes)
    rows = [line.rsplit("\t", 1) for line in _lines(titles)]
    return Dataset(pd.DataFrame([{"text": text, "label": names[int(n)]} for text, n in rows]))


def reuters_r8(train: Path, test: Path) -> Dataset:
    parts = [
        _label_then_text(train).assign(split="train"),
        _label_then_text(test).assign(split="test"),
    ]
    return Dataset(pd.concat(parts, ignore_index=True))


def mnist(images: Path, labels: Path) -> Dataset:
    # An IDX file starts with four bytes of type and four for each dimension.
    pixels = np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16)
    digits = np.frombuffer(gzip.decompress(labels.read_bytes()), np.uint8, offset=8)
    return Dataset(pd.DataFrame({"label": digits}), pixels.reshape(-1, 28, 28).copy())


def citations(archive: Path) -> Dataset:
    with np.load(archive, allow_pickle=False) as arrays:
        part = {name.rpartition("_")[2]: arrays[name] for name in arrays if "_" in name}
    links = each_link_once(np.argwhere(part["adj"]))
    return Dataset(pd.DataFrame({"label": part["label"]}), sparse.csr_array(part["feat"]), links)


def acm(archive: Path) -> Dataset:
    with zipfile.ZipFile(archive) as files:
        counts, labels, links = (
            np.loadtxt(files.read(f"acm/{name}").decode().splitlines(), dtype=np.int32)
            for name in ("acm.feature", "acm.label", "acm_PAP.edge")
        )
    features = sparse.csr_array(counts, dtype=np.float32)
    return Dataset(pd.DataFrame({"label": labels}), features, each_link_once(links))


def manynames(file: Path) -> Dataset:
    rows = [
        (item["vg_object_id"], name, n, item["vg_obj_name"], item["vg_synset"], item["vg_domain"])
        for item in pd.read_csv(file, sep="\t", dtype=str).to_dict("records")
        for name, n in ast.literal_eval(item["responses"]).items()
    ]
    columns = ["item", "query", "clicks", "label", "synset", "domain"]
    return Dataset(pd.DataFrame(rows, columns=columns))
