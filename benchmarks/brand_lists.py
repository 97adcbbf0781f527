"""Simulated answers that list misspelt brands, coded from the names alone.

    python benchmarks/brand_lists.py            # the held-out lists, which are reported
    python benchmarks/brand_lists.py --tuning   # the lists that the constants were set on

The two share no market, no generator of mistakes and no filler. All the lists and misspellings
here are model-written. docs/results.md gives the method and the figures.
"""

import argparse
import random
import re
import string
import unicodedata
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from sklearn.metrics import f1_score

import runs
from samekind import InputWarning, Study

N_ANSWERS, N_SEEDS, N_CODES = 800, 3, 50
# The share of mentions that are misspelt, and the share of answers with other words.
MISSPELT, WORDY = 0.3, 0.25
# Each name outside the frame is as common as the frame's name of this rank.
OUTSIDE_RANK = 12


@dataclass(frozen=True)
class Market:
    """Names are separated by commas, the commonest first. "=" adds a way that people write one."""

    frame: str
    outside: str

    @property
    def names(self) -> list[str]:
        return [own.split("=")[0] for own in self.frame.split(", ")]


@dataclass(frozen=True)
class Writer:
    misspell: Callable[[list[str], random.Random], str]
    separators: list[str]
    #: Ways to wrap a list in other words.
    wordings: list[str]


def random_edits(forms: list[str], draw: random.Random) -> str:
    """Insert, delete, replace or exchange letters at random."""
    word = forms[0]
    for _ in range(1 + (len(word) > 7 and draw.random() < 0.3) if len(word) > 3 else 0):
        i, letter = draw.randrange(len(word) - 1), draw.choice(string.ascii_lowercase)
        middle = draw.choice([letter + word[i : i + 2], word[i + 1], word[i] + letter])
        word = word[:i] + draw.choice([middle] * 3 + [word[i + 1] + word[i]]) + word[i + 2 :]
    return word


KEYS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
BESIDE = {
    key: row[max(i - 1, 0) : i] + row[i + 1 : i + 2] for row in KEYS for i, key in enumerate(row)
}


def human_slips(forms: list[str], draw: random.Random) -> str:
    """Use a written-out misspelling or nickname, or slip as a typist does."""
    if forms[1:] and draw.random() < 0.5:
        return draw.choice(forms[1:])
    word = unicodedata.normalize("NFKD", forms[0]).encode("ascii", "ignore").decode().lower()
    i = draw.randrange(len(word))
    return draw.choice(
        [
            word[:i] + draw.choice(BESIDE.get(word[i], word[i])) + word[i + 1 :],
            word[:i] + word[i] + word[i:],
            word[0] + re.sub("[aeiou]", "", word[1:], count=1),
            word[0] + re.sub("[aeiou]", draw.choice("aeiou"), word[1:], count=1),
            re.sub(r"\W", "", word),
            word[:-1] if word[-1] == "s" else word + "s",
        ]
    )


TUNING = {
    "Soft drinks": Market(
        "Coke, Pepsi, Fanta, Sprite, Dr Pepper, Diet Coke, Pepsi Max, 7UP, Red Bull, Mountain Dew, "
        "Schweppes, Tango, Lucozade, Monster",
        "Irn Bru, Vimto, Ribena, Oasis, Lilt, Rubicon",
    ),
    "Phones": Market(
        "Apple, Samsung, Huawei, Google, Nokia, Sony, LG, Xiaomi, Motorola, OnePlus, Oppo, HTC, "
        "BlackBerry, Honor",
        "Vivo, Alcatel, Doro, Realme, Asus, Poco",
    ),
}
HELD_OUT = {
    "Shops": Market(
        "Tesco=tescos=tesko, Sainsbury's=sainsberys=sainsbrys=sainos, Asda=azda, Aldi=aldis=aldy, "
        "Lidl=liddle=lidel=lidle, Morrisons=morisons=morrissons, Marks & Spencer=m&s=marks and "
        "sparks=marks n spencers, Waitrose=waitros=weightrose, Co-op=coop=the co op, Iceland=ice "
        "land, H&M=h and m=hm, Tesco Express=tesco xpress, B&Q=b and q=bnq, "
        "Primark=primarks=primani",
        "Spar, Costco, Ocado, Budgens, B&M, Farmfoods, Poundland",
    ),
    "Cars": Market(
        "Ford=fords, Toyota=toyata=toyoda, Volkswagen=volkswagon=vw=wolksvagen, BMW=bwm=beemer, "
        "Mercedes-Benz=mercedes=mercades=merc, Audi=audy=oudi, Peugeot=pugeot=peugot=pergeot, "
        "Hyundai=hundai=hyundi=hiunday, Kia=kea, Citroën=citreon=citron, Škoda=scoda, Land "
        "Rover=landrover, Range Rover=rangerover, Porsche=porshe=porsh",
        "Honda, Mazda, Fiat, Volvo, Seat, Dacia, Rover",
    ),
    "Apps": Market(
        "YouTube=you tube=utube=yt, Facebook=face book=fb=facbook, Instagram=insta=instergram, "
        "TikTok=tic toc=tick tock, WhatsApp=whats app=watsap=whatsup, Netflix=netflicks=netflex, "
        "Snapchat=snap chat=snap, Spotify=spotafy, YouTube Music=you tube music, Amazon "
        "Prime=amazon prim=prime, Disney+=disney plus=disney, Pinterest=pintrest, X, "
        "LinkedIn=linked in=linkdin",
        "Reddit, Twitch, Telegram, Discord, Tinder, FaceTime, Shopify",
    ),
}
TUNING_WRITER = Writer(
    random_edits,
    [", ", ", ", " ", " and ", "/"],
    ["I like {}", "{} I guess", "mostly {}", "{}, that is it", "we buy {} for the kids"],
)
HELD_OUT_WRITER = Writer(
    human_slips,
    [", ", ", ", ",", " ", " ", "; ", " & ", ". ", " - ", "\n"],
    [
        "{} etc",
        "erm {} cant think of any more",
        "probably {}",
        "{} and a few local ones",
        "The main ones would be {}.",
        "{} but my wife prefers the cheaper sort",
        "only know {} sorry",
        "{}, forgot the name of the other one",
    ],
)


