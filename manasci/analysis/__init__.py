"""What a player may use to find the rules from a log. Nothing here sees the truth.

- The *log* is the table of past duels. A *day* is one set of mana in it.
- The *scenario* is today's recorded mana, with the rival's spells.
- The *hidden element* is the one that the log does not record. All six add up to the *total*.
- The *spellbook*, or book, gives each spell's kind and elements.
- A *mechanism* is a whole set of rules. A `Hypothesis` is a mechanism with numbers to be fitted.
- The *listed* mechanisms are the built-in ones. *Curves* are rules whose shape is fitted.

`_log/` checks the input, and `_chart/` makes first guesses at the spellbook. `_lab/` fits and ranks
hypotheses, and `_curves/` fits rules that are on no list. `_baselines/` holds the models that have
no mechanism. `_solve/solve.py` runs all of these in turn, so start there. The thresholds are in
`_tuning.py`.
"""

import lazy_loader

# The names are listed in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
