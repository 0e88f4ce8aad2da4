"""Marks a student's hypothesis about a sealed world."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from manasci import duel
from manasci._errors import InputError
from manasci.analysis import Hypothesis, Lab
from manasci.classroom import _tuning
from manasci.classroom._checks import Wrong
from manasci.inference import FitWarning
from manasci.puzzle import World


def require_true_odds(model: Any, lab: Lab, duels: pd.DataFrame, world: World, advice: str) -> None:
    """Raise `Wrong` unless a model forecasts nearly the true chances.

    Its form is not checked, since one rule can be written in many ways.
    """
    if not isinstance(model, Hypothesis):
        raise Wrong("Give a whole hypothesis, as in `replace(model, power=my_rule)`.")
    rows = duels[: _tuning.DUELS_CHECKED]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FitWarning)
            predicted = lab.predict(model, rows).to_numpy()
    except InputError as error:
        raise Wrong(f"The lab cannot fit it. {error}") from error
    hidden = world.total - rows[list(world.recorded)].sum(axis=1)
    complete = duel.Duels.from_frame(rows.assign(**{world.hidden: hidden}), world.book)
    true = duel.win_probabilities(complete, world.rules).clip(0, 1)
    lost = np.mean(rel_entr(true, predicted) + rel_entr(1 - true, 1 - predicted))
    if lost > _tuning.CLOSE_ENOUGH_LOSS:
        if lab.diagnose(model).fits:
            advice = f"It passes the tests, but that is no proof. Try another shape. {advice}"
        raise Wrong(
            f"Its log-loss is {lost:.4f} above that of the true rules, and you need "
            f"{_tuning.CLOSE_ENOUGH_LOSS} or less. {advice}"
        )
