"""From two survival curves, the chances that A's lethal blow comes in an earlier round, or tied.

Row 2i of `survival` is that of A's target in duel i after 1, 2, ... blows, and row 2i + 1 is that
of B's target.
"""

from functools import cache

import numpy as np

from manasci._numbers import Array

_MOST_IN_PASCAL = 256
_LARGEST_LOG = 600  # The log of the largest float is 709.


def race_by_rounds(survival: Array) -> tuple[Array, Array]:
    """The chances that A is earlier and that the two tie, from curves that count every round."""
    a, b = survival[0::2], survival[1::2]
    # Sums over rounds of a product of survivals, each taken before or after that round.
    after = np.vecdot(a, b)
    before = 1 + after - a[:, -1] * b[:, -1]
    a_before = b[:, 0] + np.vecdot(a[:, :-1], b[:, 1:])
    b_before = a[:, 0] + np.vecdot(a[:, 1:], b[:, :-1])
    return a_before - after, before - a_before - b_before + after


def race_by_hits(survival: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """The same two chances, from curves that count only hits. `a` and `b` are the chances to hit.

    The work does not grow with the number of misses. Leave out the rounds in which both miss. The
    chance that the duel ever stands at i hits by A and j by B is then the sum over k of Binomial(k;
    i, 1 - only_a) * Binomial(k; j, 1 - only_b). So each side's curve can be summed over its own
    hits separately.
    """
    either = a + b - a * b
    only_a, only_b, both = a * (1 - b) / either, b * (1 - a) / either, a * (b / either)
    after = np.ascontiguousarray(survival.reshape(len(a), 2, -1).transpose(1, 2, 0))
    before = np.concatenate([np.ones_like(after[:, :1]), after[:, :-1]], axis=1)
    lethal = before - after
    (a_lethal,) = _thinned(lethal[:1], only_a)
    b_not_done, b_lethal = _thinned(np.stack([before[1], lethal[1]]), only_b)
    tied = both * (a_lethal * b_lethal).sum(axis=0)
    return (only_a + both) * (a_lethal * b_not_done).sum(axis=0) - tied, tied


def _thinned(curves: Array, drop: Array) -> Array:
    """The sums over i of curves[:, i] * Binomial(k; i, 1 - drop). Duels are on the last axis."""
    size = curves.shape[1]
    in_range = (drop > np.exp(-_LARGEST_LOG / size)) & (size <= _MOST_IN_PASCAL)
    thinned = np.empty_like(curves)
    if in_range.any():
        # The powers of `drop` factor out, and leave one matrix for every duel.
        base = np.where(in_range, drop, 0.5)
        thinned = _binomials()[:size, :size] @ (curves * _powers(base, size))
        thinned *= _powers((1 - base) / base, size)
    if not in_range.all():
        thinned[..., ~in_range] = _thinned_by_horner(curves[..., ~in_range], drop[~in_range])
    return thinned


def _thinned_by_horner(curves: Array, drop: Array) -> Array:
    """As `_thinned`, but slower, and it never overflows.

    The sums are the coefficients of a polynomial in drop + (1 - drop) z, found by Horner's rule.
    """
    thinned = np.zeros_like(curves)
    for done, count in enumerate(reversed(range(curves.shape[1]))):
        kept = thinned[:, :done] * (1 - drop)
        thinned[:, :done] *= drop
        thinned[:, 1 : done + 1] += kept
        thinned[:, 0] += curves[:, count]
    return thinned


def _powers(base: Array, size: int) -> Array:
    """base ** 0, 1, 2, ... down the rows."""
    powers, done = np.ones((size, len(base))), 1
    while done < size:
        np.multiply(
            powers[: min(done, size - done)], powers[done - 1] * base, out=powers[done : 2 * done]
        )
        done *= 2
    return powers


@cache
def _binomials() -> Array:
    """Entry (k, i) is i choose k."""
    table = np.zeros((_MOST_IN_PASCAL, _MOST_IN_PASCAL))
    table[0] = 1
    for k in range(1, _MOST_IN_PASCAL):
        table[k, 1:] = table[k - 1, :-1].cumsum()
    return table
