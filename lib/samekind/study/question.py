"""A question as the user sees it."""

from dataclasses import dataclass, field

from samekind.active import Move, Pair
from samekind.corpus import Corpus


@dataclass(frozen=True)
class Question:
    """Are these two texts of the same kind?"""

    #: The same for the same two texts, in any row order and after reopening.
    id: str
    #: Positions of the two rows, counting from 0. Of a text's copies, the first.
    left: int
    right: int
    left_text: str = field(repr=False)
    right_text: str = field(repr=False)
    #: What the answer bears on: whether to "merge" two groups, to "split" one, or where to
    #: "place" the left text.
    move: Move

    @classmethod
    def about(cls, pair: Pair, corpus: Corpus) -> "Question":
        return cls(
            id=f"{corpus.keys[pair.left]}-{corpus.keys[pair.right]}",
            left=int(corpus.first_row[pair.left]),
            right=int(corpus.first_row[pair.right]),
            left_text=corpus.as_typed(pair.left),
            right_text=corpus.as_typed(pair.right),
            move=pair.move,
        )
