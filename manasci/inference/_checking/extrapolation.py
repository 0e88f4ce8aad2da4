"""Questions that lie so far outside a log that it cannot answer them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from manasci._numbers import Array
from manasci._text import quoted

_ROUNDING = 1e-6  # A log may hold its numbers in single precision.


class FarOutside(NamedTuple):
    """What `far_outside` found.

    Attributes:
        rows: For each row of the question, whether any of its values is far outside the log.
        sentences: For each column that has such a value, by name, a sentence that says so.
    """

    rows: Array
    sentences: dict[Any, str]


def far_outside(question: Any, log: Any) -> FarOutside:
    """Find the numbers in a question that lie far outside those in a log.

    A value is far outside if its distance from the column's range is more than the width of that
    range. So a column that runs from 10 to 20 allows any value from 0 to 30.

    >>> found = far_outside({"mana": [1.1, 40]}, {"mana": [0, 0.5, 1]})
    >>> found.rows.tolist(), found.sentences["mana"]
    ([False, True], "'mana' is 40, which is far outside the log's range of 0 to 1.")

    Args:
        question: The games that are asked about, as a DataFrame or anything that makes one.
        log: The games that were fitted, likewise. Only the numeric columns that both tables have
            are compared, and blanks are passed over.

    Returns:
        The `rows` that are far outside, and the `sentences` that say why.
    """
    asked, seen = (_numeric(table) for table in (question, log))
    rows, sentences = np.zeros(len(asked), dtype=bool), {}
    for column in asked.columns.intersection(seen.columns, sort=False):
        values, low, high = asked[column], seen[column].min(), seen[column].max()
        allowed = high - low + _ROUNDING * abs(high)
        is_far = ((values < low - allowed) | (values > high + allowed)).to_numpy()
        if is_far.any():
            rows |= is_far
            sentences[column] = (
                f"{quoted(str(column))} is {values[is_far].iloc[0]:g}, which is far outside the "
                f"log's range of {low:g} to {high:g}."
            )
    return FarOutside(rows, sentences)


def _numeric(table: Any) -> pd.DataFrame:
    numbers = pd.DataFrame(table).infer_objects().select_dtypes(["number", "bool"], "timedelta")
    return numbers.loc[:, ~numbers.columns.duplicated()].astype(float)
