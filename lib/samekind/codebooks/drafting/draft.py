"""`Draft`: themes under parents, each with its name, its phrases, examples and texts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from samekind._util.arrays import Floats, Ints, membership, unit
from samekind.codebooks.drafting import cover
from samekind.codebooks.drafting.describing import Describer, DraftTheme
from samekind.codebooks.drafting.subjects import COMMON, Space, translated
from samekind.codebooks.frames import checked_path
from samekind.codebooks.tree import JOINT, one_level, path_of
from samekind.embedding.embedded import EmbeddedCorpus
from samekind.errors import InputError, count
from samekind.groups.grouped import GroupedTexts
from samekind.groups.names import Taken, stems_of

N_THEMES = 20
# A draft reads this many texts, which by their order are a random sample.
MAX_TEXTS = 4_000
# A theme needs this many texts.
MIN_TEXTS = 3
# Taken from a phrase's cosines when themes are chosen, since it is near the clauses that hold it
# whatever they are about, and when a theme is named.
PHRASE_HANDICAP, PHRASE_NAME_HANDICAP = 0.15, 0.08
# Taken from those of the kind of common subject that suits the texts less. So feedback goes by what
# is said and not by trade, and news by its field.
KIND_HANDICAP = 0.07
# As a name, a phrase loses this much each time that the share of the theme's texts with it halves.
RARITY = 0.02
# A name's nearness to the subject that gathered the clauses counts this much beside that to them.
ANCHOR_WEIGHT = 0.3
# A phrase goes under the broad subject of a common one that is this near.
RELATED = 0.4
# Clauses are drawn toward their group's centre: by 1 in a confirmed text, and by up to this much in
# the others, which is reached at this many confirmed texts.
GROUP_PULL, ENOUGH_CONFIRMED = 0.5, 100
# Follows the name of a theme that is called as its parent is.
GENERAL = " (general)"


@dataclass(frozen=True, eq=False)
class Draft:
    #: The largest family first, and in each the largest theme.
    themes: list[DraftTheme]
    #: The number of copies of each text that was read; 0 for the others.
    copies: Ints

    def share(self, themes: Iterable[DraftTheme]) -> float:
        """Return the share of the responses that were read which have any of these themes."""
        texts = list({text for theme in themes for text in theme.texts.tolist()})
        return float(self.copies[texts].sum() / max(self.copies.sum(), 1))

    def table(self) -> pd.DataFrame:
        """Return the frame as `add_codebook` takes it."""
        rows = [
            (
                JOINT.join(filter(None, [theme.parent, theme.name])),
                theme.description,
                theme.examples,
                round(self.share([theme]), 3),
            )
            for theme in self.themes
        ]
        table = pd.DataFrame(rows, columns=["name", "description", "examples", "share"])
        covered, n_read = self.share(self.themes), int(self.copies.sum())
        table.attrs["coverage"] = covered
        table.attrs["about"] = (
            f"The draft's {count(len(rows), 'theme')} cover {covered:.0%} of the "
            f"{count(n_read, 'response')} that it was made from."
        )
        return table


def draft(grouped: GroupedTexts, texts: Ints, n: int, in_use: Iterable[str] = ()) -> Draft:
    """Draft up to `n` themes for some texts. Groups that the user named are among them.

    `in_use` are names that no theme may have.
    """
    embedded = grouped.embedded
    texts = texts[texts < embedded.n_sample][:MAX_TEXTS]
    copies = np.zeros_like(embedded.corpus.copies)
    copies[texts] = embedded.corpus.copies[texts]
    if len(texts) < MIN_TEXTS:
        return Draft([], copies)
    space = Space.of(embedded, texts)
    if not space.subjects:
        space = space.with_groups(embedded, texts, n)
    return Draft(list(_Drafter(grouped, texts, space, n, list(in_use)).themes()), copies)


def described(embedded: EmbeddedCorpus, members: Mapping[str, Ints]) -> dict[str, DraftTheme]:
    """Draft a theme for each named set of texts. A set with none in the sample gets no theme."""
    n_each = max(MIN_TEXTS, MAX_TEXTS // max(1, len(members)))
    read = {name: np.sort(own[own < embedded.n_sample])[:n_each] for name, own in members.items()}
    if not (read := {name: own for name, own in read.items() if len(own)}):
        return {}
    texts = np.concatenate(list(read.values()))
    describer = Describer(embedded, texts, space := Space.of(embedded, texts))
    themes = {}
    for name, own in read.items():
        clauses = np.flatnonzero(np.isin(texts[space.owners], own))
        theme = describer.theme(name, "", clauses)
        # A group is named by its commonest phrase, which may be its only one.
        if stems_of(theme.description) <= stems_of(name):
            theme = theme._replace(description=", ".join(describer.keywords(clauses)))
        themes[name] = theme
    return themes


def theme_name(group_name: str) -> str:
    """Return a group's name as a theme's. A ">" in it makes a parent, if the path is valid."""
    try:
        return checked_path(group_name)
    except InputError:
        return one_level(group_name)


@dataclass(frozen=True, eq=False)
class _Drafter:
    grouped: GroupedTexts
    texts: Ints
    space: Space
    n: int
    in_use: list[str]

    def themes(self) -> Iterator[DraftTheme]:
        labels, anchors, given = self._partition
        members = [np.flatnonzero(labels == theme) for theme in range(len(anchors))]
        sizes = np.array([self._weights[own].sum() for own in members])
        in_use = [*self.in_use, *(path_of(name)[-1] for name in given)]
        taken, parents = Taken(in_use), Taken(in_use)
        describer = Describer(self.grouped.embedded, self.texts, self.space)
        languages = self.grouped.embedded.settings.languages
        families: dict[str | int, list[int]] = {}
        names = dict(enumerate(given))
        for theme in np.argsort(-sizes, kind="stable").tolist():
            has_parent = JOINT in names.get(theme, "")  # the user typed one
            broad = "" if has_parent else self._broad(members[theme], anchors[theme])
            families.setdefault(broad or theme, []).append(theme)
            if theme not in names:
                names[theme] = taken.first_free(self._names(members[theme], anchors[theme]))
        for key, family in sorted(families.items(), key=lambda own: -sizes[own[1]].sum()):
            parent, clauses = "", np.concatenate([members[theme] for theme in family])
            if len(family) > 1:
                others = Taken(name for theme, name in names.items() if theme not in family)
                nearest = self._names(clauses, unit(anchors[family].sum(axis=0)))
                choices = chain(translated(str(key), languages), nearest)
                parent = parents.first_free(filter(others.is_free, choices))
            for theme in family:
                is_twin = names[theme].casefold() == parent.casefold()
                yield describer.theme(names[theme] + GENERAL * is_twin, parent, members[theme])

    @cached_property
    def _partition(self) -> tuple[Ints, Floats, list[str]]:
        """Each clause's theme, each theme's vector, and the first themes' names, if given."""
        names, vectors = self._named_groups()
        anchors = np.vstack([vectors, self.space.subject_vectors])
        cosines, given = self._pulled() @ anchors.T, range(len(names))
        scores = cosines - np.pad(self._handicaps(PHRASE_HANDICAP), (len(names), 0))
        chosen = np.array(cover.covering(scores, self._weights, self.n, given), np.intp)
        labels = cover.assigned(cosines[:, chosen], scores[:, chosen])
        n_texts = [len(set(self.space.owners[labels == theme])) for theme in range(len(chosen))]
        chosen = chosen[np.array(n_texts, np.intp) >= np.where(chosen < len(names), 1, MIN_TEXTS)]
        labels = cover.assigned(cosines[:, chosen], scores[:, chosen])
        return labels, anchors[chosen], [names[i] for i in chosen if i < len(names)]

    def _handicaps(self, of_phrases: float) -> Floats:
        by_kind = {"phrases": of_phrases, self._lesser_kind: KIND_HANDICAP}
        return np.array([by_kind.get(own.kind, 0) for own in self.space.subjects], np.float32)

    @cached_property
    def _lesser_kind(self) -> str:
        cosines = self.space.vectors @ self.space.subject_vectors.T
        kinds = np.array([own.kind for own in self.space.subjects])
        return min(COMMON, key=lambda own: cosines[:, kinds == own].max(axis=1, initial=0).mean())

    @cached_property
    def _weights(self) -> Floats:
        """Each clause's weight. Copies count for less, so that no one text becomes a theme."""
        copies = self.grouped.embedded.corpus.copies[self.texts]
        return np.sqrt(copies, dtype=np.float32)[self.space.owners]

    @cached_property
    def _groups(self) -> tuple[Ints, Ints, Floats]:
        """The groups' numbers, each clause's position among them, and their centres."""
        labels = self.grouped.grouping.labels[self.texts][self.space.owners]
        numbers, places = np.unique(labels, return_inverse=True)
        return numbers, places, unit(membership(places, len(numbers)) @ self.space.centred)

    def _pulled(self) -> Floats:
        """Return the clauses' vectors, moved by what the user's answers taught the groups."""
        (_, places, centres), confirmed = self._groups, self.grouped.confirmed
        usual = GROUP_PULL * min(1, confirmed.sum() / ENOUGH_CONFIRMED)
        pull = np.where(confirmed[self.texts], 1, usual).astype(np.float32)[self.space.owners]
        return unit(self.space.vectors + pull[:, None] * centres[places])

    def _named_groups(self) -> tuple[list[str], Floats]:
        (numbers, _, centres), given = self._groups, self.grouped.grouping.identities.name_by_number
        is_free = Taken(self.in_use).is_free
        named = [
            i for i, number in enumerate(numbers) if number in given and is_free(given[number])
        ]
        return [theme_name(given[numbers[i]]) for i in named], centres[named]

    def _broad(self, clauses: Ints, anchor: Floats) -> str:
        """Return the broad subject over the nearest common one; "" if none is near."""
        cosines = (self.space.subject_vectors @ anchor + self.space.nearness(clauses)) / 2
        cosines *= [bool(own.broad) for own in self.space.subjects]
        return self.space.subjects[cosines.argmax()].broad if cosines.max() > RELATED else ""

    def _names(self, clauses: Ints, anchor: Floats) -> Iterator[str]:
        """Yield names in the texts' language, the nearest to the clauses and subject first."""
        subjects, owners = self.space.subjects, set(self.space.owners[clauses].tolist())
        scores = self.space.nearness(clauses) + ANCHOR_WEIGHT * self.space.subject_vectors @ anchor
        shares = np.array([len(owners.intersection(own.texts)) / len(owners) for own in subjects])
        scores += RARITY * np.log2(np.where(shares, shares, 1) / np.where(shares, shares.max(), 1))
        is_english = "en" in self.grouped.embedded.settings.languages
        for i in np.argsort(self._handicaps(PHRASE_NAME_HANDICAP) - scores, kind="stable"):
            if shares[i] or (is_english and subjects[i].broad):
                yield one_level(subjects[i].name[:1].upper() + subjects[i].name[1:])
        yield "Other"
