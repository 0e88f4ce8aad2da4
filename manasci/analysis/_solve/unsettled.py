"""What a log was too short to settle, in words."""

from collections.abc import Sequence

import pandas as pd

from manasci.analysis._lab.diagnosis import uses_hidden
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._log.hidden import HIDDEN
from manasci.analysis._solve.forecast import TodaysAnswer
from manasci.analysis._tuning import (
    AS_BEST,
    AS_UNIFORM,
    SETTLED_GAIN,
    SETTLED_HEALTH_RATIO,
    SETTLED_WIDTH,
)
from manasci.duel import TIE_SHARE, Spellbook


def unsettled(answer: TodaysAnswer) -> tuple[str, ...]:
    """A phrase for each thing on which the plausible models still disagree."""
    book, tied = answer.book, answer.models.tied
    found = [*_about_spells(book, answer.models.rival_books), *_about_rules(tied)]
    found += _about_parameters(answer.fit, tied, uses_hidden(book, HIDDEN))
    if (gain := answer.loadouts["could_gain"].max()) > SETTLED_GAIN:
        found.append(f"the best loadout: another could be {100 * gain:.1f} points better")
    return tuple(found)


def _about_spells(book: Spellbook, rivals: Sequence[Spellbook]) -> list[str]:
    found = []
    if any(rival.attacks != book.attacks for rival in rivals):
        found.append("which kind of spell attacks")
    if any(rival.opposite(e) != book.opposite(e) for rival in rivals for e in book.elements):
        found.append("which elements oppose each other")
    unsure = [
        spell.name
        for spell in book.spells
        if any(set(rival.find(spell.name).elements) != set(spell.elements) for rival in rivals)
    ]
    if unsure:
        found.append(f"the elements of {', '.join(sorted(unsure))}")
    return found


def _about_rules(tied: Sequence[HypothesisFit]) -> list[str]:
    options: dict[str, set[str]] = {
        "the damage rule": {fit.hypothesis._names["damage"] for fit in tied},
        "how attacks are chosen": {_choice_in_effect(fit, "attack") for fit in tied},
        "how defenses are chosen": {_choice_in_effect(fit, "defense") for fit in tied},
        "how power is made": {fit.hypothesis._names["power"] for fit in tied},
        "the turn order": {
            "coin" if TIE_SHARE[fit.hypothesis.order] == 0.5 else fit.hypothesis.order
            for fit in tied
        },
    }
    return [
        f"{what}: {' or '.join(sorted(names))}" for what, names in options.items() if len(names) > 1
    ]


def _choice_in_effect(fit: HypothesisFit, role: str) -> str:
    """The name of a fit's choice rule, or that of a simpler rule which it closely matches."""
    name = fit.hypothesis._names[f"{role}_choice"]
    if name != "weighted" or f"{role}_exponent" not in fit.hypothesis._free:
        return name
    _, low, high = fit.intervals().loc[f"{role}_exponent"]
    return "uniform" if high < AS_UNIFORM else "best" if low > AS_BEST else name


def _about_parameters(
    fit: HypothesisFit, tied: Sequence[HypothesisFit], has_total: bool
) -> list[str]:
    """The parameters that this fit leaves loose, with their range under any tied mechanism."""
    own = fit.intervals()
    widths = {name: width for name, width in SETTLED_WIDTH.items() if name in own.index}
    # Under curves, health has no fixed scale.
    if "health" in own.index and not fit.hypothesis._has_curves:
        widths["health"] = own.loc["health", "low"] * (SETTLED_HEALTH_RATIO - 1)
    if not has_total:
        widths.pop("total", None)
    ends = pd.concat([other.intervals() for other in tied]).groupby("parameter")
    low, high = ends["low"].min(), ends["high"].max()
    return [
        f"{name}: anywhere from {_short(low[name])} to {_short(high[name])}"
        for name, width in widths.items()
        if own.loc[name, "high"] - own.loc[name, "low"] > width
    ]


def _short(number: float) -> str:
    return f"{number:.0f}" if number >= 10 else f"{number:.2g}"
