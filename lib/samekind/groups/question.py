"""The two kinds of question, as the user sees them."""

from dataclasses import dataclass, field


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
    #: What the answer bears on: whether to "widen" all groups, to "merge" two, to "split" one,
    #: where to "place" the left text, or the "audit".
    move: str
    #: The same, in a sentence for the person who answers.
    why: str = field(default="", repr=False, compare=False)
    #: The open-end that each text answers.
    left_open_end: str = field(default="", repr=False)
    right_open_end: str = field(default="", repr=False)


@dataclass(frozen=True)
class Choice:
    """Which of these groups is this text in?"""

    id: str
    #: The position of the text's first row.
    row: int
    text: str = field(repr=False)
    #: The numbers of its likeliest groups, with the name and a typical text of each.
    groups: tuple[int, ...]
    names: tuple[str, ...] = field(repr=False)
    examples: tuple[str, ...] = field(repr=False)
    open_end: str = field(default="", repr=False)
