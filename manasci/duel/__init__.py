"""How any duel works: spells, rules, a simulator and the solvers. It knows no answers.

- *Mana* is the strength of each element on one day.
- A *spell* is an attack or a defense, and draws on two elements. A `Spellbook` lists the spells.
- A *loadout* is the one to three spells that a mage brings.
- A spell's *power* comes from its two strengths, and is the number of sides of its die.
- A *blow* is one attack, with the defense that answers it.
- `Rules` say how strengths make a power, how a mage chooses a spell, and what a blow deals.
- `Duels` are many duels that are set up, but not yet fought.

A spellbook, mana and loadouts make `Duels`. A solver takes those and `Rules`, and gives the chance
that mage A wins each duel. `_rules/` holds the ready-made rules, `_custom/` makes a rule from a
user's function, and `_solvers/` holds the solvers and the simulator. To add a damage rule, see
`_rules/damage.py`.
"""

from manasci.duel._caching import caching
from manasci.duel._custom.damage import CustomDamage
from manasci.duel._custom.rules import CustomChoice, CustomPower
from manasci.duel._duels import Duels
from manasci.duel._rules.choice import Best, ChoiceRule, Uniform, Weighted
from manasci.duel._rules.curves import ChoiceCurve, Curve, DamageCurve, PowerCurve
from manasci.duel._rules.damage import (
    DAMAGE_RULES_BY_NAME,
    Armour,
    Capped,
    Critical,
    Difference,
    Fixed,
    TwoDice,
    WholeRoll,
)
from manasci.duel._rules.damage_rule import MAX_HEALTH, DamageRule
from manasci.duel._rules.power import MAX_POWER, BasePower, Larger, PowerRule, Product, Sum
from manasci.duel._rules.rule import Rule
from manasci.duel._rules.rules import MAX_MULTIPLIER, TIE_SHARE, Order, Rules, StalemateWarning
from manasci.duel._rules.smooth import ChoiceByWeight, DamageByMargin
from manasci.duel._rules.strengths import attack_power, defense_power, spell_powers
from manasci.duel._rules.words import rules_in_words
from manasci.duel._solvers.approximate import approximate_race
from manasci.duel._solvers.fast import race, win_probabilities
from manasci.duel._solvers.gradient import approximate_changes
from manasci.duel._solvers.plain import damage_distribution, mean_damage, plain_win_probability
from manasci.duel._solvers.replay import replay
from manasci.duel._solvers.simulator import simulate, simulate_endings
from manasci.duel._spells import LOADOUT_SIZE, MAX_MANA, Spell, Spellbook
from manasci.duel._types import Loadout, Mana

__all__ = [
    "DAMAGE_RULES_BY_NAME",
    "LOADOUT_SIZE",
    "MAX_HEALTH",
    "MAX_MANA",
    "MAX_MULTIPLIER",
    "MAX_POWER",
    "TIE_SHARE",
    "Armour",
    "BasePower",
    "Best",
    "Capped",
    "ChoiceByWeight",
    "ChoiceCurve",
    "ChoiceRule",
    "Critical",
    "Curve",
    "CustomChoice",
    "CustomDamage",
    "CustomPower",
    "DamageByMargin",
    "DamageCurve",
    "DamageRule",
    "Difference",
    "Duels",
    "Fixed",
    "Larger",
    "Loadout",
    "Mana",
    "Order",
    "PowerCurve",
    "PowerRule",
    "Product",
    "Rule",
    "Rules",
    "Spell",
    "Spellbook",
    "StalemateWarning",
    "Sum",
    "TwoDice",
    "Uniform",
    "Weighted",
    "WholeRoll",
    "approximate_changes",
    "approximate_race",
    "attack_power",
    "caching",
    "damage_distribution",
    "defense_power",
    "mean_damage",
    "plain_win_probability",
    "race",
    "replay",
    "rules_in_words",
    "simulate",
    "simulate_endings",
    "spell_powers",
    "win_probabilities",
]
