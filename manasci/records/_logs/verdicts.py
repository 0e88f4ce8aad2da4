"""What a cell says about who won."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from manasci.records import _tuning
from manasci.records._cells.names import header_key, name_key, words
from manasci.records._cells.numbers import parse_number
from manasci.records._logs import vocabulary as said
from manasci.records._logs.lineups import Sides
from manasci.records._logs.side_headers import own_words
from manasci.records._logs.vocabulary import says
from manasci.records._logs.winner import parse_flag, parse_winner
from manasci.records._tables.table import NO_VALUE, Table

# A verdict is what a row says about its game. EITHER means that the winner is named, but both
# sides brought that name. The order matters: a verdict up to DRAWN is a usable result, and one up
# to EITHER is a game that was played.
A_WON, B_WON, DRAWN, EITHER, UNPLAYED, BLANK, UNREAD = range(7)
Verdicts = NDArray[np.integer]
# Pairs of columns that give one thing for each side, such as `Home Elo` and `Away Elo`, each with
# the name of that thing.
Twins = Mapping[tuple[str, str], str]

_LEVEL = {"d", "1/2", "1/2-1/2", "0.5-0.5", "both bad", "bothbad"}
# Once or twice in a log, one of these could as well be a slip.
_MAYBE_LEVEL = {"x", "t", "=", "even", "level", "equal", "split", "both", "neither", "nobody"}
_MAYBE_LEVEL |= {"no one", "no winner"}
NO_GAME = re.compile(
    r"nc|ns|pst|ppd|canc|abd|tb[ad]|w[/.]?o\.?|\*|timed|fixture|live|void|bye|awarded|preview"
    r"|.*\b(no (contest|result)|not (yet )?(played|started)|unplayed|scheduled|upcoming|pending"
    r"|pre-?game|in (play|progress)|postponed|suspended|cancell?ed|abandoned|aborted|walkover"
    r"|forfeit(ed)?)\b.*"
)
_LEAGUE_POINTS = {3, 1, 0}
_WITH_SCORE = re.compile(r"^([WLTD]),? \d+ ?[-–:] ?\d+.*")


class Scoring(Enum):
    """How two scores decide a game. Each value is the phrase that the log's notes use."""

    HIGHER = "the higher score"
    LOWER = "the lower score"
    SETS = "the most sets"


@dataclass(frozen=True)
class Result:
    """One way to read who won each game.

    Attributes:
        columns: The columns that were read.
        how: How they were read, as a phrase for the log's notes.
        verdicts: What each row says, such as `A_WON`.
        scores: Both sides' scores in each row, if the higher one wins.
        is_flag: Whether the column only says if one side won. Its "no" may then be a draw.
        scoring: How the scores decide, or None if the columns do not hold scores.
    """

    columns: list[str]
    how: str
    verdicts: Verdicts
    scores: NDArray[np.floating] | None = None
    is_flag: bool = False
    scoring: Scoring | None = None

    @property
    def is_score(self) -> bool:
        return self.scoring is not None

    @property
    def share_read(self) -> float:
        """The share of the filled cells that were understood."""
        return (self.verdicts < BLANK).sum() / max(1, (self.verdicts != BLANK).sum())


def read_labels(table: Table, column: str, sides: Sides, header: str | None = None) -> Verdicts:
    """Read a column whose cells name the winning side, or give one side's result, or say `draw`.

    `header` is used in place of the column's own, as when the user says whose wins it holds.
    """
    cells = table.cells[column].array
    named_by_user = header is not None and len(cells.categories) < 4
    header = header or table.headers[column]
    times = np.bincount(cells.codes, minlength=len(cells.categories))
    texts = {at: _WITH_SCORE.sub(r"\1", text) for at, text in enumerate(cells.categories[:5_000])}
    has_owner = _verdict("yes", header, sides) < DRAWN  # The header says whose result it is.
    numbers = set(map(parse_number, texts.values()))
    recoded = {0.5: "draw"} | (
        _own_numbers(numbers, sides, named_by_user) if has_owner else _bare_numbers(numbers, sides)
    )
    if {"w", "t"} <= set(map(str.lower, texts.values())):  # Then `T` is a tie, and not true.
        texts = {at: "tie" if text in ("T", "t") else text for at, text in texts.items()}
    verdicts = np.full(len(cells.categories), UNREAD, dtype=np.int8)
    amounts = [at for at, t in texts.items() if (n := parse_number(t)) > 1 and n not in recoded]
    if has_owner and times[amounts].sum() > _tuning.MOST_ODD_RESULTS:
        return verdicts[cells.codes]  # `Home wins` counts something here, and is no yes or no.
    for at, text in texts.items():
        meant = recoded.get(parse_number(text), text)
        verdicts[at] = _verdict(meant, header, sides)
        if (
            verdicts[at] == UNREAD
            and times[at] > _tuning.MOST_ODD_RESULTS
            and name_key(meant) in _MAYBE_LEVEL
        ):
            verdicts[at] = DRAWN
    return verdicts[cells.codes]


