"""The reasons to doubt a fit."""

import numpy as np

from manasci._doubts import Doubt, Level
from manasci.inference._base.estimate import Estimate
from manasci.inference._tuning import SAME_OPTIMUM

_UNFINISHED = Doubt(
    "unfinished",
    "The search is unfinished: these are only the best values so far.",
    level=Level.SEVERE,
)
_VOID = Doubt("void", "So its intervals and forecasts rule nothing out.", level=Level.SEVERE)


def doubts_about(estimate: Estimate) -> tuple[Doubt, ...]:
    """First what went wrong in the search, and then what is doubtful about where it ended."""
    found = [_UNFINISHED] * estimate.unfinished + list(estimate.doubts)
    if estimate.is_void:
        return (*found, _VOID, *([] if estimate.unfinished else _bounds_to_widen(estimate)))
    space, gaps = estimate.model._space, estimate.gaps
    if names := space.names_of(space.on_limit(estimate.point)):
        sentence = f"{', '.join(names)} ended on a limit, so the best value may lie beyond it."
        found.append(Doubt("at_limit", sentence, {"parameters": names}))
    if names := space.names_of(estimate.uncertainty.undetermined):
        sentence = (
            f"The data leaves {', '.join(names)} undetermined: other values fit as well. "
            "Fix one of the parameters, or add shrinkage."
        )
        found.append(Doubt("undetermined", sentence, {"parameters": names}))
    if len(gaps) > 1 and gaps[1] > SAME_OPTIMUM and not estimate.model._is_simulator:
        sentence = (
            f"Only one of {len(gaps)} starts found this optimum, so there may be a higher one. "
            "Try more restarts."
        )
        found.append(Doubt("lone_optimum", sentence, {"starts": len(gaps)}))
    return tuple(found)


def _bounds_to_widen(estimate: Estimate) -> list[Doubt]:
    space, point = estimate.model._space, estimate.point
    labels, values, on_limit = space.labels(), space.flat_values(point), space.on_limit(point)
    bounds = dict.fromkeys(
        f"{labels[at].partition('[')[0]} at {values[at]:g}" for at in np.flatnonzero(on_limit)
    )
    if not bounds:
        return []
    sentence = (
        f"Some values ended on a bound, which may have stopped the search: {', '.join(bounds)}. "
        "Widen those bounds, and fit again."
    )
    return [Doubt("at_limit", sentence, {"parameters": space.names_of(on_limit)})]
