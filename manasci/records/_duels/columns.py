"""The columns of a duel log, as `read_duels` returns it."""

import pandas as pd

A_SLOTS = ["a_spell_1", "a_spell_2", "a_spell_3"]
B_SLOTS = ["b_spell_1", "b_spell_2", "b_spell_3"]


def element_columns(duels: pd.DataFrame) -> list[str]:
    """Name the recorded elements of a duel log.

    Args:
        duels: A log in the layout of duels.csv.

    Returns:
        Its columns of numbers, other than `duel_id` and `day`.
    """
    fixed = {"duel_id", "day", *A_SLOTS, *B_SLOTS, "winner"}
    return [name for name, kind in duels.dtypes.items() if name not in fixed and kind.kind in "iuf"]
