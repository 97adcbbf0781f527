"""Choose the texts to code next. The card, `Codebook.next_text` and every run choose here."""

import numpy as np
import pandas as pd

from samekind._util.arrays import Flags, Ints
from samekind.codebooks.auditing import Audits
from samekind.codebooks.learning import CodedTexts
from samekind.corpus.texts import text_key

# Each of the first few codes changes the model a lot, so the next choice waits for it.
N_BEFORE_AHEAD = 5
# A text is offered before all others if it has this many rows, and this share of its open-end's.
FREQUENT_ROWS, FREQUENT_SHARE = 5, 0.01
# After another author's run, the user first gets up to this many of its codes that the learner
# disputes, and then any of its codes until this many are checked.
N_DISPUTED, N_SPOT_CHECKS = 10, 5


def next_text(coded: CodedTexts) -> int | None:
    """Return the user's next text: an audit's, or else the one that would teach most.

    The choice does not use the user's last code, so that a screen can make it while the user
    still reads that text, with `text_after`.
    """
    if drawn := Audits(coded).to_code:
        return drawn[0]
    if coded.book.last_card is not None:
        entry, text = coded.book.last_card
        if (chosen := text_after(coded.before(entry), text)) is not None:
            return chosen
    return next(iter(best_texts(coded, None, 1)), None)


def text_after(coded: CodedTexts, text: int) -> int | None:
    """Return what `next_text` will be once this text is coded; None if its code decides that."""
    if drawn := Audits(coded).to_code:
        return next((other for other in drawn if other != text), None)
    if len(coded.book.manual_codes) < N_BEFORE_AHEAD:
        return None
    return next(iter(best_texts(coded, None, 1, text)), None)


def has_next_text(coded: CodedTexts) -> bool:
    """Return whether `next_text` has a text, without the work of choosing it."""
    return bool(Audits(coded).to_code) or not _done(coded, None, _frequent(coded)).all()


def best_texts(
    coded: CodedTexts, author: str | None, n: int, after: int | None = None
) -> list[int]:
    """Return up to `n` texts that a coder has not had, and that are not neighbours if possible.

    `after` is a text that is being coded, and so counts as one of those chosen.
    """
    frequent = _frequent(coded)
    done = _done(coded, author, frequent)
    done[[] if after is None else after] = True
    first = dict.fromkeys([*(_to_check(coded) if author is None else []), *frequent.tolist()])
    texts = [text for text in first if not done[text]][:n]
    done[texts] = True
    # Codes of an earlier wave's texts would change its figures, and teach its other texts nothing.
    if not (done | (is_kept := _kept(coded))).all():
        done |= is_kept
    # From here on, texts have the learner's numbers.
    order, graph = coded.cached.numbering.texts, coded.learner.features.geometry.graph
    done, n_sample = done[order], len(coded.learner.features)
    near = np.zeros(n_sample, dtype=bool)

    def mark_near(number: int) -> None:
        if number < n_sample:
            near[graph.indices[graph.indptr[number] : graph.indptr[number + 1]]] = True

    if after is not None:
        mark_near(coded.numbers[after])
    while len(texts) < n and not done.all():
        near &= not (done[:n_sample] | near).all()
        if (number := coded.fit.next_text(done[:n_sample] | near)) is None:
            number = int(done.argmin())
        mark_near(number)
        texts.append(int(order[number]))
        done[number] = True
    return texts


def _done(coded: CodedTexts, author: str | None, frequent: Ints) -> Flags:
    """Mark the texts that are not offered to a coder: coded, skipped, or outside the base."""
    book, done = coded.book, ~coded.answered
    if author is None:  # only the user can make an answer of a non-answer
        done[frequent] = coded.aside[frequent]
    for coder in {None, author}:
        done[[text for text, code in book.codes.get(coder, {}).items() if code.whole]] = True
    done[list(book.skipped.get(author, ()))] = True
    return done


def _kept(coded: CodedTexts) -> Flags:
    marked = np.zeros(len(coded.answered), dtype=bool)
    for own in coded.book.kept:
        marked[own.texts] = True
    return marked


def _frequent(coded: CodedTexts) -> Ints:
    """Return the texts that many rows hold, commonest first. Each can shift a theme's share.

    A code carries over to the same words under other open-ends, so those are listed again only if
    they are frequent among the rows of all open-ends.
    """
    corpus = coded.embedded.corpus
    copies, open_ends = corpus.copies, corpus.open_end_of_text
    least = np.maximum(FREQUENT_ROWS, FREQUENT_SHARE * np.bincount(open_ends, copies))
    texts = np.flatnonzero((copies >= least[open_ends]) & coded.in_scope & ~_kept(coded))
    texts = texts[np.argsort(-copies[texts], kind="stable")]
    is_repeat = pd.Index([text_key(corpus.texts[text]) for text in texts]).duplicated()
    return texts[~is_repeat | (copies[texts] >= FREQUENT_SHARE * copies.sum())]


def _to_check(coded: CodedTexts) -> list[int]:
    """Return the texts of other authors that the user should check."""
    texts: list[int] = []
    for author, trust in coded.trust.items():
        latest = max(code.entry for code in coded.book.codes[author].values())
        n_since = sum(code.entry > latest for code in coded.book.manual_codes.values())
        if trust.counts and n_since < N_DISPUTED + N_SPOT_CHECKS:
            disputed = trust.texts[trust.disputed].tolist() if n_since < N_DISPUTED else []
            undisputed = np.setdiff1d(trust.texts, trust.texts[trust.disputed])
            n_checked = np.isin(undisputed, trust.texts[trust.checked]).sum()
            texts += disputed + (undisputed.tolist() if n_checked < N_SPOT_CHECKS else [])
    return texts
