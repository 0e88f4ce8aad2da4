"""Joins the playground's template, style and scripts to the published world."""

from importlib.resources import files
from typing import Any

from manasci._pages import render
from manasci.duel import TIE_SHARE, rules_in_words
from manasci.plots import element_colours
from manasci.puzzle import PUBLISHED, TIE, leaderboard, ranking

_SCRIPTS = [f"_playground/{name}.js" for name in ("solver", "replay", "state", "playground")]
_STRONGEST = PUBLISHED.total  # No element can be stronger than all of a day's mana.


def playground_html() -> str:
    """Build the playground, on which a player tests spells against the published rules.

    Returns:
        The whole page. It loads nothing else, so it works from a file with no network.
    """
    return render(
        "reporting/_playground/playground.html",
        scripts=map(_source, _SCRIPTS),
        world=_world(),
        rules=rules_in_words(PUBLISHED.rules, PUBLISHED.book.opposed),
        spells=PUBLISHED.book.spells,
        colours=element_colours(PUBLISHED.book.elements),
        hidden=PUBLISHED.hidden,
        strongest=_STRONGEST,
    )


def _source(name: str) -> str:
    return files("manasci.reporting").joinpath(name).read_text(encoding="utf-8")


def _world() -> dict[str, Any]:
    """What the scripts know. They supply only the shape of the rules: dice and weighted choice."""
    book, rules = PUBLISHED.book, PUBLISHED.rules
    optimum = set(ranking()["spells"][0])
    return {
        "spells": {s.name: {"kind": s.kind, "elements": s.elements} for s in book.spells},
        "opposite": {element: book.opposite(element) for element in book.elements},
        "loadouts": book.loadouts(),
        "health": rules.health,
        "shared": rules.shared,
        "opposed": rules.opposed,
        "firstStrike": TIE_SHARE[rules.order],
        "tie": TIE,
        "total": PUBLISHED.total,
        "hidden": PUBLISHED.hidden,
        "strongest": _STRONGEST,
        "today": PUBLISHED.today,
        "rival": PUBLISHED.rival,
        "leaderboard": [
            {**row, "optimum": set(row["spells"]) == optimum}
            for row in leaderboard().to_dict("records")
        ],
    }
