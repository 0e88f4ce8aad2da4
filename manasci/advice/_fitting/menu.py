"""Which models are entered for a log, and why any are skipped."""

from collections.abc import Sequence
from typing import Any

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._mechanism import Unsuitable
from manasci.advice.mechanisms import MECHANISMS
from manasci.blackbox import Boosted, Logistic, Network

MENU = (*MECHANISMS, "logistic", "boosted", "network")
"""The names of the models that `advise` compares."""

# A model gives its name to a column of the advice, so it may not take one of these.
_COLUMNS = ("members", "win_probability", "low", "high", "win", "draw", "loss", "baseline", "cells")


def read_models(models: str | Sequence[Any] | None) -> list[Any]:
    """Check the user's choice of models, before any work is done."""
    if models is None:
        return list(MENU)
    if isinstance(models, str):
        models = [name for name in models.split(",") if name.strip()]
    elif hasattr(models, "fit") or callable(models):
        models = [models]
    chosen: list[Any] = []
    for model in models:
        if isinstance(model, str):
            model = model.strip().lower()
            if model not in MENU:
                raise InputError(f"--models has no {quoted(model)}. Choose from {listed(MENU)}.")
        elif not (hasattr(model, "fit") or callable(model)):
            raise InputError(f"{model!r:.60} is neither a model nor a function that makes one.")
        if model not in chosen:
            chosen.append(model)
    if not chosen:
        raise InputError(f"--models needs at least one of {listed(MENU)}.")
    return chosen


def choose_estimators(
    wanted: list[Any], prepared: PreparedLog, threads: int
) -> tuple[dict[str, Any], dict[str, str]]:
    """The unfitted models by name, and a reason for each wanted model that is not among them."""
    layout = prepared.matches.layout
    settings: dict[str, Any] = {
        "symmetric": prepared.symmetry.holds,
        "neutral": layout.neutral,
        "seed": prepared.seed,
        "threads": threads,
    }
    menu: dict[str, Any] = dict(MECHANISMS)
    for box in (Logistic(**settings), Boosted(**settings, thorough=True), Network(**settings)):
        menu[box.name] = box
    asked: list[tuple[str | None, Any]] = [(name, menu[name]) for name in MENU if name in wanted]
    asked += [(None, own) for own in wanted if not isinstance(own, str)]
    estimators: dict[str, Any] = {}
    skipped: dict[str, str] = {}

    def free_name(model: Any) -> str:
        name = getattr(model, "name", None) or getattr(model, "__name__", type(model).__name__)
        while name in (*MENU, *_COLUMNS, *estimators, *skipped):
            name = f"own {name}"
        return str(name)

    for name, model in asked:
        try:
            estimator = model if hasattr(model, "fit") else model(layout)
        except Unsuitable as reason:
            skipped[name or free_name(model)] = str(reason)
            continue
        if not hasattr(estimator, "fit"):
            raise InputError(f"{model!r:.60} must return a Model, not {estimator!r:.60}.")
        estimators[name or free_name(estimator)] = estimator
    if not estimators:
        reasons = " ".join(f"{name} {reason}." for name, reason in skipped.items())
        raise InputError(f"None of --models suits this log. {reasons}")
    return estimators, skipped
