"""REFI-QDA codebooks (.qdc), the format in which qualitative analysis programs exchange codes."""

import uuid
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, ParseError, SubElement, indent

from defusedxml.ElementTree import parse

from samekind._util.atomic_write import drafted
from samekind.codebooks.frames.themes import Wanted
from samekind.codebooks.tree import JOINT, ThemeTree, one_level, path_of
from samekind.errors import InputError, Note, count, some

SUFFIX = ".qdc"
NAMESPACE = "urn:QDA-XML:codebook:1.0"


def read(path: Path, note: Note) -> Iterator[Wanted]:
    """Return a file's codes. Any namespace is accepted, since programs differ in it."""
    try:
        root = parse(path).getroot()
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(
            f"{path.name} cannot be read as a REFI-QDA codebook ({error}). Export it again."
        ) from error
    if (codes := root.find("{*}Codes")) is None:
        raise InputError(f"{path.name} is no REFI-QDA codebook: it has no element Codes.")
    if sets := [f"“{own.get('name')}”" for own in root.iterfind("{*}Sets/{*}Set")]:
        note(f"{count(len(sets), 'set')} of codes in {path.name} not used: {some(sets)}.")
    return _themes(codes, "")


def write(tree: ThemeTree, target: Path, note: Note) -> Path:
    """Write the themes. One that is only a heading is a code that cannot be applied."""
    if not len(tree):
        raise InputError("A REFI-QDA codebook needs at least one theme. Add one first.")
    root = Element("CodeBook", xmlns=NAMESPACE, origin="samekind")
    elements: dict[str | None, Element] = {None: SubElement(root, "Codes")}
    for theme in tree:
        # The same in every export, so that another program can match the codes that it has.
        guid = str(uuid.uuid5(uuid.NAMESPACE_URL, f"samekind:{theme.id}"))
        attributes = {"guid": guid, "name": theme.name, "isCodable": str(not theme.bare).lower()}
        elements[theme.id] = SubElement(elements[theme.parent], "Code", attributes)
        if theme.description:
            SubElement(elements[theme.id], "Description").text = theme.description
    indent(root)
    with drafted(target) as draft:
        ElementTree(root).write(draft, encoding="utf-8", xml_declaration=True)
    if any(theme.number or theme.examples for theme in tree):
        note(f"{target.name} has no ids or examples: the format has no place for them.")
    if tree.has_rules:
        note(f"{target.name} has no rules: the format has no place for them.")
    return target


def _themes(parent: Element, above: str) -> Iterator[Wanted]:
    for code in parent.iterfind("{*}Code"):
        name = code.get("name", "")
        # The file gives the nesting, so a ">" in a name is no level.
        name = one_level(name) if path_of(name)[1:] else name
        theme = Wanted.checked(above + name, code.findtext("{*}Description"))
        is_folder = code.get("isCodable") in ("false", "0") and code.find("{*}Code") is not None
        if theme.description or not is_folder:
            yield theme
        yield from _themes(code, theme.name + JOINT)
