"""A log of any two-sided game, as arrays."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from manasci._doubts import Doubt, Level, sentences
from manasci._errors import AmbiguousInputError, InputError
from manasci._text import listed, quoted
from manasci.records._cells.names import header_key, name_key
from manasci.records._games.features import BLANK, Feature, check_blanks
from manasci.records._games.members import Mentions
from manasci.records._logs.lineups import MAYBE_BLANKS, Form, Sides, read_lineups
from manasci.records._tables.bytes import FilePath
from manasci.records._tables.read import table_from
from manasci.records._tables.table import NO_VALUE, Table

Floats = NDArray[np.floating]
Numbers = NDArray[np.integer]


@dataclass(frozen=True)
class Matchups:
    """What is known before each game, one game to a row. Index it to take some of the games.

    Attributes:
        a: The copies of each member that side A brings. `b` is side B's.
        a_traits: Numbers that describe side A, such as its rating. `b_traits` is side B's.
        context: Numbers that describe the game, such as the map.
    """

    a: sparse.csr_array
    b: sparse.csr_array
    a_traits: Floats
    b_traits: Floats
    context: Floats

    def __len__(self) -> int:
        return len(self.context)

    def __getitem__(self, rows: NDArray | slice) -> "Matchups":
        parts = (self.a, self.b, self.a_traits, self.b_traits, self.context)
        return Matchups(*(part[rows] for part in parts))


@dataclass(frozen=True)
class Options:
    """Games that have not been played, in their file's order.

    Attributes:
        games: Their line-ups, traits and context, numbered as in the log.
        cells: The file's text, with every column.
        missing: The log's traits and context that the file does not give. They are filled with
            `member_traits` where there are any, and otherwise with NaN.
        path: The file, or None for a DataFrame.
    """

    games: Matchups
    cells: pd.DataFrame
    missing: list[Feature]
    path: Path | None


@dataclass(frozen=True)
class GameLog:
    """What `read_games` returns. If there are dates, the oldest game comes first.

    Attributes:
        source: The file's name, for messages.
        path: The file, or None for a DataFrame.
        games: What was known before each game.
        result: 1 where side A won, 0 where side B won, and 0.5 for a draw.
        scores: Both sides' scores, if the log has whole ones of which the higher always wins.
        dates: When each game was played, if the log says.
        rows: Each game's row number in the file.
        members: The names, in the order of the columns of `games.a`. If the form is
            "attributes" they are categories, such as `Elf`, and there may be none.
        roles: For each slot column, side A's first, the members who ever fill it.
        attributes: If the form is "attributes", the members that belong to each attribute.
        traits: What the columns of `games.a_traits` and `games.b_traits` hold.
        context: What the columns of `games.context` hold.
        member_traits: In a log of one against one that has traits, each member's latest, or
            its mean for a trait that does not carry over from game to game.
        neutral: The column of `games.context` that is 1 on neutral ground, if there is one.
        member_groups: A number for each member, 0 for the largest group. Members of different
            groups never meet, even through others.
        shuffled: Whether the file's sides were the winner and the loser, and were dealt afresh.
        result_columns: The headers from which the result and the scores were read.
        left_out: For each unused column, a reason that completes "it ...".
        rows_left_out: How many rows were "bad", "unclear", "unplayed" or "repeated".
        doubts: How the log was read, and what to be wary of. `notes` and `warnings` give their
            sentences.
    """

    source: str
    path: Path | None
    games: Matchups
    result: Floats
    scores: Floats | None
    dates: NDArray[np.datetime64] | None
    rows: NDArray
    members: list[str]
    roles: list[Numbers]
    attributes: dict[str, Numbers]
    traits: list[Feature]
    context: list[Feature]
    member_traits: Floats | None
    neutral: int | None
    member_groups: Numbers
    shuffled: bool
    result_columns: list[str]
    left_out: dict[str, str]
    rows_left_out: dict[str, int]
    doubts: list[Doubt]
    _sides: Sides = field(repr=False)
    _member_keys: list[str] = field(repr=False)
    _read_again: "partial[GameLog]" = field(repr=False)

    def __len__(self) -> int:
        return len(self.result)

    @property
    def notes(self) -> list[str]:
        """How the log was read, in sentences."""
        return sentences(self.doubts, Level.NOTE, Level.CHOICE)

    @property
    def warnings(self) -> list[str]:
        """What to be wary of, in sentences."""
        return sentences(self.doubts, Level.WARNING, Level.SEVERE)

    @property
    def labels(self) -> tuple[str, str]:
        """The two sides' names, such as `Home` and `Away`."""
        return self._sides.labels

    @property
    def side_columns(self) -> tuple[list[str], list[str]]:
        """The headers of side A's line-up, and of side B's."""
        return list(self._sides.a.columns), list(self._sides.b.columns)

    @property
    def form(self) -> Form:
        """How a side is written: as "slots", "lists", "counts" or one fighter's "attributes"."""
        return self._sides.form

    def for_question(self, question: Mentions) -> "GameLog":
        """Take in the members and columns that a question names.

        Args:
            question: What it names. Columns that earlier questions named stay in use.

        Returns:
            This log if the question changes nothing, and otherwise the file as read afresh.
        """
        before, known = self._read_again.keywords["question"], " ".join(self._member_keys)
        new = [n for n in question.members if n not in before.members and name_key(n) not in known]
        new += {*question.columns} - {*before.columns} | {*question.listed} - {*before.listed}
        if not self.left_out or not new:
            return self
        # A question that names no members, in either way, is about the same ones as before.
        asked = question if question.members or question.listed else before
        used = (column for f in (*self.traits, *self.context) for column in f.columns)
        log = self._read_again(question=replace(asked, columns=[*used, *question.columns]))
        return self if log.left_out == self.left_out else log

    def side(self, name: str | None) -> int:
        """Find the side to advise.

        Args:
            name: Its label or a word of it, "A" or "B", or None for the first side.

        Returns:
            0 for side A, and 1 for side B.
        """
        return 0 if name is None else self._sides.named(name, "--play-as")

    def feature(self, name: str) -> Feature:
        """Find a trait or a context column.

        Args:
            name: Its name, or one of its headers, in any case or spacing.

        Returns:
            The feature. If there is none, an InputError says why.
        """
        features = [*self.context, *self.traits]
        by_name = {header_key(f.name): f for f in features}
        by_name |= {header_key(column): f for f in features for column in f.columns}
        if (key := header_key(name)) in by_name:
            return by_name[key]
        reasons = dict.fromkeys(
            self._sides.columns + self.result_columns, "is a side or the result"
        )
        why = {header_key(c): reason for c, reason in (reasons | self.left_out).items()}.get(key)
        problem = f"it {why}" if why else f"the context has no column headed {quoted(name)}"
        raise InputError(
            f"Cannot set {quoted(name)} in {self.source}: {problem}. "
            f"The context columns are: {listed(c for f in features for c in f.columns) or 'none'}."
        )

    def read_options(
        self, source: FilePath | pd.DataFrame | Table, *, encoding: str | None = None
    ) -> Options:
        """Read further games that are written in this log's columns. They need no result.

        Args:
            source: A file or a table. It must have the line-ups' columns. The traits and context
                that this log uses are optional, and any other column is ignored.
            encoding: As for `read_table`.

        Returns:
            The games, numbered as this log's are.
        """
        features = [*self.traits, *self.context]
        expect = [*self._sides.columns, *(column for f in features for column in f.columns)]
        table = table_from(source, expect=expect, encoding=encoding)
        if not len(table):
            raise InputError(f"{table.source} has no games in it. Put one in each row.")
        a, b = self._option_lineups(table)
        traits, context = (
            np.full((len(table), block.shape[1]), np.nan)
            for block in (self.games.a_traits, self.games.context)
        )
        known = self.member_traits
        blocks = [traits.copy() if known is None else side @ known for side in (a, b)]
        missing = []
        for feature in features:
            columns = [table.find(column) for column in feature.columns]
            if not any(columns):
                missing.append(feature)
            for column, block in zip(columns, blocks if columns[1:] else [context], strict=True):
                if column:
                    _fill(block, feature, table, column)
        numbers = (block.astype(np.float32) for block in (*blocks, context))
        return Options(Matchups(a, b, *numbers), table.cells.astype(str), missing, table.path)

    def _option_lineups(self, table: Table) -> list[sparse.csr_array]:
        a, b = (
            replace(side, columns={table.require(c): rest for c, rest in side.columns.items()})
            for side in self._sides.both
        )
        lineups = read_lineups(table, replace(self._sides, a=a, b=b))
        number = {key: at for at, key in enumerate(self._member_keys)}
        renumber = sparse.lil_array((len(lineups.members), len(self.members)), dtype=np.float32)
        for at, member in enumerate(lineups.members):
            if (key := name_key(member)) in number:
                renumber[at, number[key]] = 1
            elif key not in MAYBE_BLANKS:
                brings = (lineups.a + lineups.b)[:, [at]].toarray().ravel() > 0
                table.reject(None, brings, f"has {quoted(member)}, which is not in {self.source}")
        counts = [side @ renumber.tocsr() for side in (lineups.a, lineups.b)]
        sizes = np.r_[self.games.a.sum(axis=1), self.games.b.sum(axis=1)].astype(int)
        usual = " to ".join(map(str, sorted({sizes.min(), sizes.max()})))
        for label, side in zip(self.labels, counts, strict=True):
            size = side.sum(axis=1)
            is_empty = (size == 0) & (sizes.min() > 0)
            table.reject(None, is_empty, f"has no line-up for {label}. Fill it in")
            problem = f"gives {label} too many or too few. The log's sides have {usual} members"
            table.reject(None, (size < sizes.min()) | (size > sizes.max()), problem)
        return counts


def _fill(block: Floats, feature: Feature, table: Table, column: str) -> None:
    """Write a column of an options file into its feature's place in `block`.

    A blank category stays unknown, unless the log has blanks in that column too.
    """
    cells = table.cells[column].array
    if feature.categories is None:
        check_blanks(table, column, True, feature.blank)
        if table.is_numeric(column):
            numbers = table.numbers(column, gaps=True).fillna(feature.blank or 0)
            block[:, feature.place] = feature.encode(numbers)
            return
    seen = set(map(name_key, feature.seen))
    for at, text in enumerate(cells.categories):
        if text.lower() in NO_VALUE and name_key(text) not in seen:
            if seen and BLANK not in seen:
                continue
            text = BLANK if seen else str(feature.blank)
        try:
            block[cells.codes == at, feature.place] = feature.encode([feature.parse(text)])
        except InputError as error:
            row = table.cells.index[(cells.codes == at).argmax()]
            unused = {"the column is not needed": ["--ignore", column]}
            raise AmbiguousInputError(f"{table.source}, row {row}: {error}", unused) from None
