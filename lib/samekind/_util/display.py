"""Colours and shortened texts, for figures and reports alike. It loads no plotting library."""

# The first ones are from Okabe and Ito's and Paul Tol's sets for colour-blind readers.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#AA4499"),
    *("#44AA99", "#882255", "#6F63C4", "#DDCC77", "#117733", "#EE8866", "#8C6D4F", "#99CCDD"),
    *("#CC3355", "#8899AA", "#AACC44", "#C5A3E8"),
)
PALE = "#C4C4C4"


def colour(group: int) -> str:
    """Return a group's colour. Negative numbers, for texts outside the groups, get grey."""
    return PALE if group < 0 else PALETTE[group % len(PALETTE)]


def cut(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"
