"""`Study`: the public interface to a corpus, its groups, its codebooks and its files."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from samekind import tasks
from samekind._util.arguments import checked_count, is_whole
from samekind._util.arrays import Floats, Ints
from samekind.codebooks import drafting
from samekind.codebooks.names.drafting import draft as draft_names
from samekind.corpus import Columns, Corpus, Header, Source, dictionary
from samekind.corpus.arguments import checked_name, texts_at, units_at
from samekind.corpus.columns import find_text_column
from samekind.corpus.variables import Variables
from samekind.deliver import people
from samekind.deliver.delivery import Delivery
from samekind.deliver.document import Document
from samekind.deliver.findings import Findings
from samekind.deliver.tables import Tables
from samekind.embedding.locating import locate_given
from samekind.errors import InputError, count, some
from samekind.features import projection
from samekind.groups import (
    layout2d,
    non_answers,
    prediction,
    search,
    suggestions,
    tables,
)
from samekind.groups.auditing import Estimate
from samekind.groups.grouped import GroupedTexts
from samekind.groups.grouping import EMPTY, n_kinds
from samekind.groups.question import Choice, Question
from samekind.llm import LanguageModel, prompts
from samekind.study import (
    additions,
    advice,
    answer_tables,
    asking,
    audit,
    client_files,
    creation,
    events,
    history,
    outputs,
    resume,
    runs,
)
from samekind.study.advice import Advice
from samekind.study.codebook import Codebook
from samekind.study.events.codebooks import BookEvent
from samekind.study.file.schema import snapshot_of, stored_of
from samekind.study.file.storage import StudyFile
from samekind.study.handle import Handle
from samekind.study.opening import Opening
from samekind.study.session import Session

#: Takes two texts and says whether they are of the same kind: True, False, or None for can't tell.
Answerer = Callable[[str, str], bool | None]


class Study:
    """A set of texts with its groups and codebooks, and every step taken on them.

    The same texts, settings and answers give the same groups and questions, in whatever order
    the rows come. Input that cannot be used raises `InputError`. A study may be used from several
    threads. Rows are given by position, counting from 0, and groups by number or name.

    With thousands of texts, the first questions are about a sample while the rest is read. All
    else waits for that.

    Args:
        source: The path of a file or a folder; a pandas, Polars or Arrow table or column; a list.
        text_column: The column of texts, by name or question. Found if there is one clear one. A
            list, such as a title and a body, makes one text of several columns.
        n_clusters: The number of groups to start from, and the most there will be. Left out, it
            is found from the texts and then from the answers.
        embeddings: Your own vectors, dense or sparse, one row per input row.
        links: Pairs of row positions that are related, such as citations or replies.
        encoder: "auto" (a model chosen by language), "quality" (a larger and slower one), "tfidf"
            (no download), or a sentence-transformers model's name or folder. Not used with
            `embeddings`.
        random_state: The seed.
        path: The study file, where each answer is saved at once. An existing study is resumed.
        sheet: A workbook's sheet or a JSON file's key. Found when there is one clear candidate.
        header: The header's rows, counting from 1 as a spreadsheet does: 3, "1-2", or "none".
        encoding: The file's encoding, such as "utf-8". Found if left out.
        clean: Whether to ignore markup and passages that many texts share, and to keep non-answers
            in a group of their own, beside the `n_clusters`. Left out, a new study does, and a
            saved one stays as it is.
        first_groups: A group number for each row, such as another model's clusters, to begin with
            in place of the study's own. A saved study's steps are replayed from them.
        passages: Group sentences and clauses, for texts that each speak of several things. Row
            positions, `labels` and sizes are then those of `passages`. `to_frame`, exports and
            `tables` still use the input's rows.
        open_ends: The columns of several open-ends, in a file with a row for each respondent. A
            dict gives each its wording. Where a row has several responses, a method that takes
            rows also takes `open_end`, or pairs of a row and an open-end.
        open_end_column: In a file with a row for each response, the column that names its open-end.
        id_column: The column that tells respondents apart, across rows and between exports.
        wave: The name of this wave. Left out, it is the file's.
    """

    def __init__(
        self,
        source: Source | Corpus,
        text_column: Any = None,
        n_clusters: int | None = None,
        embeddings: Any = None,
        links: Any = None,
        encoder: str | os.PathLike[str] = "auto",
        random_state: int = 0,
        path: str | os.PathLike[str] | None = None,
        *,
        sheet: str | None = None,
        header: Header = None,
        encoding: str | None = None,
        clean: bool | None = None,
        first_groups: Any = None,
        passages: bool | None = None,
        open_ends: Any = None,
        open_end_column: Any = None,
        id_column: Any = None,
        wave: str | None = None,
    ) -> None:
        self._handle = Handle()
        columns = Columns(text_column, open_ends, open_end_column, id_column)
        reading = {"sheet": sheet, "header": header, "encoding": encoding}
        corpus = Corpus.read(source, columns, self._handle.note, _wave_name(wave), **reading)
        given = resume.Arguments(
            n_clusters, encoder, random_state, embeddings, links, clean, first_groups, passages
        )
        file = None if path is None else StudyFile(path)
        self._handle.state = resume.begin(corpus, given, file, self._handle.note)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Open a study file, with the groups as they were last seen. It needs no other file."""
        file = StudyFile(path)
        if (saved := file.read()) is None:
            raise InputError(
                f"There is no study at {file.path}.",
                "no_study",
                way_out="Check the path, or start one with Study(texts, path=...).",
            )
        study: Self = cls.__new__(cls)
        study._handle = handle = Handle()
        handle.state = (Opening if saved.is_unread else Session)(saved, file, handle.note)
        return study

    @property
    def notes(self) -> list[str]:
        """Messages about how the input was read or a file written. Each is also a warning."""
        return self._handle.notes

    def __getstate__(self) -> dict[str, Any]:
        """A study is pickled as what its file would hold. Its listeners stay behind."""
        with self._handle.reading() as session:
            stored = stored_of(session.snapshot)
            return {"stored": stored, "file": session.file, "notes": self.notes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._handle = handle = Handle()
        handle.notes += state["notes"]
        handle.state = Session(snapshot_of(state["stored"]), state["file"], handle.note)

    def __repr__(self) -> str:
        with self._handle.lock:
            sizes = [(self.n_rows, "row"), (n_kinds(self._session.labels()), "group")]
            sizes.append((self.n_answers, "answer"))
        return f"<Study: {', '.join(count(*size) for size in sizes)}>"

    # Questions and answers

    def next_question(self) -> Question | None:
        """Return the most useful question, the same until it is answered; None if none is left."""
        with self._handle.lock:
            first = isinstance(self._state, Opening) and self._state.question()
            return first or asking.question(self._session)

    def question_after(self, same: bool | None) -> Question | None:
        """Return the question that would follow this answer to the open one. Nothing is changed.

        It is None where that cannot be told quickly, since the answer may change the views, or
        the texts are still being read.
        """
        with self._handle.lock:
            if isinstance(self._state, Opening):
                return None
            return asking.question_after(self._session, same)

    def answer(self, question: Question | str, same: bool | None) -> None:
        """Answer the open question, given itself or by its id. None means "can't tell"."""
        try:
            with self._handle.lock:
                if not (isinstance(self._state, Opening) and self._state.answer(question, same)):
                    self._answer(question, same)
                    self._session.read_second_ahead()
        finally:
            self._handle.changed()

    def next_choice(self) -> Choice | None:
        """Return a doubtful text and its likeliest groups; None if there is no such text."""
        with self._handle.lock:
            return asking.choice(self._session)

    def choose(self, choice: Choice | str, group: int | Literal["none"] | None) -> None:
        """Answer the open choice with one of its groups, "none" of them, or None: can't tell."""
        with self._handle.changing() as session:
            session.record_answers([asking.pick(session, choice, group)])
            session.read_second_ahead()

    def run(
        self, answerer: Answerer | LanguageModel, budget: int = 200, author: str | None = None
    ) -> int:
        """Put up to `budget` questions to `answerer(left_text, right_text)`; return how many.

        A function stands in for you: its answers count as fully as yours, but confirm no row, and
        a report says that a program gave them. With an `author`, or from a language model, answers
        count as far as they agree with yours, and the run is one step to undo.
        """
        budget, n_asked = checked_count(budget, "budget"), 0
        if author is not None or isinstance(answerer, LanguageModel):
            return runs.answer_pairs(runs.Run(self._handle, answerer, author), budget)
        try:
            with tasks.counting("Asking", budget) as advance:
                while n_asked < budget:
                    with self._handle.lock:
                        question = asking.question(self._session, explained=False)
                    if question is None:
                        break
                    same = answerer(question.left_text, question.right_text)
                    self._answer(question, same, by_program=True)
                    n_asked += 1
                    advance(1)
        finally:
            self._handle.changed()
        return n_asked

    def estimate_tokens(self, budget: int = 200) -> int:
        """Return about how many tokens a language model's `run` takes, without any reasoning."""
        with self._handle.reading() as session:
            samples = runs.pair_samples(session)
            return prompts.estimated_tokens(samples, checked_count(budget, "budget"))

    def change_answer(self, step: int, same: bool | None) -> None:
        """Change an earlier answer, named by its step in `history`. Later steps stand."""
        self._handle.take(events.Revise.of, step, same)

    def undo(self) -> bool:
        """Take back the last answer, edit, import, addition or update. Return False if none is."""
        with self._handle.changing(wait=False) as session:
            if entries := session.replay.undoable:
                session.record([events.Undo(entries)])
        return bool(entries)

    def redo(self) -> bool:
        """Do again what was just undone. Return False if there is nothing to redo."""
        with self._handle.changing(wait=False) as session:
            if entries := session.replay.log.redoable:
                session.record([events.Redo(entries)])
        return bool(entries)

    @property
    def can_undo(self) -> bool:
        return bool(self._state.replay.undoable)

    @property
    def can_redo(self) -> bool:
        return bool(self._state.replay.log.redoable)

    # Edits. The engine learns from each, and no answer overrides one.

    def move(
        self,
        rows: Any,
        to: int | str | None = None,
        *,
        followers: bool = True,
        open_end: Any = None,
    ) -> None:
        """Move rows, and their copies, to a group. A new name, or None, makes a new group.

        Texts like them follow, and `followers` then lists those. With `followers=False` none does.
        """
        self._handle.take(events.Move.of, rows, to, followers, open_end)

    def move_subgroup(
        self, subgroup: int | str, to: int | str | None = None, *, followers: bool = True
    ) -> None:
        """Move a sub-group's rows as `move` does. With None, it becomes a group of its own."""
        self._handle.take(events.Move.of_subgroup, subgroup, to, followers)

    @property
    def followers(self) -> pd.DataFrame:
        """The rows of `distinct` that the last step moved, except those placed by hand."""
        with self._handle.lock:
            moved = np.setdiff1d(self._session.last_moved, self._session.replay.placed)
            return self.distinct.iloc[moved[moved < len(self.corpus)]]

    def set_aside(self, rows: Any, *, open_end: Any = None) -> None:
        """Take rows and their copies out of the groups, into -2. A move brings them back."""
        self._handle.take(events.SetAside.of, rows, open_end)

    def merge(self, *groups: int | str) -> None:
        """Join groups. The one that you named, or else the largest, keeps its number."""
        self._handle.take(events.Merge.of, groups)

    def split(self, group: int | str) -> None:
        """Cut a group in two. The larger half keeps its number."""
        self._handle.take(events.Split.of, group)

    def rename(self, group: int | str, name: str | None) -> None:
        """Name a group. With None, it is named from its texts again."""
        self._handle.take(events.Rename.of, group, name)

    def set_n_clusters(self, n_clusters: int | None) -> None:
        """Merge or split until there are this many groups. None leaves it to the answers again."""
        self._handle.take(events.Resize.of, n_clusters)

    def find_in(self, open_end: Any) -> None:
        """Group the responses to one open-end or, with None, to all. Codebooks are not affected.

        The groups are formed anew. Answers and edits about other open-ends wait for their turn.
        """
        with self._handle.changing() as session:
            self._handle.state = resume.finding_in(session, open_end)

    @property
    def found_in(self) -> str | None:
        """The open-end that `find_in` chose; None while the groups are of all."""
        return self._state.replay.embedded.settings.find_in

    # Codebooks

    def add_codebook(
        self,
        name: str,
        themes: Any = None,
        several: bool = True,
        *,
        from_groups: bool = False,
        from_column: Any = None,
        from_subgroups: bool = False,
        open_ends: Any = None,
        names: bool | None = None,
    ) -> Codebook:
        """Begin a codebook, which codes every text at once. The same call again returns it.

        Args:
            name: Its name.
            themes: Names; a dict of names and descriptions; or a code frame as a DataFrame, a
                table, a text file or a REFI-QDA codebook (.qdc). "Staff > Manner" is a theme under
                a parent. Left out or [], it begins with none.
            several: Whether a text may have several themes.
            from_groups: Start from the groups, with their names and their texts.
            from_column: A column that is partly coded, with cells such as "Price; Staff" or
                "1, 2"; or a list of such columns, or of one 0/1 column for each theme. Its themes
                are those given, or else those that occur.
                Where a row has several responses, a dict gives the columns of each open-end.
            from_subgroups: Begin with the groups as parents, and their sub-groups as themes.
            open_ends: The open-ends that it is for. Left out, all share it.
            names: Whether the themes are names, such as brands, to be found by their spelling.
                By default, that is detected from the themes and the texts.
        """
        with self._handle.changing(wait=bool(from_groups or from_subgroups)) as session:
            book = creation.add_codebook(
                session,
                name,
                themes,
                several,
                from_groups,
                from_column,
                bool(from_subgroups),
                open_ends,
                names,
            )
        return Codebook(self, self._handle, book.id)

    def propose_codebook(
        self,
        model: LanguageModel | None = None,
        aim: str | None = None,
        *,
        n_themes: int = drafting.N_THEMES,
        open_ends: Any = None,
    ) -> pd.DataFrame:
        """Draft a code frame from the texts, as a table for `add_codebook`. It changes nothing.

        It has up to `n_themes` themes: fewer are broader. `attrs["about"]` says how much of the
        texts they cover. A language model words and tidies the draft for an `aim`, which is what
        you want to know.
        """
        n_themes = checked_count(n_themes, "n_themes", 1)
        if (model is None) != (aim is None) or not (aim is None or str(aim).strip()):
            raise InputError(
                "A language model tidies the draft for an aim. Give both the model and a sentence "
                "on what you want to know, or neither."
            )
        with self._handle.reading() as session:
            drafted = drafting.draft(
                session.grouped, creation.answers(session, open_ends), n_themes
            )
        if model is None:
            return drafted.table()
        return drafting.tidied(drafted, model, str(aim), self._handle.note).table()

    def propose_names(self, open_ends: Any = None) -> pd.DataFrame:
        """Return the names that the answers list, with spellings, as a table for `add_codebook`."""
        with self._handle.reading() as session:
            return draft_names(session.embedded, creation.answers(session, open_ends).tolist())

    def add_sentiment(self) -> Codebook:
        """Begin the ready codebook "Sentiment": positive, negative, neutral or mixed."""
        with self._handle.changing() as session:
            return Codebook(self, self._handle, creation.add_sentiment(session).id)

    def codebook(self, name: str) -> Codebook:
        """Return the codebook of this name."""
        if book := self._state.replay.book_named(name):
            return Codebook(self, self._handle, book.id)
        known = some(f"“{own}”" for own in self.codebooks) or "none yet"
        raise InputError(f"There is no codebook {name!r:.80}. The study has {known}.")

    @property
    def codebooks(self) -> list[str]:
        """The names of the codebooks."""
        return [book.name for book in self._state.replay.books.values()]

    def remove_codebook(self, name: str) -> None:
        """Remove a codebook with its codes. Undo brings it back."""
        book = self.codebook(name).state
        self._handle.take(lambda _: events.RemoveCodebook(book.id, book.name), wait=False)

    # A language model

    @property
    def authors(self) -> pd.DataFrame:
        """One row per other author of answers: its checks against you, and its error rate."""
        with self._handle.lock:
            return runs.authors_frame(self._session)

    def suggest_names(self, model: LanguageModel, *, subgroups: bool = False) -> pd.DataFrame:
        """Return a model's name and description for each group, or for each sub-group.

        Nothing changes until `use_names` or `rename` applies a name.
        """
        suggest = suggestions.subgroup_names if subgroups else suggestions.group_names
        return suggest(self._grouped, model, self._handle.note)

    def use_names(self, names: Mapping[str, str], *, subgroups: bool = False) -> None:
        """Rename groups, given by their present names, as one step. Sub-groups become groups."""
        with self._handle.changing() as session:
            session.record(events.renamings(session, names, subgroups))

    # Knowing when to stop

    def audit(self, n: int = 40) -> None:
        """Draw `n` rows at random: the next questions check their groups. 0 ends an audit.

        An audit only measures. Its answers change no group until `apply_audit`.
        """
        self._handle.take(audit.draw, n)

    def apply_audit(self) -> None:
        """Let the groups learn from the answers given in audits."""
        self._handle.take(events.ApplyAudit.of)

    @property
    def estimate(self) -> Estimate | None:
        """The share of rows in the right group, by the latest audit; None before any."""
        return audit.Audits(self._session.replay).estimate

    @property
    def advice(self) -> Advice:
        """Whether more answers would change little, and whether those so far look unsound."""
        with self._handle.lock:
            return advice.advise(self._session)

    # Results

    @property
    def labels(self) -> Ints:
        """Each input row's group, after every step so far; -1 if empty, -2 if set aside.

        Where a row has several responses, there is a column for each of `open_ends`.
        """
        with self._handle.lock:
            return self.corpus.by_position(self._session.labels(), EMPTY)

    def labels_after(self, n_answers: int) -> Ints:
        """Return `labels` as they were after this many answers. Rows added since are -1."""
        with self._handle.lock:
            if not (is_whole(n_answers) and 0 <= n_answers <= self.n_answers):
                raise InputError(f"n_answers is {n_answers}. Give one from 0 to {self.n_answers}.")
            labels = self._session.labels(int(n_answers))
            labels = np.pad(labels, (0, len(self.corpus) - len(labels)), constant_values=EMPTY)
            return self.corpus.by_position(labels, EMPTY)

    @property
    def groups(self) -> pd.DataFrame:
        """One row per group: group, name, size, keywords, typical_text, doubtful_text."""
        with self._handle.lock:
            return tables.groups_frame(self.corpus, self._session.grouping)

    @property
    def subgroups(self) -> Ints:
        """Each input row's sub-group, which lies within its group; negative as in `labels`."""
        with self._handle.lock:
            return self.corpus.by_position(self._session.subgrouping.labels, EMPTY)

    @property
    def subgroup_table(self) -> pd.DataFrame:
        """One row per sub-group: subgroup, group, name, size, keywords, typical_text, examples."""
        with self._handle.lock:
            return tables.subgroups_frame(self.corpus, self._session.subgrouping)

    @property
    def answers(self) -> pd.DataFrame:
        """One row per answer that stands, with the rows it moved and the mean confidence after."""
        return history.answers_frame(self._session.replay)

    @property
    def n_answers(self) -> int:
        return len(self._state.replay.answers)

    @property
    def history(self) -> pd.DataFrame:
        """One row per answer or edit that stands, by step, marking answers against the rest."""
        with self._handle.lock:
            return history.history_frame(self._session)

    @property
    def last_step(self) -> str:
        """What was last done and what came of it, in a sentence."""
        with self._handle.lock:
            return history.last_step(self._handle.so_far)

    def to_frame(self) -> pd.DataFrame:
        """Return the input's rows and index, with group, group_name, confidence and confirmed.

        Once rows have been added, fits_no_group marks those that are unlike all earlier ones. Then
        come subgroup and subgroup_name. Each codebook adds a list of the row's themes, a 0/1
        column for each, and whether you coded it. The variables that you derived come
        last, and the wave if there are several. With `open_ends`, each has columns of its own.
        """
        with self._handle.lock:
            return dictionary.without_missing(outputs.all_rows(self._session).frame)

    @property
    def passages(self) -> pd.DataFrame:
        """One row per passage or, without `passages`, per response, with its input `row`."""
        with self._handle.lock:
            return dictionary.without_missing(outputs.all_units(self._session))

    def tables(self, **choices: Any) -> Tables:
        """Return the groups' tables, with percentages and tests, as `Codebook.tables` does."""
        with self._handle.reading() as session:
            chosen = outputs.delivery(session, choices)
            return Findings(outputs.of_groups(session, chosen.open_end), chosen).tables

    # Looking at texts

    @property
    def distinct(self) -> pd.DataFrame:
        """One row per distinct text, indexed by its first row, with the map's marks."""
        with self._handle.lock:
            return tables.texts_frame(self._grouped)

    @property
    def non_answers(self) -> pd.DataFrame:
        """The rows of `distinct` that seem to say nothing, such as "n/a" or "???"."""
        with self._handle.lock:
            return self.distinct[self._session.embedded.non_answers]

    @property
    def repeated(self) -> pd.DataFrame:
        """The other rows of `distinct` whose texts are much repeated, as a default answer is."""
        with self._handle.lock:
            return self.distinct[non_answers.repeated_texts(self._session.embedded)]

    def members(self, group: int | str) -> pd.DataFrame:
        """Return a group's rows of `distinct`, the most typical first."""
        with self._handle.lock:
            return self.distinct.iloc[self._grouped.ranked(self._session.grouping.find(group))]

    def subgroup_members(self, subgroup: int | str) -> pd.DataFrame:
        """Return a sub-group's rows of `distinct`, the most typical first."""
        with self._handle.lock:
            fine = self._session.subgrouping
            return self.distinct.iloc[fine.members(fine.find(subgroup))]

    def search(
        self,
        query: str,
        *,
        meaning: bool = False,
        n: int = 50,
        where: Mapping[Any, Any] | None = None,
    ) -> pd.DataFrame:
        """Return the rows of `distinct` that hold the words, or the `n` closest in `meaning`.

        Words are whole, whatever their case and accents. A query may have `food OR meal`,
        `NOT late`, `park*` and `"a phrase"`. `where` is a filter, as in `Delivery`: only the texts
        of the rows that pass it are found.
        """
        with self._handle.lock:
            replay = self._session.replay
            texts = search.found(replay.embedded, replay.variables, query, meaning, n, where)
            return self.distinct.iloc[texts]

    def whole_text(self, row: int, open_end: Any = None) -> str:
        """Return a row's text as it was typed. For a passage, it is the text that it is from."""
        with self._handle.lock:
            texts_at(self.corpus, [row], open_end)
            (unit,) = units_at(self.corpus, [row], open_end)
            return self.corpus.whole.as_typed(self.corpus.whole_text[unit])

    def neighbours(self, row: int, n: int = 10, *, open_end: Any = None) -> pd.DataFrame:
        """Return the rows of `distinct` that are closest to this row's text."""
        with self._handle.lock:
            text = int(texts_at(self.corpus, [row], open_end)[0])
            return self.distinct.iloc[search.neighbours(self._session.embedded, text, n)]

    @property
    def view(self) -> dict[str, float]:
        """The weight of meaning, tone, form and language in the map. Answers can change them."""
        with self._handle.lock:
            return self._session.replay.formed_in.weights

    def positions(
        self, quick: bool = False, *, method: str = "tsne", learnt: bool = False, start: Any = None
    ) -> Floats:
        """Return x and y for each row of `distinct`.

        Args:
            quick: Return at once: a plain projection, or `start` with added texts put in.
            method: "tsne" or "umap".
            learnt: Whether texts that are now in one group are drawn together.
            start: Earlier positions to set out from, so that the map stays recognisable.
        """
        with self._handle.lock:
            embedded, grouping = self._session.embedded, self._session.grouping
            points, mix = embedded.geometry.blend, self._session.replay.formed_in
        if not quick:
            return layout2d.positions(embedded, mix, method, grouping if learnt else None, start)
        start = projection.principal_map(points) if start is None else start
        return layout2d.extended(embedded, start)

    # New texts

    def predict(
        self, texts: str | Iterable[Any], embeddings: Any = None, *, open_end: Any = None
    ) -> Ints:
        """Return the group of each text, without changing the study. A bare string is one text.

        A study made from your own vectors needs `embeddings` for texts that it has not seen.
        """
        with self._handle.lock:
            replay, grouping = self._session.replay, self._session.grouping
            found = locate_given(replay.embedded, texts, open_end, embeddings)
            return prediction.predict(replay.embedded, replay.mix, grouping, found)[0]

    def assign(
        self, source: Source, text_column: Any = None, embeddings: Any = None, **reading: Any
    ) -> pd.DataFrame:
        """Return another table's rows as in `to_frame`, leaving the study as it is.

        `reading` takes the `sheet`, `header`, `encoding` and `id_column` of `Study`, and `rename`:
        a dict from the names of columns here to those that they have in the study.
        """
        with self._handle.reading() as session:
            part = additions.read(session, source, text_column, **reading)
            return additions.assign(session, part, embeddings)

    def add(
        self,
        source: Source,
        text_column: Any = None,
        embeddings: Any = None,
        *,
        wave: str | None = None,
        overlap: bool | None = None,
        export: str | os.PathLike[str] | None = None,
        **reading: Any,
    ) -> pd.DataFrame:
        """Add a wave after the study's own rows, and return its rows with their groups and themes.

        All answers, edits, groups and codes stand. A respondent whom the study has already is not
        added again, and gets the variables of this table.

        Args:
            source: As for `assign`, as are `text_column`, `embeddings` and `reading`.
            wave: The wave's name. Left out, it is the file's. An earlier name adds to that wave.
            overlap: Whether the table has rows that the study has. Left out, that is found from
                ids or from the rows' order and cells, and it is an error if it cannot be told.
            export: A file for the rows. If it cannot be written, none is added.
        """
        with self._handle.changing() as session:
            name = _wave_name(wave)
            part = additions.read(session, source, text_column, wave=name, is_added=True, **reading)
            if export is None:
                return additions.add(session, part, embeddings, overlap, lambda rows: None)
            with outputs.pending_export(session, export, part.origins) as write:
                return additions.add(session, part, embeddings, overlap, write)

    def update(self, source: Source | Corpus, text_column: Any = None, **arguments: Any) -> None:
        """Put a corrected or longer input in the place of the source, as one step to undo.

        Your answers, edits and codes stay with their texts, and added waves stay. Giving `Study`
        the input that was replaced does not bring it back. The arguments are those of `Study`,
        except `path` and `wave`. Columns, links and settings that you leave out stay as they are.
        """
        with self._handle.changing() as session:
            session.refresh()
            self._handle.state = resume.updated(session, source, text_column, **arguments)

    # Files. None is left half written, and none replaces an input or the study file.

    def set_delivery(self, **choices: Any) -> None:
        """Save choices for every figure and file, such as `weight="w"` or `mask=["Dr Patel"]`.

        `Delivery` lists them. Those that you leave out stay as they are.
        """
        self._handle.take(events.SetDelivery.of, choices, wait=False)

    @property
    def delivery(self) -> Delivery:
        """The saved choices for figures and files."""
        return self._state.replay.delivery

    def export(
        self,
        path: str | os.PathLike[str],
        by: Any = ...,
        *,
        template: str | os.PathLike[str] | None = None,
        **choices: Any,
    ) -> Path:
        """Write the rows as .xlsx, .csv, .tsv, .parquet or SPSS .sav, or slides as .pptx.

        The rows are those of `to_frame`, with the groups' columns only if a report would cover
        the groups. With a codebook or any choice, a workbook also has the findings, the tables
        and the method. `template` is a PowerPoint file whose design the slides take. `by` and
        `choices` override `delivery` for this call. It returns the path.
        """
        with self._handle.writing() as session:
            return client_files.write_export(session, path, {"by": by, **choices}, template)

    def report(
        self, path: str | os.PathLike[str], by: Any = ..., *, positions: Any = None, **choices: Any
    ) -> Path:
        """Write one HTML file with the findings, a section for each open-end, tables and method.

        It covers the groups, with a map, if you have worked on them or have no codebook. E-mail
        addresses and phone numbers are hidden by default, which is no guarantee of anonymity.
        `by` and `choices` override `delivery` for this call. `positions` is a map made earlier.
        """
        with self._handle.writing() as session:
            return client_files.write_report(session, path, {"by": by, **choices}, positions)

    def find_names(self, *, model: str = people.MODEL, **choices: Any) -> list[str]:
        """Return the people's names in the quotes that a report or slides would show.

        Check them, and save those to hide with `set_delivery(mask=...)`. It reads English, with a
        model that is downloaded on first use and runs on this machine. It can miss a name.
        """
        with self._handle.reading() as session:
            return client_files.names_in_quotes(session, choices, model)

    def save_copy(self, path: str | os.PathLike[str]) -> Path:
        """Write the whole study to a .samekind file. Later steps are not saved there."""
        with self._handle.writing() as session:
            return outputs.write_study(session, path)

    def export_answers(self, path: str | os.PathLike[str]) -> Path:
        """Write the answers as a table of left_text, right_text and answer, such as a .csv."""
        with self._handle.writing() as session:
            return outputs.write_table(session, path, answer_tables.answers_table(session.replay))

    def import_answers(self, source: Source) -> int:
        """Take in such a table, as one step to undo. Return how many of its answers were new."""
        with self._handle.changing() as session:
            if answers := answer_tables.imported(session.replay, source, self._handle.note):
                session.record_answers(answers)
        return len(answers)

    # The input

    @property
    def path(self) -> Path | None:
        """The study file, if there is one."""
        return None if self._state.file is None else self._state.file.path

    @property
    def sources(self) -> list[Path]:
        """The files and folders that the rows were read from."""
        return self._state.replay.whole.corpus.origins

    @property
    def text_column(self) -> Any:
        """The name of the column that holds the texts, or the first of `text_columns`."""
        return self.text_columns[0]

    @property
    def text_columns(self) -> list[Any]:
        """The names of the columns that together hold each text, or those of the open-ends."""
        return self.corpus.tables[0].text_columns

    @property
    def open_ends(self) -> list[str]:
        """The names of the open-ends. A study of one column of texts has one."""
        return [own.name for own in self.corpus.open_ends]

    @property
    def waves(self) -> list[str]:
        """The names of the waves, oldest first."""
        return list(self.corpus.rows.waves)

    @property
    def n_respondents(self) -> int:
        return self.corpus.by_respondent.n

    @property
    def n_rows(self) -> int:
        """The length of `labels`."""
        return len(self.corpus.text_of_unit) // self.corpus.width

    @property
    def input_rows(self) -> Ints:
        """For each of `labels`, its row of the input. With `passages`, several have the same."""
        return self.corpus.row_of_unit[:: self.corpus.width].copy()

    @property
    def columns(self) -> list[Any]:
        """The names of the input's columns."""
        return list(self.corpus.frame.columns)

    @property
    def wording(self) -> dict[str, str]:
        """The question of each column, where a survey's file gives one apart from the name."""
        return dictionary.wording(self.corpus.frame)

    @property
    def value_labels(self) -> dict[str, dict[Any, str]]:
        """The label of each code, for the columns of an SPSS or Stata file that have them."""
        return dictionary.value_labels(self.corpus.frame)

    def column(self, name: Any) -> "pd.Series[Any]":
        """Return a column of the input, with a cell for each of `labels`."""
        frame = self.corpus.frame.iloc[:, [find_text_column(self.corpus.frame, name)]]
        column = dictionary.without_missing(frame).iloc[:, 0].copy()
        return column.iloc[self.input_rows].reset_index(drop=True) if self.corpus.is_cut else column

    @property
    def variables(self) -> pd.DataFrame:
        """One row per variable: its type, values, missing codes and the cells that were unread."""
        return self._state.replay.variables.summary()

    def set_variable(self, name: Any, **changes: Any) -> None:
        """Correct how a column is read or, with `source`, derive a new variable from another.

        `VariableEdit` lists the arguments, such as `missing=[9]` or `bands=[18, 35, 55]`. Those
        that you leave out stay as they are, and None takes one back.
        """
        self._handle.take(events.SetVariable.of, name, changes)

    # For widgets

    @property
    def typed_columns(self) -> Variables:
        """The variables, with one value for each row of the input."""
        return self._state.replay.variables

    @property
    def corpus(self) -> Corpus:
        """The rows and their distinct texts. It must not be changed."""
        return self._state.replay.embedded.corpus

    def coded_by_step(self) -> dict[int, tuple[Codebook, tuple[str, ...]]]:
        """Return the codebook and the keys of the texts that each of the user's steps was about."""
        replay = self._state.replay
        books = {id: Codebook(self, self._handle, id) for id in replay.books}
        keys_of = replay.embedded.corpus.keys_of
        return {
            entry.number: (books[event.book], keys_of(replay.positions.of(keys)))
            for entry in replay.entries
            if isinstance(event := entry.event, BookEvent) and event.book in books
            if (keys := event.placed or event.decided)
        }

    @property
    def document(self) -> Document:
        """What a report or slides would show now, by the saved choices."""
        with self._handle.reading() as session:
            return client_files.document(session, session.replay.delivery)

    @property
    def reported_by_default(self) -> list[str]:
        """The codebooks, and "(groups)", that the files cover unless `report_on` names others."""
        with self._handle.reading() as session:
            return client_files.reported_by_default(session)

    def actions_since(self, revision: int) -> list[str]:
        """Return the kind of each of the user's steps, undos and redos since `revision`."""
        log = self._state.replay.log
        return [entry.event.action for entry in log.entries[revision:] if not log.is_of_run(entry)]

    @property
    def last_run(self) -> str:
        """What another author last did, in a sentence."""
        with self._handle.reading() as session:
            return history.last_run(session)

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], object]:
        """Have `listener` called after each step and each run. Return what ends that."""
        ticket = object()
        self._handle.listeners[ticket] = listener
        return lambda: self._handle.listeners.pop(ticket, None)

    @property
    def revision(self) -> int:
        """A number that grows with every step, undo and redo."""
        return len(self._state.replay.log)

    @property
    def input_version(self) -> int:
        """A number that changes when rows or texts may have moved, as in an update or its undo."""
        return self._state.replay.log.version

    @property
    def is_reading(self) -> bool:
        """Whether the questions and cards come from a sample, while the rest is read."""
        return isinstance(self._state, Opening)

    def wait_until_read(self) -> None:
        """Wait for the texts to be read. Meanwhile other threads can ask and answer questions."""
        with self._handle.lock:
            reading = self._state.reading if isinstance(self._state, Opening) else None
        if reading is not None:
            reading.result()
            with self._handle.changing():
                pass

    def held(self) -> AbstractContextManager[Any]:
        """Return a context in which no other thread changes the study."""
        return self._handle.lock

    def _answer(self, question: Question | str, same: Any, by_program: bool = False) -> None:
        with self._handle.lock:
            self._session.record_answers([asking.answer(self._session, question, same, by_program)])
            if (warning := advice.warning(self._session)) and warning not in self.notes:
                self._handle.note(warning)

    @property
    def _grouped(self) -> GroupedTexts:
        with self._handle.reading() as session:
            return session.grouped

    @property
    def _session(self) -> Session:
        return self._handle.session

    @property
    def _state(self) -> Session | Opening:
        return self._handle.state


def _wave_name(name: Any) -> str | None:
    return None if name is None else checked_name(str(name), "A wave's name") or None
