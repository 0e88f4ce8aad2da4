"""What every step of `advise` gave, in one record for the notes and the warnings to read."""

from dataclasses import dataclass

from manasci.advice._answering.figures import RankedLineups, ScoredGames
from manasci.advice._asking.request import Request
from manasci.advice._explaining.review import Review
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._fitting.selection import Selection


@dataclass(frozen=True)
class Results:
    """`ranked` is None if no opponent was named, and `scored` is None if no games were listed."""

    request: Request
    prepared: PreparedLog
    selection: Selection
    review: Review
    ranked: RankedLineups | None
    scored: ScoredGames | None
