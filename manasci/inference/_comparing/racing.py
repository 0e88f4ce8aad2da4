"""Fits many models to ever larger parts of the rows, and drops those that fall far behind."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from manasci._progress import throttled
from manasci.inference._fit import Fit
from manasci.inference._formula.maximum_likelihood import LikelihoodEstimate, Plan
from manasci.inference._model import Model
from manasci.inference._base.monitor import Monitor
from manasci.inference._comparing.ranking import Lead, lead
from manasci.inference._base.sample import Sample
from manasci.inference._formula.search import screening_size
from manasci.inference._base.space import Values

_FIRST_PART = 1500
_GROWTH = 4
_HARMLESS_LOSS = 2e-4  # For each row: about 1 in log-likelihood on 6,000 rows.
_ROWS_PER_PARAMETER = 20  # With fewer, a model has had no fair chance to show what it can do.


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
    for size in _sizes(len(sample)) if len(models) > 1 else [len(sample)]:
        part, is_last = sample.part(size), size == len(sample)
        ready = [name for name in remaining if is_last or _can_race(models[name], size)]
        if not ready:
            continue
        say(f"Fitting {len(ready)} {'models' if len(ready) > 1 else 'model'} to {size:,} rows")
        to_beat = -np.inf
        done: list[Fit] = []
        for name in _by_family(ready, models):
            say_sometimes(f"Fitting {name}")
            model, earlier = models[name], fits.get(name)
            if twins := [fit for fit in done if fit.model is model]:
                fits[name] = twins[0]
                continue
            seen = len(earlier._estimate.sample) if earlier else 0
            own_start = earlier.estimates if earlier else starts.get(name)
            has_relative = any(fit.model._family == model._family != () for fit in done)
            plan = Plan(
                start=_start(model, own_start, done),
                is_near=not earlier or has_relative,
                walk=is_last or not has_relative,
                screening=not is_last and earlier is not None and _is_well_approximated(earlier),
                seed=seed,
                restart=seen < screening_size(model._space.size),
                rough=not is_last,
                exact=False,
                # Only a costly model is left rough for being far behind.
                to_beat=to_beat if model._approximation else -np.inf,
            )
            monitor = Monitor(say, time_limit if model._is_simulator else None)
            fit = fits[name] = model._fit(part, monitor, plan)
            fit._estimate.gaps = fit.peaks or (earlier.peaks if earlier else ())
            done.append(fit)
            if drop_early and isinstance(fit._estimate, LikelihoodEstimate):
                to_beat = max(to_beat, fit._estimate.state.value)
        if drop_early and not is_last:
            dropped |= _hopeless({name: fits[name] for name in ready}, part)
        remaining = [name for name in remaining if name not in dropped]
        # Good models set the mark for the rest.
        if not is_last:
            remaining.sort(key=lambda n: -fits[n].log_likelihoods.sum() if n in ready else np.inf)
    return fits, dropped


def _is_well_approximated(fit: Fit) -> bool:
    """Whether an exact fit showed that the approximation can judge this model on larger parts."""
    found = fit._estimate
    if not (fit.model._approximation and isinstance(found, LikelihoodEstimate)):
        return False
    return (
        found.objective.screening
        or found.objective.approximation_loss(found.state) < _HARMLESS_LOSS
    )


def _can_race(model: Model, rows: int) -> bool:
    """A simulator's search costs as much on a part of the rows as on them all."""
    return rows >= _ROWS_PER_PARAMETER * model._space.size and not model._is_simulator


def _sizes(rows: int) -> list[int]:
    sizes, size = [], _FIRST_PART
    while 2 * size <= rows:
        sizes.append(size)
        size *= _GROWTH
    return [*sizes, rows]


def _hopeless(fits: Mapping[str, Fit], part: Sample) -> dict[str, Lead]:
    """Judged on the fitted rows, with a unit charged for each of the leader's extra parameters."""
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
    """Relatives stay together, so that they can share whatever their rows remember."""
    families: dict[object, list[str]] = {}
    for name in names:
        families.setdefault(models[name]._family or name, []).append(name)
    return [name for family in families.values() for name in family]


def _start(model: Model, own: Values | None, done: list[Fit]) -> Values | None:
    """A close relative's fit to these rows, else the model's own start, else a distant one's."""

    def kinship(fit: Fit) -> int:
        pairs = zip(model._family, fit.model._family, strict=False)
        differs = [one != other for one, other in pairs]
        return [*differs, True].index(True)

    nearest = max(done, key=lambda fit: (kinship(fit), fit.log_likelihood), default=None)
    if not nearest or not kinship(nearest) or (own and kinship(nearest) < len(model._family)):
        return own
    return nearest.estimates
