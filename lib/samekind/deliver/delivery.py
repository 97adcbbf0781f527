"""`Delivery`: the user's choices for figures and files."""

from collections.abc import Callable
from typing import Any, Literal

import msgspec
import pandas as pd

from samekind._util.saved import Saved
from samekind.corpus import Corpus
from samekind.corpus.variables import Variables
from samekind.deliver.masking import Mask, checked_words
from samekind.errors import InputError
from samekind.estimate.shares import LEVEL

SECTIONS = ("findings", "score", "shares", "quotes", "trends", "drivers", "tables", "map", "method")


class Delivery(Saved, frozen=True):
    """The choices that `Study.set_delivery` saves, and that one call can override.

    Attributes:
        by: The banner: a column, or a list of them, to make tables by.
        period: For a column of dates: "day", "week", "month", "quarter" or "year". It stays for
            as long as the banner has dates.
        base: "answered" leaves out empty rows, non-answers and rows set aside; "all" does not.
        where: A filter, such as `{"region": ["North", "East"], "age": "18 to 34"}`. The base is
            the rows that have one of the values of each variable.
        open_end: The one open-end to count. Left out, a respondent counts with all their responses.
        wave: The one wave to count.
        weight: A column of survey weights.
        level: The confidence level of every interval.
        sampling_error: Whether the intervals of shares also take in the survey's own sampling
            error. Otherwise they are for the errors of coding alone.
        report_on: The names of the codebooks that files cover, and "(groups)" for the groups.
            Left out, they cover every codebook, and the groups if you worked on them.
        rating: A column of numbers, whose score and drivers the files give.
        nps: Whether that rating is read as the Net Promoter Score. Left out, it is if it runs from
            0 to 10 and its name or wording has "NPS" or "recommend".
        title: The heading of the report, the workbook and the slides.
        sections: The parts of those files, from "findings", "score", "shares", "quotes", "trends",
            "drivers", "tables", "map" and "method". Left out, they have all that apply.
        mask: None hides e-mail addresses and phone numbers in reports and slides, True in exports
            too, and False nowhere. A list of names or words hides those as well, in every file.
        only_starred: Whether a report or slides show no text but the starred quotes.
        texts: If False, `export` and `report` write no respondent's words, not even as a quote.
    """

    by: tuple[str, ...] = ()
    period: str | None = None
    base: Literal["answered", "all"] = "answered"
    where: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    open_end: str | None = None
    wave: str | None = None
    weight: str | None = None
    level: float = LEVEL
    sampling_error: bool = False
    report_on: tuple[str, ...] = ()
    rating: str | None = None
    nps: bool | None = None
    title: str | None = None
    sections: tuple[str, ...] = ()
    mask: bool | tuple[str, ...] | None = None
    only_starred: bool = False
    texts: bool = True

    @property
    def words(self) -> tuple[str, ...]:
        """The words to hide."""
        return self.mask if isinstance(self.mask, tuple) else ()

    @property
    def shows_any_text(self) -> bool:
        """Whether texts that the user has not starred may be shown."""
        return self.texts and not self.only_starred

    @property
    def export_mask(self) -> Mask:
        return Mask.checked(self.mask or False)

    def changed(self, changes: dict[str, Any]) -> "Delivery":
        """Return these choices with changes that `checked_choices` has returned."""
        if changes.get("rating", self.rating) != self.rating and self.rating is not None:
            changes = {"nps": None} | changes  # it applied to the previous rating
        return msgspec.convert(msgspec.structs.asdict(self) | changes, Delivery)

    def overridden(
        self, corpus: Corpus, variables: Variables, choices: dict[str, Any]
    ) -> "Delivery":
        """Return the choices for one call. The saved words stay hidden unless its mask is False."""
        own = self.changed(checked_choices(corpus, variables, choices))
        if self.words and own.mask is not False:
            return own.changed({"mask": tuple(dict.fromkeys([*self.words, *own.words]))})
        return own


def checked_choices(
    corpus: Corpus, variables: Variables, choices: dict[str, Any]
) -> dict[str, Any]:
    """Return choices as they are saved, with each column by its name. `...` is skipped."""
    name = variables.name_of
    checked = {key: value for key, value in choices.items() if value is not ...}
    if unknown := [key for key in checked if key not in Delivery.__struct_fields__]:
        raise InputError(
            f"There is no choice {unknown[0]!r}. Give {', '.join(Delivery.__struct_fields__)}."
        )
    if checked.get("base", "all") not in ("answered", "all"):
        raise InputError(f'base is {checked["base"]!r:.80}. Give "answered" or "all".')
    if "by" in checked:
        by = checked["by"]
        # A tuple may also be one name, in a header of two rows.
        by = by if isinstance(by, list | tuple) and by not in variables else [by]
        checked["by"] = tuple(name(column) for column in by if column is not None)
        if all(variables.as_dates(own).type != "date" for own in checked["by"]):
            checked = {"period": None} | checked
    normalisers: dict[str, Callable[[Any], Any]] = {
        "weight": name,
        "rating": name,
        "title": str,
        "period": str,
        "nps": bool,
        "open_end": lambda given: corpus.open_end(given).name,
        "wave": lambda given: corpus.rows.waves[corpus.rows.find_wave(given)],
    }
    for key, normalised in normalisers.items():
        if checked.get(key) is not None:
            checked[key] = normalised(checked[key])
    if "where" in checked:
        checked["where"] = variables.checked_filter(checked["where"])
    if not (isinstance(level := checked.get("level", LEVEL), float) and 0.5 <= level < 1):
        raise InputError(f"level is {level!r:.80}. Give one from 0.5 to below 1, such as 0.95.")
    for key in {"report_on", "sections"} & checked.keys():
        names = checked[key] or ()
        checked[key] = tuple(map(str, names if pd.api.types.is_list_like(names) else [names]))
    if unknown := [own for own in checked.get("sections", ()) if own not in SECTIONS]:
        raise InputError(
            f"There is no section {unknown[0]!r}. Give some of: {', '.join(SECTIONS)}."
        )
    checked |= {key: float(checked[key]) for key in {"level"} & checked.keys()}
    switches = {"only_starred", "sampling_error", "texts"} & checked.keys()
    checked |= {key: bool(checked[key]) for key in switches}
    if not isinstance(checked.get("mask"), bool | None):
        checked["mask"] = checked_words(checked["mask"]) or True
    return checked
