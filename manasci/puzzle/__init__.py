"""The ground truth: the published world, its variants, the generator and scoring. Spoilers.

- A `World` is all that is true of one puzzle: its spells, rules, mana and today's duel.
- A *variant* is another world of the same family, which its number fixes for ever.
- A *twist* changes one rule of a world to a rule that the lab does not list.
- A *truth file* stores a world, so that marking needs nothing else.
- *Screening* draws worlds until one is fit to be set as homework.

A world comes from `PUBLISHED`, `variant`, `screened_world` or `read_truth`. `generate` fights its
duels to make a log. `score` then marks a loadout against the world.
"""

from manasci.puzzle._expectation import expected_misfit
from manasci.puzzle._generator import (
    DEFAULT_DUELS,
    DEFAULT_SEED,
    FILES,
    MAX_DUELS,
    PUBLISHED_RULES,
    generate,
    puzzle_files,
    world_of,
)
from manasci.puzzle._published import PUBLISHED
from manasci.puzzle._recipe import Recipe, read_recipe
from manasci.puzzle._recognition import mismatch
from manasci.puzzle._scoring import (
    TIE,
    Score,
    complete_mana,
    leaderboard,
    ranking,
    score,
    win_probabilities,
    win_probability,
)
from manasci.puzzle._screening import pick_score, screened_world
from manasci.puzzle._truth import read_truth, truth_text
from manasci.puzzle._twists import TWISTS, twisted
from manasci.puzzle._variants import variant
from manasci.puzzle._world import World

__all__ = [
    "DEFAULT_DUELS",
    "DEFAULT_SEED",
    "FILES",
    "MAX_DUELS",
    "PUBLISHED",
    "PUBLISHED_RULES",
    "TIE",
    "TWISTS",
    "Recipe",
    "Score",
    "World",
    "complete_mana",
    "expected_misfit",
    "generate",
    "leaderboard",
    "mismatch",
    "pick_score",
    "puzzle_files",
    "ranking",
    "read_recipe",
    "read_truth",
    "score",
    "screened_world",
    "truth_text",
    "twisted",
    "variant",
    "win_probabilities",
    "win_probability",
    "world_of",
]
