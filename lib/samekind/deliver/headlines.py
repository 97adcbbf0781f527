"""The page of findings: plain sentences, made by rule from the significant results.

A figure on a low base is never a finding.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from samekind.deliver import banner, grids, shares
from samekind.deliver.banner import HIGHER, LOW_BASE
from samekind.deliver.document import Chapter, Document
from samekind.deliver.grids import MEAN, PERCENT, WHOLE_CHANGE
from samekind.deliver.ratings import ASSOCIATION
from samekind.errors import and_list, count

# The number of largest themes that are named, and the most sentences of any other topic.
N_LARGEST, N_SENTENCES = 3, 4


class Headline(NamedTuple):
    sentence: str
    base: str
    #: Orders the sentences of one topic, the greatest first.
    strength: float = 0
    #: The open-end and the codebook that it is about, if there are several.
    question: str = ""


class Topic(NamedTuple):
    heading: str
    headlines: list[Headline]
    #: A caution, or why there is no finding.
    note: str = ""


def topics(document: Document) -> list[Topic]:
    chapters = [own for own in document.chapters if not own.is_summary]
    sound = [own for own in chapters if not own.findings.is_low]
    low = [f"“{own.heading}”" for own in chapters if own.findings.is_low]
    about_low = f"No finding is drawn from {and_list(low)}: the base is under {LOW_BASE}."
    has_several = sum(own.findings.results.kind != "sentiment" for own in document.whole) > 1

    def each(find: Callable[[Chapter], Iterable[Headline]]) -> list[Headline]:
        abouts = ((own, own.heading if has_several else own.question) for own in sound)
        return [line._replace(question=about) for own, about in abouts for line in find(own)]

    found = [Topic("What respondents said", each(_largest), about_low * bool(low))]
    if any(own.findings.segments for own in sound):
        lines = _strongest(each(_differences))
        none = "No difference between the segments passes the test."
        found.append(Topic("What differs", lines, "" if lines else none))
    if compared := [own for own in sound if own.findings.changes is not None]:
        lines = _strongest(each(_changes))
        found.append(Topic("What changed", lines, "" if lines else _why_no_change(compared[0])))
    if document.score is not None:
        lines = _strongest(each(_drivers))
        fixed = [
            own.findings.drivers.attrs["jointly"]
            for own in sound
            if own.findings.drivers is not None
        ]
        note = "The other themes are held fixed. " * any(fixed) + ASSOCIATION
        note = note if lines else "No theme's link with the score passes the test."
        scores = list(_scores(document.whole[0]))
        found.append(Topic("The score, and what goes with it", scores + lines, note))
    return found


def _strongest(lines: Iterable[Headline]) -> list[Headline]:
    return sorted(lines, key=lambda own: -own.strength)[:N_SENTENCES]


def _largest(chapter: Chapter) -> Iterator[Headline]:
    findings, kind = chapter.findings, chapter.findings.results.kind
    base = f"Base: {count(int(findings.base.counted.sum()), 'respondent')}."
    if not shares.is_checked(findings.base):
        base += " The model's codes have not been audited."
    if kind == "sentiment":
        parts = [f"{PERCENT(own.share)} {own.name}" for own in chapter.largest if own.share > 0.005]
        sentence = f"In tone, respondents were {and_list(parts)}."
    else:
        parts = [f"“{own.name}” ({PERCENT(own.share)})" for own in chapter.largest[:N_LARGEST]]
        sentence = f"The largest {f'{kind}s are' if parts[1:] else f'{kind} is'} {and_list(parts)}."
    if parts:
        yield Headline(sentence, base)


def _differences(chapter: Chapter) -> Iterator[Headline]:
    """Yield each category's strongest difference between a segment and all other respondents."""
    table, base = chapter.findings.breakdown, chapter.findings.base
    if table is None:
        return
    n, weight = base.counted.sum(), base.weights.sum()
    columns = [own for own in chapter.findings.segments if n - table.bases[own] >= LOW_BASE]
    for entry in chapter.entries:
        lines = []
        for column in (own for own in columns if table.marks[own][entry.key]):
            share, inside = table.shares[column][entry.key], table.weighted_bases[column]
            rest = (entry.share * weight - share * inside) / (weight - inside)
            size = table.effective_bases[column] * (1 - inside / weight)
            sentence = (
                f"{_subject(chapter, entry.name)} is {'more' if share > rest else 'less'} common "
                f"where {column[0]} is “{column[1]}”: {PERCENT(share)}, against "
                f"{PERCENT(max(rest, 0))} of all others."
            )
            bases = f"Bases: {table.bases[column]:,} and {n - table.bases[column]:,} respondents."
            # Of two halves, the one that has more is named.
            strength = abs(share - rest) * np.sqrt(size) * (1.2 if share > rest else 1)
            lines.append(Headline(sentence, bases, strength))
        yield from _strongest(lines)[:1]


