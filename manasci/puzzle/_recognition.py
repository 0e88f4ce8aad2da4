"""Whether a log and its scenario can have come from a given world."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from manasci._numbers import Array
from manasci.duel import Duels, Fixed, win_probabilities
from manasci.puzzle._published import PUBLISHED
from manasci.puzzle._tuning import BOLDER, DECISIVE_RATIO, DUELS_TO_RECOGNISE, HITS, LEAST_CHANCE
from manasci.puzzle._twists import TWISTS, twisted
from manasci.puzzle._world import World
from manasci.records import A_SLOTS, B_SLOTS, Scenario, element_columns, name_key


def mismatch(duels: pd.DataFrame, scenario: Scenario, world: World) -> str | None:
    """Find a sign that some data is not from a world, whatever its seed and size.

    Names and the scenario are compared directly. Rules are compared by how well they predict the
    winners, so a twist shows only in a log of about 1,000 duels or more.

    Args:
        duels: A log, as `read_duels` gives it.
        scenario: The scenario that came with it.
        world: The world that may have made them.

    Returns:
        The first difference, as a clause such as "the log has other spells", or None.
    """
    # The readers put elements in lower case, and a truth file need not.
    elements, recorded = element_columns(duels), {name_key(e): e for e in world.recorded}
    if set(map(name_key, elements)) != set(recorded):
        return f"the log has other kinds of mana ({', '.join(elements)})"
    spells = {name for slot in (*A_SLOTS, *B_SLOTS) for name in duels[slot].dropna().unique()}
    if strangers := sorted(spells - {"", *world.book.names}):
        return f"the log has other spells, such as {strangers[0]!r}"
    mana = {recorded.get(name_key(e)): strength for e, strength in scenario.mana.items()}
    if mana != world.scenario.mana or set(scenario.rival) != set(world.rival):
        return "the scenario has other mana or another rival"
    if _follows_other_rules(
        duels.rename(columns={e: recorded[name_key(e)] for e in elements}), world
    ):
        return "the log's winners follow other rules, such as a twist or a custom rule"
    return None


def _follows_other_rules(duels: pd.DataFrame, world: World) -> bool:
    """Whether some other rules predict the log's winners decisively better than the world's do."""
    sample = duels[:: len(duels) // DUELS_TO_RECOGNISE + 1]
    hidden = world.total - sample[list(world.recorded)].sum(axis=1)
    possible = sample.assign(**{world.hidden: hidden})[hidden >= 0]
    if len(possible) <= len(sample) / 2:  # Too many to be slips.
        return True
    fought, a_won = Duels.from_frame(possible, world.book), (possible["winner"] == "A").to_numpy()

    def chances(of: World) -> Array:
        """The chance that a world gives to the real winner of each duel."""
        a_wins = win_probabilities(fought, of.rules).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
        return np.where(a_won, a_wins, 1 - a_wins)

    others = [twisted(world, twist) for twist in TWISTS]
    if world != PUBLISHED and world.book == PUBLISHED.book:
        others.append(PUBLISHED)
    # A rule that limits damage makes a duel more of a count of hits, which no twist does.
    by_hits = replace(world.rules, damage=Fixed(1), health=HITS, health_b=None)
    others.append(replace(world, rules=by_hits))
    own = chances(world)
    # Two forecasts stand for rules that are not listed. The hedged one wins wherever `own` is too
    # sure, and the bold one wherever it is not sure enough, as when duels last longer.
    rivals = [*map(chances, others), 0.05 + 0.9 * own, expit(BOLDER * logit(own))]
    return any(np.log(rival / own).sum() > np.log(DECISIVE_RATIO) for rival in rivals)
