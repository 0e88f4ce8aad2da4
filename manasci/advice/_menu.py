"""Which models are entered for a log, and why any are skipped."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.advice import mechanisms
from manasci.advice._contenders import Contender
from manasci.advice._evidence import Evidence
from manasci.advice._starts import MOST_NUMBERS, MOST_STRENGTHS, SEARCHES
from manasci.blackbox import Boosted, Logistic, Network
from manasci.inference import Model

MECHANISMS = ("strength", "counters", "threshold", "knockout", "scores")
MENU = (*MECHANISMS, "logistic", "boosted", "network")
"""The names of the models that `advise` compares."""

_BLACK_BOX = 1e6  # More complex than any mechanism.
# A knockout's numbers have limits, and each one that is reached costs a further solve.
_MOST_NUMBERS = {"strength": MOST_STRENGTHS, "knockout": 830}
_LARGEST_KNOCKOUT = 6
# Games times states times terms in one pass of the knockout's recursion: about ten seconds.
_KNOCKOUT_WORK = 3e9
# Games times the square of the slopes in each, for one step of the search.
_SCORING_WORK = 5e10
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


def choose_contenders(
    wanted: list[Any], evidence: Evidence, seed: int, threads: int
) -> tuple[list[Contender], dict[str, str]]:
    """The contenders, and a reason for each wanted model that is not among them."""
    contenders, skipped = [], {}
    settings: dict[str, Any] = {"symmetric": evidence.symmetry.holds, "seed": seed}
    boxes = [
        Logistic(**settings, threads=threads),
        Boosted(**settings, threads=threads, thorough=True),
        Network(**settings, threads=threads),
    ]
    for name in MECHANISMS:
        if name in wanted and (reason := why_not(name, evidence)):
            skipped[name] = reason
        elif name in wanted:
            contenders.append(mechanism(name, evidence, seed))
    for at, box in enumerate(boxes):
        if box.name in wanted:
            contenders.append(Contender(box.name, box.kind, _BLACK_BOX + at, box))
    for own in (model for model in wanted if not isinstance(model, str)):
        taken = {*MENU, *_COLUMNS, *(contender.name for contender in contenders)}
        contenders.append(_users_own(own, evidence, taken, seed))
    if not contenders:
        reasons = " ".join(f"{name} {reason}." for name, reason in skipped.items())
        raise InputError(f"None of --models suits this log. {reasons}")
    return contenders, skipped


def mechanism(name: str, evidence: Evidence, seed: int) -> Contender:
    model = getattr(mechanisms, name)(evidence.matches.layout)
    search = SEARCHES.get(name)
    return Contender(name, "mechanism", model.complexity, model, search=search, seed=seed)


def why_not(name: str, evidence: Evidence) -> str | None:
    """Why a mechanism does not suit the log or would be too slow, to follow its name."""
    log, layout = evidence.log, evidence.matches.layout
    width, edges = len(layout.names), len(layout.edge_names)
    numbers = {"strength": width, "counters": 3 * width}.get(name, 2 * width)
    if name == "scores" and log.scores is None:
        return "needs both sides' scores, which the log lacks"
    if name == "counters" and width < 3:
        return "needs three members or traits to form a cycle"
    if name == "knockout":
        if reason := _why_no_knockout(evidence):
            return reason
        numbers = math.comb(layout.members, 2) + width
    most = _MOST_NUMBERS.get(name, MOST_NUMBERS)
    if numbers > most or numbers + edges > MOST_STRENGTHS:
        return f"would be too slow, with {numbers + edges:,} numbers to fit"
    filled = (log.games.a.nnz + log.games.b.nnz) / len(log) + width - layout.members
    if name != "knockout" and len(log) * (filled * numbers / width) ** 2 > _SCORING_WORK:
        return "would be too slow, with so many games and such large sides"
    return None


def _why_no_knockout(evidence: Evidence) -> str | None:
    games = evidence.log.games
    a, b = games.a.sum(axis=1).astype(int), games.b.sum(axis=1).astype(int)
    largest = max(a.max(), b.max())
    if evidence.log.form == "attributes" or largest < 2:
        return "needs teams, and each side here is one fighter"
    if not (a.all() and b.all()):
        return "needs someone on each side, and some sides here are empty"
    if largest > _LARGEST_KNOCKOUT:
        return f"would be too slow for sides of {largest}; its limit is {_LARGEST_KNOCKOUT}"
    if np.sum(2.0 ** (a + b) * (a + b) / 2) > _KNOCKOUT_WORK:
        return f"would be too slow for {len(a):,} games with sides of {largest}"
    return None


def _users_own(own: Any, evidence: Evidence, taken: set[str], seed: int) -> Contender:
    entry = own if hasattr(own, "fit") else own(evidence.matches.layout)
    if not hasattr(entry, "fit"):
        raise InputError(f"{own!r:.60} must return a Model, not {entry!r:.60}.")
    name = str(getattr(entry, "name", None) or type(entry).__name__)
    while name in taken:
        name = f"own {name}"
    kind = "mechanism" if isinstance(entry, Model) else getattr(entry, "kind", "black box")
    complexity = getattr(entry, "complexity", math.inf)
    return Contender(name, kind, complexity, entry, on_menu=False, seed=seed)
