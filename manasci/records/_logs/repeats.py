"""Rows that may give one game again. Ids settle it, and without ids the user does.

A *game* here is a row of the frame that `describe_games` makes:

- `sides`, a number for the two line-ups, whichever of them is written first;
- `swapped`, which tells the two orders apart;
- `result`, a number for the result, which does not depend on that order either;
- `when`, a number for the day, the week or whatever else dates the game.

A real rematch sometimes ends the other way, and a copy never does. So a log looks copied if many
of its rows can be paired, and the two rows of a pair almost always have the same result.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError, InputError
from manasci._text import quoted
from manasci.records import _tuning
from manasci.records._logs.vocabulary import GAME, says

Repeats = str | None  # "once", "separate", or None if the user has not said.

_GAME = ["sides", "when", "result"]


class Counted(NamedTuple):
    """The positions of the rows to keep, and how the others were known to be repeats."""

    rows: NDArray
    how: str = ""


def describe_games(a: NDArray, b: NDArray, a_lead: NDArray, when: NDArray) -> pd.DataFrame:
    """Describe games in terms that do not depend on which side is written first.

    Args:
        a: A number that stands for side A's line-up. `b` is side B's.
        b: The same for side B.
        a_lead: A number for the result, whose sign changes if the sides are swapped.
        when: A number for all that the two sides share, such as the date.

    Returns:
        A frame with the columns `sides`, `swapped`, `result` and `when`.
    """
    sides = hashed(pd.DataFrame({"low": np.minimum(a, b), "high": np.maximum(a, b)}))
    # If both bring the same line-up, the winner stands in for the one that is written first.
    swapped = (a > b) | ((a == b) & (a_lead < 0))
    result = np.where(swapped, -a_lead, a_lead) + 0.0
    return pd.DataFrame({"sides": sides, "swapped": swapped, "result": result, "when": when})


def hashed(frame: pd.DataFrame) -> NDArray:
    """Number the rows of a table so that equal rows get equal numbers.

    Args:
        frame: Any table. It may have no columns.

    Returns:
        A number for each row.
    """
    return pd.util.hash_pandas_object(frame.assign(_=0), index=False).to_numpy()


def count_once(
    games: pd.DataFrame,
    ids: Mapping[str, pd.Series],
    repeats: Repeats,
    source: str,
    *,
    from_own_side: bool = False,
) -> Counted:
    """Keep one row for each game, or ask the user if only they can tell.

    Args:
        games: What `describe_games` makes, in the file's order, and labelled by row number.
        ids: Each column that is headed as a game's id, with NaN for a blank.
        repeats: The user's answer: "once" if repeated rows are copies, "separate" if every row is
            a game of its own, or None.
        source: What messages call the log.
        from_own_side: Whether each row is one side's record of a game against an opponent.

    Returns:
        The rows to keep.
    """
    if repeats not in (None, "once", "separate"):
        raise InputError(f"--repeats must be once or separate, not {repeats!r:.40}.")
    labels, games = games.index, games.reset_index(drop=True)
    if repeats == "separate" or games.empty:
        return Counted(games.index.to_numpy())
    for column, cells in ids.items():
        if (rows := _by_id(games, cells, column, source)) is not None:
            return Counted(rows.to_numpy(), f"by its id under {quoted(column)}")
    kept, how = games, ""
    if from_own_side and _is_all_mirrored(games):
        kept, how = _one_of_each(games, _paired(games, across_seats=True)), "from the other side"
    while (copy := next(_copies(kept), None)) is not None:
        looks, game = copy
        if repeats is None:
            raise _question(source, looks, labels[kept.index[game.duplicated()]])
        kept, how = _one_of_each(kept, game), "as --repeats once says"
    return Counted(kept.index.to_numpy(), how)


def _by_id(games: pd.DataFrame, cells: pd.Series, column: str, source: str) -> pd.Index | None:
    """One row for each id, or None if the column does not identify the games."""
    # A bare `id` that never repeats may only number the rows.
    if cells.isna().mean() > 0.5 or (cells.dropna().is_unique and not says(column, GAME)):
        return None
    codes = pd.factorize(cells)[0]
    games = games.assign(id=np.where(codes < 0, -1 - np.arange(len(codes)), codes))
    # A number that starts afresh each day, or each season, is not the id of a game.
    again = games.duplicated(["id", "sides", "when"])
    if 2 * again.sum() < games.duplicated("id").sum():
        return None
    if (clash := again & ~games.duplicated(["id", *_GAME])).any():
        row = clash.idxmax()
        raise AmbiguousInputError(
            f"{source}, row {cells.index[row]}: {quoted(column)} repeats "
            f"{quoted(str(cells.iloc[row]))} with another result. If a row is wrong, correct it.",
            {"each row is a game of its own": ["--repeats", "separate"]},
        )
    return _one_of_each(games, _numbered(games, ["id", "sides", "when"])).index


def _copies(games: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Yield each way in which the log looks copied.

    Each comes as a phrase for the user, and a number for each row. Copies of one game share a
    number.
    """
    equal = games.groupby([*_GAME, "swapped"])["result"]
    sizes = equal.transform("size")
    times = np.gcd.reduce(sizes.to_numpy())
    if times > 1 and _meetings(games) >= _tuning.FEWEST_MEETINGS:
        turn = equal.cumcount() % (sizes // times)
        yield "was pasted more than once", _numbered(games.assign(turn=turn), [*games, "turn"])
    if _is_all_mirrored(games):
        yield "gives every game from both sides", _paired(games, across_seats=True)

    meeting = _numbered(games, ["sides", "when"])
    for group in (meeting, (meeting != meeting.shift()).cumsum()):  # Anywhere, or side by side.
        twos = games[group.groupby(group).transform("size") == 2].groupby(group)
        agree, across = twos["result"].nunique() == 1, twos["swapped"].nunique() == 2
        for across_seats, looks in (False, "was pasted in part"), (True, "gives some games twice"):
            pairs = agree[across == across_seats]
            if pairs.sum() >= _tuning.LEAST_PAIRED_SHARE * len(games) and _always_agree(pairs):
                yield looks, _paired(games, across_seats=across_seats)
    if (game := _pasted_stretches(games)) is not None:
        yield "was pasted in part", game


def _always_agree(agree: pd.Series | NDArray) -> bool:
    return bool(agree.sum() >= max(_tuning.FEWEST_PAIRS, _tuning.AGREEING_SHARE * len(agree)))


def _is_all_mirrored(games: pd.DataFrame) -> bool:
    if 2 * games["swapped"].sum() != len(games) or _meetings(games) < _tuning.FEWEST_MEETINGS:
        return False
    return bool(_paired(games, across_seats=True).duplicated(keep=False).all())


def _meetings(games: pd.DataFrame) -> int:
    """The number of different pairings, counting each date apart."""
    return len(games[["sides", "when"]].drop_duplicates())


def _paired(games: pd.DataFrame, *, across_seats: bool) -> pd.Series:
    """Number the rows so that each shares its number with one equal row, if there is one.

    With `across_seats`, the two rows must have the sides in opposite order.
    """
    turn = games.groupby([*_GAME, "swapped"]).cumcount()
    if across_seats:
        return _numbered(games.assign(turn=turn), [*_GAME, "turn"])
    return _numbered(games.assign(turn=turn // 2), [*_GAME, "swapped", "turn"])


def _pasted_stretches(games: pd.DataFrame) -> pd.Series | None:
    """Find runs of rows that were pasted from earlier in the log, or return None.

    Wherever some rows came before in the same order, this compares the results of the next rows. If
    they nearly always agree, the runs are copies. Each row then gets the position of its original.
    """
    rows, sides = _numbered(games, _GAME).to_numpy(), games["sides"].to_numpy()
    if len(rows) <= _tuning.PASTED_STRETCH:
        return None
    stretches = np.lib.stride_tricks.sliding_window_view(rows, _tuning.PASTED_STRETCH)[:-1]
    following = np.arange(_tuning.PASTED_STRETCH, len(rows))
    key = hashed(pd.DataFrame(stretches).assign(next=sides[following]))
    first = pd.Series(following).groupby(key).transform("first").to_numpy()
    # In a log that is sorted by its result, equal rows stand together.
    again = (first != following) & (stretches != stretches[:, :1]).any(axis=1)
    following, first = following[again], first[again]
    agree = rows[following] == rows[first]
    if not _always_agree(agree):
        return None
    game = np.arange(len(rows))
    for back in range(_tuning.PASTED_STRETCH + 1):
        game[following[agree] - back] = first[agree] - back
    return pd.Series(game, games.index)


def _numbered(games: pd.DataFrame, columns: list[str]) -> pd.Series:
    return games.groupby(columns, sort=False).ngroup()


def _one_of_each(games: pd.DataFrame, game: pd.Series) -> pd.DataFrame:
    """Keep one of the rows that share each number in `game`.

    It is the first, unless the rows have the sides in both orders. Then it is drawn at random,
    because the first may always list the winner first.
    """
    has_both_seats = games["swapped"].groupby(game).transform("nunique") > 1
    lots = np.random.default_rng(0).random(len(games))
    order = np.argsort(np.where(has_both_seats, lots, 0), kind="stable")
    return games.iloc[np.sort(order[~game.iloc[order].duplicated().to_numpy()])]


def _question(source: str, looks: str, rows: pd.Index) -> AmbiguousInputError:
    return AmbiguousInputError(
        f"{source} looks as if it {looks}. {len(rows):,} rows repeat an earlier row's sides and "
        f"result, and the first of them is row {rows[0]}. Copies add no evidence, but they make "
        "the answer look surer. In Python, pass your answer as `repeats`.",
        {
            "those rows are copies": ["--repeats", "once"],
            "every row is a game of its own": ["--repeats", "separate"],
        },
    )
