"""Edits of a codebook's themes: what each one changes, and how the codes follow."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from samekind.codebooks import frames
from samekind.codebooks.rules import checked_rule
from samekind.codebooks.state import BookState, Code
from samekind.codebooks.tree import JOINT, SavedTheme, ThemeTree, key_of, path_of
from samekind.errors import InputError, count


class Edit(NamedTuple):
    #: What was done, in words.
    what: str
    #: The themes that are new or changed.
    themes: Sequence[SavedTheme]


def adding(book: BookState, *wanted: frames.Wanted) -> Edit:
    if not wanted:
        raise InputError("No theme was given. Give at least one name.")
    for one in wanted:
        if (id := book.tree.exactly(one.name)) and not book.tree[id].bare:
            raise InputError(f"There is a theme “{book.tree.full_names[id]}” already.")
    what = count(len(wanted), "theme") if wanted[1:] else f"the theme “{wanted[0].name}”"
    return Edit(f"Added {what}", frames.planted(book.tree, wanted))


def describing(
    book: BookState, theme: Any, description: Any, examples: Any, number: Any, rule: Any
) -> Edit:
    old = book.tree[book.tree.find(theme)]
    new = replace(
        old,
        description=frames.checked_description(_unless_none(description, old.description)),
        examples=frames.listed(_unless_none(examples, old.examples)),
        number=frames.label(_unless_none(number, old.number)),
        rule=old.rule if rule is None else checked_rule(rule),
        bare=False,
    )
    return Edit(f"Described “{book.tree.full_names[old.id]}”", [new])


def renaming(book: BookState, theme: Any, name: Any) -> Edit:
    id, (*parents, own) = book.tree.find(theme), path_of(frames.checked_path(name))
    what = f"Renamed “{book.tree.full_names[id]}” to “{JOINT.join([*parents, own])}”"
    renamed = replace(book.tree[id], name=own)
    themes = _under(book.tree, renamed, JOINT.join(parents)) if parents else [renamed]
    return Edit(what, themes)


def moving(book: BookState, theme: Any, parent: Any) -> Edit:
    old, tree = book.tree[book.tree.find(theme)], book.tree
    if parent is None:
        what = f"Moved “{tree.full_names[old.id]}” to the top"
        return Edit(what, [replace(old, parent=None)])
    parent = frames.checked_path(parent)
    parent = tree.full_names[tree.find(parent)] if tree.lookup(parent) else parent
    what = f"Moved “{tree.full_names[old.id]}” under “{parent}”"
    return Edit(what, _under(tree, old, parent))


def editing(book: BookState, theme: Any, name: Any, description: Any, rule: Any) -> Edit:
    old, name = book.tree[book.tree.find(theme)], frames.checked_path(name)
    (*parents, own), was = path_of(name), book.tree.full_names[old.id]
    description = frames.checked_description(description)
    rule = old.rule if rule is None else checked_rule(rule)
    new = replace(old, name=own, parent=None, description=description, rule=rule)
    new = replace(new, bare=old.bare and not (description or rule))
    what = f"Described “{was}”" if name == was else f"Changed “{was}” to “{name}”"
    themes = _under(book.tree, new, JOINT.join(parents)) if parents else [new]
    return Edit(what, themes)


def rewording(book: BookState, names: Mapping[str, str], descriptions: Mapping[str, str]) -> Edit:
    tree, themes = book.tree, dict[str, SavedTheme]()
    for theme, name in names.items():
        if JOINT in (name := frames.checked_path(name)):
            raise InputError(
                f"Give “{name}” without a parent.",
                "name_has_parent",
                way_out="move_theme moves it.",
            )
        old = tree[tree.find(theme)]
        themes[old.id] = replace(old, name=name)
    for theme, words in descriptions.items():
        old = themes.get(id := tree.find(theme), tree[id])
        themes[id] = replace(old, description=frames.checked_description(words), bare=False)
    if not themes:
        raise InputError("No name or description was given. Give at least one.")
    verbs = [verb for verb, own in [("renamed", names), ("described", descriptions)] if own]
    what = f"{' and '.join(verbs).capitalize()} {count(len(themes), 'theme')}"
    return Edit(what, list(themes.values()))


def splitting(book: BookState, theme: Any, into: list[frames.Wanted]) -> Edit:
    old, tree = book.tree[book.tree.find(theme)], book.tree
    if len(into) < 2:
        raise InputError("A split takes two or more names, such as ['Manner', 'Speed'].")
    name, depth = tree.full_names[old.id], len(tree.above(old.id))
    paths = (
        part.name if key_of(part.name)[:depth] == key_of(name) else name + JOINT + part.name
        for part in into
    )
    parts = [dataclasses.replace(part, name=path) for part, path in zip(into, paths, strict=True)]
    what = f"Split “{name}” into " + " and ".join(f"“{part.name}”" for part in into)
    return Edit(
        what, [replace(old, general=book.several, split=True), *frames.planted(tree, parts)]
    )


def set_themes(book: BookState, themes: Iterable[SavedTheme], entry: int) -> None:
    old = book.tree
    book.grow(old.with_themes(themes), entry)
    for theme in old:
        if theme.rule and theme.rule != book.tree[theme.id].rule:
            _release(book, theme.id)
    _drop_childless_parents(book)


def merge(book: BookState, ids: Sequence[str], name: str | None) -> None:
    """Merge themes into the first, which then holds wherever one of them did."""
    tree, (keep, *others), merged = book.tree, ids, set(ids)
    # Their names and descriptions become examples, so that it goes on finding their texts.
    gone = [tree[id] for id in (ids if name else others)]
    cues = (cue for theme in gone for cue in (theme.name, theme.description, *theme.examples))
    examples = dict.fromkeys([*tree[keep].examples, *cues])
    children = [c for id in ids for c in tree.children(id) if c not in merged]
    kept = replace(
        tree[keep],
        name=name or tree[keep].name,
        examples=tuple(e for e in examples if e not in ("", tree[keep].description)),
        rule="\n".join(dict.fromkeys(line for id in ids for line in tree[id].rule.splitlines())),
        bare=all(tree[id].bare for id in merged),
        split=all(tree[id].split for id in merged if id in tree.learnt or id == keep),
        general=bool(children) and not merged.isdisjoint(tree.learnt),
    )
    moved = [replace(tree[child], parent=keep) for child in children]
    book.tree = tree.with_themes([kept, *moved]).without(others)
    learnt = merged.intersection(tree.learnt)

    def rewritten(code: Code) -> Code:
        yes = code.yes if merged.isdisjoint(code.yes) else code.yes - merged | {keep}
        is_said = bool(learnt) and all(not code.said.isdisjoint(tree.above(i)) for i in learnt)
        # A no to a theme is one to all under it, which it may not have been for these.
        is_said &= code.said.issuperset(c for c in children if c in tree.learnt)
        return code._replace(yes=yes, said=code.said - merged | ({keep} if is_said else set()))

    book.rewrite(rewritten)
    book.merged_into |= dict.fromkeys(others, keep)
    book.starred = list(dict.fromkeys((keep if id in merged else id, t) for id, t in book.starred))
    _drop_childless_parents(book)


def remove(book: BookState, theme: str) -> None:
    """Remove a theme. Those under it move up."""
    tree, gone = book.tree, {theme}
    children = tree.children(theme)
    moved = [replace(tree[child], parent=tree[theme].parent) for child in children]
    book.tree = tree.with_themes(moved).without(gone)

    # A text that had it still has the theme above it, unless that is only a heading.
    above = {id for id in tree.above(theme)[1:2] if not tree[id].bare}

    def rewritten(code: Code) -> Code:
        yes = code.yes - gone
        if yes != code.yes and not any(above.intersection(tree.above(id)) for id in yes):
            yes |= above
        inherited = children if theme in code.said - code.yes else []
        return code._replace(yes=yes, said=code.said.union(inherited) - gone)

    book.rewrite(rewritten)
    _drop_childless_parents(book)


def _release(book: BookState, theme: str) -> None:
    """Reopen a theme in the earlier waves' texts that have it, as an old rule may have given it."""

    def released(code: Code) -> Code:
        if theme not in code.yes:
            return code
        said = code.said - {theme} if book.several else frozenset()
        return code._replace(yes=code.yes - {theme}, said=said)

    book.kept = [own._replace(code=released(own.code)) for own in book.kept]


def _unless_none(given: Any, default: Any) -> Any:
    return default if given is None else given


def _under(tree: ThemeTree, theme: SavedTheme, parent: str) -> list[SavedTheme]:
    """Return the theme under the parent of this full name, and that parent if it is new."""
    if (id := tree.exactly(parent)) is not None:
        return [replace(theme, parent=id)]
    *outer, new = frames.planted(tree, [frames.Wanted(parent)])
    return [*outer, replace(new, bare=True), replace(theme, parent=new.id)]


def _drop_childless_parents(book: BookState) -> None:
    """Drop each heading that has no theme under it, unless a text is coded with it."""
    tree = book.tree
    empty = {theme.id for theme in tree if theme.bare and not tree.children(theme.id)}
    coded = {id for codes in book.codes.values() if empty for c in codes.values() for id in c.yes}
    book.tree = tree.with_themes(replace(tree[id], bare=False) for id in empty & coded)
    if empty - coded:
        book.tree = book.tree.without(empty - coded)
        _drop_childless_parents(book)
