"""The choice of an open-end, and the search box with its options."""

import traitlets

from samekind_widgets.base.part import Part


class SearchBar(Part):
    """Calls search(query, meaning, column, value) and find_in(open_end).

    It calls values(column) to have `values` set.
    """

    #: The names and titles that are `offered` to Find, and the name `chosen`, which is "" for all.
    open_ends = traitlets.Dict().tag(sync=True)
    #: The columns to filter by. A column is given by its position here.
    columns = traitlets.List(traitlets.Unicode()).tag(sync=True)
    #: What the chosen column can be filtered for.
    values = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def clear(self) -> None:
        self.send({})