def simulated(market: Market, writer: Writer, seed: int) -> tuple[list[str], list[list[str]]]:
    """Return the answers, and the frame's names that each gives, in its order."""
    draw, n_names = random.Random(seed), len(market.names)
    brands = [own.split("=") for own in f"{market.frame}, {market.outside}".split(", ")]
    weights = [1 / (2 + (i if i < n_names else OUTSIDE_RANK)) for i in range(len(brands))]
    answers, truth = [], []
    for _ in range(N_ANSWERS):
        named = list(dict.fromkeys(draw.choices(range(len(brands)), weights, k=draw.randint(1, 5))))
        typed = [
            writer.misspell(brands[i], draw) if draw.random() < MISSPELT else brands[i][0]
            for i in named
        ]
        text = draw.choice(writer.separators).join(typed)
        text = draw.choice(writer.wordings).format(text) if draw.random() < WORDY else text
        answers.append(draw.choice([str, str.lower, str.lower, str.upper])(text))
        truth.append([brands[i][0] for i in named if i < n_names])
    return answers, truth


def measure(market: Market, writer: Writer, seed: int) -> dict[str, float]:
    answers, named = simulated(market, writer, seed)
    truth = [[name in own for name in market.names] for own in named]
    study = Study(pd.DataFrame({"text": answers}), "text", random_state=seed)
    book = study.add_codebook("Brands", market.names)
    by_meaning = study.add_codebook("By meaning", market.names, names=False)
    first = study.to_frame().get("Brands first mention", pd.Series("", range(len(answers))))
    drafted = study.propose_names()["name"].str.casefold().str.replace(r"\W", "", regex=True)
    known = f"{market.frame}, {market.outside}".casefold().split(", ")
    forms = [{re.sub(r"\W", "", form) for form in own.split("=")} for own in known]
    scores = {
        "Taken for names": book.is_names,
        "By meaning": f1_score(truth, by_meaning.table, average="micro"),
        "0 codes": f1_score(truth, book.table, average="micro"),
        "First mention": (first == ["".join(own[:1]) for own in named]).mean(),
        "Names drafted": sum(not own.isdisjoint(drafted) for own in forms) / len(forms),
        "Draft's precision": sum(not own.isdisjoint(drafted) for own in forms) / len(drafted),
    }
    for _ in range(N_CODES):
        book.code(row := book.next_text().row, named[row])
    scores[f"{N_CODES} codes"] = f1_score(truth, book.table, average="micro")
    return {name: 100 * score for name, score in scores.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    is_tuning = parser.parse_args().tuning
    markets, writer = (TUNING, TUNING_WRITER) if is_tuning else (HELD_OUT, HELD_OUT_WRITER)
    warnings.simplefilter("ignore", InputWarning)
    results = pd.DataFrame(
        {"market": name, "seed": seed, **measure(market, writer, seed)}
        for name, market in markets.items()
        for seed in range(N_SEEDS)
    )
    table = results.drop(columns="seed").groupby("market", sort=False).mean()
    table.loc["**Mean**"] = table.mean()
    table.loc["SD between seeds"] = results.drop(columns="market").groupby("seed").mean().std()
    print(runs.markdown(table))
