"""The columns that a black box or a test of misfit must not see."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from manasci._numbers import Array, seeded
from manasci.inference._tuning import FEW_VALUES, FEWEST_TO_SHOW_A_LEAK, NEARLY_ALL

_MOST_ROWS, _MOST_COLUMNS = 1000, 200


def hidden_columns(rows: Any, won: Array) -> list[Any]:
    """The columns that state the result, alone or as a pair, or that date or number the rows.

    With folds dealt at random, a row's number lets trees look up its neighbours' results.
    """
    if not isinstance(rows, pd.DataFrame):
        return []
    hidden = {at for at in range(rows.shape[1]) if _orders_rows(rows.iloc[:, at])}
    decided = seeded(0).permutation(np.flatnonzero(won != 0.5))[:_MOST_ROWS]
    a_won = won[decided] > 0.5
    if len(decided) >= FEWEST_TO_SHOW_A_LEAK and 0 < a_won.mean() < 1:
        columns = dict(enumerate(values for _, values in rows.iloc[decided].items()))
        plain = {at: _comparable(values) for at, values in list(columns.items())[:_MOST_COLUMNS]}
        hidden |= {at for at, values in columns.items() if _states_result(values, a_won)}
        hidden |= _telling_pairs(plain, a_won)
    return [rows.columns[at] for at in sorted(hidden)]


def _telling_pairs(columns: dict[int, Array], a_won: Array) -> set[int]:
    """The columns that give the result when compared with another: scores, or a winner's name."""
    found, names = set[int](), []
    for (at, one), (other_at, other) in combinations(columns.items(), 2):
        if one.dtype != other.dtype:
            continue
        if one.dtype == float and _is_result(one > other, a_won) and _is_result(one < other, a_won):
            found |= {at, other_at}  # Two scores.
        elif _is_result(one == other, a_won):
            names.append((at, other_at))
    # The winner's name agrees with each side's in turn, so it is in more pairs than they are.
    while names:
        pairs = [at for pair in names for at in pair]
        found.add(worst := max(sorted(pairs, reverse=True), key=pairs.count))
        names = [pair for pair in names if worst not in pair]
    return found


def _comparable(values: pd.Series) -> Array:
    if values.dtype.kind in "biuf":
        return values.to_numpy(dtype=float, na_value=np.nan)
    return pd.util.hash_array(values.astype(str).to_numpy(dtype=object))


def _is_result(says: Array, a_won: Array) -> bool:
    errors = min(np.sum(says != a_won), np.sum(says == a_won))
    return bool(errors <= (1 - NEARLY_ALL) * min(a_won.sum(), (~a_won).sum()))


def _states_result(values: pd.Series, a_won: Array) -> bool:
    """Whether a column says who won: by its values, as a label does, or by its sign."""
    if values.dtype.kind in "iuf" and _is_result(_comparable(values) > 0, a_won):
        return True
    codes = pd.factorize(values.astype(str), use_na_sentinel=False)[0]
    is_label = codes.max() < len(codes) / 10
    return is_label and _is_result(
        (np.bincount(codes, a_won) / np.bincount(codes))[codes] > 0.5, a_won
    )


def _orders_rows(values: pd.Series) -> bool:
    if values.dtype.kind == "M" or pd.api.types.infer_dtype(values) in ("date", "datetime"):
        return True
    if values.dtype.kind not in "iuf" or np.any(values % 1) or values.nunique() <= FEW_VALUES:
        return False
    is_counter = values.is_unique and values.max() - values.min() < 2 * len(values)
    return bool(is_counter or values.is_monotonic_increasing or values.is_monotonic_decreasing)
