"""The codebook as a tree with live counts, edited in place."""

from functools import partial

from samekind.codebooks import frames
from samekind.errors import count, some
from samekind_widgets.base.part import Handlers
from samekind_widgets.workbench.code import screens
from samekind_widgets.workbench.code.book_part import BookPart
from samekind_widgets.workbench.screen import queued


class ThemeTree(BookPart):
    def handlers(self) -> Handlers:
        screen = self.screen
        return {
            "open": screen.visit,
            "review": screen.review.visit,
            "unfit": partial(screen.visit, view="New themes"),
            "form": screen.form.visit,
            "model": screen.open_model,
            "pool": screen.open_pool,
            "deliver": partial(screen.bench.turn_to, "Deliver"),
            "sentiment": partial(screen.bench.take_step, screen.study.add_sentiment),
            "download": self._download,
            "remove_book": self._remove_book,
            "add": self._add,
            "edit": self._edit,
            "split": self._split,
            "merge": self.merge,
            "remove": self.remove,
        }

    def show(self) -> None:
        study, book = self.study, self.book
        outline = screens.outline(book) if book.pending else screens.counted_outline(book)
        rows = outline.join(screens.palette(book)["colour"]).reset_index().to_dict("records")
        self.state = {
            "books": study.codebooks,
            "book": book.name,
            "sentiment": any(study.codebook(own).state.is_sentiment for own in study.codebooks),
            "rows": rows,
            "no_theme": outline.attrs.get("no_theme"),
            "estimated": outline.attrs.get("estimated"),
        }

    @queued
    def merge(self, themes: list[str]) -> None:
        names = some(f"“{name}”" for name in themes)
        text = (
            f"{names} become one theme, called “{themes[0]}”, with all their texts and your codes. "
            "You can undo this."
        )
        merge = partial(self.book.merge_themes, *themes)
        self.bench.confirm_step(f"Merge {len(themes)} themes?", text, "Merge", merge)

    @queued
    def _add(self, line: str) -> str:
        self.book.add_themes(frames.read_text(line, self.study.notes.append))
        return self.done(added=line)

    @queued
    def _edit(self, theme: str, name: str, description: str, rule: str | None = None) -> str:
        self.book.edit_theme(theme, name, description, rule)
        return self.done(edited=theme)

    @queued
    def _split(self, theme: str, lines: str) -> str:
        self.book.split_theme(theme, frames.read_text(lines, self.study.notes.append))
        return self.done(edited=theme)

    @queued
    def remove(self, theme: str) -> None:
        n_own = screens.outline(self.book)["yours"].to_dict().get(theme, 0)
        text = (
            f"You gave it to {count(n_own, 'text')}. Their other themes stay, and any themes under "
            "it move up a level. You can undo this."
        )
        remove = partial(self.book.remove_theme, theme)
        self.bench.confirm_step(f"Remove “{theme}”?", text, "Remove", remove)

    @queued
    def _remove_book(self) -> None:
        name, coded = self.book.name, count(self.book.n_coded, "text")
        text = f"You have coded {coded} with it. Undo brings it back with those codes."
        remove = partial(self.study.remove_codebook, name)
        self.bench.confirm_step(f"Remove the codebook “{name}”?", text, "Remove", remove)

    @queued
    def _download(self) -> str:
        return self.bench.save_as("themes.csv", self.book.export_themes)
