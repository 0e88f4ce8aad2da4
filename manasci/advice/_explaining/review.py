"""The step that looks at the chosen model, to learn about the game and about the model's errors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from manasci._numbers import Array
from manasci.advice._explaining.explanation import Explanation, explain
from manasci.advice._explaining.importance import permutation_importance
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._fitting.selection import Selection, form
from manasci.advice._mechanism import Unsuitable
from manasci.advice.mechanisms import strength
from manasci.inference import Fit

_REPLAYED_GAMES, _REPLAYS = 1_000_000, (16, 400)


@dataclass(frozen=True)
class Review:
    """What the fitted models say of the game, whatever the question is.

    Attributes:
        plain: The fit of plain strengths to every game, or None if the members are too many.
        replay: The chosen model's forecasts of the held-out games.
        explanation: What was learned, for the user.
        importance: How much each column of context matters.
    """

    plain: Fit | None
    replay: Array
    explanation: Explanation
    importance: pd.DataFrame


def review_models(prepared: PreparedLog, selection: Selection) -> Review:
    plain, replay = _plain_fit(prepared), _held_out_replay(prepared, selection)
    explanation = explain(prepared, selection, plain, replay)
    return Review(plain, replay, explanation, permutation_importance(prepared, selection))


def _plain_fit(prepared: PreparedLog) -> Fit | None:
    try:
        return prepared.every_game().fit(strength(prepared.matches.layout))
    except Unsuitable:
        return None


def _held_out_replay(prepared: PreparedLog, selection: Selection) -> Array:
    """The best model's forecasts of the held-out games. A simulator's are on fresh draws."""
    fit, rows = selection.final[selection.best], prepared.held_out
    if form(fit) != "simulator":
        return selection.held_out[selection.best]
    plays = int(np.clip(_REPLAYED_GAMES // len(rows), *_REPLAYS))
    return fit.simulate(prepared.matches[rows], plays, prepared.seed)
