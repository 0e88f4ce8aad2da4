"""Fits, compares, criticises and forecasts any model of who wins. It knows no game."""

from manasci.inference._comparing.black_box import BlackBox
from manasci.inference._comparing.compare import Comparison, compare
from manasci.inference._checking.diagnosis import Diagnosis, diagnose
from manasci.inference._base.estimate import FitWarning
from manasci.inference._checking.extrapolation import far_outside
from manasci.inference._fit import Fit
from manasci.inference._forecast import draw_chances, forecast
from manasci.inference._model import Model
from manasci.inference._base.parameter import Parameter
from manasci.inference._comparing.ranking import PRICE_OF_COMPLEXITY, Lead, lead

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
