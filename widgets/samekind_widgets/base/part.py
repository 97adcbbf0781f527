"""`Part`, the base class of widgets with a script, and small helpers for ipywidgets."""

import base64
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, Self

import anywidget
import ipywidgets
import traitlets

from samekind import InputError

#: By the name of an action, what to call with the other fields of the page's message.
Handlers = Mapping[str, Callable[..., object]]
#: For an input that is as wide as its description and its content.
FITTED = {"style": {"description_width": "initial"}, "layout": {"width": "auto"}}


@cache
def _linked(file: Path) -> str:
    """Return a script with each relative import as a data URL, since no server has the files.

    A file has the same URL in every script, so the browser evaluates it once.
    """

    def embedded(found: re.Match[str]) -> str:
        source = _linked((file.parent / found[1]).resolve())
        return f'from "data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}";'

    return re.sub(r'from "(\.[^"]+)";', embedded, file.read_text(encoding="utf-8"))


def styles(module: str) -> str:
    """Return the shared style sheet, and then the module's own if it has one."""
    sheets = (Path(own).with_suffix(".css") for own in (__file__, module))
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets if sheet.exists())


def style_sheet(module: str) -> ipywidgets.HTML:
    return ipywidgets.HTML(f"<style>{styles(module)}</style>", layout={"display": "none"})


def button(text: str, on_click: Callable[[], object], **traits: Any) -> ipywidgets.Button:
    made = ipywidgets.Button(description=text, layout={"width": "auto", "flex": "none"}, **traits)
    made.on_click(lambda _: on_click())
    return made


def heading(title: str, sentence: str) -> ipywidgets.HTML:
    return ipywidgets.HTML(f"<b>{title}.</b> {sentence}").add_class("samekind-heading")


def row(*children: ipywidgets.Widget) -> ipywidgets.HBox:
    return ipywidgets.HBox(children).add_class("samekind-row")


def set_shown(widget: ipywidgets.Widget, shown: bool) -> None:
    widget.layout.display = None if shown else "none"


def show_only(chosen: ipywidgets.Widget, among: Iterable[ipywidgets.Widget]) -> None:
    """Hide the others first: a view that appears leaves the focus with a field that is on show."""
    for other in among:
        if other is not chosen:
            set_shown(other, False)
    set_shown(chosen, True)


def close_all(widgets: Iterable[ipywidgets.Widget]) -> None:
    """Close widgets and all that is in them. ipywidgets keeps any that is open, and so its data."""
    for widget in widgets:
        close_all(getattr(widget, "children", ()))
        widget.close()


def typed_number(box: ipywidgets.Text) -> int | None:
    """Return the whole number in a box, or None if it is empty."""
    typed = box.value.strip()
    if typed and not typed.isdecimal():
        raise InputError(f"{box.description} is {typed!r}. Give a whole number, or leave it empty.")
    return int(typed) if typed else None


class Part(anywidget.AnyWidget):
    """A widget whose `.js` and optional `.css` lie beside its class's module.

    Its script gives its outermost element the class "samekind-part", and calls a handler with
    `send(action, fields)`. Handlers run on the kernel's thread, so they only queue work.

    Its own traits, its CSS classes and its messages go through a plain widget, the channel.
    anywidget drops every message to a widget whose script took over two seconds to load, which
    happens in a busy page.
    """

    channel = traitlets.Unicode().tag(sync=True)
    classes = traitlets.List(traitlets.Unicode())

    def __init__(self, handlers: Handlers | None = None, **traits: Any) -> None:
        self._handlers = handlers or {}
        names = ["classes", *set(self.keys) - set(Part.class_trait_names())]
        self.keys: list[str] = [key for key in self.keys if key not in names]
        copies = {name: traitlets.Any().tag(sync=True) for name in names}
        values = {name: traits.get(name, getattr(self, name)) for name in names}
        self._channel = type("Channel", (ipywidgets.Widget,), copies)(**values)
        self._channel.on_msg(lambda _, message, buffers: self.receive(*buffers or (), **message))
        super().__init__(channel=self._channel.model_id, **traits)
        self.observe(lambda own: self._channel.set_trait(own.name, getattr(self, own.name)), names)

    @property
    def _esm(self) -> str:
        return _linked(Path(inspect.getfile(type(self))).with_suffix(".js"))

    @property
    def _css(self) -> str:
        return styles(inspect.getfile(type(self)))

    def receive(self, *buffers: Any, action: str, **fields: Any) -> None:
        """Call the handler of a message from the page."""
        self._handlers[action](*buffers, **fields)

    def send(self, content: Any, buffers: list[bytes] | None = None) -> None:
        self._channel.send(content, buffers)

    def hold_sync(self) -> AbstractContextManager[None]:
        return self._channel.hold_sync()

    def add_class(self, name: str) -> Self:
        self.classes = [*self.classes, name]
        return self

    def close(self) -> None:
        self._channel.close()
        super().close()
