"""`VariableEdit`: the user's corrections to one variable."""

from typing import Any

import msgspec

from samekind._util.saved import Saved


class VariableEdit(Saved, frozen=True):
    """The arguments of `Study.set_variable`.

    Attributes:
        source: The variable that a new one is made from.
    """

    source: str | None = None

    def changed(self, changes: dict[str, Any]) -> "VariableEdit":
        return msgspec.convert(msgspec.structs.asdict(self) | changes, VariableEdit)
