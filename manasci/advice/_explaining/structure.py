"""Ordering a table of who beats whom so that its groups and cycles show, and describing it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.special import expit
from sklearn.metrics import silhouette_score

from manasci._numbers import Array
from manasci.advice._tuning import (
    CLEAR_EDGE,
    DISTINCT_GROUPS,
    PECKING_ORDER,
    SHARE_OF_DRAWS,
    STRAY_MARGIN,
)

_MOST_GROUPS = 8
_MOST_EXCEPTIONS = 9


@dataclass(frozen=True)
class CounterTable:
    """Who beats whom.

    Attributes:
        model: The mechanism that the table comes from.
        meetings: What the chances are shares of, such as duels.
        chances: The chance that the row's member beats the column's.
        groups: Members who are shown to share their match-ups against those outside their group,
            and then each of the rest alone, in the table's order. Empty if there is no such group.
    """

    model: str
    meetings: str
    chances: pd.DataFrame
    groups: list[list[str]]

    def between_groups(self) -> Array:
        """Average the table over its groups.

        Returns:
            The mean chance that a member of the row's group beats one of the column's.
        """
        return np.array(
            [
                [self.chances.loc[one, other].to_numpy().mean() for other in self.groups]
                for one in self.groups
            ]
        )


def ordered_table(
    model: str, meetings: str, log_odds: Array, draws: Array, names: list[str]
) -> CounterTable:
    """Order a table of log-odds so that its groups and its main cycle show.

    Each group stands before the one that it beats, and lists its strongest member first. `draws`
    are other plausible tables, which show whether a group is real.
    """
    # In chances, not log-odds, so that a sure win is not told from a very sure one.
    edge = expit(log_odds) - 0.5
    cyclic, group = _centred(edge), equivalent_groups(expit(draws))
    # An antisymmetric table's first two singular vectors lay its main cycle out on a circle.
    left, _, right = np.linalg.svd(cyclic)
    place = left[:, 0] + 1j * right[0]
    members = [np.flatnonzero(group == label) for label in np.unique(group)]
    members.sort(key=lambda found: np.angle(place[found].mean()))
    grouped = len(members) < len(names) and len(members) <= 2 * _MOST_GROUPS
    if grouped:  # Loners go last, so that they do not interrupt the cycle.
        members.sort(key=lambda found: len(found) == 1)
    members = [_pecking_order(found, edge) for found in members]
    order = np.concatenate(members)
    labels = [names[at] for at in order]
    return CounterTable(
        model,
        meetings,
        pd.DataFrame(expit(log_odds[np.ix_(order, order)]), labels, labels),
        [[names[at] for at in found] for found in members] if grouped else [],
    )


def _pecking_order(members: Array, edge: Array) -> Array:
    """Strongest first, except that nobody stands just behind one whom it clearly beats."""
    order = members[np.argsort(-edge[members].mean(axis=1), kind="stable")]
    # Each swap removes one upset and adds none, so this ends.
    while (upsets := edge[order[1:], order[:-1]] > PECKING_ORDER - 0.5).any():
        at = upsets.argmax()
        order[[at, at + 1]] = order[[at + 1, at]]
    return order


def _centred(tables: Array) -> Array:
    """The tables less the means of their rows and columns, which are plain strengths."""
    tables = tables - tables.mean(axis=-1, keepdims=True)
    return tables - tables.mean(axis=-2, keepdims=True)


def equivalent_groups(draws: Array, *, outsiders_only: bool = True) -> Array:
    """A label for each row of a table, shared only where draws of the table show equivalence.

    Clustering proposes the groups. A member then stays only if it surely follows the pattern of
    the rest of its group, so a lack of evidence makes no group. With `outsiders_only`, a group
    may have a pecking order of its own.
    """
    draws = _centred(draws)
    labels = _clusters(draws.mean(axis=0))
    for label in np.unique(labels):
        while len(inside := np.flatnonzero(labels == label)) > 1:
            own = draws[:, inside][:, :, (labels != label) | (not outsiders_only)]
            others = (own.sum(axis=1, keepdims=True) - own) / (len(inside) - 1)
            strays = ((own - others) ** 2).sum(axis=2) / ((others**2).sum(axis=2) + 1e-12)
            worst = np.quantile(strays, SHARE_OF_DRAWS, axis=0)
            # What a majority shares is only that it is unlike the few.
            if worst.max() < STRAY_MARGIN and len(inside) <= len(labels) / 2:
                break
            labels[inside[worst.argmax()]] = labels.max() + 1
    return labels


def _clusters(table: Array) -> Array:
    """The clearest clustering of the rows, or a label for each if none is clear."""
    tree = hierarchy.linkage(table, "average")
    best, clearest = np.arange(len(table)), DISTINCT_GROUPS
    for count in range(2, min(_MOST_GROUPS, len(table) // 2 + 1) + 1):
        labels = hierarchy.fcluster(tree, count, "maxclust")
        if 1 < len(set(labels)) < len(table):
            clarity = silhouette_score(table, labels)
            if clarity > clearest:
                best, clearest = labels, clarity
    return best


def in_sentences(table: CounterTable, best: str) -> list[str]:
    if not table.groups:
        return []
    sentences, share = [], f"of {table.meetings}"
    if table.model != best:
        sentences.append(f"Who beats whom is read from {table.model}, which explains only a part.")
    letters = group_letters(table)
    titles = [
        f"group {letter}" if len(group) > 1 else group[0]
        for letter, group in zip(letters, table.groups, strict=True)
    ]
    between = table.between_groups()
    for letter, group, row in zip(letters, table.groups, between, strict=True):
        beaten = [
            f"{titles[at]} ({row[at]:.0%})" for at in np.argsort(-row) if row[at] > CLEAR_EDGE
        ]
        outcome = f"By share {share}, it beats {in_words(beaten)}." if beaten else ""
        if len(group) > 1:
            sentences.append(
                f"Group {letter} is {in_words(group)}. Strength aside, they share their match-ups "
                f"against the other members. {outcome}".strip()
            )
        elif outcome:
            sentences.append(f"{group[0]} is in no group. {outcome}")

    label = np.repeat(np.arange(len(letters)), [len(group) for group in table.groups])
    chances = table.chances.to_numpy()
    expected = between[np.ix_(label, label)]
    listed_first = np.triu(label[:, None] == label[None, :], 1)
    if (rate := chances[listed_first].mean()) > PECKING_ORDER:
        sentences.append(f"Within a group, the member listed earlier wins {rate:.0%} {share}.")
        expected[listed_first], expected[listed_first.T] = rate, 1 - rate
    upsets = table.chances.where((chances > PECKING_ORDER) & (expected < 1 - PECKING_ORDER))
    if len(largest := upsets.stack().dropna().nlargest(_MOST_EXCEPTIONS)):
        sentences.append(f"The main exceptions are {_wins(largest)}.")
    return sentences


def group_letters(table: CounterTable) -> list[str]:
    return [chr(ord("A") + at) for at in range(len(table.groups))]


def in_words(names: Iterable[object], link: str = "and") -> str:
    *others, last = map(str, names)
    return f"{', '.join(others)} {link} {last}" if others else last


def _wins(chances: pd.Series) -> str:
    return in_words(
        f"{one} over {other} ({chance:.0%})" for (one, other), chance in chances.items()
    )
