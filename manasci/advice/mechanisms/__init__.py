"""The menu of mechanisms. Each takes a log's `Layout` and gives a `Mechanism`.

Each lives in one file that can be copied and changed. Its `predict` is the whole
mechanism. Its `jacobian` only makes the fit faster, so leave that out of a changed copy.
Its class chooses a start and explains the fit.
"""

from manasci.advice.mechanisms._counters import counters
from manasci.advice.mechanisms._knockout import knockout
from manasci.advice.mechanisms._scores import scores
from manasci.advice.mechanisms._strength import strength
from manasci.advice.mechanisms._threshold import threshold

MECHANISMS = {make.__name__: make for make in (strength, counters, threshold, knockout, scores)}
"""The mechanisms that `advise` compares, by name. To add one to the menu, list it here."""

__all__ = ["counters", "knockout", "scores", "strength", "threshold"]
