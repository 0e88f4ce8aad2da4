"""Checks for lesson 1."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from manasci.classroom._checks import Wrong, number
from manasci.classroom._checks._counting import ROUNDING, fraction, holders, judge, win_rate
from manasci.records import A_SLOTS, B_SLOTS, Scenario


def exercise_1(side_axes: object, duels: pd.DataFrame) -> str:
    if not isinstance(side_axes, Axes):
        raise Wrong("`side_axes` should be the axes, the second thing that `plt.subplots` gives.")
    a, b = (duels[slots].stack().value_counts() / len(duels) for slots in (A_SLOTS, B_SLOTS))
    right = np.column_stack([a, b[a.index]])
    drawn = [np.asarray(dots.get_offsets()) for dots in side_axes.collections]
    drawn += [np.asarray(line.get_xydata()) for line in side_axes.lines]
    # The points may have been drawn all together, or a spell at a time.
    drawn.append(np.reshape([points for points in drawn if len(points) == 1], (-1, 2)))
    drawn = [points for points in drawn if points.shape == right.shape]
    if not drawn:
        raise Wrong("Draw one point for each of the twelve spells, with `side_axes.scatter`.")

    def shows(expected: np.ndarray) -> bool:
        """Whether those points are drawn, in any order, as fractions or as percentages."""
        return any(
            np.abs(points[:, None] / unit - expected).max(axis=2).min(axis=0).max() <= ROUNDING
            for points in drawn
            for unit in (1, 100)
        )

    if not shows(right):
        mistakes = {
            "Put A's rate across, and B's up.": right[:, ::-1],
            "Those are counts. Divide by the number of mages on a side.": right * len(duels),
            "Each side has had one mage in every duel. Divide by the number of duels.": right / 2,
            "Those are shares of all spells brought. A pick rate is a share of mages.": right / 3,
        }
        for advice, points in mistakes.items():
            if shows(points):
                raise Wrong(advice)
        raise Wrong("Those points are not the two sides' pick rates. Open the hint.")
    if not any(
        len(np.asarray(line.get_xydata())) > 1 and line.get_linestyle() != "None"
        for line in side_axes.lines
    ):
        raise Wrong("The points are right. Add the line of equal rates, with `axline` or `plot`.")
    # pandas labels an axis with its column's name, which here is one letter.
    if min(len(side_axes.get_xlabel()), len(side_axes.get_ylabel())) <= 1:
        raise Wrong("The points are right. Label both axes with what they measure.")
    gaps = (a - b).abs()
    error = ((a * (1 - a) + b * (1 - b)) / len(duels))[gaps.idxmax()] ** 0.5
    return (
        f"The largest gap is {100 * gaps.max():.2f} percentage points, or {gaps.max() / error:.1f} "
        "standard errors. You compared twelve spells, so one gap may be large by luck. It would "
        "need about 2.9 standard errors to be convincing. A gap this small would not matter anyway."
    )


def exercise_2(unmirrored_rate: object, duels: pd.DataFrame) -> str:
    a, b = holders(duels, "Lava Levee")
    right, overall = win_rate(duels, a & ~b, b & ~a), win_rate(duels, a, b)
    mistakes = {
        "That is the overall rate, with the mirror matches still in.": overall,
        "That keeps one mage from each mirror match. Drop both.": win_rate(duels, a, b & ~a),
        "That counts side A only. B brings the spell too.": win_rate(duels, a & ~b, b & False),
        "That is the rate of the mages who faced the spell.": 1 - right,
    }
    judge(fraction(unmirrored_rate), right, mistakes, within=ROUNDING)
    return (
        f"It moves from {overall:.1%} to {right:.1%}, further from one half. Mirror matches dilute "
        "a win rate, and popular spells have more of them."
    )


def exercise_3(fire_interval: object, duels: pd.DataFrame) -> str:
    ends = np.asarray(fire_interval)
    if ends.shape != (2,):
        raise Wrong("The answer should be two numbers: the interval's low end and its high end.")
    low, high = map(number, ends)
    if low >= high:
        raise Wrong("The low end comes first. If the ends are equal, draw with replacement.")
    a, b = holders(duels, "Flying Fireball")
    wins = duels[a.where(duels["winner"] == "A", b)]
    mean, textbook_error = wins["fire"].mean(), wins["fire"].sem()
    # The clustered standard error, which a bootstrap over days approaches.
    error = np.linalg.norm((wins["fire"] - mean).groupby(wins["day"]).sum()) / len(wins)
    # Both allowances cover the luck of 1,000 draws, and ends that are rounded to one decimal.
    if abs((low + high) / 2 - mean) > 0.5 * error:
        raise Wrong(
            "The interval is not centred on the mean that we want. Keep only the rows in which "
            "the mage won, and count a day as often as it has such rows."
        )
    reach = (high - low) / 2 / 1.96
    if abs(reach / textbook_error - 1) < 0.15:
        raise Wrong("That is what independent rows would give. Resample whole days.")
    if reach < 0.87 * error:
        raise Wrong(
            "That is too narrow. Leave 2.5% of your results beyond each end, and count a day as "
            "often as it is drawn, which `isin` does not do."
        )
    if reach > 1.15 * error:
        raise Wrong(
            "That is too wide. Draw as many days as there are, and take the middle 95% of the "
            "imitation logs' means."
        )
    return (
        f"The mean is {mean:.1f}, clearly above the {duels['fire'].mean():.1f} of all days. The "
        f"interval is {error / textbook_error:.1f} times as wide as the textbook's, because mana "
        "is the thing being averaged, and a day's wins all repeat one reading."
    )


def exercise_problem(rates_against_rival: object, duels: pd.DataFrame, scenario: Scenario) -> str:
    spells = sorted(set(duels[A_SLOTS].to_numpy().ravel()))
    if not isinstance(rates_against_rival, pd.Series | dict):
        raise Wrong("The answer should be a Series, with a win rate for each spell.")
    answer = pd.Series(rates_against_rival)
    if sorted(answer.index) != spells:
        raise Wrong("The labels should be the twelve spells. Group the rows by `spell`.")
    a_count, b_count = (
        duels[slots].isin(scenario.rival).sum(axis=1) for slots in (A_SLOTS, B_SLOTS)
    )
    held = [holders(duels, spell) for spell in spells]

    def rates(a_counts: pd.Series, b_counts: pd.Series) -> pd.Series:
        return pd.Series([win_rate(duels, a & a_counts, b & b_counts) for a, b in held], spells)

    def matches(candidate: pd.Series) -> bool:
        return np.allclose(answer[spells], candidate, rtol=0, atol=ROUNDING)

    right = rates(b_count >= 2, a_count >= 2)
    if matches(right):
        return "Those are the rates. Now do steps 4 and 5."
    mistakes = {
        "Those are the mages who are like the rival. Keep their opponents.": (
            a_count >= 2,
            b_count >= 2,
        ),
        "Keep the opponents with all three as well.": (b_count == 2, a_count == 2),
        "That counts side A only. B may face such an opponent too.": (b_count >= 2, a_count < 0),
    }
    for advice, rows in mistakes.items():
        if matches(rates(*rows)):
            raise Wrong(advice)
    raise Wrong(
        "Those are not the rates. Open the hint, and check which rows you keep of one duel."
    )
