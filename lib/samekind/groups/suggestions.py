"""A language model's names, descriptions and themes. They change nothing until taken up."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from samekind._util.arrays import Ints
from samekind.active import ASIDE
from samekind.codebooks.learning import CodedTexts
from samekind.errors import InputError
from samekind.groups.grouping import Group, most_typical_first
from samekind.llm import Chat, prompts
from samekind.study.events import Move, Rename
from samekind.study.session import Session

if TYPE_CHECKING:
    from samekind.study.study import Study

# The texts that stand for a group or a theme are spread over its more typical half.
N_TEXTS = 8
# A codebook is proposed from at most so many groups, and about so many texts of them in all.
MAX_GROUPS = 40
N_TEXTS_IN_ALL = 60


def group_names(study: "Study", model: Any) -> pd.DataFrame:
    """Suggest a name and a description for each group. Her own names are kept."""
    with study.held():
        session = study._session
        groups = _groups(session)
        hers = session.grouping.identities.name_by_number
        samples = [_of_group(session, g, N_TEXTS, hers.get(g.number, "")) for g in groups]
    table = _named(session, model, samples, pd.Index([g.number for g in groups], name="group"))
    table.insert(0, "name", [group.name for group in groups])
    table["suggested"] = table["suggested"].mask(table.index.isin(hers))
    return table


def subgroup_names(study: "Study", model: Any) -> pd.DataFrame:
    """Suggest a name and a description for each sub-group. One that she has named keeps that."""
    with study.held():
        session = study._session
        fine, corpus, grouping = session.subgrouping, session.embedded.corpus, session.grouping
        hers, samples = grouping.identities.name_by_number, []
        for own, keywords in zip(fine.subgroups, fine.keywords(), strict=True):
            texts = [corpus.as_typed(text) for text in _spread(fine.members(own), N_TEXTS)]
            if fine.of_group[own.group][1:]:
                about = {"part_of": grouping.by_number[own.group].name}
            else:
                about = {"name": hers.get(own.group, "")}
            samples.append(prompts.Sample(keywords, texts, **about))
        names = [fine.names[own.number] for own in fine.subgroups]
    index = pd.Index([own.number for own in fine.subgroups], name="subgroup")
    table = _named(session, model, samples, index)
    table.insert(0, "group", [own.group for own in fine.subgroups])
    table.insert(1, "name", names)
    table["suggested"] = table["suggested"].mask(np.array([bool(own.name) for own in samples]))
    return table


def take_up(study: "Study", names: Mapping[str, str], subgroups: bool) -> None:
    """Rename groups, or make a group of each sub-group, as one step.

    `names` goes by their present names. A number may be another group's by the time she chooses.
    """
    with study._changing() as session:
        seen: set[str] = set()
        for new in names.values():
            if new.casefold() in seen or (subgroups and session.grouping.named(new)):
                raise InputError(f"Two groups would be called “{new}”. Leave one of them out.")
            seen.add(new.casefold())
        event = partial(Move.of_subgroup, followers=True) if subgroups else Rename.of
        session.record([event(session, old, new) for old, new in names.items()])


def theme_samples(coded: CodedTexts) -> dict[str, prompts.Sample]:
    """Return what stands for each theme that has texts, by its full name."""
    embedded, samples = coded.embedded, {}
    found = coded.sample
    for i, name in enumerate(coded.book.tree.full_names.values()):
        if len(texts := np.flatnonzero(found.decisions[:, i])):
            ranked = most_typical_first(embedded, texts, found.probabilities[:, i])
            shown = [embedded.corpus.as_typed(text) for text in _spread(ranked, N_TEXTS)]
            samples[name] = prompts.Sample(embedded.keywords.of([texts])[0], shown, name)
    return samples


def theme_names(session: Session, model: Any, samples: dict[str, prompts.Sample]) -> pd.DataFrame:
    return _named(session, model, list(samples.values()), pd.Index(samples, name="theme"))


def codebook(study: "Study", model: Any, aim: Any) -> pd.DataFrame:
    """Propose themes for an aim, from the largest groups."""
    if not isinstance(aim, str) or not aim.strip():
        raise InputError(
            "A codebook is proposed for an aim. Say in a sentence what you want to know."
        )
    with study.held():
        session = study._session
        groups = _groups(session)[:MAX_GROUPS]
        n_each = max(1, N_TEXTS_IN_ALL // max(len(groups), 4))
        samples = [_of_group(session, group, n_each) for group in groups]
    with Chat.begun(model, "Proposing themes", 1, _n_texts(samples), session.note) as chat:
        (themes,) = chat.answers([prompts.codebook(aim.strip(), samples)])
    if themes is None:
        raise InputError(f"{model.name} proposed no codebook: {chat.last_fault}.")
    return pd.DataFrame([(t.name, t.description) for t in themes], columns=["name", "description"])


def _groups(session: Session) -> list[Group]:
    """Return the groups, the largest first, without the texts set aside."""
    grouping = session.grouping
    groups = (group for group in grouping.groups if group.number != ASIDE)
    return sorted(groups, key=lambda group: -len(grouping.members(group)))


def _of_group(session: Session, group: Group, n: int, name: str = "") -> prompts.Sample:
    embedded, grouping = session.embedded, session.grouping
    ranked = most_typical_first(embedded, grouping.members(group), grouping.confidence)
    texts = [embedded.corpus.as_typed(text) for text in _spread(ranked, n)]
    return prompts.Sample(group.keywords, texts, name)


def _spread(ranked: Ints, n: int) -> Ints:
    """The most typical texts are often near copies of each other."""
    return ranked[:: max(1, len(ranked) // (2 * n))][:n]


def _n_texts(samples: Sequence[prompts.Sample]) -> int:
    return len({text for sample in samples for text in sample.texts})


def _named(
    session: Session, model: Any, samples: list[prompts.Sample], index: pd.Index
) -> pd.DataFrame:
    with Chat.begun(model, "Naming", len(samples), _n_texts(samples), session.note) as chat:
        found = list(chat.answers([prompts.name(sample) for sample in samples]))
    rows = [(None, None) if one is None else (one.name, one.description) for one in found]
    return pd.DataFrame(rows, index, ["suggested", "description"])
