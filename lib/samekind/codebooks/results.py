"""A codebook as `Results`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np

from samekind._util.display import colour
from samekind.codebooks import frames, quotes
from samekind.codebooks.drafting import GENERAL
from samekind.codebooks.final import FinalThemes
from samekind.codebooks.learning import CodedTexts
from samekind.codebooks.names import order
from samekind.codebooks.state import GROUPS, BookState
from samekind.codebooks.tones import Tones
from samekind.codebooks.tree import path_of
from samekind.deliver.respondents import Respondents
from samekind.deliver.results import Category, Errors, Results, last_wave
from samekind.errors import InputError, count, some
from samekind.groups.names import namer_of

FIRST_MENTIONS = (
    "Each respondent counts for the first of the codebook's names that they gave. An audit does "
    "not check the order."
)
#: The sentiments' colours, by their first names.
TONES = {"positive": "#2e8b7a", "negative": "#c8553d", "mixed": "#e0b04a", "neutral": "#8899aa"}


def results(
    final: FinalThemes,
    tones: Callable[[], Tones] | None,
    respondents: Respondents,
    method: Mapping[str, str],
    group_names: Collection[str],
    vetoed: Collection[int],
) -> Results:
    """Return a codebook's results.

    Args:
        final: The codebook.
        tones: Returns the sentiment of its themes, if the study codes sentiment.
        respondents: Whom to count, for some of the codebook's open-ends.
        method: How the texts were read.
        group_names: The names that the user gave to groups.
        vetoed: The texts that must not be quoted.
    """
    coded, book, holders = final.coded, final.coded.book, respondents.holders
    has_none = coded.answered & ~final.decisions.any(axis=1)
    return Results(
        title=book.name,
        kind="sentiment" if book.is_sentiment else "theme",
        respondents=respondents,
        categories=categories(book),
        holds=holders.any(final.decisions),
        answered=holders.any(coded.answered),
        set_aside=holders.any(coded.aside),
        several=book.several or bool((holders.sizes > 1).any()),
        method={
            **method,
            "Coded": _who_coded(coded),
            **_about_matches(coded, respondents),
            **_about_waves(coded, respondents),
        },
        quotes=partial(
            quotes.quotes, coded, respondents.in_scope, final.decisions, vetoed, tones=tones
        ),
        misfits=partial(last_wave, respondents, lambda texts: texts[has_none[texts]]),
        revealing_names=partial(_revealing_names, coded, group_names),
        errors=cache(partial(final.errors, holders)),
        sentiments=None if tones is None else cache(lambda: tones().of_holders(holders)),
        frame=frames.themes_file(book.tree),
    )


def of_first_mentions(final: FinalThemes, whole: Results) -> Results:
    """Return the results of a list of names with each respondent's first mention alone."""
    if not final.coded.book.is_names:
        raise InputError(
            f"“{whole.title}” is no list of names, so it has no order of mention.",
            "not_names",
            way_out="Begin a codebook with names=True.",
        )
    holds = order.first_mentions(final.coded, final.decisions, whole.respondents.holders)
    return replace(
        whole,
        holds=holds,
        several=False,
        errors=cache(lambda: [Errors.none(holds)]),
        sentiments=None,
    )


def categories(book: BookState) -> list[Category]:
    """Return the themes in the tree's order. A theme keeps its colour as others are added."""
    tree, tones = book.tree, TONES if book.is_sentiment else {}
    position = {id: i for i, id in enumerate(tree.full_names)}
    by_age = {id: i for i, id in enumerate(id for id in book.since if id in tree.learnt_set)}
    return [
        Category(
            tree.full_names[theme.id],
            tones.get(book.first_names.get(theme.id, ""), colour(by_age.get(theme.id, -1))),
            theme.description,
            tuple(position[id] for id in tree.above(theme.id)[:0:-1]),
            theme.bare,
        )
        for theme in tree
    ]


def _who_coded(coded: CodedTexts) -> str:
    book, copies, coders = coded.book, coded.embedded.corpus.copies, []
    corpus, manual = coded.embedded.corpus, book.manual_codes.items()
    unit = "passage" if corpus.is_cut else "response"
    for by_program, how in [(False, "by hand"), (True, "by a program")]:
        if whole := [text for text, code in manual if code.whole and code.by_program == by_program]:
            n_rows = count(int(copies[whole].sum()), unit)
            coders.append(f"{count(len(whole), 'distinct text')} ({n_rows}) {how}")
    if n_reviewed := sum(not code.whole for _, code in manual):
        coders.append(f"{n_reviewed:,} for single themes")
    coders += [f"{len(book.codes[name]):,} by {name}" for name in book.other_authors]
    n_open = sum(code.whole and coded.coders[text] != code.coder for text, code in manual)
    later = f" In {count(n_open, 'coded text')}, the model decided the themes added later."
    kind = "several themes, so shares need not add up to 100%" if book.several else "one theme"
    rest = f"{some(coders)}, and the rest" if coders else "All texts"
    once = " A respondent counts once for each theme in any of their texts." * (
        corpus.is_cut or bool(corpus.open_ends[1:])
    )
    return f"{rest} by the model.{later * bool(n_open)} A text may have {kind}.{once}"


def _about_matches(coded: CodedTexts, respondents: Respondents) -> dict[str, str]:
    """Return the method's lines about names and rules."""
    said, tree = {}, coded.book.tree
    if coded.book.is_names:
        said["Names"] = "The model finds these names by their spelling, and allows for mistakes."
    if tree.has_rules:
        n_texts = int(np.sum(coded.by_rule & respondents.in_scope))
        themes = some(f"“{tree.full_names[theme.id]}”" for theme in tree if theme.rule)
        said["Rules"] = (
            f"Saved searches for {themes} decided a theme in {count(n_texts, 'distinct text')}, in "
            "place of the model. No audit changes those."
        )
    return said


def _about_waves(coded: CodedTexts, respondents: Respondents) -> dict[str, str]:
    if not coded.book.kept:
        return {}
    kept = np.unique(respondents.wave[coded.arrivals < coded.book.kept_before])
    names = some(f"“{respondents.waves[wave]}”" for wave in kept)
    said = "are as they were when the next wave was added, but for later codes and edits."
    return {"Waves": f"The themes in {names} {said}"} if names else {}


def _revealing_names(coded: CodedTexts, group_names: Collection[str]) -> dict[str, str]:
    """Return a neutral name for each theme whose automatic name may identify a respondent."""
    book, given = coded.book, {part for name in group_names for part in path_of(name)}
    if GROUPS not in book.codes:
        return {}
    namer, n_rows = namer_of(coded.embedded), coded.embedded.corpus.copies @ coded.all.decisions
    return {
        theme.name: f"Theme {i + 1}"
        for i, theme in enumerate(book.tree)
        if theme.name == book.first_names.get(theme.id)
        and theme.name not in given
        and namer.reveals(theme.name.replace(GENERAL, ""), n_rows[i])
    }
