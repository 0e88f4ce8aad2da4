"""Fits, compares, criticises and forecasts any model of who wins. It knows no game.

- A `Model` is a function from rows of games to the chance that side A wins each. It is either a
  *formula*, which gives that chance exactly, or a *simulator*, which plays the game.
- A `Parameter` is an argument of that function whose value is to be found.
- A `Fit` is a model with its parameters estimated. It gives intervals, forecasts and a `Diagnosis`.
- A `Comparison` ranks models and black boxes by how well they predict rows that are held out.

`Model.fit` sends a formula to `_formula/`, and a simulator to `_simulation/`. The tables in
`_methods.py` say which search serves which model. Either search ends in an `Estimate`, from which
the `Fit` answers every question. `compare`, in `_comparing/`, does that for many models at once.
The thresholds and budgets are in `_tuning.py`.
"""

from manasci.inference._base.estimate import FitWarning
from manasci.inference._base.parameter import Parameter
from manasci.inference._checking.diagnosis import Diagnosis, diagnose
from manasci.inference._checking.extrapolation import far_outside
from manasci.inference._comparing.black_box import BlackBox
from manasci.inference._comparing.compare import Comparison, compare
from manasci.inference._comparing.ranking import Lead, lead
from manasci.inference._fit import Fit
from manasci.inference._forecast import draw_chances, forecast
from manasci.inference._model import Model
from manasci.inference._tuning import PRICE_OF_COMPLEXITY

__all__ = [
    "PRICE_OF_COMPLEXITY",
    "BlackBox",
    "Comparison",
    "Diagnosis",
    "Fit",
    "FitWarning",
    "Lead",
    "Model",
    "Parameter",
    "compare",
    "diagnose",
    "draw_chances",
    "far_outside",
    "forecast",
    "lead",
]
