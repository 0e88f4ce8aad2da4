"""The menu of mechanisms. Each takes a log's `Layout` and gives a `Mechanism`.

Each lives in one file that can be copied and changed:

- `predict` is the whole mechanism. Its rows are `Matches`, which `advice/_matches.py` describes.
  The search follows its slope, so keep it smooth in the parameters: prefer a softmax to `max`.
- `jacobian` only makes the fit faster, so leave it out of a changed copy.
- The class chooses a start and explains the fit.
- The last function builds the model, or raises `Unsuitable` for a log that it cannot serve.
"""

from manasci.advice.mechanisms._counters import counters
from manasci.advice.mechanisms._knockout import knockout
from manasci.advice.mechanisms._scores import scores
from manasci.advice.mechanisms._strength import strength
from manasci.advice.mechanisms._threshold import threshold

MECHANISMS = {make.__name__: make for make in (strength, counters, threshold, knockout, scores)}
"""The mechanisms that `advise` compares, by name. To add one to the menu, list it here."""

__all__ = ["counters", "knockout", "scores", "strength", "threshold"]