def _changes(chapter: Chapter) -> Iterator[Headline]:
    if (frame := chapter.findings.changes) is None:
        return
    old, new = frame.attrs["waves"]
    for entry in chapter.entries:
        if (own := frame.T[entry.key])["mark"]:
            verb = "rose" if own["mark"] == HIGHER else "fell"
            sentence = (
                f"{_subject(chapter, entry.name)} {verb} from {PERCENT(own['before'])} in {old} "
                f"to {PERCENT(own['after'])} in {new}."
            )
            bases = f"Bases: {frame.attrs['bases']}."
            yield Headline(sentence, bases, abs(own["change"]))


def _why_no_change(chapter: Chapter) -> str:
    about = {} if chapter.findings.changes is None else chapter.findings.changes.attrs
    if about["is_low"]:
        return f"{about['bases']} cannot be compared. {banner.ABOUT_LOW}"
    return f"No change between {about['bases']} passes the test."


def _scores(chapter: Chapter) -> Iterator[Headline]:
    """Yield the total score, the segments that differ most, and the last change."""
    findings = chapter.findings
    if (frame := findings.score) is None or findings.rating is None:
        return
    total, format = frame.iloc[0], WHOLE_CHANGE if findings.rating.is_nps else MEAN
    if banner.is_low(total["effective"]):
        return
    name = "NPS" if findings.rating.is_nps else f"The {findings.rating.title}"
    ends = f"{findings.interval} {grids.span(total['low'], total['high'], format)}"
    sentence = f"{name} is {format(total['score'])} ({ends})"
    if findings.rating.is_nps:
        promoters, detractors = PERCENT(total["promoters"]), PERCENT(total["detractors"])
        sentence += f": {promoters} are promoters and {detractors} detractors"
    yield Headline(f"{sentence}.", f"Base: {count(total['respondents'], 'respondent')}.")

    marked = frame[frame.index.isin(findings.segments) & (frame["mark"] != "")]
    marked = marked[total["respondents"] - marked["respondents"] >= LOW_BASE]
    distance = (marked["score"] - total["score"]).abs() * np.sqrt(marked["effective"])
    for column in distance.nlargest(1).index:
        own = marked.loc[column]
        weight = total["weighted"] - own["weighted"]
        rest = (total["score"] * total["weighted"] - own["score"] * own["weighted"]) / weight
        sentence = (
            f"It is {'higher' if own['mark'] == HIGHER else 'lower'} where {column[0]} is "
            f"“{column[1]}”: {format(own['score'])}, against {format(rest)} for all others."
        )
        n_others = total["respondents"] - own["respondents"]
        yield Headline(sentence, f"Bases: {own['respondents']:,} and {n_others:,} respondents.")
    yield from _score_change(chapter, name, format)


def _score_change(chapter: Chapter, name: str, format: grids.Format) -> Iterator[Headline]:
    if (both := chapter.findings.score_change) is not None:
        (old, new), (before, after) = both.index.get_level_values(1), both["score"]
        verb = "rose" if after > before else "fell"
        sentence = f"{name} {verb} from {format(before)} in {old} to {format(after)} in {new}."
        bases = and_list(f"{n:,}" for n in both["respondents"])
        yield Headline(sentence, f"Bases: {bases} respondents.")


def _drivers(chapter: Chapter) -> Iterator[Headline]:
    frame: pd.DataFrame | None = chapter.findings.drivers
    if frame is None:
        return
    format = grids.effect_format(chapter)
    score = "an NPS" if frame.attrs["of"] == "NPS" else "a rating"
    for key, own in frame[frame["mark"] != ""].iterrows():
        theme, *tone = key if isinstance(key, tuple) else [key]
        sentence = (
            f"{f'A {tone[0]} mention' if tone else 'A mention'} of “{chapter.name(theme)}” goes "
            f"with {score} {format(abs(own['effect'])).lstrip('+')} points "
            f"{'higher' if own['effect'] > 0 else 'lower'}."
        )
        share, n = PERCENT(own["share"]), count(frame.attrs["n"], "respondent")
        base = f"Mentioned{' so' * bool(tone)} by {share} of {n}."
        yield Headline(sentence, base, abs(own["effect"]) * np.sqrt(own["share"]))


def _subject(chapter: Chapter, name: str) -> str:
    return f"A {name} tone" if chapter.findings.results.kind == "sentiment" else f"“{name}”"
