"""What the widgets that have a script of their own share."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets

from samekind import InputError

#: By the name of an action, what to call with the other fields of the page's message.
Handlers = Mapping[str, Callable[..., object]]
#: For an input that is as wide as its description and its content.
FITTED = {"style": {"description_width": "initial"}, "layout": {"width": "auto"}}


def beside(module: str, suffix: str) -> str:
    return Path(module).with_suffix(suffix).read_text(encoding="utf-8")


def script(module: str) -> str:
    """Return the script that lies beside a module, after the helpers that all scripts use."""
    return beside(str(Path(__file__).with_name("dom")), ".js") + beside(module, ".js")


def styles(module: str) -> str:
    return shared_styles() + beside(module, ".css")


def shared_styles() -> str:
    """Return the style sheet of a part that has none of its own."""
    return beside(__file__, ".css")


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
    """A widget with `_esm = script(__file__)` and `_css = styles(__file__)`.

    Its script gives its outermost element the class "samekind-part", and calls a handler with
    `model.send({action, ...fields})`. Handlers run on the kernel's thread, so they only queue work.
    """

    def __init__(self, handlers: Handlers, **traits: Any) -> None:
        super().__init__(**traits)
        self._handlers = handlers
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: dict[str, Any], buffers: list[Any]) -> None:
        fields = dict(message)
        self._handlers[fields.pop("action")](*buffers or (), **fields)
