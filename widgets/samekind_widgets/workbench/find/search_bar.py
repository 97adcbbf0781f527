"""The search box, with its choice of words or meaning and its filter by column."""

import traitlets

from samekind_widgets.base.part import Part


class SearchBar(Part):
    """Calls search(query, meaning, column, value), and values(column) to have `values` set."""

    #: The columns to filter by. A column is given by its position here.
    columns = traitlets.List(traitlets.Unicode()).tag(sync=True)
    #: What the chosen column can be filtered for.
    values = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def clear(self) -> None:
        self.send({})
