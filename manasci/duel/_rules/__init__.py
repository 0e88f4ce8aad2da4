"""The rules of a duel, and the ready-made choices for each part of them.

- A `Rule` (rule.py) is one part. `Rules` (rules.py) hold one of each part, with the health.
- A *power rule* (power.py) makes a spell's power from two strengths. strengths.py applies it.
- A *choice rule* (choice.py) gives the chance that a mage picks each of their spells.
- A *damage rule* (damage_rule.py) says what a blow deals. The ready-made ones are in damage.py.
- A *curve* (curves.py) is a rule whose shape is fitted. It builds on smooth.py.

A blow uses the parts in that order: power, choice, the dice (dice.py), and then damage. The solvers
need sums of damage over all the rolls. ramps.py gives those by formula, and tables.py by listing
the rolls. words.py tells any rules in sentences.
"""
