"""The question engine: from vectors and answers to groups and questions. See docs/methods.md."""

from samekind.active import edits
from samekind.active.answers import GROUP_KINDS, Answer, Pair, QuestionKind
from samekind.active.engine import Engine, Grow, Step
from samekind.active.fit import Groups
from samekind.active.geometry import Geometry
from samekind.active.identity import GroupRef
from samekind.active.pins import ASIDE
from samekind.active.refocus import Refocus
from samekind.active.sampled import SampledEngine
from samekind.active.start import first_groups
from samekind.active.voting import Ballots, Voters
