"""The kinds of step that a study's log holds. docs/study-file.md lists them as they are saved.

To add a kind, subclass `Event` in one of these modules.
"""

from samekind.study.events.answers import (
    Answered,
    AnsweredByOther,
    ApplyAudit,
    BeginAudit,
    Refocus,
    Revise,
)
from samekind.study.events.base import Event, Outcome, Positions, Redo, Undo
from samekind.study.events.codebooks import RemoveCodebook
from samekind.study.events.delivery import SetDelivery
from samekind.study.events.edits import Merge, Move, Rename, Resize, SetAside, Split, renamings
from samekind.study.events.sources import Add, Extend, Rebuild
from samekind.study.events.variables import SetVariable
