"""Logs in which one game spans several rows. They must be reshaped before they are read."""

from manasci._errors import InputError
from manasci._text import quoted
from manasci.records import _tuning
from manasci.records._cells.names import header_key
from manasci.records._games.members import MemberFinder
from manasci.records._logs.vocabulary import GAME_IDS, OUTCOME, says
from manasci.records._tables.table import Table

_RESHAPE = """\
from manasci.records import read_table
rows = read_table({path!r}).cells.astype(str)
game, side, member, result = {game!r}, {side!r}, {member!r}, {result!r}
rows["seat"] = rows.groupby(game)[side].rank(method="dense").map({{1: "A", 2: "B"}})
sides = rows.groupby([game, "seat"])
games = sides[member].agg(lambda names: "; ".join(names.unique())).unstack().add_prefix("Side ")
games["Side A result"] = sides[result].first().xs("A", level="seat")
games.to_csv("games.csv")"""


def refuse_long_form(finder: MemberFinder) -> None:
    """Stop if each game's id stands on several rows, and say how to make one row of them."""
    table = finder.table
    for game in (column for column in table.columns if header_key(column) in GAME_IDS):
        per_game = table.cells.groupby(game, observed=True).nunique()
        sizes = table.cells[game].value_counts()
        if (sizes > 1).mean() < _tuning.LONG_FORM_SHARE or len(sizes) < 2:
            continue
        named = [c for c in per_game if not table.is_numeric(c) and not says(c, OUTCOME)]
        sides = [c for c in named if (per_game[c] == 2).mean() > _tuning.LONG_FORM_SHARE]
        members = [c for c in named if (per_game[c] >= 2).mean() > _tuning.LONG_FORM_SHARE]
        members.sort(
            key=lambda c: (
                any(finder.holds([c], name) for name in finder.asked),
                len(finder.names[c]),
            )
        )
        results = [column for column in per_game if says(column, OUTCOME)]
        raise InputError(_advice(table, game, sides, members[::-1], results))


def _advice(table: Table, game: str, *candidates: list[str]) -> str:
    side, member, result = (
        next(iter(found), blank)
        for found, blank in zip(candidates, ("SIDE", "MEMBER", "RESULT"), strict=True)
    )
    return (
        f"In {table.source}, each game under {quoted(game)} spans several rows, and a game must be "
        "one row. Reshape the log with this Python, and then use games.csv. Check the four "
        "column names first.\n"
        + _RESHAPE.format(
            path=str(table.path or table.source), game=game, side=side, member=member, result=result
        )
    )
