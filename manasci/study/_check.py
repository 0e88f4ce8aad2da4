"""Whether a generated puzzle can be solved from its log."""

from dataclasses import dataclass

import pandas as pd

from manasci._errors import InputError
from manasci._progress import Progress, reporter
from manasci.analysis import HIDDEN, Solution
from manasci.puzzle import World, score
from manasci.records import name_key
from manasci.study._methods import METHODS, Attempt, Pick

CLOSE_ENOUGH = 0.01


@dataclass(frozen=True, eq=False)
class PuzzleCheck:
    """`picks` has a row for each method. `obstacles` is empty if the puzzle was solved."""

    picks: pd.DataFrame
    optimum: float
    obstacles: tuple[str, ...]
    unsettled: tuple[str, ...]

    @property
    def solvable(self) -> bool:
        """Whether nothing stood in the way."""
        return not self.obstacles


def check_puzzle(log: pd.DataFrame, world: World, *, progress: Progress = None) -> PuzzleCheck:
    """Find out whether `solve` gets the spells, the choice rule and a pick within a point of best.

    Args:
        log: A log of duels from `world`.
        world: The truth, which is used only for the marking.
        progress: True to report each stage on standard error, or a function to report it to. By
            default it reports only in a notebook.

    Returns:
        What stood in the way, and the picks of the mechanism and of three simpler methods.
    """
    say, optimum = reporter(progress), score(world.rival, world).optimum
    attempt = Attempt(log, world, say)
    picks = {"naive": attempt.pick("naive")}
    try:
        picks["mechanism"] = attempt.pick("mechanism")
        say("Fitting the black boxes")
        picks |= {method: attempt.pick(method) for method in ("logistic", "boosted")}
    except InputError as refusal:
        return PuzzleCheck(_marked(picks, world), optimum, (str(refusal),), ())
    obstacles = mistakes(attempt.solution, world)
    return PuzzleCheck(_marked(picks, world), optimum, obstacles, attempt.solution.unsettled)


def mistakes(solution: Solution, world: World) -> tuple[str, ...]:
    """List what a solution got wrong.

    Args:
        solution: What `solve` found.
        world: The truth.

    Returns:
        A sentence for misread spells, for each wrong choice rule, and for a poor pick.
    """
    found = []
    truth = {
        spell.name: (
            spell.kind,
            {HIDDEN if e == world.hidden else name_key(e) for e in spell.elements},
        )
        for spell in world.book.spells
    }
    read = {
        spell.name: (spell.kind, set(map(name_key, spell.elements)))
        for spell in solution.book.spells
    }
    if misread := [name for name in truth if read.get(name) != truth[name]]:
        found.append(f"It misread {', '.join(misread)}.")
    for role in ("attack_choice", "defense_choice"):
        told, true = (getattr(rules, role).name for rules in (solution.fit.rules, world.rules))
        if told != true:
            found.append(f"It took the {role.replace('_', ' ')} for {told}, not {true}.")
    if (gap := score(solution.recommendation, world).gap) > CLOSE_ENOUGH:
        found.append(f"Its pick is {100 * gap:.1f} points short of the optimum.")
    return tuple(found)


def _marked(picks: dict[str, Pick], world: World) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "method": method,
            "spells": picks[method][0],
            "predicted": picks[method][1],
            "true": score(picks[method][0], world).win_probability,
        }
        for method in METHODS
        if method in picks
    )
