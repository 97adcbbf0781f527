"""The side panel of Find: the search box, above the tree of groups or a list of texts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets
import pandas as pd

from samekind._util.arrays import Flags
from samekind.active import ASIDE
from samekind.corpus.variables.bands import bands
from samekind.errors import count
from samekind_widgets.base.part import Handlers, set_shown
from samekind_widgets.base.question_card import shortened
from samekind_widgets.workbench.find.group_tree import GroupTree
from samekind_widgets.workbench.find.search_bar import SearchBar
from samekind_widgets.workbench.find.text_list import Selection, TextList
from samekind_widgets.workbench.places import Place, from_page, row_and_open_end, titles
from samekind_widgets.workbench.screen import queued

if TYPE_CHECKING:
    from samekind_widgets.workbench.workbench import Workbench


class Browser(ipywidgets.VBox):  # type: ignore[misc]
    """Lists form a stack, and Back pops the top one. `more` are handlers for the tree."""

    def __init__(self, bench: "Workbench", more: Handlers) -> None:
        self.bench, self.study = bench, bench.study
        study, step = self.study, bench.take_step
        self._stack: list[Selection] = []
        self._input_version = study.input_version
        self.search_bar = SearchBar(
            {"search": self.search, "values": self._offer_values, "find_in": self._find_in}
        )
        self.tree = GroupTree(
            {
                "open": self.open_group,
                "open_subgroup": self.open_subgroup,
                "merge": lambda groups: step(study.merge, *groups),
                "resize": lambda n: step(study.set_n_clusters, n),
                **more,
            }
        )
        self.texts = TextList(
            lambda rows, to, followers: step(study.move, rows, to, followers=followers),
            {
                "open": lambda row: self.read(from_page(row)),
                "back": self._back,
                "rename": lambda group, name: step(study.rename, group, name.strip() or None),
                "split": lambda group: step(study.split, group),
                "promote": self._promote,
            },
        )
        set_shown(self.texts, False)
        super().__init__([self.search_bar, self.tree, self.texts])
        self.add_class("samekind-browser")

    def show(self, texts: pd.DataFrame, subgroups: pd.DataFrame) -> pd.Index:
        """Show `Study.distinct` and `Study.subgroup_table`, and return the rows listed."""
        self._drop_stale_lists()
        self.search_bar.columns = list(map(str, self._columns))
        self.search_bar.open_ends = {
            "offered": list(titles(self.study).items()),
            "chosen": self.study.found_in or "",
        }
        self.tree.show(self._groups, subgroups)
        return self._show_list(texts)

    @property
    def in_find(self) -> Flags:
        """Mask of the rows of `Study.distinct` that are of the chosen open-end, or of any."""
        corpus, name = self.study.corpus, self.study.found_in
        return corpus.under(None if name is None else [corpus.open_end(name).tag])

    def select(self, selection: Selection, on_top: bool = False) -> None:
        """List these texts. Back then leads to the tree or, `on_top`, to the present list."""
        with self.study.held():
            self._drop_stale_lists()
            self._stack = [*(self._stack if on_top else []), selection] if selection.title else []
            self._show_list(self.study.distinct)

    @queued
    def search(self, query: str, meaning: bool, column: int | None, value: str | None) -> None:
        where = {} if column is None else {self._columns[column]: value}
        if not (query := query.strip()) and not where:
            return self.select(Selection())
        rows = self.study.search(query, meaning=meaning, where=where).index
        rows = rows[rows.isin(self.study.distinct.index[self.in_find])]
        how = f" {'closest in meaning to' if meaning else 'with'} “{query}”" if query else ""
        about = "".join(f"Where “{name}” is “{value}”." for name in where)
        ticked: Any = "all" if query and not meaning else "none"
        return self.select(Selection(count(len(rows), "text") + how, rows, ticked, about=about))

    @queued
    def lasso(self, rows: pd.Index) -> None:
        title = f"{count(len(rows), 'text')} in the lasso"
        self.select(Selection(title, rows, "all"), on_top=True)

    @queued
    def read(self, place: Place) -> None:
        row, open_end = row_and_open_end(place)
        rows = self.study.neighbours(row, open_end=open_end).index.insert(0, place)
        text = shortened(self.study.whole_text(row, open_end))
        self.select(Selection("This text, and those like it", rows, whole=text), on_top=True)

    @queued
    def open_group(self, group: int) -> None:
        self._open(partial(self._of_group, group))

    @queued
    def open_subgroup(self, subgroup: int) -> None:
        self._open(partial(self._of_subgroup, subgroup))

    @queued
    def open_named(self, place: Place, finer: bool) -> None:
        """List the group that a text is in or, with `finer`, its sub-group."""
        listed = self._of_subgroup if finer else self._of_group
        self._open(partial(listed, self._label(place, finer)))

    @queued
    def _find_in(self, open_end: str) -> str:
        self.study.find_in(open_end or None)
        if not open_end:
            return "The groups now cover all open-ends."
        return f"The groups now cover only “{open_end}”. Your work on the others is kept."

    @queued
    def _promote(self, subgroup: int) -> str:
        place = self.study.subgroup_members(subgroup).index[0]
        self.study.move_subgroup(subgroup)
        self._open(partial(self._of_group, self._label(place, finer=False)))
        return self.study.last_step

    def _label(self, place: Place, finer: bool) -> int:
        """Return the number of a text's group or, with `finer`, of its sub-group."""
        row, open_end = row_and_open_end(place)
        own = (self.study.subgroups if finer else self.study.labels)[row]
        return int(own if open_end is None else own[self.study.open_ends.index(open_end)])

    @property
    def _groups(self) -> pd.DataFrame:
        """`Study.groups`, in which the texts of other open-ends do not count as set aside."""
        groups = self.study.groups
        n_elsewhere = self.study.corpus.copies[~self.in_find].sum()
        groups.loc[groups["group"] == ASIDE, "size"] -= n_elsewhere
        return groups[groups["size"] > 0]

    @property
    def _titles(self) -> dict[str, str]:
        return {} if self.study.found_in else titles(self.study)

    @property
    def _columns(self) -> list[Any]:
        return self.study.typed_columns.names_beside(self.study.text_columns)

    @queued
    def _offer_values(self, column: int) -> None:
        self.search_bar.values = bands(self.study.typed_columns[self._columns[column]]).names

    @queued
    def _back(self) -> None:
        with self.study.held():
            del self._stack[-1:]
            self._show_list(self.study.distinct)
        if not self._stack:
            self.search_bar.clear()

    def _drop_stale_lists(self) -> None:
        """Go back to the tree once the input has changed, since other texts may be in the rows."""
        if self._input_version != self.study.input_version:
            self._stack, self._input_version = [], self.study.input_version
            self.search_bar.clear()

    def _open(self, listed: Callable[[], Selection]) -> None:
        self.select(Selection("…", renewed=listed))

    def _of_group(self, group: int) -> Selection:
        groups = self._groups.set_index("group")
        if group not in groups.index:
            return Selection("This group no longer exists", about="Its texts are in other groups.")
        name, size, keywords = (groups[own][group] for own in ("name", "size", "keywords"))
        about = f"{count(size, 'row')}, {size / groups['size'].sum():.0%} · {keywords}"
        return Selection(name, self.study.members(group).index, about=about, group=group)

    def _of_subgroup(self, subgroup: int) -> Selection:
        table = self.study.subgroup_table.set_index("subgroup")
        if subgroup not in table.index:
            return Selection("This sub-group no longer exists", about="Its texts are in others.")
        name, size, group = (table[own][subgroup] for own in ("name", "size", "group"))
        parent = self.study.groups.set_index("group")["name"][group]
        rows = self.study.subgroup_members(subgroup).index
        about = f"{count(size, 'row')} of the group “{parent}”"
        return Selection(name, rows, about=about, subgroup=subgroup)

    def _show_list(self, texts: pd.DataFrame) -> pd.Index:
        selection = self._stack[-1] if self._stack else Selection()
        if selection.renewed is not None:
            selection = replace(selection.renewed(), serial=selection.serial)
        if self._stack:
            self.texts.show(selection, texts[self.in_find], self._titles)
        set_shown(self.texts, bool(self._stack))
        set_shown(self.tree, not self._stack)
        return selection.rows