def _own_numbers(numbers: set[float], sides: Sides, named_by_user: bool) -> dict[float, str]:
    """The word that each number stands for, under a header that says whose result it is."""
    if -1 in numbers:
        return {-1: "no", 0: "draw"}
    if named_by_user and numbers == _LEAGUE_POINTS:
        return {3: "yes", 1: "draw"}
    if named_by_user and 2 in numbers:
        return {2: "no", 0: "draw"}
    return {0: "nobody"} if {0, 1, 2} <= numbers and own_words(sides.labels) == ("1", "2") else {}


def _bare_numbers(numbers: set[float], sides: Sides) -> dict[float, str]:
    """The word that each number stands for, under a header that names no side."""
    own = own_words(sides.labels)
    meanings: dict[float, str] = {}
    if numbers & {0, -1} and 2 not in numbers and "0" not in own:
        meanings[1] = "yes"  # Beside 0, it is not the name of Player 1.
    if -1 in numbers:
        meanings |= {-1: "no", 0: "no"}
    elif {1, 2} <= numbers and own in (("home", "away"), ("first", "second")):
        # As on a pools coupon: 1, X or 2. With 0 for X, they could as well be points.
        meanings |= {} if 0 in numbers else dict(enumerate(sides.labels, start=1))
    elif {0, 1, 2} <= numbers and own == ("1", "2"):
        meanings[0] = "nobody"
    return meanings


def yes_in(table: Table, column: str) -> str:
    """The value that stands for a win in a column of one side's results, for use in messages."""
    numbers = set(map(parse_number, table.cells[column].cat.categories[:5]))
    return "3" if numbers == _LEAGUE_POINTS else "yes or 1"


def _verdict(text: str, header: str, sides: Sides) -> int:
    """What one cell says about who won. The readings are tried from the surest to the least."""
    key, own = name_key(text).replace("⁄", "/"), own_words(sides.labels)
    plain = plain_words(header, sides)
    # Under `rikishi2_win`, 1 is a yes and not the first side.
    is_answer = parse_flag(text) is not None and parse_winner("yes", own, plain) is not None
    if not is_answer and (side := parse_winner(text, sides.labels, header)) is not None:
        return side
    if says(text, said.TIE) and len(key) < 30:
        return DRAWN
    if (side := _by_plain_words(text, header, sides)) is not None:
        return side
    # `Red Dragons` may win in a log whose columns are `Red Dragons 1` and so on.
    heads = [words(next(iter(side.columns), "")) for side in (sides.a, sides.b)]
    opens = [head[: len(words(text))] == words(text) for head in heads]
    if sum(opens) == 1:
        return opens.index(True) ^ says(header, said.LOST)
    if own == ("white", "black") and key in ("1-0", "0-1"):
        return int(key == "0-1")
    if key in _LEVEL:
        return DRAWN
    return UNPLAYED if NO_GAME.fullmatch(key) else BLANK if key in NO_VALUE else UNREAD


def _by_plain_words(text: str, header: str, sides: Sides) -> int | None:
    """The side that won, if the cell and its header say so once both are put in plain words."""
    own, plain = own_words(sides.labels), plain_words(header, sides)
    # In a log kept by one player a bare `Won` is theirs, and in one of signs it is the plus side's.
    is_index = parse_flag(text) is not None and says(header, {"winner", "victor", "loser"})
    is_own = sides.a.sign or (said.OPPONENT & set(own) and not is_index)
    if is_own and not set(own) & set(plain.split()):
        plain = f"{own[0]} {plain}"
    label = text if parse_flag(text) is not None else plain_words(text, sides)
    return parse_winner(label, own, plain) if all(own) else None


def plain_words(text: str, sides: Sides) -> str:
    """Reword a header or a cell so that it names the sides as `own_words` does.

    So `winner_model_a` becomes `winner a`, and `H` becomes `home`. If the sides are labelled `R`
    and `B`, then `Red` becomes `r`.
    """
    if header_key(text) in ("wl", "wlt", "wld", "wdl"):
        return "result"
    own = own_words(sides.labels)
    a, b = ({*words(side.label), *words(next(iter(side.columns), ""))} for side in sides.both)
    meaning = {word: word[0] for word in said.SEATS if word[0] in own}
    if "home" in own and "away" not in own:  # A `Visitor` is `A` in a column of H, D and A.
        meaning |= dict.fromkeys(("a", "away"), own[own[0] == "home"])
    if own[0][:1] != own[1][:1] and said.OPPONENT.isdisjoint(own):
        meaning |= {label[0]: label for label in own if label[:1].isalpha()}
    shared = (a & b) - set(own) - said.OUTCOME
    return " ".join(meaning.get(word, word) for word in words(text) if word not in shared)
