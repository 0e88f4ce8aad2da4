"""Fits many models to ever larger parts of the rows, and drops those that fall far behind."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from manasci._progress import throttled
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.sample import Sample
from manasci.inference._base.space import Values
from manasci.inference._comparing.ranking import Lead, lead
from manasci.inference._fit import Fit
from manasci.inference._formula.maximum_likelihood import LikelihoodEstimate
from manasci.inference._formula.plan import Origin, Plan, Precision
from manasci.inference._model import Model
from manasci.inference._tuning import FIRST_PART, HARMLESS_LOSS, PART_GROWTH, ROWS_PER_PARAMETER


def race_models(
    models: Mapping[str, Model],
    sample: Sample,
    starts: Mapping[str, Values],
    drop_early: bool,
    seed: int,
    say: Callable[[str], None],
    time_limit: float | None,
) -> tuple[dict[str, Fit], dict[str, Lead]]:
    """Each model's last fit, and the lead by which each dropped one was dropped."""
    fits: dict[str, Fit] = {}
    dropped: dict[str, Lead] = {}
    # The most flexible go first, since they make the best starting points.
    remaining = sorted(models, key=lambda name: -models[name]._space.size)
    say_sometimes = throttled(say)

    def fit_stage(ready: list[str], part: Sample, is_last: bool) -> None:
        to_beat, done = -np.inf, list[Fit]()
        for name in _by_family(ready, models):
            say_sometimes(f"Fitting {name}")
            model, earlier = models[name], fits.get(name)
            if twins := [fit for fit in done if fit.model is model]:
                fits[name] = twins[0]
                continue
            plan = _plan(model, earlier, starts.get(name), done, is_last, seed, to_beat)
            monitor = Monitor(say, time_limit if model._is_simulator else None)
            fit = fits[name] = model._fit(part, monitor, plan)
            fit._estimate.gaps = fit.peaks or (earlier.peaks if earlier else ())
            done.append(fit)
            if drop_early and isinstance(fit._estimate, LikelihoodEstimate):
                to_beat = max(to_beat, fit._estimate.state.value)

    for size in _smaller_sizes(len(sample)) if len(models) > 1 else []:
        if ready := [name for name in remaining if _can_race(models[name], size)]:
            say(_stage_in_words(len(ready), size))
            fit_stage(ready, part := sample.part(size), is_last=False)
            dropped |= _hopeless({name: fits[name] for name in ready}, part) if drop_early else {}
            remaining = [name for name in remaining if name not in dropped]
            # Good models go first, and set the mark for the rest.
            remaining.sort(key=lambda n: -fits[n].log_likelihoods.sum() if n in ready else np.inf)
    if remaining:
        say(_stage_in_words(len(remaining), len(sample)))
        fit_stage(remaining, sample, is_last=True)
    return fits, dropped


def _stage_in_words(models: int, rows: int) -> str:
    return f"Fitting {models} {'models' if models > 1 else 'model'} to {rows:,} rows"


def _plan(
    model: Model,
    earlier: Fit | None,
    start: Values | None,
    done: list[Fit],
    is_last: bool,
    seed: int,
    to_beat: float,
) -> Plan:
    """How to fit a model at one stage, given its `earlier` fit and the others' that are `done`."""
    origin = Origin.FEWER_ROWS if earlier else Origin.GIVEN
    if any(fit.model._family == model._family != () for fit in done):
        origin = Origin.RELATIVE
    precision = Precision.FOR_RANKING if is_last else Precision.ROUGH
    if not is_last and earlier and _is_well_approximated(earlier):
        precision = Precision.SCREENING
    return Plan(
        start=_start(model, earlier.estimates if earlier else start, done),
        seed=seed,
        precision=precision,
        origin=origin,
        rows_explored=len(earlier._estimate.sample) if earlier else 0,
        # Only a costly model is left rough for being far behind.
        to_beat=to_beat if model._approximation else -np.inf,
    )


def _is_well_approximated(fit: Fit) -> bool:
    """Whether an exact fit showed that the approximation can judge this model on larger parts."""
    found = fit._estimate
    if not (fit.model._approximation and isinstance(found, LikelihoodEstimate)):
        return False
    return (
        found.objective.screening or found.objective.approximation_loss(found.state) < HARMLESS_LOSS
    )


def _can_race(model: Model, rows: int) -> bool:
    """Whether a fit to this many rows would be both cheap and fair to the model.

    It is never cheap for a simulator, whose search costs as much on a part of the rows as on all.
    """
    return rows >= ROWS_PER_PARAMETER * model._space.size and not model._is_simulator


def _smaller_sizes(rows: int) -> list[int]:
    """The number of rows at each stage of the race but the last, which has them all."""
    sizes, size = [], FIRST_PART
    while 2 * size <= rows:
        sizes.append(size)
        size *= PART_GROWTH
    return sizes


def _hopeless(fits: Mapping[str, Fit], part: Sample) -> dict[str, Lead]:
    """The models that are too far behind to catch up, each with the leader's lead over it.

    They are judged on the fitted rows, so the leader is charged 1 for each extra parameter.
    """
    terms = {name: fit.log_likelihoods * part.weights for name, fit in fits.items()}
    leader = max(fits, key=lambda name: terms[name].sum() - fits[name]._space.size)
    found = {}
    for name, fit in fits.items():
        raw = lead(terms[leader], terms[name])
        allowance = max(fits[leader]._space.size - fit._space.size, 0)
        if raw._replace(margin=raw.margin - allowance).is_decisive:
            found[name] = raw
    return found


def _by_family(names: Iterable[str], models: Mapping[str, Model]) -> list[str]:
    """The names, with each family together, so that relatives can share what their rows cache."""
    families: dict[object, list[str]] = {}
    for name in names:
        families.setdefault(models[name]._family or name, []).append(name)
    return [name for family in families.values() for name in family]


def _start(model: Model, own: Values | None, done: list[Fit]) -> Values | None:
    """The values to start from.

    The first choice is the fit of a model of the same family, the second is the model's `own`
    start, and the third is the fit of a more distant relative.
    """

    def kinship(fit: Fit) -> int:
        pairs = zip(model._family, fit.model._family, strict=False)
        differs = [one != other for one, other in pairs]
        return [*differs, True].index(True)

    nearest = max(done, key=lambda fit: (kinship(fit), fit.log_likelihood), default=None)
    if not nearest or not kinship(nearest) or (own and kinship(nearest) < len(model._family)):
        return own
    return nearest.estimates
