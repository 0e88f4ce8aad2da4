"""Scales that suit the rows' units, so that a fit is the same in metres as in miles."""

from collections.abc import Callable
from copy import copy

import numpy as np

from manasci._numbers import Array, seeded
from manasci.inference._base.specification import Specification
from manasci.inference._tuning import MOST_SCALED_SINGLY, ORDINARY_EFFECT, WANTED_EFFECT

_MOST_POWERS = 20


def rescaled(model: Specification, effect: Callable[[Array], float]) -> Specification:
    """The model, or a copy in which a step of one scale has an ordinary effect on the log-odds.

    `effect` takes a shift of the parameters, and gives the typical change in the log-odds.
    """
    space, every = model._space, np.arange(model._space.size)
    scale, signs = space.scale.copy(), seeded(0).choice([-1, 1], space.size)
    blocks = (
        every[:, None]
        if space.size <= MOST_SCALED_SINGLY
        else [every[s] for s in space.slices.values()]
    )
    for block in (block for block in blocks if not space.has_own_scale[block].all()):
        shift = np.zeros(space.size)
        shift[block] = (scale * signs)[block]
        if ORDINARY_EFFECT[0] <= (found := effect(shift)) <= ORDINARY_EFFECT[1]:
            continue
        factor = 10.0 if found < ORDINARY_EFFECT[0] else 0.1
        widest = np.min((space.high - space.low)[block] / scale[block])
        for times in factor ** np.arange(1, _MOST_POWERS):
            if times > widest:
                break
            found = effect(shift * times)
            if found >= WANTED_EFFECT[0] if factor > 1 else found <= WANTED_EFFECT[1]:
                # An effect that comes or goes all at once is a threshold's, and has no scale.
                scale[block] *= times if ORDINARY_EFFECT[0] <= found <= ORDINARY_EFFECT[1] else 1
                break
    if np.array_equal(scale, space.scale):
        return model
    better = object.__new__(type(model))
    vars(better).update(vars(model), _space=copy(space))
    better._space.scale, better._space.has_own_scale = scale, np.ones(space.size, dtype=bool)
    return better
