"""The data sets that samekind knows: built in, read from a folder, or fetched and checked."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pooch
from scipy import sparse

from samekind import tasks
from samekind._util.arguments import expanded
from samekind._util.bundled import bundled
from samekind._util.cache import cache_folder
from samekind.datasets import upstream
from samekind.datasets.dataset import Dataset
from samekind.datasets.scipy_docs import load_scipy_docs
from samekind.errors import InputError
from samekind.study import Study

EXAMPLE_OPEN_ENDS = ["What do you like?", "What could be better?"]


@dataclass(frozen=True)
class Public:
    """A public data set. With `parse`, it is downloaded; otherwise `where` gives its source."""

    credit: str
    parse: Callable[..., Dataset] | None = None
    where: str = ""


def _sample(name: str) -> Dataset:
    return Dataset(pd.read_csv(bundled("data") / f"{name}.csv", dtype=str))


def _read(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, keep_default_na=False)


def _survey(name: str) -> Dataset:
    return _with_themes(_read(bundled("data") / f"{name}.csv"))


def _with_themes(frame: pd.DataFrame) -> Dataset:
    themes: list[list[str]] = [cell.split("; ") if cell else [] for cell in frame["themes"]]
    return Dataset(frame.assign(themes=pd.Series(themes, dtype=object)))


def example_waves() -> list[Path]:
    """Return the files of the built-in example: a made-up, model-written survey in two waves."""
    return [bundled("data") / f"gym_{season}.csv" for season in ("spring", "autumn")]


def _example() -> Dataset:
    """Return both waves with a row for each response, and its themes."""
    wide = pd.concat([_read(file).assign(wave=file.name) for file in example_waves()])
    texts = wide.melt(list(wide.columns.drop(EXAMPLE_OPEN_ENDS)), None, "question", "text")
    themes = _read(bundled("data") / "gym_themes.csv").melt("id", None, "question", "themes")
    return _with_themes(texts.merge(themes))


def _digits() -> Dataset:
    from sklearn.datasets import load_digits

    digits = load_digits()
    return Dataset(pd.DataFrame({"label": digits.target}), digits.images)


_SAMPLE = "Model-written and model-labelled for samekind"
BUILT_IN: dict[str, tuple[str, Callable[[], Dataset]]] = {
    "scipy": ("The SciPy developers (BSD-3-Clause)", load_scipy_docs),
    "digits": ("E. Alpaydin and C. Kaynak, through scikit-learn", _digits),
    "gym_survey": (_SAMPLE, _example),
    "everyday": (_SAMPLE, partial(_sample, "everyday")),
    "grocery_survey": (_SAMPLE, partial(_survey, "grocery_survey")),
    "grocery_survey_may": (_SAMPLE, partial(_survey, "grocery_survey_may")),
    "support_sample": (_SAMPLE, partial(_sample, "support_sample")),
    "zh_sample": (_SAMPLE, partial(_sample, "zh_sample")),
}

_PLANETOID = "Sen et al., AI Magazine 2008; Yang, Cohen and Salakhutdinov, ICML 2016"
PUBLIC = {
    "20ng": Public("K. Lang, ICML 1995; J. Rennie", where="scikit-learn's fetch_20newsgroups"),
    "abstract_arxiv": Public(
        "arXiv and the papers' authors; a substitute for AMiner's Abstract set",
        where="github.com/mmcs-work/single-author-arxiv-cs (cs.NI, cs.DB and cs.GR)",
    ),
    "acm": Public("Wang et al., WWW 2019; Bo et al., WWW 2020", upstream.acm),
    "agnews": Public("A. Gulli; Zhang et al., NIPS 2015; Rakib et al., NLDB 2020", upstream.agnews),
    "anes_party": Public(
        "ANES Open Ended Coding Project (Krosnick, Berent and Lupia)",
        where="github.com/mxli417/co_benchmark (clean_data/dataset3.csv)",
    ),
    "anes_problems": Public(
        "ANES Open Ended Coding Project (Krosnick, Berent and Lupia)",
        where="github.com/mxli417/co_benchmark (clean_data/dataset6.csv)",
    ),
    "banking77": Public("Casanueva et al., NLP4ConvAI 2020 (CC BY 4.0)", upstream.banking77),
    "bbc": Public("Greene and Cunningham, ICML 2006; BBC", where="mlg.ucd.ie/datasets/bbc.html"),
    "citeseer": Public(_PLANETOID, upstream.citations),
    "clicks_manynames_zh": Public(
        "Silberer et al., LREC 2020; He et al., CoNLL 2023 (CC BY 4.0); a substitute for clicks",
        upstream.manynames,
    ),
    "clicks_movielens": Public(
        "Harper and Konstan, ACM TiiS 2015; a substitute for clicks",
        where="grouplens.org (the tags of MovieLens 10M)",
    ),
    "clinc150": Public("Larson et al., EMNLP 2019 (CC BY 3.0)", upstream.clinc150),
    "cora": Public(_PLANETOID, upstream.citations),
    "fabsa": Public(
        "Kontonatsios et al., Neurocomputing 2023", where="github.com/kontonag86/fabsa-dataset"
    ),
    "hotels": Public("M-ABSA, arXiv 2502.11824", where="github.com/swaggy66/M-ABSA (data/hotel)"),
    "mnist": Public("LeCun, Cortes and Burges", upstream.mnist),
    "nlupp_banking": Public(
        "Casanueva et al., Findings of NAACL 2022 (CC BY 4.0)",
        where="github.com/PolyAI-LDN/task-specific-datasets (nlupp/data)",
    ),
    "phones_vi": Public("Phan et al., KSEM 2021", where="github.com/LuongPhan/UIT-ViSFD"),
    "restaurants": Public(
        "Pontiki et al., SemEval 2014; Ganu et al., WebDB 2009",
        where="github.com/HSLCY/ABSA-BERT-pair (data/semeval2014)",
    ),
    "reuters_r8": Public("D. Lewis; A. Cardoso-Cachopo, 2007", upstream.reuters_r8),
    "stackoverflow": Public("Xu et al., NAACL VSM 2015; Kaggle", upstream.stackoverflow),
    "trec": Public("Li and Roth, COLING 2002", where="github.com/tmadhuri/TREC-HindiData"),
    "tweet": Public("Yin and Wang, ICDE 2016; Rakib et al., NLDB 2020", upstream.tweet),
    "urbansound8k": Public(
        "Salamon, Jacoby and Bello, ACM MM 2014",
        where="github.com/Ainlenisrikeerthi/Environmental-SoundScape-Classification",
    ),
    "xsid": Public(
        "van der Goot et al., NAACL 2021 (CC BY-SA 4.0)", where="github.com/mainlp/xsid"
    ),
    "zh_news": Public("Sogou Labs", where="github.com/HappyShadowWalker/ChineseTextClassify"),
    "zh_titles": Public("Sun Maosong et al., THUCTC, Tsinghua, 2016", upstream.zh_titles),
}


def names() -> list[str]:
    """Return the names that `load` takes, the built-in ones first."""
    return [*BUILT_IN, *PUBLIC]


def load(name: str) -> Dataset:
    """Return a data set: a built-in one, a file in the folder SAMEKIND_DATA, or a download."""
    if name in BUILT_IN:
        credit, build = BUILT_IN[name]
        return replace(build(), name=name, credit=credit)
    if name not in PUBLIC:
        raise InputError(f"There is no data set {name!r}. Choose one of: {', '.join(names())}.")
    return replace(_from_folder(name) or _download(name), name=name, credit=PUBLIC[name].credit)


def _from_folder(name: str) -> Dataset | None:
    if not (setting := os.environ.get("SAMEKIND_DATA")):
        return None
    folder = expanded(setting)
    if not folder.is_dir():
        raise InputError(f"SAMEKIND_DATA is {setting!r}, which is no folder. Correct or unset it.")
    if (table := folder / f"{name}.parquet").exists():
        return Dataset(pd.read_parquet(table))
    if not (archive := folder / f"{name}.npz").exists():
        return None
    with np.load(archive, allow_pickle=False) as arrays:
        if "indptr" in arrays:
            parts = (arrays["data"], arrays["indices"], arrays["indptr"])
            features = sparse.csr_array(parts, tuple(arrays["shape"]))
        else:
            features = arrays["images" if "images" in arrays else "features"]
        return Dataset(pd.DataFrame({"label": arrays["labels"]}), features, arrays.get("edges"))


def pinned_files() -> pd.DataFrame:
    """Return the dataset, url and sha256 of each download, in the order that parsers take them."""
    return pd.read_csv(bundled("data") / "upstream.csv")


def _download(name: str) -> Dataset:
    public = PUBLIC[name]
    by_hand = f"save it as {name}.parquet or {name}.npz in the folder that SAMEKIND_DATA names"
    if public.parse is None:
        raise InputError(
            f"{name!r} has no fixed address to fetch it from. Get it from {public.where}, and "
            f"{by_hand} (docs/data.md gives the layout)."
        )
    pinned = pinned_files().set_index("dataset").loc[[name]]
    fetch = partial(pooch.retrieve, path=cache_folder("datasets"), progressbar=sys.stderr.isatty())
    try:
        files = [
            tasks.waiting_for(f"Downloading {name}", partial(fetch, url, sha256))
            for url, sha256 in zip(pinned["url"], pinned["sha256"], strict=True)
        ]
    except (OSError, ValueError) as error:  # no connection; a wrong hash
        raise InputError(
            f"{name!r} could not be downloaded ({error}). Check the network and try again, or "
            f"{by_hand}."
        ) from error
    return public.parse(*map(Path, files))


def next_wave(study: Study) -> Path | None:
    """Return the file of the second wave, if this is a study of a built-in survey's first."""
    grocery = [bundled("data") / f"grocery_survey{ending}.csv" for ending in ("", "_may")]
    for first, second in (example_waves(), grocery):
        rows, own = pd.read_csv(first), study.corpus.frame
        if len(own) == len(rows) and str(rows["id"][0]) in map(str, own.iloc[0]):
            return second
    return None
