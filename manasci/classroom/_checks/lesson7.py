"""Checks for lesson 7."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from manasci.analysis import DuelModel, fit_features
from manasci.classroom._checks import Wrong, number
from manasci.classroom._checks._counting import ROUNDING, judge
from manasci.puzzle import PUBLISHED, generate, ranking
from manasci.study import storms

_SIZES, _SEEDS = (250, 1000, 4000), range(1, 11)


def exercise_1(
    small_study: object,
    mechanism: Any,
    trees: Callable[..., DuelModel],
    features: Callable[..., DuelModel],
    mark: Callable[..., float],
) -> str:
    methods = {"trees": trees, "features": features, "mechanism": mechanism}
    if not isinstance(small_study, pd.DataFrame) or not set(methods) <= set(small_study):
        raise Wrong("Give a DataFrame with the columns `trees`, `features` and `mechanism`.")
    if sorted(small_study.index) != list(range(101, 111)):
        raise Wrong("The index should be the ten seeds, 101 to 110.")
    for seed in (101, 102, 110):
        log = generate(duels=500, seed=seed)
        models = {name: method(log) for name, method in methods.items()}
        rules = getattr(models["mechanism"], "settings", {}).get("rules")
        if rules is None or rules == PUBLISHED.rules:
            raise Wrong(
                "`mechanism` should fit the log, and return a `mechanism_model` of the fit."
            )
        for name, model in models.items():
            if not abs(small_study.loc[seed, name] - mark(model)) <= ROUNDING:
                raise Wrong(
                    f"With seed {seed}, that is not the mark of the {name}. Make each seed's log "
                    "of 500 duels, and record what `mark` returns."
                )
    means = ", ".join(f"{name} {small_study[name].mean():.1%}" for name in methods)
    return (
        f"The mean marks are: {means}. Because the methods share their logs, you can compare them "
        "log by log, and the luck of the log partly cancels."
    )


def exercise_2(lead: object, study: pd.DataFrame) -> str:
    if not callable(lead):
        raise Wrong("`lead` should be a function of two methods and a size. Write it with `def`.")
    found = []
    for one, other, size in [("mechanism", "network", 50_000), ("features", "mechanism", 500)]:
        rates = study[study["duels"] == size].pivot(index="seed", columns="method", values="true")
        gaps, given = rates[one] - rates[other], lead(one, other, size)
        if np.shape(given) != (2,):
            raise Wrong("Return a pair: the mean difference, and its standard error.")
        mean, error = map(number, given)
        judge(mean, gaps.mean(), {"Subtract `other` from `one`.": -gaps.mean()})
        mistakes = {
            "That is the spread between logs. Divide by the root of their number.": gaps.std()
        }
        judge(error, gaps.sem(), mistakes)
        found.append(f"{100 * gaps.mean():.1f} ± {100 * gaps.sem():.1f}")
    return (
        f"With one standard error, the leads are {found[0]} and {found[1]} points. Both clear "
        "the bar. But ten logs are few, so doubt a lead that only just clears it, above all if you "
        "chose it by eye."
    )


def exercise_problem(trade_off: Any) -> str:
    if not isinstance(trade_off, pd.DataFrame) or not {"bias", "spread"} <= set(trade_off):
        raise Wrong("Give a DataFrame with the columns `bias` and `spread`.")
    if sorted(trade_off.index) != list(_SIZES):
        raise Wrong("The index should be the three sizes: 250, 1000 and 4000.")
    errors = _forecast_errors()
    bias, spread = errors.mean(), errors.std()

    def matches(column: str, values: pd.Series) -> bool:
        return bool((trade_off[column] - values).abs().max(skipna=False) <= ROUNDING)

    if matches("bias", -bias):
        raise Wrong("The bias has the wrong sign. It is the mean forecast minus the truth.")
    if not matches("bias", bias):
        raise Wrong("Not that bias. Forecast `champion` in the storm, for the seeds 1 to 10.")
    if matches("spread", errors.sem()):
        raise Wrong("That is the standard error of the mean. Give the spread between logs.")
    # NumPy divides by the number of logs, and pandas by one fewer. Either will do.
    if not (matches("spread", spread) or matches("spread", errors.std(ddof=0))):
        raise Wrong("The bias is right. The spread is the forecasts' standard deviation.")
    return (
        f"Sixteen times the data takes the spread from {100 * spread.iloc[0]:.1f} points to "
        f"{100 * spread.iloc[-1]:.1f}, and leaves a bias of {100 * bias.iloc[-1]:.1f}. Now step 4."
    )


@cache
def _forecast_errors() -> pd.DataFrame:
    """The error of the features' forecast for the champion in the storm, by seed and size."""
    storm = storms()["water"]
    champion, truth = ranking(mana=storm.mana).loc[0, ["spells", "win_probability"]]

    def error(size: int, seed: int) -> float:
        model = fit_features(generate(duels=size, seed=seed), PUBLISHED.book)
        return model.win_rates(storm, [champion]).item() - truth

    return pd.DataFrame({size: [error(size, seed) for seed in _SEEDS] for size in _SIZES})
