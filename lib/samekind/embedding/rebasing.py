"""Put a changed source in a saved study's place, reusing its vectors, and say what has changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from samekind._util.arrays import Ints
from samekind.corpus import Corpus
from samekind.corpus.links import each_link_once
from samekind.corpus.packing import same_cells
from samekind.corpus.replacing import corrections, with_source
from samekind.embedding import passages, pipeline, weights
from samekind.embedding.embedded import EmbeddedCorpus, gathered
from samekind.embedding.settings import Settings
from samekind.errors import InputError, Note, count
from samekind.features import encoders, hub


def rebased(
    old: EmbeddedCorpus,
    source: Corpus,
    settings: Settings,
    embeddings: Any,
    links: Ints | None,
    note: Note,
) -> EmbeddedCorpus:
    """Put this source in the old one's place. Added rows stay, unless it has them."""
    settings = _with_weights(settings, old, source)
    corpus = with_source(old.corpus, source, partial(passages.units, settings=settings), note)
    added = corpus.tables[1:]
    is_same = (settings.encoder, settings.weights) == (old.settings.encoder, old.settings.weights)
    is_same &= settings.model is None or settings.cleaning == old.settings.cleaning
    lenders = [(old.corpus, old.vectors)] if is_same else []
    if settings.encoder is None:
        if added and not lenders:
            raise InputError(
                "Rows were added to this study, and embeddings has no vectors for them. Choose "
                "another path for a study of your own vectors."
            )
        given = pipeline.embed(source, settings, embeddings, note)
        lenders = [(source, given), *lenders[: len(added)]]
    elif not lenders or not _has_all(old.corpus, corpus):
        lenders.append((corpus, pipeline.embed(corpus, settings, None, note)))
    links = None if links is None else _relinked(links, source, corpus)
    vectors, stages = gathered(corpus, lenders), (len(corpus),)
    return EmbeddedCorpus(corpus, settings, vectors, links, stages, saved_second=old.saved_second)


def _with_weights(settings: Settings, old: EmbeddedCorpus, source: Corpus) -> Settings:
    """Keep the saved weights while they are the model's. It is not downloaded just to see that."""
    if settings.model is not None and settings.model == old.settings.model:
        is_absent = settings.model not in encoders.REVISIONS and not hub.weights(settings.model)
        if (is_absent and _has_all(old.corpus, source)) or weights.are_unchanged(old):
            return replace(settings, weights=old.settings.weights)
    return weights.recorded(settings)


def in_key_order(embedded: EmbeddedCorpus) -> EmbeddedCorpus:
    corpus, links = Corpus.joined(embedded.corpus.parts()), embedded.links
    links = None if links is None else _relinked(links, embedded.corpus, corpus)
    vectors = gathered(corpus, [(embedded.corpus, embedded.vectors)])
    return replace(embedded, corpus=corpus, vectors=vectors, links=links)


def kept_links(old: EmbeddedCorpus, source: Corpus) -> Ints | None:
    """Return the study's links among the texts of a changed source. A corrected text keeps its."""
    if old.links is None:
        return None
    corrected, position = corrections(old.corpus, source), source.position
    versions = [
        [position[own] for own in corrected.get(key, [key]) if own in position]
        for key in old.corpus.keys
    ]
    pairs = [pair for a, b in old.links.tolist() for pair in product(versions[a], versions[b])]
    return each_link_once(np.array(pairs, np.intp).reshape(-1, 2))


def text_changes(
    before: Corpus, now: Corpus, corrected: Mapping[str, Sequence[str]]
) -> dict[str, int]:
    """Count the texts that were added, are gone or were corrected. Each counts as one of those."""
    old, new = set(before.keys), set(now.keys)
    heirs = {key for keys in corrected.values() for key in keys} - old
    return {
        "added": len(new - old - heirs),
        "gone": len(old - new - corrected.keys()),
        "corrected": len(heirs),
    }


def differences(
    before: EmbeddedCorpus, now: EmbeddedCorpus, corrected: Mapping[str, Sequence[str]] = {}
) -> str:
    """Say what has changed; "" if nothing has."""
    sizes = text_changes(before.corpus, now.corpus, corrected)
    changes = [f"{count(n, 'text')} {what}" for what, n in sizes.items() if n]
    if n_tables := len(before.corpus.tables) - len(now.corpus.tables):
        changes.append(f"it now holds the rows of {count(n_tables, 'added table')} itself")
    old_table, new_table = before.corpus.tables[0], now.corpus.tables[0]
    if not changes:
        if n_rows := len(new_table.frame) - len(old_table.frame):
            changes.append(f"{count(abs(n_rows), 'row')} {'more' if n_rows > 0 else 'fewer'}")
        elif not np.array_equal(before.corpus.text_of_unit, now.corpus.text_of_unit):
            changes.append("the same texts in other rows")
        elif old_table.origin != new_table.origin:
            changes.append("the same texts from another place")
        elif not same_cells(old_table.frame, new_table.frame):
            changes.append("the same texts, other cells")
        elif (old_table.layout, old_table.wave) != (new_table.layout, new_table.wave):
            changes.append("the same texts, read by other columns or names")
    ours, saved = now.settings, before.settings
    changes += ours.changes_from(saved)
    if ours.encoder == saved.encoder and ours.weights != saved.weights:
        changes.append("the model has other weights, so all texts were read anew")
    return "; ".join(changes)


def extends(old: EmbeddedCorpus, new: EmbeddedCorpus) -> bool:
    """Return whether the new corpus only adds texts to the old one, and can keep its space."""
    n_old = len(old.corpus)
    return (
        new.corpus.keys[:n_old] == old.corpus.keys
        and len(new.corpus) <= 2 * n_old  # past that, the old space would suit too few texts
        and new.settings == old.settings
        and _equal(old.vectors, new.vectors, n_old)
        and _equal(old.links, new.links, None)
    )


def _equal(old: Any, new: Any, n_rows: int | None) -> bool:
    if old is None or new is None:
        return old is new
    return old.shape == new[:n_rows].shape and not np.sum(old != new[:n_rows])


def _relinked(links: Ints, among: Corpus, corpus: Corpus) -> Ints:
    position = np.array([corpus.position[key] for key in among.keys])
    return each_link_once(position[links])


def _has_all(corpus: Corpus, other: Corpus) -> bool:
    return all(key in corpus.position for key in other.keys)
