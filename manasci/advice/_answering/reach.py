"""Whether a coming game is enough like the log's games for a forecast to mean anything."""

import numpy as np
import pandas as pd

from manasci._doubts import Doubt
from manasci._numbers import Array
from manasci.advice._asking.coming_game import blocks_of
from manasci.blackbox import Games
from manasci.inference import far_outside
from manasci.records import GameLog


def most_copies(log: GameLog) -> Array:
    """For each member, the most copies that any side in the log brought."""
    if not log.members:
        return np.zeros(0)
    return np.maximum(*(side.max(axis=0).toarray().ravel() for side in (log.games.a, log.games.b)))


def far_from_the_log(log: GameLog, games: Games) -> tuple[Array, list[Doubt]]:
    """Which games have a number or a count of copies far outside the log's, and a doubt on each."""
    asked, seen = {}, {}
    for feature in (*log.traits, *log.context):
        if feature.categories is None:
            at = feature.place.start
            past = np.concatenate([getattr(log.games, b)[:, at] for _, b in blocks_of(feature)])
            for column, block in blocks_of(feature):
                asked[column], seen[column] = getattr(games, block)[:, at], [past.min(), past.max()]
    most, copies = most_copies(log), games.a.maximum(games.b)
    for at in np.unique(copies.indices[copies.data > most[copies.indices]]):
        name = f"copies of {log.members[at]}"
        asked[name], seen[name] = copies[:, [at]].toarray().ravel(), [0, most[at]]
    is_far, sentences = far_outside(pd.DataFrame(asked, range(len(games))), seen)
    advice = "The log cannot say who wins such a game. Check the number and its unit."
    return is_far, [
        Doubt("far_outside", f"{sentence} {advice}", {"column": name})
        for name, sentence in sentences.items()
    ]


def across_groups(log: GameLog, games: Games) -> Array:
    """For each game, whether it sets members of groups that never meet against each other."""
    present = (games.a + games.b).tocoo()
    groups = pd.Series(log.member_groups[present.col]).groupby(present.row).nunique()
    return np.isin(np.arange(len(games)), groups.index[groups > 1])


def can_swap(log: GameLog, game: Games) -> bool:
    """Whether the log shows each side's members, and a side of its size, in the other seat."""
    return all(
        own.sum() in seen.sum(axis=1) and seen.sum(axis=0)[own.indices].all()
        for own, seen in ((game.a, log.games.b), (game.b, log.games.a))
    )
